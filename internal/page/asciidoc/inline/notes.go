package inline

import (
	"html"
	"strings"

	"wikitool/internal/page"
)

// indexTerm reads ((a term)), which is shown, or (((a term))), which only an index would show.
func (p *parser) indexTerm(c cursor) (macro, bool) {
	if !p.hasAt(c, "((") {
		return macro{}, false
	}
	from := c.at + len("((")
	closer, ok := p.find("))", from+1, c.end)
	if !ok {
		return macro{}, false
	}
	for closer+len("))") < c.end && p.text[closer+len("))")] == ')' {
		closer++
	}
	opensThree := p.text[from] == '('
	closesThree := p.text[closer-1] == ')'
	return macro{nameEnd: from, end: closer + len("))"), write: func() string {
		if opensThree && closesThree {
			return ""
		}
		return p.parse(from, closer)
	}}, true
}

const idPattern = `([\pL_:][\pL\pN_:.-]*)`

var anchorPattern = page.NewPattern("[[", `\[\[(\[)?`+idPattern+`(?:, *([^\]\n]+))?\]\](\])?`)

// Anchor is a place in a text that a cross-reference can name.
type Anchor struct {
	ID string
	// Label is the text of a cross-reference to it, or "".
	Label string
}

func anchorOf(m page.Match) (a Anchor, isBibliography bool) {
	a = Anchor{ID: m.Text(2), Label: m.Text(3)}
	if m.Text(1) == "" || m.Text(4) == "" {
		return a, false
	}
	if a.Label == "" {
		a.Label = a.ID
	}
	a.Label = "[" + a.Label + "]"
	return a, true
}

var otherAnchorPattern = page.NewPattern("[", `\banchor:`+idPattern+`\[([^\]\n]*)\]|\[#([\pL_][\pL\pN_:-]*)[^\]\n]*\][#*_]`)

// Anchors returns those in a text. They are needed before any text is converted, since a cross-reference may come first.
func Anchors(text string) []Anchor {
	var anchors []Anchor
	for m := range anchorPattern.In(text) {
		a, _ := anchorOf(m)
		anchors = append(anchors, a)
	}
	for m := range otherAnchorPattern.In(text) {
		anchors = append(anchors, Anchor{ID: m.Text(1) + m.Text(3), Label: m.Text(2)})
	}
	return anchors
}

// anchor reads [[id]], or the [[[id]]] of an entry in a bibliography, which is shown.
func (p *parser) anchor(c cursor) (macro, bool) {
	if !p.hasAt(c, "[[") {
		return macro{}, false
	}
	const longest = 300
	closer, ok := p.find("]]", c.at, min(c.at+longest, c.end))
	if !ok {
		return macro{}, false
	}
	m, ok := anchorPattern.First(string(p.text[c.at:min(closer+len("]]]"), c.end)]))
	if !ok || m.Start(0) > 0 {
		return macro{}, false
	}
	a, isBibliography := anchorOf(m)
	found := macro{nameEnd: c.at + len("[["), end: closer + len("]]"), write: func() string { return p.writeAnchor(a.ID) }}
	if isBibliography {
		found.end++
		found.write = func() string { return p.writeAnchor(a.ID) + html.EscapeString(a.Label) }
	}
	return found, isBibliography || m.Text(1) == ""
}

func (p *parser) writeAnchor(id string) string {
	if p.inLink {
		return ""
	}
	return `<span id="` + html.EscapeString(id) + `"></span>`
}

func (p *parser) footnote(c call) string {
	if p.inLink {
		return ""
	}
	if c.name == "footnoteref" {
		// In this older form, the id is the first attribute.
		comma := p.endOfFirstAttribute(c.text)
		c.target = p.plain(c.text.Start, comma)
		c.text.Start = min(comma+1, c.text.End)
	}
	return p.doc.Footnote(c.target, p.content(c.text))
}

// icon names one, since the fonts that draw them are not at hand.
func icon(name string) string {
	return html.EscapeString("[" + strings.NewReplacer("_", " ", "-", " ").Replace(name) + "]")
}

// keys writes a key, or several that are joined by plus signs or commas. Either sign can be a key too.
func keys(text string) string {
	text = strings.TrimSpace(text)
	names := []string{text}
	if n := strings.IndexAny(text[min(len(text), 1):], ",+"); n >= 0 {
		separator := text[n+1 : n+2]
		rest, endsInSeparator := strings.CutSuffix(text, separator)
		names = strings.Split(rest, separator)
		if endsInSeparator {
			names[len(names)-1] += separator
		}
	}
	for i, name := range names {
		names[i] = "<kbd>" + html.EscapeString(strings.TrimSpace(name)) + "</kbd>"
	}
	return strings.Join(names, "+")
}

func menu(first, rest string) string {
	separator := ","
	if strings.Contains(rest, ">") {
		separator = ">"
	}
	items := []string{"<b>" + html.EscapeString(first) + "</b>"}
	for item := range strings.SplitSeq(rest, separator) {
		if item != "" {
			items = append(items, "<b>"+html.EscapeString(strings.TrimSpace(item))+"</b>")
		}
	}
	return strings.Join(items, "\u00a0› ")
}
