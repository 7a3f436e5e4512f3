package search

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"wikitool/internal/page"
	"wikitool/internal/page/terms"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textfile"
)

// snippetSize is the most bytes that a snippet has.
const snippetSize = 200

// Place is the best spot in a page for a query.
type Place struct {
	// Section is page.NoSection before the first heading.
	Section int
	Line    int
	Snippet string
}

// Matcher finds a query's words in text. It is not safe for concurrent use.
type Matcher struct {
	res   *Result
	words []word
	// stems holds the stems of each word, and initials their first bytes.
	stems    [][]string
	initials string
	seen     map[string]uint64
}

// Matcher returns a matcher for the result's query.
func (res *Result) Matcher() *Matcher {
	if res.matcher != nil {
		return res.matcher
	}
	m := &Matcher{res: res, words: slices.Clone(res.query.words), seen: make(map[string]uint64, 1024)}
	// The parts of a compound count too, but as they have no rarity, for less than the whole.
	for _, w := range res.query.words {
		for _, part := range w.parts {
			if w.whole != "" {
				m.words = append(m.words, word{typed: part})
			}
		}
	}
	m.words = m.words[:min(len(m.words), 64)]
	for _, w := range m.words {
		m.stems = append(m.stems, res.ranker.stemmer.Stems(w.typed))
		m.initials = m.initials + w.typed[:1]
	}
	res.matcher = m
	return m
}

// countAdjacent counts the query's words that text has straight after the word before them.
func (m *Matcher) countAdjacent(text string) int {
	var previous, joined uint64
	for _, token := range terms.Tokens(text) {
		set := m.wordsIn(token)
		if set != 0 || previous == 0 || len(token) > 5 || !m.res.ranker.stemmer.IsStop(strings.ToLower(token)) {
			joined = joined | previous<<1&set
			previous = set
		}
	}
	return bits.OnesCount64(joined)
}

// snippet returns the prose of a line around its first match, or the line as written if only a link's target matches.
func (m *Matcher) snippet(line string, at int) string {
	if len(line) < 1<<16 {
		prose := page.Prose(line)
		if spans := m.Spans(prose); len(spans) > 0 {
			return excerpt(prose, spans[0][0]*min(at, 1))
		}
	}
	return excerpt(line, at)
}

// wordsIn returns a bit for each of the query's words that token stands for.
func (m *Matcher) wordsIn(token string) uint64 {
	if first := token[0] | 0x20; first < utf8.RuneSelf && strings.IndexByte(m.initials, first) < 0 && terms.IsPlain(token) {
		return 0
	}
	set, ok := m.seen[token]
	if ok {
		return set
	}
	for _, spelling := range terms.Words(token) {
		if strings.IndexByte(m.initials, spelling[0]) < 0 {
			continue
		}
		stems := m.res.ranker.stemmer.Stems(spelling)
		for i, w := range m.words {
			if w.prefix && strings.HasPrefix(spelling, w.typed) ||
				!w.prefix && slices.ContainsFunc(stems, func(s string) bool { return slices.Contains(m.stems[i], s) }) {
				set |= 1 << i
			}
		}
	}
	m.seen[token] = set
	return set
}

func (m *Matcher) weigh(set uint64) float64 {
	total := 0.0
	for i, w := range m.words {
		if set&(1<<i) != 0 {
			total += 1 + m.res.ranker.weights[w.typed]
		}
	}
	return total
}

// Spans returns the start and end of each match in text.
func (m *Matcher) Spans(text string) [][]int {
	if m.res.pattern != nil {
		return m.res.pattern.FindAllStringIndex(text, -1)
	}
	var spans [][]int
	for at, token := range terms.Tokens(text) {
		if m.wordsIn(token) != 0 {
			spans = append(spans, []int{at, at + len(token)})
		}
	}
	return spans
}

// bestLine is the best line of one section.
type bestLine struct {
	words, headingWords uint64
	matches             int
	hasPhrase           bool
	line, at            int
	text                string
	weight              float64
}

