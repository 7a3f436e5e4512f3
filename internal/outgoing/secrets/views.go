package secrets

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"sync"
	"unicode"
	"unicode/utf8"
)

// view is some data as one kind of reader would see it. A credential can stand in a
// file without its bytes standing side by side, so each view is searched in turn.
type view struct {
	text []byte
	// parent is the view that this one was made from, or nil for the data itself.
	parent *view
	// runs say where in the parent each part of the text comes from, in order.
	runs []run
}

// run is a part of a view, from the offset at on. Each of its bytes stands for width bytes of the parent, from the offset from on.
type run struct{ at, from, width int }

func (v *view) add(text []byte, from, width int) {
	if len(text) > 0 {
		v.runs = append(v.runs, run{at: len(v.text), from: from, width: width})
		v.text = append(v.text, text...)
	}
}

// source returns the bytes of the data for which a byte of the view stands.
func (v *view) source(at int) (start, end int) {
	if v.parent == nil {
		return at, at + 1
	}
	r := v.runs[sort.Search(len(v.runs), func(i int) bool { return v.runs[i].at > at })-1]
	from := r.from + (at-r.at)*r.width
	start, _ = v.parent.source(from)
	_, end = v.parent.source(from + r.width - 1)
	return start, end
}

// viewsOf returns the data itself, the UTF-16 text in it, each of those without its escapes, and the private keys in any of them.
func viewsOf(data []byte) []*view {
	raw := &view{text: data}
	views := []*view{raw}
	if bytes.IndexByte(data, 0) >= 0 {
		views = append(views, raw.wideText(littleEndian), raw.wideText(bigEndian))
	}
	for _, v := range views {
		if plain := v.unescaped(); plain != nil {
			views = append(views, plain)
		}
	}
	for _, v := range views {
		if keys := v.keyLines(); keys != nil {
			views = append(views, keys)
		}
	}
	return views
}

// byteOrder is the place, in a pair of bytes, of the one that holds an ASCII character.
type byteOrder int

const (
	littleEndian byteOrder = 0
	bigEndian    byteOrder = 1
)

// wideText returns the stretches of ASCII that are stored as UTF-16, each on a line. It needs no byte
// order mark, and finds them at any offset, as they are when one program has appended to another's file.
func (v *view) wideText(order byteOrder) *view {
	const shortest = 12
	data := v.text
	wide := &view{parent: v}
	var stretch []byte
	for start := 0; start < len(data); {
		stretch = stretch[:0]
		end := start
		for end+1 < len(data) && data[end+1-int(order)] == 0 && isASCII(data[end+int(order)]) {
			stretch = append(stretch, data[end+int(order)])
			end += 2
		}
		if len(stretch) >= shortest {
			wide.add(stretch, start, 2)
			wide.add([]byte{'\n'}, end-1, 1)
		}
		start = max(end, start+1)
	}
	return wide
}

func isASCII(c byte) bool { return c != 0 && c < utf8.RuneSelf }

// unescaped returns the text with each escape replaced by its character, and without colour codes,
// inline tags and characters that have no width. It returns nil if that changes nothing.
func (v *view) unescaped() *view {
	plain := &view{parent: v}
	done := 0
	for at := 0; at < len(v.text); at++ {
		if !opensEscape(v.text[at]) {
			continue
		}
		meaning, size := readEscape(v.text[at:min(at+longestEscape, len(v.text))])
		if size == 0 {
			continue
		}
		plain.add(v.text[done:at], done, 1)
		plain.add([]byte(meaning), at, size)
		done = at + size
		at = done - 1
	}
	if done == 0 {
		return nil
	}
	plain.add(v.text[done:], done, 1)
	return plain
}

const (
	escapeKey     = 0x1b
	longestEscape = 128
)

func opensEscape(c byte) bool {
	switch c {
	case '\\', '%', '&', '<', '*', escapeKey:
		return true
	case 0xc2, 0xe2, 0xef: // the first bytes of a soft hyphen, and of the spaces that have no width
		return true
	}
	return false
}

// colourCode is a terminal's, as it is sent, or as a log or a script spells it.
const colourCode = `(?:\x1b|\\(?:e|033|x1[bB]|u001[bB])|\^\[)(?:\[[0-9;:?]*[A-Za-z]|\(B)`

var (
	leadingColourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + colourCode) })
	// trailingEscape also takes a colour code that has lost its first byte, and the "=3D" of mail.
	trailingEscape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:` + colourCode + `|\[[0-9;]*[mK]|\\(?:\w|[0-7]{3}|x[[:xdigit:]]{2}|u[[:xdigit:]]{4})|%(?:25)?[[:xdigit:]]{2}|=(?:3D|20))$`)
	})
)

// endsInEscape reports whether the letter or digit at the end of text is part of an escape, rather than of a word.
func endsInEscape(text []byte) bool {
	const longest = 32
	tail := text[max(len(text)-longest, 0):]
	return bytes.ContainsAny(tail, "\\%=[\x1b") && trailingEscape().Match(tail)
}

// readEscape returns the byte, or the nothing, for which the start of text stands, and how many bytes that takes.
func readEscape(text []byte) (meaning string, size int) {
	switch text[0] {
	case '%':
		return readHex(text, len("%"), 2)
	case '\\':
		return readBackslash(text)
	case '&':
		return readEntity(text)
	case '<':
		return "", inlineTagSize(text)
	case '*':
		return "", len(text) - len(bytes.TrimLeft(text, "*"))
	case escapeKey:
		return "", len(leadingColourCode().Find(text))
	}
	if r, size := utf8.DecodeRune(text); unicode.Is(unicode.Cf, r) {
		return "", size
	}
	return "", 0
}

func readHex(text []byte, skip, digits int) (meaning string, size int) {
	size = skip + digits
	if len(text) < size || !isAlphanumeric(text[skip]) {
		return "", 0
	}
	code, err := strconv.ParseUint(string(text[skip:size]), 16, 8)
	if err != nil {
		return "", 0
	}
	return string([]byte{byte(code)}), size
}

func readBackslash(text []byte) (meaning string, size int) {
	if code := leadingColourCode().Find(text); code != nil {
		return "", len(code)
	}
	switch {
	case len(text) < 2:
		return "", 0
	case text[1] == 'x':
		return readHex(text, len(`\x`), 2)
	case text[1] == 'u':
		return readHex(text, len(`\u`), 4)
	case text[1] > ' ' && isASCII(text[1]) && !isAlphanumeric(text[1]):
		return string(text[1:2]), 2
	}
	return "", 0
}

func readEntity(text []byte) (meaning string, size int) {
	const longest = len("&UnderBar;")
	size = bytes.IndexByte(text[:min(len(text), longest)], ';') + 1
	meaning = html.UnescapeString(string(text[:size]))
	if len(meaning) != 1 {
		return "", 0
	}
	return meaning, size
}

// inlineTagSize returns the length of the tag that opens text, if it is one that can stand inside a word.
func inlineTagSize(text []byte) int {
	inside, _, closed := bytes.Cut(text[1:], []byte(">"))
	name, _, _ := bytes.Cut(bytes.Trim(inside, "/"), []byte(" "))
	inline := []string{"b", "i", "u", "em", "strong", "span", "code", "mark", "wbr"}
	if !closed || !slices.Contains(inline, string(name)) {
		return 0
	}
	return len(inside) + len("<>")
}
