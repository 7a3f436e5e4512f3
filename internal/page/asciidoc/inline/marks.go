package inline

import (
	"bytes"
	"html"
	"strings"
	"unicode/utf8"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc/attrlist"
)

// reach says what a pair of marks may enclose.
type reach uint8

const (
	// anything may start and end in the middle of a word.
	anything reach = iota
	// wholeWords must stand apart from the words around it, and hug its content. AsciiDoc calls that constrained.
	wholeWords
	// noSpaces may be a part of a word, and has no space in it.
	noSpaces
)

// format is a kind of span.
type format struct {
	opener, closer string
	reach          reach
	// tag is its element. Curved quotation marks have none, but have quotes.
	tag    string
	quotes [2]string
}

// formats are in the order in which they are paired. Asciidoctor takes bold first, and so lets it start in one
// code span and end in another. Here code comes before it, and keeps its asterisks.
var formats = []format{
	{opener: "\"`", closer: "`\"", reach: wholeWords, quotes: [2]string{"“", "”"}},
	{opener: "'`", closer: "`'", reach: wholeWords, quotes: [2]string{"‘", "’"}},
	{opener: "``", closer: "``", reach: anything, tag: "code"},
	{opener: "`", closer: "`", reach: wholeWords, tag: "code"},
	{opener: "**", closer: "**", reach: anything, tag: "strong"},
	{opener: "*", closer: "*", reach: wholeWords, tag: "strong"},
	{opener: "__", closer: "__", reach: anything, tag: "em"},
	{opener: "_", closer: "_", reach: wholeWords, tag: "em"},
	{opener: "##", closer: "##", reach: anything, tag: "mark"},
	{opener: "#", closer: "#", reach: wholeWords, tag: "mark"},
	{opener: "^", closer: "^", reach: noSpaces, tag: "sup"},
	{opener: "~", closer: "~", reach: noSpaces, tag: "sub"},
}

// span is a text between two marks.
type span struct {
	*format
	content page.Range
	end     int
	// attributes is the list in brackets that may stand before it.
	attributes string
}

func (s span) wrap(content string) string {
	if s.tag == "" {
		return s.quotes[0] + content + s.quotes[1]
	}
	if s.attributes == "" {
		return "<" + s.tag + ">" + content + "</" + s.tag + ">"
	}
	var attributes attrlist.Block
	attributes.Add(attrlist.Parse(s.attributes))
	tag := s.tag
	if tag == "mark" {
		tag = "span"
	}
	start := "<" + tag
	if attributes.ID != "" {
		start += ` id="` + html.EscapeString(attributes.ID) + `"`
	}
	roles := strings.Join(append(attributes.Roles, attributes.Style), " ")
	return start + ` class="` + html.EscapeString(roles) + `">` + content + "</" + tag + ">"
}

func (p *parser) spanAt(at int) (span, bool) {
	if p.shape[at] != openByte {
		return span{}, false
	}
	s, ok := p.spans[at]
	return s, ok
}

func (p *parser) pairMarks() {
	p.spans = map[int]span{}
	for i := range formats {
		if bytes.Contains(p.shape, []byte(formats[i].opener)) {
			p.pair(&formats[i])
		}
	}
}

// pair finds the spans of one format. Both marks of one must lie in the same span of those found before.
func (p *parser) pair(f *format) {
	const none = -1
	// waiting has, for each span that encloses the place, the opener in it that has yet to be closed.
	waiting := []int{none}
	// escaped is an opener after a backslash. Writers put one wherever Asciidoctor would find a closer, also in another span.
	escaped := none
	lastSpace := none
	for at := 0; at < len(p.shape); at++ {
		switch {
		case p.shape[at] == openByte:
			waiting = append(waiting, none)
		case p.shape[at] == closeByte:
			waiting = waiting[:len(waiting)-1]
		case isSpace(p.shape[at]):
			lastSpace = at
		}
		opener := &waiting[len(waiting)-1]
		if escaped != none {
			opener = &escaped
		}
		if f.reach == noSpaces && *opener < lastSpace {
			*opener = none
		}
		switch {
		case *opener == none && p.opens(f, at) && p.before(at) == '\\':
			// Within a span, a backslash after a word is that of a path, such as `C:\Users\*`.
			if len(waiting) == 1 || f.reach != wholeWords || !isWord(p.before(at-1)) {
				escaped = at
			}
		case *opener == none && p.opens(f, at):
			waiting[len(waiting)-1] = at
		case *opener != none && at > *opener+len(f.opener) && p.closes(f, at):
			p.enclose(f, *opener, at)
			*opener = none
			at += len(f.closer) - 1
		}
	}
}

