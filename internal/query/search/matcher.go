package search

import (
	"regexp"
	"slices"
	"unicode/utf8"

	"wikitool/internal/page/terms"
)

// Matcher finds a query's terms in text. It is not safe for concurrent use.
type Matcher struct {
	pattern *regexp.Regexp
	// bySpelling holds the numbers of the terms that a word of the wiki stands for. The index knows
	// every form of a term that the wiki has, so no text needs stemming.
	bySpelling map[string][]int
	// initials marks the first bytes of the spellings, which rule out most words at once.
	initials [256]bool
	// byNumber is bySpelling for words that have been encoded, and lowBits marks the last byte of each number.
	byNumber map[uint32][]int
	lowBits  [256]bool
	// seen remembers the tokens that had to be folded or taken apart.
	seen map[string][]int
}

func newMatcher(ix *index, weighted []weightedTerm, pattern *regexp.Regexp) *Matcher {
	m := &Matcher{pattern: pattern, bySpelling: map[string][]int{}, seen: map[string][]int{}}
	for i, t := range weighted {
		for _, spelling := range ix.find(t.term).spellings {
			if !slices.Contains(m.bySpelling[spelling], i) {
				m.bySpelling[spelling] = append(m.bySpelling[spelling], i)
			}
			m.initials[spelling[0]] = true
		}
	}
	if vocabulary := ix.snapshot.Vocabulary(); vocabulary != nil {
		m.byNumber = map[uint32][]int{}
		for spelling, found := range m.bySpelling {
			if number, ok := vocabulary.Find(spelling); ok {
				m.byNumber[number] = found
				m.lowBits[byte(number)] = true
			}
		}
	}
	return m
}

// termsOf returns the numbers of the terms that an encoded word stands for, or nil.
func (m *Matcher) termsOf(word terms.Word) []int {
	if !m.lowBits[byte(word.Number())] {
		return nil
	}
	return m.byNumber[word.Number()]
}

// clone returns a matcher for another goroutine.
func (m *Matcher) clone() *Matcher {
	other := *m
	other.seen = map[string][]int{}
	return &other
}

// termsIn returns the numbers of the terms that a token stands for.
func (m *Matcher) termsIn(token string) []int {
	// remembered bounds the memory for a page in which few tokens come twice.
	const remembered = 20000
	if first := token[0]; first < utf8.RuneSelf && terms.IsPlain(token) {
		lower := first | 0x20
		if !m.initials[lower] {
			return nil
		}
		if lower == first {
			return m.bySpelling[token]
		}
	}
	found, ok := m.seen[token]
	if ok {
		return found
	}
	for _, spelling := range terms.Words(token) {
		found = append(found, m.bySpelling[spelling]...)
	}
	if len(m.seen) < remembered {
		m.seen[token] = found
	}
	return found
}

// Spans returns the start and end of each match in text.
func (m *Matcher) Spans(text string) [][]int {
	if m.pattern != nil {
		return m.pattern.FindAllStringIndex(text, -1)
	}
	var spans [][]int
	for at, token := range terms.Tokens(text) {
		if len(m.termsIn(token)) > 0 {
			spans = append(spans, []int{at, at + len(token)})
		}
	}
	return spans
}
