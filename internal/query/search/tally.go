package search

import (
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/passage"
	"wikitool/internal/page/terms"
)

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

// countedPage is a page as passages, whose words can be counted.
type countedPage struct {
	*page.Page
	passages []passage.Passage
	// encoded is nil unless the snapshot keeps it. The counts are the same either way.
	encoded *passage.Encoded
}

// countHeading adds a section's title to a tally or, for page.NoSection, the page's names.
func (s *scorer) countHeading(t *tally, p countedPage, section int) {
	switch {
	case p.encoded != nil:
		s.countWords(t, p.encoded.Heading(section))
	case section == page.NoSection:
		s.countText(t, passage.Names(p.Page))
	default:
		s.countText(t, p.Sections[section].Title)
	}
}

func (s *scorer) countPassage(t *tally, p countedPage, i int) {
	if p.encoded != nil {
		header, text := p.encoded.Words(i)
		s.countWords(t, header)
		s.countWords(t, text)
		return
	}
	s.countText(t, p.passages[i].Header.Text)
	s.countText(t, p.passages[i].Text)
}

func (s *scorer) countText(t *tally, text string) {
	var previous []int
	for token, inLinkTarget := range terms.TokensWithLinks(text) {
		found := s.matcher.termsIn(token)
		if inLinkTarget {
			t.addHidden(found)
			continue
		}
		t.words++
		s.addSeen(t, found, previous)
		// The query's words stand side by side without its stop words, so those are passed over here too.
		if len(found) > 0 || len(previous) > 0 && !s.stemmer.IsStop(strings.ToLower(token)) {
			previous = found
		}
	}
}

// countWords is countText for a text that has been encoded.
func (s *scorer) countWords(t *tally, words []terms.Word) {
	var previous []int
	for i := 0; i < len(words); {
		first := words[i]
		found := s.matcher.termsOf(first)
		for i++; i < len(words) && words[i]&terms.SameToken != 0; i++ {
			if more := s.matcher.termsOf(words[i]); found == nil {
				found = more
			} else if more != nil {
				found = slices.Concat(found, more)
			}
		}
		if first&terms.InLinkTarget != 0 {
			t.addHidden(found)
			continue
		}
		t.words++
		if found != nil {
			s.addSeen(t, found, previous)
			previous = found
		} else if first&terms.StopToken == 0 {
			previous = nil
		}
	}
}

func (t *tally) addHidden(found []int) {
	for _, n := range found {
		t.counts[n] += linkTargetCount
	}
}

// addSeen counts the terms of a token that a reader sees, after a token that had some others.
func (s *scorer) addSeen(t *tally, found, previous []int) {
	for _, n := range found {
		t.counts[n]++
		if slices.ContainsFunc(previous, func(before int) bool { return s.pairs[pair{first: before, second: n}] }) {
			t.adjacent[n] = true
		}
	}
}
