// Package search owns queries, filters, ranking and snippets.
//
// [Run] ranks a snapshot's pages by BM25, from the index alone unless the query has a phrase or a
// pattern. For the hits that are shown, [Matcher.Locate] then finds the best section and line.
package search

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page/terms"
	"wikitool/internal/parallel"
	"wikitool/internal/text/near"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textfile"
)

// Request is a search. With no text, it lists the pages that pass the filter.
type Request struct {
	Text   string
	All    bool
	Regex  bool
	Filter Filter
	Sort   string
}

// Hit is a page that matched.
type Hit struct {
	Page  int
	Score float64

	nameMatch    int8
	wordsMatched int32
}

// Result is all the hits, in order.
type Result struct {
	Hits []Hit

	request Request
	query   query
	ranker  *ranker
	pattern *regexp.Regexp
	matcher *Matcher
}

// Run searches a snapshot.
func Run(ctx context.Context, s *corpus.Snapshot, req Request) (*Result, error) {
	if len(req.Text) > MaxQuery {
		return nil, fault.Usage(fault.CodeQuery, "the query is longer than the limit of 4 KiB").Then("Keep the words that matter most.")
	}
	filter, err := req.Filter.compile()
	if err != nil {
		return nil, err
	}
	res := &Result{request: req, ranker: newRanker(s)}
	text := strings.TrimSpace(req.Text)
	if req.Regex {
		res.pattern, err = compilePattern(req.Text)
		if err != nil {
			return nil, err
		}
	} else {
		res.query = parseQuery(text, res.ranker.stemmer)
	}
	q := &res.query
	if !q.empty() {
		res.Hits = res.ranker.rank(*q, text, req.All)
	} else if req.Regex || text == "" || len(q.excluded)+len(q.excludedPhrases) > 0 {
		res.Hits = make([]Hit, s.Len())
		for i := range res.Hits {
			res.Hits[i].Page = i
		}
	}
	// A title such as "tar -x" finds its page, although it reads as a negation.
	for _, words := range q.excluded {
		has := res.ranker.withAll(words)
		res.Hits = slices.DeleteFunc(res.Hits, func(h Hit) bool { return has[h.Page] && h.nameMatch <= terms.NamedByTitle })
	}
	if err := res.keep(ctx, func(h *Hit) bool { return filter.accepts(s, h.Page) }); err != nil {
		return nil, err
	}
	if err := res.filterByText(ctx, s); err != nil {
		return nil, err
	}
	slices.SortFunc(res.Hits, byRelevance)
	if len(q.words) > 1 {
		res.boostAdjacentWords(ctx, s)
	}
	return res, sortHits(s, res.Hits, req.Sort)
}

func byRelevance(a, b Hit) int {
	return cmp.Or(int(b.nameMatch-a.nameMatch), int(b.wordsMatched-a.wordsMatched), cmp.Compare(b.Score, a.Score), a.Page-b.Page)
}

// boostAdjacentWords raises those of the best hits in which the query's words stand
// side by side. The index has no positions, so only a few pages can be read for it.
func (res *Result) boostAdjacentWords(ctx context.Context, s *corpus.Snapshot) {
	const pages, bonus = 10, 0.3
	best := res.Hits[:min(len(res.Hits), pages)]
	m := res.Matcher()
	reader := s.Reader(ctx)
	defer reader.Close()
	for i := range best {
		best[i].Score *= 1 + bonus*float64(m.countAdjacent(reader.Text(best[i].Page)))/float64(len(res.query.words))
	}
	slices.SortFunc(best, byRelevance)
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
	if res.pattern == nil && len(q.phrases)+len(q.excludedPhrases) == 0 {
		return nil
	}
	reader := s.Reader(ctx)
	defer reader.Close()
	if res.pattern != nil {
		const enough = 100
		return res.keep(ctx, func(h *Hit) bool {
			h.Score = float64(len(res.pattern.FindAllStringIndex(textfile.LF(reader.Text(h.Page)), enough)))
			return h.Score > 0
		})
	}
	for i, p := range slices.Concat(q.phrases, q.excludedPhrases) {
		wanted := i < len(q.phrases)
		possible := res.ranker.withAll(p.words)
		err := res.keep(ctx, func(h *Hit) bool {
			return wanted == (possible[h.Page] && (p.isIn(s.Page(h.Page).Title) || p.isIn(reader.Text(h.Page))))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func compilePattern(text string) (*regexp.Regexp, error) {
	_, err := syntax.Parse(text, syntax.Perl)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		at := max(strings.Index(text, bad.Expr), 0)
		if bad.Code == syntax.ErrMissingParen {
			at = max(strings.LastIndexByte(text, '('), 0)
		}
		return nil, fault.Usage(fault.CodeQuery, "the pattern is not valid: %s\n%s", bad.Code, pointAt(text, at)).
			Then("Put a backslash before a character that should stand for itself.")
	}
	pattern, err := regexp.Compile("(?mi)" + text)
	if err != nil {
		return nil, fault.Usage(fault.CodeQuery, "the pattern is not valid: %w", err).Then("Write a simpler one.")
	}
	return pattern, nil
}

// pointAt shows text with a caret under the byte at that offset.
func pointAt(text string, at int) string {
	return "  " + plain.Line(text) + "\n  " + strings.Repeat(" ", utf8.RuneCountInString(plain.Line(text[:at]))) + "^"
}

// Suggest returns the query with each unknown word replaced by a near one that the wiki has, or "".
func (res *Result) Suggest() string {
	const most = 8
	r := res.ranker
	var known *near.Index
	uses := map[string]int{}
	var words []string
	changed := false
	for _, w := range res.query.words[:min(len(res.query.words), most)] {
		words = append(words, w.typed)
		if w.prefix || len(r.match(w, nil).pages) > 0 {
			continue
		}
		if known == nil {
			r.snapshot.Postings("", nil, func(_ int, t terms.Term) {
				_, spelling := terms.SplitKey(t.Key)
				uses[spelling]++
			})
			known = near.New(slices.Collect(maps.Keys(uses)))
		}
		if nearest := known.Closest(w.typed); len(nearest) > 0 {
			words[len(words)-1] = slices.MaxFunc(nearest, func(a, b string) int { return uses[a] - uses[b] })
			changed = true
		}
	}
	if !changed {
		return ""
	}
	return strings.Join(words, " ")
}
