// Package inline parses the text of an AsciiDoc paragraph, cell or title, and writes it as HTML.
//
// It works in three steps, each in time that is in step with the text. The lexer sets passthroughs
// aside and puts in attributes. The marks of formatting are then paired, in Asciidoctor's order but so
// that no two spans cross. Last, the parser descends through the spans, and reads macros and
// replacements from left to right. No step reads what another has written as HTML.
package inline

import (
	"bytes"
	"html"
	"strings"
)

// Document answers what a text cannot know by itself.
type Document interface {
	// Attribute returns the value that an attribute has at this place.
	Attribute(name string) (value string, isSet bool)
	// Count advances a counter, which begins with first, and returns its value.
	Count(name, first string) string
	// Address returns the href or the src for the target of the macro "link" or "image".
	Address(macro, target string) string
	// CrossReference returns the link to a target. With an empty label, the document chooses one.
	CrossReference(macro, target, labelHTML string) (linkHTML string)
	// Footnote adds one, or refers again to the one that has the id, and returns its mark.
	Footnote(id, noteHTML string) (markHTML string)
}

// Convert returns a text as HTML. Passthroughs may put any HTML there, so it must be sanitised.
func Convert(text string, subs Subs, doc Document) string {
	return (&parser{subs: subs, doc: doc}).convert(text)
}

// Label is Convert for a title that becomes the text of a link, and so can have no link, anchor or footnote of its own.
func Label(text string, doc Document) string {
	return (&parser{subs: Normal, doc: doc, inLink: true}).convert(text)
}

// maxDepth bounds the nesting of macros and passthroughs. What lies deeper is shown as it is written.
const maxDepth = 16

type parser struct {
	subs Subs
	doc  Document
	source
	// spans has the paired marks, by the offset at which each span starts.
	spans map[int]span
	// closers has the "]" for each "[", and next the places of other signs that end a macro.
	closers map[int]int
	next    map[string][]int

	// mayHaveNames is false of most texts, which have no sign of a named macro, a URL or an email address.
	mayHaveNames bool

	depth  int
	inLink bool
}

func (p *parser) convert(text string) string {
	p.lex(text)
	p.mayHaveNames = bytes.ContainsAny(p.text, ":@")
	if p.subs.has(Quotes) {
		p.pairMarks()
	}
	return p.parse(0, len(p.text))
}

// nested converts a text that is not a part of the source, such as that of a passthrough.
func (p *parser) nested(text string, subs Subs) string {
	if p.depth >= maxDepth {
		return html.EscapeString(text)
	}
	return (&parser{subs: subs, doc: p.doc, depth: p.depth + 1, inLink: p.inLink}).convert(text)
}

// cursor is a place in the part of the source that is being parsed.
type cursor struct {
	// plainFrom is where the run of plain text starts that leads up to the place.
	plainFrom, at, end int
}

// node is a construct that has been read: its HTML, and the offset just past it.
type node struct {
	html string
	end  int
}

// parse returns the HTML of the source between two offsets.
func (p *parser) parse(from, to int) string {
	p.depth++
	defer func() { p.depth-- }()
	var out strings.Builder
	c := cursor{plainFrom: from, at: from, end: to}
	for c.at < to {
		n, ok := p.read(c)
		if !ok {
			c.at++
			continue
		}
		out.WriteString(p.escaped(c.plainFrom, c.at))
		out.WriteString(n.html)
		c.at = n.end
		c.plainFrom = n.end
	}
	out.WriteString(p.escaped(c.plainFrom, to))
	return out.String()
}

// read returns the construct that starts at the cursor, if one does.
func (p *parser) read(c cursor) (node, bool) {
	if p.text[c.at] == passedByte {
		return node{html: p.passed[c.at].html, end: c.at + 1}, true
	}
	if p.depth > maxDepth {
		return node{}, false
	}
	if s, ok := p.spanAt(c.at); ok && s.end <= c.end {
		return node{html: s.wrap(p.parse(s.content.Start, s.content.End)), end: s.end}, true
	}
	if p.text[c.at] == '\\' {
		return p.escape(c)
	}
	if n, ok := p.macro(c); ok {
		return n, true
	}
	if n, ok := p.replacement(c); ok {
		return n, true
	}
	return p.lineBreak(c)
}

// escape drops a backslash that keeps a macro or a replacement from being one.
func (p *parser) escape(c cursor) (node, bool) {
	if n, ok := p.escapedReplacement(c); ok {
		return n, true
	}
	c.at++
	c.plainFrom = c.at
	if c.at == c.end {
		return node{}, false
	}
	if m, ok := p.findMacro(c); ok {
		return node{html: p.escaped(c.at, m.nameEnd), end: m.nameEnd}, true
	}
	return node{}, false
}

func (p *parser) lineBreak(c cursor) (node, bool) {
	const mark = " +"
	end := c.at + len(mark)
	switch {
	case !p.subs.has(LineBreaks):
	case p.hasAt(c, mark) && (end == len(p.text) || p.text[end] == '\n'):
		if end < c.end {
			end++
		}
		return node{html: "<br>\n", end: end}, true
	case p.text[c.at] == '\n' && p.subs.has(HardBreaks):
		return node{html: "<br>\n", end: c.at + 1}, true
	}
	return node{}, false
}

func (p *parser) hasAt(c cursor, prefix string) bool {
	end := c.at + len(prefix)
	return end <= c.end && string(p.text[c.at:end]) == prefix
}

// escaped returns the source between two offsets as HTML, with nothing parsed.
func (p *parser) escaped(from, to int) string {
	if !p.subs.has(SpecialCharacters) {
		return p.plain(from, to)
	}
	return html.EscapeString(p.plain(from, to))
}
