// Package search owns queries, filters, ranking and snippets.
//
// [Run] ranks a snapshot's pages in two steps. The index gives each page's BM25. The most promising
// pages are then read, and their best passages count too. [Result.Excerpts] gives the passages and the
// snippets of the hits that are shown.
package search

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page/terms"
	"wikitool/internal/parallel"
	"wikitool/internal/text/textfile"
)

// Request is a search. With no text, it lists the pages that pass the filter.
type Request struct {
	Text string
	// Also holds other wordings of Text.
	Also   []string
	All    bool
	Regex  bool
	Filter Filter
	// Among, if set, has a score for each page that may be a hit, and for no other.
	// A search with no text puts the highest first.
	Among map[int]float64
	Sort  string
	// Wanted, if it is more than zero, is how many of the first hits will be used. The others may be in any order.
	Wanted int
}

// Hit is a page that matched.
type Hit struct {
	Page  int
	Score float64

	// nameMatch is not zero if the whole query is one of the page's names, which outranks any score.
	nameMatch int8
	// pageScore is the BM25 of the whole page.
	pageScore float64
	// passageEstimate is what a passage would score that had each of the page's terms once.
	passageEstimate float64
	// weight multiplies the score, for how many of the words the page has, or for its name.
	weight float64
	// hasLoneWord is true if the page has only one of the words, while another page has most of them.
	hasLoneWord bool
	// excerpt is nil unless the page was read for its rank.
	excerpt *Excerpt
}

// Result is all the hits, in order.
type Result struct {
	Hits []Hit

	query   query
	index   *index
	terms   []weightedTerm
	matcher *Matcher
	// outdated is found on first use, since a list has no need of it.
	outdated func() map[int]Outdated
}

// Matcher returns a matcher for the result's query.
func (res *Result) Matcher() *Matcher { return res.matcher }

// HasPhrase reports whether the query requires a phrase.
func (res *Result) HasPhrase() bool { return len(res.query.phrases) > 0 }

// Outdated says whether a hit's page is out of date.
func (res *Result) Outdated(h Hit) Outdated { return res.outdated()[h.Page] }

// Run searches a snapshot.
func Run(ctx context.Context, s *corpus.Snapshot, req Request) (*Result, error) {
	if len(req.Text)+len(strings.Join(req.Also, " ")) > MaxQuery {
		return nil, fault.Usage(fault.CodeQuery, "the query is longer than the limit of 4 KiB").Then("Keep the words that matter most.")
	}
	if req.Regex && len(req.Also) > 0 {
		return nil, fault.Usage(fault.CodeUsage, "a pattern cannot have other wordings").Then("Put them in the pattern, with | between.")
	}
	filter, err := req.Filter.Compile()
	if err != nil {
		return nil, err
	}
	res := &Result{index: newIndex(s), outdated: sync.OnceValue(func() map[int]Outdated { return findOutdated(s) })}
	var pattern *regexp.Regexp
	if req.Regex {
		pattern, err = compilePattern(req.Text)
		if err != nil {
			return nil, err
		}
	} else {
		res.query = parseQuery(strings.TrimSpace(req.Text), req.Also, res.index.stemmer)
	}
	res.terms = res.index.weigh(res.query.wordings)
	res.matcher = newMatcher(res.index, res.terms, pattern)
	res.findCandidates(req)
	if req.Among != nil {
		res.keepAmong(req.Among)
	}
	if err := res.keep(ctx, func(h *Hit) bool { return filter.AcceptsPage(s, h.Page) }); err != nil {
		return nil, err
	}
	if err := res.filterByText(ctx, s); err != nil {
		return nil, err
	}
	if req.Wanted <= 0 || !isByRelevance(req.Sort) {
		req.Wanted = len(res.Hits)
	}
	if res.query.empty() {
		sortBest(res.Hits, req.Wanted)
	} else if err := res.rankByPassages(ctx, req.Wanted); err != nil {
		return nil, err
	}
	return res, sortHits(s, res.Hits, req.Sort)
}

// findCandidates sets the hits that the index alone allows.
func (res *Result) findCandidates(req Request) {
	q := &res.query
	isList := strings.TrimSpace(q.text+strings.Join(req.Also, "")) == ""
	if !q.empty() {
		res.Hits = res.index.rankByIndex(q, res.terms, req.All)
	} else if req.Regex || isList || len(q.excluded)+len(q.excludedPhrases) > 0 {
		res.Hits = make([]Hit, res.index.snapshot.Len())
		for i := range res.Hits {
			res.Hits[i].Page = i
		}
	}
	// A title such as "tar -x" finds its page, although it reads as a negation.
	for _, words := range q.excluded {
		has := res.index.withAll(words)
		res.Hits = slices.DeleteFunc(res.Hits, func(h Hit) bool { return has[h.Page] && h.nameMatch <= terms.NamedByTitle })
	}
}

func (res *Result) keepAmong(scores map[int]float64) {
	res.Hits = slices.DeleteFunc(res.Hits, func(h Hit) bool {
		_, isAmong := scores[h.Page]
		return !isAmong
	})
	for i := range res.Hits {
		res.Hits[i].Score = scores[res.Hits[i].Page]
	}
}

// keep drops the hits that fail a test, which runs in parallel.
func (res *Result) keep(ctx context.Context, test func(*Hit) bool) error {
	err := parallel.For(ctx, len(res.Hits), func(_, i int) {
		if !test(&res.Hits[i]) {
			res.Hits[i].Page = -1
		}
	})
	res.Hits = slices.DeleteFunc(res.Hits, func(h Hit) bool { return h.Page < 0 })
	return err
}

// filterByText applies what only the text can decide: phrases, and a pattern.
func (res *Result) filterByText(ctx context.Context, s *corpus.Snapshot) error {
	q := &res.query
	if res.matcher.pattern == nil && len(q.phrases)+len(q.excludedPhrases) == 0 {
		return nil
	}
	reader := s.Reader(ctx)
	defer reader.Close()
	if res.matcher.pattern != nil {
		return res.keep(ctx, func(h *Hit) bool {
			h.Score = float64(len(res.matcher.pattern.FindAllStringIndex(textfile.LF(reader.Text(h.Page)), maxPatternMatches)))
			return h.Score > 0
		})
	}
	for i, p := range slices.Concat(q.phrases, q.excludedPhrases) {
		wanted := i < len(q.phrases)
		possible := res.index.withAll(p.words)
		err := res.keep(ctx, func(h *Hit) bool {
			return wanted == (possible[h.Page] && (p.isIn(s.Page(h.Page).Title) || p.isIn(reader.Text(h.Page))))
		})
		if err != nil {
			return err
		}
	}
	return nil
}
