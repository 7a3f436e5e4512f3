package textfile

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// Lines converts between byte offsets and positions. It is not safe for concurrent use.
type Lines struct {
	text   string
	starts []int
	// The last answer, so that many positions on one huge line cost linear time.
	lastOffset, lastColumn int
}

// NewLines indexes text.
func NewLines(text string) *Lines {
	l := &Lines{text: text, starts: make([]int, 1, strings.Count(text, "\n")+1), lastColumn: 1}
	for at := 0; ; {
		i := strings.IndexByte(text[at:], '\n')
		if i < 0 || at+i+1 == len(text) {
			return l
		}
		at += i + 1
		l.starts = append(l.starts, at)
	}
}

// Count returns the number of lines.
func (l *Lines) Count() int {
	if l.text == "" {
		return 0
	}
	return len(l.starts)
}

// Line returns the line, from 1, that holds offset.
func (l *Lines) Line(offset int) int { return max(sort.SearchInts(l.starts, offset+1), 1) }

// Position returns the line and the column, in characters from 1, of offset.
func (l *Lines) Position(offset int) (line, column int) {
	offset = min(max(offset, 0), len(l.text))
	line = l.Line(offset)
	from := l.starts[line-1]
	column = 1
	if l.lastOffset >= from && l.lastOffset <= offset {
		from = l.lastOffset
		column = l.lastColumn
	}
	column += utf8.RuneCountInString(l.text[from:offset])
	l.lastOffset = offset
	l.lastColumn = column
	return line, column
}

// Start returns the offset at which line begins, or the end of the text.
func (l *Lines) Start(line int) int {
	if line > len(l.starts) {
		return len(l.text)
	}
	return l.starts[max(line, 1)-1]
}

// Range returns the lines from first to last, with their line ends.
func (l *Lines) Range(first, last int) string {
	return l.text[l.Start(first):l.Start(max(last, first)+1)]
}

// Text returns a line without its line end.
func (l *Lines) Text(line int) string {
	return strings.TrimRight(l.text[l.Start(line):l.Start(line+1)], "\r\n")
}