// Locate returns the section that has the most of the query, and its best line.
func (m *Matcher) Locate(p *page.Page, text string) Place {
	sectionAt := func(line int) int {
		return sort.Search(len(p.Sections), func(i int) bool { return p.Sections[i].Line > line }) - 1
	}
	if m.res.pattern != nil {
		text = textfile.LF(text)
		if found := m.res.pattern.FindStringIndex(text); found != nil {
			lines := textfile.NewLines(text)
			line := lines.Line(found[0])
			return Place{Section: sectionAt(line), Line: line, Snippet: excerpt(lines.Text(line), found[0]-lines.Start(line))}
		}
	}
	bySection := make([]bestLine, len(p.Sections)+1)
	var inFields bestLine
	n := 0
	offset := 0
	for line := range strings.Lines(text) {
		n++
		if section := sectionAt(n); offset < p.Body {
			m.scoreLine(&inFields, line, n, false)
		} else if len(m.words) > 0 {
			m.scoreLine(&bySection[section+1], line, n, section >= 0 && offset < p.Sections[section].Body)
		}
		offset += len(line)
	}
	best := -1
	bestWeight := 0.0
	for i, s := range bySection {
		weight := m.weigh(s.words) + m.weigh(s.headingWords)/2 + 1 - 1/float64(1+s.matches)
		if s.hasPhrase {
			weight += 1000
		}
		if s.words != 0 && weight > bestWeight {
			best = i
			bestWeight = weight
		}
	}
	if best < 0 {
		line, opening := p.Opening(text)
		if inFields.words != 0 && !strings.Contains(inFields.text, p.Title) {
			return Place{Section: page.NoSection, Line: inFields.line, Snippet: excerpt(inFields.text, inFields.at)}
		}
		return Place{
			Section: page.NoSection,
			Line:    line,
			Snippet: excerpt(page.Prose(cmp.Or(opening, strings.Join(p.Fields.Strings(), ", "))), 0),
		}
	}
	s := bySection[best]
	if best > 0 && s.line == p.Sections[best-1].Line {
		// The anchor already tells the heading, so show what follows it too.
		end, _ := p.End(best - 1)
		s.text = p.Sections[best-1].Title + ": " + plain.Prefix(text[p.Sections[best-1].Body:end], 4*snippetSize)
		s.at = 0
	}
	return Place{Section: best - 1, Line: s.line, Snippet: m.snippet(s.text, s.at)}
}

func (m *Matcher) scoreLine(s *bestLine, line string, n int, isHeading bool) {
	var words uint64
	first := 0
	for at, token := range terms.Tokens(line) {
		if set := m.wordsIn(token); set != 0 {
			if m.weigh(set) > m.weigh(words) {
				first = at
			}
			words |= set
			s.matches++
		}
	}
	if words == 0 {
		return
	}
	weight := m.weigh(words)
	s.words |= words
	if isHeading {
		s.headingWords |= words
	}
	if slices.ContainsFunc(m.res.query.phrases, func(p phrase) bool { return p.isIn(line) }) {
		s.hasPhrase = true
		weight += 1000
	}
	if weight > s.weight {
		s.line = n
		s.text = line
		s.at = first
		s.weight = weight
	}
}

// excerpt returns the part of text around the offset at, on one line.
func excerpt(text string, at int) string {
	const lead = 60
	cut := ""
	at = min(at, len(text))
	if at > lead && len(text) > snippetSize {
		start := len(plain.Prefix(text, at-lead))
		if space := strings.IndexByte(text[start:at], ' '); space >= 0 {
			start += space
		}
		cut = "…"
		text = text[start:]
	}
	text = strings.Join(strings.Fields(plain.Prefix(text, 8*snippetSize)), " ")
	return plain.Clip(cut+strings.TrimSuffix(text, ":"), snippetSize)
}
