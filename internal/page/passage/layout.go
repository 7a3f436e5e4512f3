package passage

import (
	"path"
	"sort"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/textfile"
)

// joint says how strongly a line belongs with the one before it. A page is cut at its weakest joints first.
type joint uint8

const (
	betweenSections joint = iota
	// betweenBlocks is before a paragraph, a listing, a table, or an item at the top of a list.
	betweenBlocks
	// inItem is before what is nested in a list item. Each further level of depth adds one.
	inItem
	// atBlockEdge is where a listing or a table touches other text, with no blank line between.
	atBlockEdge = inItem + maxDepth + iota
	// afterLeadIn follows a line such as "Run this:", which says nothing by itself.
	afterLeadIn
	betweenRows
	// betweenStanzas is after a blank line in a listing.
	betweenStanzas
	betweenLines
	// afterHeading keeps a heading, or the header of a table, with what it opens.
	afterHeading
	// noJoint is that of a blank line, and of a range that has only one line.
	noJoint
)

const maxDepth = 30

// holdsUpTo returns the size of the largest range that is not cut at such a joint.
func (j joint) holdsUpTo() int {
	switch {
	case j == betweenSections:
		return 0
	case j == betweenBlocks, j == betweenRows:
		return usualSize
	case j <= atBlockEdge:
		return maxItem
	}
	return MaxSize
}

type line struct {
	// start is an offset in the layout's text. A page is far smaller than 2 GB.
	start int32
	joint joint
	blank bool
}

// table is the lines of a table. Its header ends where its rows begin.
type table struct{ from, rows, to int }

// layout is a page as lines and the joints between them.
type layout struct {
	// text has Unix line ends, so that a page is cut in the same places however it was saved.
	text  string
	lines []line
	// firstOfBody is the line after the frontmatter.
	firstOfBody int
	// sections holds the line on which each section starts.
	sections []int
	tables   []table
}

func newLayout(p *page.Page, text string) *layout {
	l := &layout{text: textfile.LF(text)}
	l.lines = make([]line, 0, strings.Count(l.text, "\n")+1)
	list := listState{isAsciiDoc: page.SyntaxOf(p.Path) == page.AsciiDoc}
	start := 0
	for row := range strings.Lines(l.text) {
		next := line{start: int32(start), joint: list.jointBefore(row)}
		next.blank = next.joint == noJoint
		l.lines = append(l.lines, next)
		start += len(row)
	}
	for _, b := range p.Blocks {
		from := min(b.Line-1, len(l.lines))
		to := min(from+b.Lines, len(l.lines))
		switch {
		case from < 0 || from == to:
		case b.Kind == page.CodeBlock:
			l.markListing(from, to)
		case b.Kind == page.TableBlock && list.isAsciiDoc:
			l.markAsciiDocTable(from, to)
		case b.Kind == page.TableBlock:
			// The header is a row of names and a row of dashes.
			l.markTable(table{from: from, rows: min(from+2, to), to: to})
		}
	}
	if ext := strings.ToLower(path.Ext(string(p.Path))); len(l.lines) > 0 && (ext == ".csv" || ext == ".tsv") {
		l.markTable(table{from: 0, rows: 1, to: len(l.lines)})
	}
	l.markLeadIns()
	l.markSections(p, text)
	return l
}

// join sets the joint before a line, unless the line is blank or past the end.
func (l *layout) join(line int, j joint) {
	if line < len(l.lines) && !l.lines[line].blank {
		l.lines[line].joint = j
	}
}

// open marks the start of a block that needs no blank line before it, and what follows the block.
func (l *layout) open(from, to int) {
	for _, line := range [...]int{from, to} {
		if line < len(l.lines) && l.lines[line].joint == betweenLines {
			l.join(line, atBlockEdge)
		}
	}
}

func (l *layout) markListing(from, to int) {
	l.open(from, to)
	for line := from + 1; line < to; line++ {
		if l.lines[line-1].blank {
			l.join(line, betweenStanzas)
		} else {
			l.join(line, betweenLines)
		}
	}
}

func (l *layout) markTable(t table) {
	l.open(t.from, t.to)
	for line := t.from + 1; line < t.to; line++ {
		if line <= t.rows {
			l.join(line, afterHeading)
		} else {
			l.join(line, betweenRows)
		}
	}
	l.tables = append(l.tables, t)
}

func (l *layout) markLeadIns() {
	afterColon := false
	for i, line := range l.lines {
		if line.blank {
			continue
		}
		if afterColon && (line.joint == betweenBlocks || line.joint == atBlockEdge) {
			l.join(i, afterLeadIn)
		}
		afterColon = strings.HasSuffix(strings.TrimRight(l.textOf(i, i+1), "*_ "), ":")
	}
}

// markSections sets off the frontmatter and each section. The page's offsets count in its text as it was saved.
func (l *layout) markSections(p *page.Page, saved string) {
	lines := textfile.NewLines(saved)
	lineAt := func(offset int) int {
		if offset >= len(saved) {
			return len(l.lines)
		}
		return lines.Line(offset) - 1
	}
	l.firstOfBody = lineAt(p.Body)
	first, _ := l.trim(l.firstOfBody, len(l.lines))
	l.join(first, betweenSections)
	for _, s := range p.Sections {
		start := lineAt(s.Start)
		text, _ := l.trim(lineAt(s.Body), len(l.lines))
		for line := start + 1; line <= text; line++ {
			l.join(line, afterHeading)
		}
		l.sections = append(l.sections, start)
	}
	for _, start := range l.sections {
		l.join(start, betweenSections)
	}
}

// trim leaves out the blank lines at both ends of a range.
func (l *layout) trim(from, to int) (first, end int) {
	for from < to && l.lines[from].blank {
		from++
	}
	for from < to && l.lines[to-1].blank {
		to--
	}
	return from, to
}

func (l *layout) offset(line int) int {
	if line >= len(l.lines) {
		return len(l.text)
	}
	return int(l.lines[line].start)
}

func (l *layout) size(from, to int) int { return len(l.textOf(from, to)) }

func (l *layout) textOf(from, to int) string {
	return strings.TrimSuffix(l.text[l.offset(from):l.offset(to)], "\n")
}

func (l *layout) weakestJoint(from, to int) joint {
	weakest := noJoint
	for _, line := range l.lines[from+1 : to] {
		weakest = min(weakest, line.joint)
	}
	return weakest
}

// nextJoint returns the first line after from that has such a joint before it, or to.
func (l *layout) nextJoint(from, to int, j joint) int {
	next := from + 1
	for next < to && l.lines[next].joint != j {
		next++
	}
	return next
}

func (l *layout) sectionOf(line int) int { return sort.SearchInts(l.sections, line+1) - 1 }

// headerOf returns the header of the table in whose rows a line is.
func (l *layout) headerOf(line int) Header {
	i := sort.Search(len(l.tables), func(i int) bool { return l.tables[i].to > line })
	if i == len(l.tables) {
		return Header{}
	}
	t := l.tables[i]
	text := l.text[l.offset(t.from):l.offset(t.rows)]
	if line < t.rows || text == "" || len(text) > MaxSize {
		return Header{}
	}
	return Header{Line: t.from + 1, Text: text}
}
