package inline

import (
	"bytes"
	"cmp"
	"html"
	"path"
	"strings"
	"unicode/utf8"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc/attrlist"
)

var schemes = []string{"https://", "http://", "ftp://", "irc://", "file://"}

// urlEnd returns the end of the URL that starts at the cursor, with any punctuation that follows it.
func (p *parser) urlEnd(c cursor) (int, bool) {
	for _, scheme := range schemes {
		if !p.hasAt(c, scheme) {
			continue
		}
		end := c.at + len(scheme)
		for end < min(c.end, c.at+maxTarget) && !isSpace(p.text[end]) && p.text[end] != '[' && p.text[end] != ']' {
			if s, ok := p.spanAt(end); ok && s.tag == "code" || bytes.HasPrefix(p.text[end:], []byte("(((")) {
				break
			}
			end++
		}
		return end, end > c.at+len(scheme)
	}
	return 0, false
}

// url reads one with a label in brackets, or a bare one.
func (p *parser) url(c cursor) (macro, bool) {
	before := byte(' ')
	if c.at > c.plainFrom && p.text[c.at-1] != nothingByte {
		before = p.text[c.at-1]
	}
	if !strings.ContainsRune(" \t\n()[]<>;\"'", rune(before)) {
		return macro{}, false
	}
	end, ok := p.urlEnd(c)
	if !ok {
		return macro{}, false
	}
	if closer, ok := p.closerOf(end); ok && closer < c.end {
		address := p.plain(c.at, end)
		label := page.Range{Start: end + 1, End: closer}
		return macro{nameEnd: end, end: closer + 1, write: func() string { return p.link(address, address, label) }}, true
	}
	if before == '"' || before == '\'' {
		return macro{}, false
	}
	// The punctuation after it belongs to the sentence.
	end = c.at + len(bytes.TrimRight(p.text[c.at:end], ".,?!);:"))
	return p.bareURL(p.plain(c.at, end), end), true
}

// bracketedURL reads <https://example.org>.
func (p *parser) bracketedURL(c cursor) (macro, bool) {
	c.at++
	end, ok := p.urlEnd(c)
	if !ok {
		return macro{}, false
	}
	n := bytes.IndexByte(p.text[c.at:end], '>')
	if n < 0 {
		return macro{}, false
	}
	return p.bareURL(p.plain(c.at, c.at+n), c.at+n+1), true
}

func (p *parser) bareURL(address string, end int) macro {
	return macro{nameEnd: end, end: end, write: func() string { return p.link(address, address, page.Range{}) }}
}

var emailAddress = page.NewPattern("@", `^[\pL\pN_][\pL\pN_.%+-]*@[\pL\pN][\pL\pN_.-]*\.[a-zA-Z]{2,5}\b`)

func (p *parser) email(c cursor) (macro, bool) {
	const longest = 254
	if before, _ := utf8.DecodeLastRune(p.text[c.plainFrom:c.at]); isWord(before) || strings.ContainsRune(".%+-:/>", before) || !utf8.RuneStart(p.text[c.at]) {
		return macro{}, false
	}
	word := p.text[c.at:min(c.at+longest, c.end)]
	if n := bytes.IndexAny(word, " \n"); n >= 0 {
		word = word[:n]
	}
	if bytes.IndexByte(word, '@') < 0 {
		return macro{}, false
	}
	m, ok := emailAddress.First(string(word))
	if !ok {
		return macro{}, false
	}
	end := c.at + m.End(0)
	return macro{nameEnd: end, end: end, write: func() string { return p.link("mailto:"+m.Text(0), m.Text(0), page.Range{}) }}, true
}

// link writes one whose label is a range of the source or, if that is empty, the text shown.
func (p *parser) link(target, shown string, text page.Range) string {
	if strings.HasPrefix(target, "mailto:") {
		// A subject and a body may follow the label.
		text.End = p.endOfFirstAttribute(text)
	}
	if _, hidesScheme := p.doc.Attribute("hide-uri-scheme"); hidesScheme && strings.Contains(shown, "://") {
		_, shown, _ = strings.Cut(shown, "://")
	}
	label := cmp.Or(p.label(text), html.EscapeString(shown))
	if p.inLink {
		return label
	}
	return `<a href="` + html.EscapeString(p.doc.Address("link", target)) + `">` + label + "</a>"
}

// label returns the HTML of a link's text. If that has named attributes, the label is only its first.
func (p *parser) label(text page.Range) string {
	if list := attrlist.Parse(p.written(text)); list.HasNames() {
		if list.At(0) == "" {
			return ""
		}
		text.End = p.endOfFirstAttribute(text)
		if text.End-text.Start > 1 && p.text[text.Start] == '"' && p.text[text.End-1] == '"' {
			text = page.Range{Start: text.Start + 1, End: text.End - 1}
		}
	}
	if text.End > text.Start && p.shape[text.End-1] == '^' {
		text.End-- // it asks for a new window
	}
	return p.linkText(text)
}

func (p *parser) linkText(text page.Range) string {
	wasInLink := p.inLink
	p.inLink = true
	defer func() { p.inLink = wasInLink }()
	return p.content(text)
}

func (p *parser) endOfFirstAttribute(list page.Range) int {
	isQuoted := false
	for at := list.Start; at < list.End; at++ {
		isQuoted = isQuoted != (p.text[at] == '"')
		if p.text[at] == ',' && !isQuoted {
			return at
		}
	}
	return list.End
}

// crossReference reads <<target>> or <<target,label>>.
func (p *parser) crossReference(c cursor) (macro, bool) {
	from := c.at + len("<<")
	first, _ := utf8.DecodeRune(p.text[from:c.end])
	closer, ok := p.find(">>", from, c.end)
	if !ok || !isWord(first) && !strings.ContainsRune("#/.:{", first) {
		return macro{}, false
	}
	return macro{nameEnd: from, end: closer + len(">>"), write: func() string {
		comma, hasLabel := p.find(",", from, closer)
		if !hasLabel {
			return p.writeCrossReference("", p.plain(from, closer), "")
		}
		return p.writeCrossReference("", p.plain(from, comma), p.linkText(page.Range{Start: comma + 1, End: closer}))
	}}, true
}

func (p *parser) writeCrossReference(macro, target, label string) string {
	if p.inLink {
		return cmp.Or(label, html.EscapeString("["+target+"]"))
	}
	return p.doc.CrossReference(macro, target, label)
}

func (p *parser) image(c call) string {
	list := attrlist.Parse(p.written(c.text))
	if p.inLink {
		return picture(c.target, list, p.doc)
	}
	return Image(c.target, list, p.doc)
}

// Image returns the HTML of an image macro, within a line or as a block.
func Image(target string, list attrlist.List, doc Document) string {
	if link := list.Get("link"); link != "" && link != "self" {
		return `<a href="` + html.EscapeString(doc.Address("link", link)) + `">` + picture(target, list, doc) + "</a>"
	}
	return picture(target, list, doc)
}

func picture(target string, list attrlist.List, doc Document) string {
	name := strings.TrimSuffix(path.Base(target), path.Ext(target))
	alt := cmp.Or(list.Get("alt"), list.At(0), strings.NewReplacer("_", " ", "-", " ").Replace(name))
	tag := `<img src="` + html.EscapeString(doc.Address("image", target)) + `" alt="` + html.EscapeString(alt) + `"`
	for position, dimension := range [...]string{"width", "height"} {
		if size := cmp.Or(list.Get(dimension), list.At(position+1)); size != "" {
			tag += " " + dimension + `="` + html.EscapeString(size) + `"`
		}
	}
	return tag + ">"
}
