// Package passage divides a page into passages: runs of whole paragraphs, list items or table rows
// that are short enough to quote.
//
// Search ranks and shows them, and read finds the one around a line. They depend on the page alone,
// so both see the same ones.
package passage

import (
	"sort"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/textfile"
)

// Sizes in bytes.
const (
	// usualSize is the size up to which neighbours are joined into one passage.
	usualSize = 500
	// maxItem is the size of the largest list item that keeps its nested items with it.
	maxItem = 1000
	// MaxSize is the size of the largest paragraph or listing that stays whole.
	MaxSize = 2000
)

// Passage is a run of a page's text within one section.
type Passage struct {
	// Section is page.NoSection before the first heading.
	Section int
	// IsFrontmatter is true if the text is fields.
	IsFrontmatter bool
	// Line is the one on which Text starts, and Start its offset in the page's text with Unix line ends.
	Line, Start int
	// Text is as it was written, with Unix line ends and none at its end.
	Text string
	// Header is set if Text is rows from the middle of a table.
	Header Header
}

// Header is the top of a table.
type Header struct {
	Line int
	// Text ends with a line end.
	Text string
}

// LastLine returns the line on which the passage ends.
func (p Passage) LastLine() int { return p.Line + strings.Count(p.Text, "\n") }

// Split returns the passages of a page, in order. Together they hold every line that is not blank.
func Split(p *page.Page, text string) []Passage {
	s := splitter{layout: newLayout(p, text)}
	s.divide(0, len(s.lines))
	return s.passages
}

// At returns the index of the passage that holds an offset or, between two, of the next. It is -1 past the last.
func At(passages []Passage, offset int) int {
	i := sort.Search(len(passages), func(i int) bool { return passages[i].Start+len(passages[i].Text) >= offset })
	if i == len(passages) {
		return -1
	}
	return i
}

// Around returns the passage that holds a line, or the next one if the line is blank. A line that was
// too long for one passage is given whole. It reports false if the page is all blank.
func Around(p *page.Page, text string, line int) (Passage, bool) {
	passages := Split(p, text)
	if len(passages) == 0 {
		return Passage{}, false
	}
	i := sort.Search(len(passages)-1, func(i int) bool { return passages[i].LastLine() >= line })
	found := passages[i]
	if i+1 < len(passages) && passages[i+1].Line == found.Line {
		found.Text = textfile.NewLines(text).Text(found.Line)
	}
	return found, true
}

// splitter cuts a layout into passages. It counts lines from 0, and a range of them excludes its end.
type splitter struct {
	*layout
	passages []Passage
}

// divide cuts a range at its weakest joints, and joins the pieces again as far as they are small.
func (s *splitter) divide(from, to int) {
	from, to = s.trim(from, to)
	if from == to {
		return
	}
	weakest := s.weakestJoint(from, to)
	switch {
	case s.size(from, to) <= weakest.holdsUpTo():
		s.add(from, to)
		return
	case to-from == 1:
		s.addLongLine(from)
		return
	}
	pending := from
	for piece := from; piece < to; {
		end := s.nextJoint(piece, to, weakest)
		fits := weakest != betweenSections && s.size(pending, end) <= usualSize
		if !fits && pending < piece {
			s.add(pending, piece)
			pending = piece
		}
		if weakest == betweenSections || s.size(piece, end) > usualSize {
			s.divide(piece, end)
			pending = end
		}
		piece = end
	}
	s.add(pending, to)
}

func (s *splitter) add(from, to int) {
	from, to = s.trim(from, to)
	if from < to {
		s.addText(from, s.offset(from), s.textOf(from, to))
	}
}

// addLongLine cuts a line that is too long to quote, after a sentence if it can, or else after a word.
func (s *splitter) addLongLine(line int) {
	start := s.offset(line)
	for rest := s.textOf(line, line+1); rest != ""; {
		part := firstSentences(rest)
		if strings.TrimSpace(part) != "" {
			s.addText(line, start, strings.TrimRight(part, " "))
		}
		rest = rest[len(part):]
		start += len(part)
	}
}

func (s *splitter) addText(line, start int, text string) {
	s.passages = append(s.passages, Passage{
		Section:       s.sectionOf(line),
		IsFrontmatter: line < s.firstOfBody,
		Line:          line + 1,
		Start:         start,
		Text:          text,
		Header:        s.headerOf(line),
	})
}
