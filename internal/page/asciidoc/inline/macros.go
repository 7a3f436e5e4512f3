package inline

import (
	"bytes"
	"slices"
	"strings"

	"wikitool/internal/page"
)

// macro is one that has been found. It is written only if no backslash escapes it, since a footnote takes a number.
type macro struct {
	// nameEnd is the end of what marks it as a macro, and end that of all of it.
	nameEnd, end int
	write        func() string
}

// call is a macro of the form name:target[text].
type call struct {
	name, target string
	text         page.Range
}

// targetRule says what may stand between a macro's colon and its bracket.
type targetRule uint8

const (
	noTarget targetRule = iota
	optionalTarget
	oneWord
	withSpaces
)

type macroKind struct {
	name   string
	target targetRule
	// isExperimental is true of those that the attribute "experimental" switches on.
	isExperimental bool
}

var macroKinds = []macroKind{
	{name: "link", target: oneWord},
	{name: "mailto", target: oneWord},
	{name: "xref", target: withSpaces},
	{name: "image", target: withSpaces},
	{name: "icon", target: oneWord},
	{name: "anchor", target: oneWord},
	{name: "footnote", target: optionalTarget},
	{name: "footnoteref"},
	{name: "indexterm"},
	{name: "indexterm2"},
	{name: "kbd", isExperimental: true},
	{name: "btn", isExperimental: true},
	{name: "menu", target: withSpaces, isExperimental: true},
}

// maxTarget bounds the search for the end of a target or a URL, which keeps parsing linear.
const maxTarget = 2048

func (p *parser) macro(c cursor) (node, bool) {
	m, ok := p.findMacro(c)
	if !ok {
		return node{}, false
	}
	return node{html: m.write(), end: m.end}, true
}

func (p *parser) findMacro(c cursor) (macro, bool) {
	if !p.subs.has(Macros) {
		return macro{}, false
	}
	switch p.text[c.at] {
	case '(':
		return p.indexTerm(c)
	case '[':
		return p.anchor(c)
	case '<':
		if p.hasAt(c, "<<") {
			return p.crossReference(c)
		}
		return p.bracketedURL(c)
	}
	if !p.mayHaveNames {
		return macro{}, false
	}
	if m, ok := p.namedMacro(c); ok {
		return m, true
	}
	if m, ok := p.url(c); ok {
		return m, true
	}
	return p.email(c)
}

func (p *parser) namedMacro(c cursor) (macro, bool) {
	for _, kind := range macroKinds {
		colon := c.at + len(kind.name)
		if colon >= c.end || p.text[colon] != ':' || !p.hasAt(c, kind.name) {
			continue
		}
		if _, isOn := p.doc.Attribute("experimental"); kind.isExperimental && !isOn {
			continue
		}
		if found, ok := p.call(kind, colon+1, c.end); ok {
			return macro{nameEnd: found.text.Start, end: found.text.End + 1, write: func() string { return p.writeCall(found) }}, true
		}
	}
	return macro{}, false
}

// call reads the target that starts at an offset, and the text in brackets after it.
func (p *parser) call(kind macroKind, from, end int) (call, bool) {
	stops := "[\n \t"
	if kind.target == withSpaces {
		stops = "[\n"
	}
	n := bytes.IndexAny(p.text[from:min(from+maxTarget, end)], stops)
	bracket := from + n
	switch {
	case n < 0, p.text[bracket] != '[', n > 0 && kind.target == noTarget, n == 0 && kind.target >= oneWord:
		return call{}, false
	case n > 0 && (p.text[from] == ':' || isSpace(p.text[from]) || isSpace(p.text[bracket-1])):
		return call{}, false
	}
	closer, ok := p.closerOf(bracket)
	if !ok || closer >= end {
		return call{}, false
	}
	return call{name: kind.name, target: p.plain(from, bracket), text: page.Range{Start: bracket + 1, End: closer}}, true
}

// closerOf returns the offset of the "]" that matches a "[", or if none does, that of the next one.
func (p *parser) closerOf(bracket int) (int, bool) {
	if p.closers == nil {
		p.matchBrackets()
	}
	closer, ok := p.closers[bracket]
	return closer, ok
}

func (p *parser) matchBrackets() {
	p.closers = map[int]int{}
	var open []int
	// unanswered counts the brackets at the top of open that no "]" has followed yet.
	unanswered := 0
	for at, b := range p.text {
		switch {
		case b == '[':
			open = append(open, at)
			unanswered++
		case b == ']' && len(open) > 0 && p.text[at-1] != '\\':
			for _, bracket := range open[len(open)-max(unanswered, 1):] {
				p.closers[bracket] = at
			}
			open = open[:len(open)-1]
			unanswered = 0
		}
	}
}

// find returns the offset of the first sign that lies wholly between two others.
func (p *parser) find(sign string, from, to int) (int, bool) {
	places, isKnown := p.next[sign]
	if !isKnown {
		for at := range p.text {
			if bytes.HasPrefix(p.text[at:], []byte(sign)) {
				places = append(places, at)
			}
		}
		if p.next == nil {
			p.next = map[string][]int{}
		}
		p.next[sign] = places
	}
	i, _ := slices.BinarySearch(places, from)
	if i == len(places) || places[i]+len(sign) > to {
		return 0, false
	}
	return places[i], true
}

// content returns the HTML of the text in a macro's brackets.
func (p *parser) content(text page.Range) string {
	for at := text.Start; at+1 < text.End; at++ {
		if p.text[at] == '\\' && p.text[at+1] == ']' {
			p.text[at] = nothingByte
		}
	}
	return strings.TrimSpace(p.parse(text.Start, text.End))
}

// written returns the text in a macro's brackets as it is written.
func (p *parser) written(text page.Range) string {
	return strings.ReplaceAll(p.plain(text.Start, text.End), `\]`, "]")
}

func (p *parser) writeCall(c call) string {
	switch c.name {
	case "link":
		return p.link(c.target, c.target, c.text)
	case "mailto":
		return p.link("mailto:"+c.target, c.target, c.text)
	case "xref":
		return p.writeCrossReference("xref", c.target, p.label(c.text))
	case "image":
		return p.image(c)
	case "icon":
		return icon(c.target)
	case "anchor":
		return p.writeAnchor(c.target)
	case "footnote", "footnoteref":
		return p.footnote(c)
	case "indexterm2":
		return p.content(c.text)
	case "kbd":
		return keys(p.written(c.text))
	case "btn":
		return "<b>" + p.content(c.text) + "</b>"
	case "menu":
		return menu(c.target, p.written(c.text))
	}
	return "" // a term that only an index would show
}