// before returns the character in front of an offset of the shape, or a line's end at the start.
func (p *parser) before(at int) rune {
	for at > 0 && p.shape[at-1] == nothingByte {
		at--
	}
	if at == 0 {
		return '\n'
	}
	r, _ := utf8.DecodeLastRune(p.shape[:at])
	return r
}

// mayPrecede reports whether a span of whole words can follow a character.
func (f *format) mayPrecede(r rune) bool {
	isQuoteBeforeCode := f.opener == "`" && strings.ContainsRune("\"'`", r)
	return !isWord(r) && !strings.ContainsRune(";:}<>&", r) && !isQuoteBeforeCode
}

func (p *parser) opens(f *format, at int) bool {
	content := at + len(f.opener)
	if !bytes.HasPrefix(p.shape[at:], []byte(f.opener)) || content == len(p.shape) {
		return false
	}
	return f.reach != wholeWords || f.mayPrecede(p.before(at)) && !isSpace(p.shape[content]) && !p.startsID(at)
}

// startsID reports whether an offset is that of the first hash in [#id]#words#.
func (p *parser) startsID(at int) bool {
	if p.shape[at] != '#' || p.before(at) != '[' {
		return false
	}
	_, after, _ := bytes.Cut(p.shape[at:min(at+maxAttributes, len(p.shape))], []byte("]"))
	return bytes.HasPrefix(after, []byte("#"))
}

// maxAttributes bounds the list of attributes before a span.
const maxAttributes = 200

func (p *parser) closes(f *format, at int) bool {
	rest, ok := bytes.CutPrefix(p.shape[at:], []byte(f.closer))
	if !ok || f.reach != wholeWords {
		// Of a longer run of backticks, the last two close, unless the very last is a part of an apostrophe.
		return ok && (f.tag != "code" || !bytes.HasPrefix(rest, []byte("`")) || bytes.HasPrefix(rest, []byte("`'")))
	}
	after, _ := utf8.DecodeRune(rest)
	isQuoteAfterCode := f.closer == "`" && strings.ContainsRune("\"'`", after)
	return !isSpace(p.shape[at-1]) && !isWord(after) && !isQuoteAfterCode
}

// enclose records the span between the marks at two offsets, unless a backslash escapes it.
func (p *parser) enclose(f *format, opener, closer int) {
	if p.before(opener) == '\\' {
		backslash := bytes.LastIndexByte(p.shape[:opener], '\\')
		p.shape[backslash] = nothingByte
		p.text[backslash] = nothingByte
		return
	}
	if len(bytes.Trim(p.shape[opener:closer], f.opener)) == 0 {
		return // Asciidoctor would show less of "###" than is written, which nobody means
	}
	s := span{format: f, content: page.Range{Start: opener + len(f.opener), End: closer}, end: closer + len(f.closer)}
	start := p.startOfAttributes(f, opener)
	if start < opener {
		s.attributes = p.plain(start+1, opener-1)
	}
	p.spans[start] = s
	rest := byte(markByte)
	if f.tag == "" {
		rest = ';' // Asciidoctor has a character reference here, after which no span of whole words can open
	}
	for _, mark := range [...]page.Range{{Start: start, End: s.content.Start}, {Start: closer, End: s.end}} {
		copy(p.shape[mark.Start:mark.End], bytes.Repeat([]byte{rest}, mark.End-mark.Start))
	}
	p.shape[start] = openByte
	p.shape[closer] = closeByte
}

// startOfAttributes returns the offset of a list such as [.role] that ends at an opener, or else that of the opener.
func (p *parser) startOfAttributes(f *format, opener int) int {
	if opener == 0 || p.shape[opener-1] != ']' {
		return opener
	}
	from := max(opener-maxAttributes, 0)
	n := bytes.LastIndexAny(p.shape[from:opener-1], string([]byte{'[', ']', openByte, closeByte}))
	start := from + n
	if n < 0 || p.shape[start] != '[' || start+len("[]") == opener {
		return opener
	}
	isShorthand := p.shape[start+1] == '.' || p.shape[start+1] == '#'
	if f.mayPrecede(p.before(start)) || f.reach != wholeWords && isShorthand {
		return start
	}
	return opener
}
