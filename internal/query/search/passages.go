package search

import (
	"cmp"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/passage"
	"wikitool/internal/page/terms"
)

const (
	// maxPassages is the most passages that a page offers, which is about as many as a reply holds.
	maxPassages = 10
	// weakPassage is the share of a page's best score below which a passage is not worth a reader's time.
	weakPassage = 0.3
	// usualWords is about the length of a full passage.
	usualWords = 80
	// shortestLength keeps a line of two words from outscoring a paragraph that has the same two.
	shortestLength = 0.5
	// adjacentBonus is for a word that follows the same word as it does in a wording.
	adjacentBonus = 0.3
	// linkTargetCount is what a word counts for in the target of a link. No reader sees it, but someone may search for an address.
	linkTargetCount = 0.1
)

// ScoredPassage is a passage that matches, with its BM25.
type ScoredPassage struct {
	passage.Passage
	score     float64
	hasPhrase bool
}

// pair is two terms, by their numbers, that stand side by side in a wording.
type pair struct{ first, second int }

// scorer scores the passages of one page after another. It is not safe for concurrent use.
type scorer struct {
	matcher *Matcher
	stemmer terms.Stemmer
	terms   []weightedTerm
	// asked holds the numbers of the terms that were typed in the query itself.
	asked   []int
	pairs   map[pair]bool
	phrases []phrase
}

func (res *Result) newScorer() *scorer {
	s := &scorer{
		matcher: res.matcher.clone(),
		stemmer: res.index.stemmer,
		terms:   res.terms,
		pairs:   map[pair]bool{},
		phrases: res.query.phrases,
	}
	numbers := map[term]int{}
	for i, t := range res.terms {
		numbers[t.term] = i
	}
	for n, w := range res.query.wordings {
		var typed []int
		for _, word := range w.words {
			parts := word.partTerms()
			if len(typed) > 0 {
				s.pairs[pair{first: typed[len(typed)-1], second: numbers[parts[0]]}] = true
			}
			for _, t := range parts {
				typed = append(typed, numbers[t])
			}
		}
		if n == 0 {
			s.asked = typed
		}
	}
	return s
}

// tally is what a text has of the query. Its lists go by the terms' numbers.
type tally struct {
	counts []float64
	// adjacent marks the terms that it has straight after the term before them in a wording.
	adjacent []bool
	words    int
}

func (s *scorer) newTally() *tally {
	return &tally{counts: make([]float64, len(s.terms)), adjacent: make([]bool, len(s.terms))}
}

// restart makes a tally that of an empty text, under headings that have some counts.
func (t *tally) restart(above []float64) {
	copy(t.counts, above)
	clear(t.adjacent)
	t.words = 0
}

// count adds a text to a tally.
func (s *scorer) count(t *tally, text string) {
	var previous []int
	targetStart, targetEnd := nextLinkTarget(text, 0)
	for at, token := range terms.Tokens(text) {
		if at >= targetEnd {
			targetStart, targetEnd = nextLinkTarget(text, at)
		}
		found := s.matcher.termsIn(token)
		if at >= targetStart {
			for _, n := range found {
				t.counts[n] += linkTargetCount
			}
			continue
		}
		t.words++
		for _, n := range found {
			t.counts[n]++
			if slices.ContainsFunc(previous, func(before int) bool { return s.pairs[pair{first: before, second: n}] }) {
				t.adjacent[n] = true
			}
		}
		// The query's words stand side by side without its stop words, so those are passed over here too.
		if len(found) > 0 || len(previous) > 0 && !s.stemmer.IsStop(strings.ToLower(token)) {
			previous = found
		}
	}
}

// nextLinkTarget returns the span of the first "](target)" from an offset on, or the end of the text twice.
func nextLinkTarget(text string, from int) (start, end int) {
	opening := strings.Index(text[from:], "](")
	if opening < 0 {
		return len(text), len(text)
	}
	start = from + opening
	length := strings.IndexAny(text[start:], ") \n")
	if length < 0 {
		return start, len(text)
	}
	return start, start + length
}

func (s *scorer) score(t *tally) float64 {
	length := max(float64(t.words)/usualWords, shortestLength)
	score := 0.0
	for n, count := range t.counts {
		score += s.terms[n].weight * saturate(count, length)
		if t.adjacent[n] {
			score += s.terms[n].weight * adjacentBonus
		}
	}
	return score
}

// countHeadings returns a function that gives what a page's names and the headings over a section
// have of the query. A passage is about those too. The sections must be asked for in order.
func (s *scorer) countHeadings(p *page.Page) func(section int) []float64 {
	type heading struct {
		level  int
		counts []float64
	}
	under := func(above []float64, title string) []float64 {
		t := s.newTally()
		t.restart(above)
		s.count(t, title)
		return t.counts
	}
	open := []heading{{level: -1, counts: under(nil, p.Title+"\n"+strings.Join(p.Aliases, "\n"))}}
	next := 0
	return func(section int) []float64 {
		for ; next <= section; next++ {
			h := p.Sections[next]
			for open[len(open)-1].level >= h.Level {
				open = open[:len(open)-1]
			}
			counts := open[len(open)-1].counts
			if h.Title != p.Title {
				counts = under(counts, h.Title)
			}
			open = append(open, heading{level: h.Level, counts: counts})
		}
		return open[len(open)-1].counts
	}
}

// bestPassages returns those of a page that match best, the best first.
func (s *scorer) bestPassages(p *page.Page, passages []passage.Passage) []ScoredPassage {
	var found []ScoredPassage
	t := s.newTally()
	offer := func(one passage.Passage) {
		if score := s.score(t); score > 0 {
			hasPhrase := slices.ContainsFunc(s.phrases, func(p phrase) bool { return p.isIn(one.Text) })
			found = append(found, ScoredPassage{Passage: one, score: score, hasPhrase: hasPhrase})
		}
	}
	body := 0
	for body < len(passages) && passages[body].IsFrontmatter {
		body++
	}
	headingsOver := s.countHeadings(p)
	inTitle := headingsOver(page.NoSection)
	inText := slices.Clone(inTitle)
	for _, one := range passages[body:] {
		t.restart(headingsOver(one.Section))
		s.count(t, one.Header.Text)
		s.count(t, one.Text)
		offer(one)
		for n, count := range t.counts {
			inText[n] += count
		}
	}
	// The fields mostly repeat the page's subject. They are worth quoting only for a word that the text lacks.
	for _, one := range passages[:body] {
		t.restart(inTitle)
		s.count(t, one.Text)
		for n, count := range t.counts {
			if count > 0 && inText[n] == 0 {
				offer(one)
				break
			}
		}
	}
	return keepBest(p, found)
}

// keepBest sorts passages, with those that have a phrase that was asked for before any others, and drops the weak ones.
func keepBest(p *page.Page, found []ScoredPassage) []ScoredPassage {
	slices.SortStableFunc(found, func(a, b ScoredPassage) int {
		switch {
		case a.hasPhrase && !b.hasPhrase:
			return -1
		case b.hasPhrase && !a.hasPhrase:
			return 1
		}
		return cmp.Compare(b.score, a.score)
	})
	var best []ScoredPassage
	for i, one := range found[:min(len(found), maxPassages)] {
		// A heading with no text of its own is worth showing only as the place of the hit.
		isBareHeading := one.Section != page.NoSection && one.LastLine() <= p.Sections[one.Section].Line
		isStrong := one.hasPhrase || one.score >= weakPassage*found[0].score
		if i == 0 || isStrong && !isBareHeading {
			best = append(best, one)
		}
	}
	return best
}
