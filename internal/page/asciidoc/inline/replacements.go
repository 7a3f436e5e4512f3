package inline

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"wikitool/internal/page"
)

const (
	thinSpace      = "\u2009"
	zeroWidthSpace = "\u200b"
)

// symbols are replaced wherever they stand.
var symbols = []struct{ written, shown string }{
	{written: "(C)", shown: "©"},
	{written: "(R)", shown: "®"},
	{written: "(TM)", shown: "™"},
	{written: "...", shown: "…" + zeroWidthSpace},
	{written: "`'", shown: "’"},
	{written: "->", shown: "→"},
	{written: "=>", shown: "⇒"},
	{written: "<-", shown: "←"},
	{written: "<=", shown: "⇐"},
}

var characterReference = page.NewPattern("&", `^&(?:[a-zA-Z]{2,}\d{0,2}|#\d{2,6}|#x[\da-fA-F]{2,5});`)

// replacement reads a symbol, a dash, an apostrophe or a character reference.
func (p *parser) replacement(c cursor) (node, bool) {
	if !p.subs.has(Replacements) || !strings.ContainsRune("(.`-=<&' \n", rune(p.text[c.at])) {
		return node{}, false
	}
	if n, ok := p.spacedDash(c); ok {
		return n, true
	}
	before, _ := utf8.DecodeLastRune(p.text[c.plainFrom:c.at])
	return p.symbol(c, before)
}

// escapedReplacement reads one after a backslash, and returns it as it is written.
func (p *parser) escapedReplacement(c cursor) (node, bool) {
	before, _ := utf8.DecodeLastRune(p.text[c.plainFrom:c.at])
	c.at++
	if !p.subs.has(Replacements) {
		return node{}, false
	}
	n, ok := p.symbol(c, before)
	if p.isDashBeforeSpace(c) {
		n.end = c.at + len("--")
		ok = true
	}
	if !ok {
		return node{}, false
	}
	return node{html: p.escaped(c.at, n.end), end: n.end}, true
}

// spacedDash reads two hyphens between spaces, and the spaces too.
func (p *parser) spacedDash(c cursor) (node, bool) {
	switch {
	case p.text[c.at] == ' ', p.text[c.at] == '\n':
		c.at++
	case c.at > 0 && p.text[c.at-1] != '\n':
		return node{}, false
	}
	if !p.isDashBeforeSpace(c) {
		return node{}, false
	}
	return node{html: thinSpace + "—" + thinSpace, end: min(c.at+len("-- "), c.end)}, true
}

func (p *parser) isDashBeforeSpace(c cursor) bool {
	return p.hasAt(c, "-- ") || p.hasAt(c, "--\n") || p.hasAt(c, "--") && c.at+len("--") == len(p.text)
}

// symbol reads a replacement that takes no space with it. The character before it is RuneError if that is no plain text.
func (p *parser) symbol(c cursor, before rune) (node, bool) {
	for _, symbol := range symbols {
		if p.hasAt(c, symbol.written) {
			return node{html: symbol.shown, end: c.at + len(symbol.written)}, true
		}
	}
	switch {
	case p.hasAt(c, "--") && isWord(before) && isWord(p.plainAt(c.at+len("--"), c.end)):
		return node{html: "—" + zeroWidthSpace, end: c.at + len("--")}, true
	case p.hasAt(c, "'") && isWord(before) && before != '_' && unicode.IsLetter(p.plainAt(c.at+1, c.end)):
		return node{html: "’", end: c.at + 1}, true
	case p.hasAt(c, "&"):
		const longest = 40
		if m, ok := characterReference.First(string(p.text[c.at:min(c.at+longest, c.end)])); ok {
			return node{html: m.Text(0), end: c.at + m.End(0)}, true
		}
	}
	return node{}, false
}

// plainAt returns the character at an offset, or RuneError if a span starts there or the text has ended.
func (p *parser) plainAt(at, end int) rune {
	if at >= end || p.shape[at] == openByte {
		return utf8.RuneError
	}
	r, _ := utf8.DecodeRune(p.text[at:end])
	return r
}
