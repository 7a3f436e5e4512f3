package search

import (
	"cmp"
	"slices"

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
	score float64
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
func (s *scorer) countHeadings(p countedPage) func(section int) []float64 {
	type heading struct {
		level  int
		counts []float64
	}
	t := s.newTally()
	under := func(above []float64, section int) []float64 {
		t.restart(above)
		s.countHeading(t, p, section)
		if slices.Equal(t.counts, above) {
			return above
		}
		return slices.Clone(t.counts)
	}
	open := []heading{{level: -1, counts: under(make([]float64, len(s.terms)), page.NoSection)}}
	next := 0
	return func(section int) []float64 {
		for ; next <= section; next++ {
			h := p.Sections[next]
			for open[len(open)-1].level >= h.Level {
				open = open[:len(open)-1]
			}
			counts := open[len(open)-1].counts
			if h.Title != p.Title {
				counts = under(counts, next)
			}
			open = append(open, heading{level: h.Level, counts: counts})
		}
		return open[len(open)-1].counts
	}
}

// candidate is a passage that matches, by its place in the page.
type candidate struct {
	index     int
	score     float64
	hasPhrase bool
}

// bestPassages returns those of a page that match best, the best first.
func (s *scorer) bestPassages(p countedPage) []ScoredPassage {
	found := make([]candidate, 0, len(p.passages))
	t := s.newTally()
	offer := func(i int) {
		if score := s.score(t); score > 0 {
			hasPhrase := slices.ContainsFunc(s.phrases, func(one phrase) bool { return one.isIn(p.passages[i].Text) })
			found = append(found, candidate{index: i, score: score, hasPhrase: hasPhrase})
		}
	}
	body := 0
	for body < len(p.passages) && p.passages[body].IsFrontmatter {
		body++
	}
	headingsOver := s.countHeadings(p)
	inTitle := headingsOver(page.NoSection)
	inText := slices.Clone(inTitle)
	for i := body; i < len(p.passages); i++ {
		t.restart(headingsOver(p.passages[i].Section))
		s.countPassage(t, p, i)
		offer(i)
		for n, count := range t.counts {
			inText[n] += count
		}
	}
	// The fields mostly repeat the page's subject. They are worth quoting only for a word that the text lacks.
	for i := range body {
		t.restart(inTitle)
		s.countPassage(t, p, i)
		for n, count := range t.counts {
			if count > 0 && inText[n] == 0 {
				offer(i)
				break
			}
		}
	}
	return keepBest(p, found)
}

// keepBest sorts passages, with those that have a phrase that was asked for before any others, and drops the weak ones.
func keepBest(p countedPage, found []candidate) []ScoredPassage {
	slices.SortStableFunc(found, func(a, b candidate) int {
		switch {
		case a.hasPhrase && !b.hasPhrase:
			return -1
		case b.hasPhrase && !a.hasPhrase:
			return 1
		}
		return cmp.Compare(b.score, a.score)
	})
	found = found[:min(len(found), maxPassages)]
	best := make([]ScoredPassage, 0, len(found))
	for i, c := range found {
		one := p.passages[c.index]
		isStrong := c.hasPhrase || c.score >= weakPassage*found[0].score
		if i == 0 || isStrong && !isBareHeading(p.Page, one) {
			best = append(best, ScoredPassage{Passage: one, score: c.score})
		}
	}
	return best
}

// isBareHeading reports whether a passage is a heading with no text of its own, which is worth showing only as the place of a hit.
func isBareHeading(p *page.Page, one passage.Passage) bool {
	return one.Section != page.NoSection && one.Line <= p.Sections[one.Section].Line && one.LastLine() <= p.Sections[one.Section].Line
}
