package search

import (
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/passage"
	"wikitool/internal/page/terms"
	"wikitool/internal/text/plain"
)

// snippetSize is the most bytes that a snippet has.
const snippetSize = 160

// weighedLine is a line of a passage, with what it has of the query.
type weighedLine struct {
	number    int
	text      string
	weight    float64
	hasPhrase bool
}

func (l weighedLine) beats(other weighedLine) bool {
	if l.hasPhrase != other.hasPhrase {
		return l.hasPhrase
	}
	return l.weight > other.weight
}

// bestLine returns the line of a passage that has the most of the query, and a snippet of it.
func (s *scorer) bestLine(p *page.Page, best passage.Passage) (number int, snippet string) {
	lines := strings.Split(best.Text, "\n")
	chosen := weighedLine{number: best.Line}
	for i, text := range lines {
		line := weighedLine{number: best.Line + i, text: text}
		line.weight, _ = s.weighLine(text)
		line.hasPhrase = line.weight > 0 && slices.ContainsFunc(s.phrases, func(p phrase) bool { return p.isIn(text) })
		// The hit already tells the title.
		isTitleField := best.IsFrontmatter && strings.HasSuffix(strings.TrimRight(text, `"' `), p.Title)
		if line.beats(chosen) && !isTitleField {
			chosen = line
		}
	}
	if best.Section != page.NoSection && chosen.number <= p.Sections[best.Section].Line {
		// The anchor already tells the heading, so show what follows it too.
		heading := p.Sections[best.Section]
		following := strings.Join(lines[min(heading.Line+1-best.Line, len(lines)):], "\n")
		if underline, rest, _ := strings.Cut(following, "\n"); strings.Trim(underline, "=-") == "" {
			following = rest
		}
		return heading.Line, clipAround(page.Prose(heading.Title+": "+following), 0)
	}
	if chosen.weight == 0 {
		return best.Line, clipAround(page.Prose(best.Text), 0)
	}
	prose := page.Prose(chosen.text)
	if weight, at := s.weighLine(prose); weight > 0 {
		return chosen.number, clipAround(prose, at)
	}
	// Only a link's target matches, so the line is shown as it was written.
	_, at := s.weighLine(chosen.text)
	return chosen.number, clipAround(chosen.text, at)
}

// weighLine returns the weight of the terms that a line has, and the offset of the weightiest.
func (s *scorer) weighLine(line string) (total float64, at int) {
	var counted []int
	heaviest := 0.0
	for offset, token := range terms.Tokens(line) {
		for _, t := range s.matcher.termsIn(token) {
			if slices.Contains(counted, t) {
				continue
			}
			counted = append(counted, t)
			total += s.terms[t].weight
			if s.terms[t].weight > heaviest {
				heaviest = s.terms[t].weight
				at = offset
			}
		}
	}
	return total, at
}

// Snippet returns the part of a text that has the weightiest of the query's terms.
func (res *Result) Snippet(text string) string {
	_, at := res.newScorer().weighLine(text)
	return clipAround(text, at)
}

// clipAround returns the part of text around the offset at, on one line.
func clipAround(text string, at int) string {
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
