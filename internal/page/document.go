package page

import (
	"sort"

	"wikitool/internal/text/relpath"
)

// Document is a page as it is read: with its includes put in. The offsets of its
// sections count in Text, and their lines in the files that hold them.
type Document struct {
	*Page
	Text string
	// Spans say where each run of Text comes from. There is at least one.
	Spans []Span
	// Incomplete says why some included text is missing, if any is.
	Incomplete string
}

// Span is a run of a document's text, up to the next span, from one file.
type Span struct {
	Start  int
	Path   relpath.Wiki
	Offset int
	Line   int
	// Invisible is true if the run has nothing that a reader would see.
	Invisible bool
}

// Standalone returns the document of a page that includes nothing.
func Standalone(p *Page, text string) *Document {
	return &Document{Page: p, Text: text, Spans: []Span{{Path: p.Path, Line: 1}}}
}

// SpanAt returns the index of the span that holds an offset.
func (d *Document) SpanAt(offset int) int {
	return max(sort.Search(len(d.Spans), func(i int) bool { return d.Spans[i].Start > offset })-1, 0)
}

// Source returns the file that holds an offset of the text, and the offset there.
func (d *Document) Source(offset int) (path relpath.Wiki, at int) {
	s := d.Spans[d.SpanAt(offset)]
	return s.Path, s.Offset + offset - s.Start
}

// SectionEnd returns the offset just past section i and its children.
func (d *Document) SectionEnd(i int) int {
	end, _ := d.End(i)
	return d.trim(i, end)
}

// OwnEnd returns the offset at which section i's own text ends, before its children.
func (d *Document) OwnEnd(i int) int {
	if i+1 < len(d.Sections) {
		return d.trim(i, d.Sections[i+1].Start)
	}
	return d.trim(i, len(d.Text))
}

// trim leaves out the blank lines, comments and settings that other files put between a section and the next.
func (d *Document) trim(i, end int) int {
	first := d.SpanAt(d.Sections[i].Body - 1)
	for last := d.SpanAt(end - 1); last > first && d.Spans[last].Invisible; last-- {
		end = d.Spans[last].Start
	}
	return end
}
