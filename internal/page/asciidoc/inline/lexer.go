package inline

import (
	"cmp"
	"html"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"wikitool/internal/page"
	"wikitool/internal/page/element"
)

// These bytes have a meaning in a source. The lexer lets none through from the text.
const (
	// nothingByte holds the place of something that is not shown, such as a backslash that escapes.
	nothingByte = 0
	// passedByte stands for a passthrough.
	passedByte = 1
	// In the shape, the marks of a span start with one of the first two, and the rest of them is the third.
	openByte, closeByte, markByte = 2, 3, 4
)

// source is a text in which passthroughs have been set aside, and attributes put in.
type source struct {
	text []byte
	// shape is as long as text, and is what the marks of formatting are paired in. It hides the values of attributes, in which marks mean nothing.
	shape  []byte
	passed map[int]passthrough
}

type passthrough struct{ written, html string }

func withoutReservedBytes(text string) string {
	return strings.Map(func(r rune) rune {
		if r <= markByte {
			return utf8.RuneError
		}
		return r
	}, text)
}

func (s *source) add(text string) {
	s.text = append(s.text, text...)
	s.shape = append(s.shape, text...)
}

func (s *source) addValue(value string) {
	if value == "" {
		value = string(rune(nothingByte))
	} else {
		value = withoutReservedBytes(value)
	}
	s.text = append(s.text, value...)
	s.shape = append(s.shape, strings.Repeat("}", len(value))...)
}

func (s *source) addPassthrough(written, html string) {
	if s.passed == nil {
		s.passed = map[int]passthrough{}
	}
	s.passed[len(s.text)] = passthrough{written: written, html: html}
	s.add(string(rune(passedByte)))
}

// plain returns the text between two offsets, with that of its passthroughs.
func (s *source) plain(from, to int) string {
	var b strings.Builder
	for at := from; at < to; at++ {
		switch s.text[at] {
		case nothingByte:
		case passedByte:
			b.WriteString(s.passed[at].written)
		default:
			b.WriteByte(s.text[at])
		}
	}
	return b.String()
}

// lexer reads a text into its parser's source.
type lexer struct {
	*parser
	input string
	// unclosed has the ends of passthroughs that were looked for in vain, and so need not be again.
	unclosed map[string]bool
	// code is the content of the last code span. A plus sign there is no mark, unless two of them enclose all of it.
	code page.Range
}

func (p *parser) lex(text string) {
	l := &lexer{parser: p, input: withoutReservedBytes(text), unclosed: map[string]bool{}}
	for at := 0; at < len(l.input); {
		end := l.construct(at)
		if end == at {
			end++
			l.add(l.input[at:end])
		}
		at = end
	}
}

// construct takes the passthrough or the attribute that starts at an offset, and returns its end. That is the same offset if none does.
func (l *lexer) construct(at int) int {
	start := at
	isEscaped := l.input[at] == '\\'
	if isEscaped {
		start++
	}
	if name, ok := attributeName(l.input[start:]); ok && l.subs.has(Attributes) {
		end := start + len("{}") + len(name)
		if isEscaped || !l.attribute(name) {
			l.add(l.input[start:end])
		}
		return end
	}
	if !l.subs.has(Macros) {
		return at
	}
	if l.input[at] == '`' && (at == 0 || at > l.code.End) {
		l.noteCode(at)
	}
	if l.endsName(at) {
		l.add("++")
		return at + len("++")
	}
	found, ok := l.findPassthrough(at, start)
	switch {
	case !ok:
		return at
	case isEscaped:
		l.add(l.input[start:found.end])
	default:
		l.addPassthrough(found.content, found.convert(found.content))
	}
	return found.end
}

// attributeName returns what stands between the braces that text starts with.
func attributeName(text string) (string, bool) {
	const longest = 200
	if !strings.HasPrefix(text, "{") {
		return "", false
	}
	name, _, isClosed := strings.Cut(text[1:min(len(text), longest)], "}")
	isOdd := func(r rune) bool { return !isWord(r) && r != '-' && r != ':' }
	return name, isClosed && name != "" && !strings.ContainsFunc(name, isOdd)
}

// attribute puts in a value, and reports whether there is one.
func (l *lexer) attribute(name string) bool {
	if kind, counter, ok := strings.Cut(name, ":"); ok && (kind == "counter" || kind == "counter2") {
		counter, first, _ := strings.Cut(counter, ":")
		value := l.doc.Count(strings.ToLower(counter), first)
		if kind == "counter2" {
			value = ""
		}
		l.addValue(value)
		return true
	}
	value, isSet := l.doc.Attribute(strings.ToLower(name))
	if !isSet {
		return false
	}
	if subs, rest, ok := cutPassMacro(value); ok && strings.HasSuffix(rest, "]") {
		content := rest[:len(rest)-1]
		// The attributes in it were put in when it was set. Macros are read after attributes, and so in it too.
		l.addPassthrough(content, l.nested(content, subs&^Attributes|l.subs&Macros))
	} else {
		l.addValue(value)
	}
	return true
}

// Next returns the value of a counter after one that it has. One that has none yet begins with first, or with 1.
func Next(value, first string) string {
	n, err := strconv.Atoi(value)
	switch {
	case err == nil:
		return strconv.Itoa(n + 1)
	case len(value) == 1 && value[0] < 'z':
		return string(rune(value[0] + 1))
	}
	return cmp.Or(first, "1")
}

// cutPassMacro takes "pass:subs[" from the start of text.
func cutPassMacro(text string) (subs Subs, rest string, ok bool) {
	list, isPass := strings.CutPrefix(text, "pass:")
	if !isPass {
		return None, "", false
	}
	after := strings.TrimLeft(list, "abcdefghijklmnopqrstuvwxyz_,")
	rest, ok = strings.CutPrefix(after, "[")
	return None.With(list[:len(list)-len(after)]), rest, ok
}

type foundPassthrough struct {
	content string
	end     int
	convert func(content string) string
}

// findPassthrough looks for one that opens at start. A backslash before it is at the offset at.
func (l *lexer) findPassthrough(at, start int) (foundPassthrough, bool) {
	rest := l.input[start:]
	if rest == "" || !strings.Contains("+$psla", rest[:1]) {
		return foundPassthrough{}, false
	}
	if subs, content, ok := cutPassMacro(rest); ok {
		return l.untilBracket(len(l.input)-len(content), func(content string) string { return l.nested(content, subs) })
	}
	for _, opener := range [...]string{"stem:[", "latexmath:[", "asciimath:["} {
		if strings.HasPrefix(rest, opener) {
			return l.untilBracket(start+len(opener), element.Math)
		}
	}
	for _, mark := range [...]string{"+++", "++", "$$"} {
		if !strings.HasPrefix(rest, mark) {
			continue
		}
		from := start + len(mark)
		if end, ok := l.find(mark, from, func(int) bool { return true }); ok {
			found := foundPassthrough{content: l.input[from:end], end: end + len(mark), convert: html.EscapeString}
			if mark == "+++" {
				found.convert = func(content string) string { return content }
			}
			return found, true
		}
	}
	return l.betweenPluses(at, start)
}

// endsName reports whether the plus signs of "C++" or "i++" are at an offset. Asciidoctor would drop two such pairs.
func (l *lexer) endsName(at int) bool {
	after, ok := strings.CutPrefix(l.input[at:], "++")
	if !ok {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(l.input[:at])
	return isWord(before) && (after == "" || strings.ContainsRune(" \n`,.;:)/", rune(after[0])))
}

func (l *lexer) untilBracket(from int, convert func(string) string) (foundPassthrough, bool) {
	end, ok := l.find("]", from, func(at int) bool { return l.input[at-1] != '\\' })
	if !ok {
		return foundPassthrough{}, false
	}
	return foundPassthrough{content: strings.ReplaceAll(l.input[from:end], `\]`, "]"), end: end + 1, convert: convert}, true
}

// betweenPluses looks for +text+.
func (l *lexer) betweenPluses(at, start int) (foundPassthrough, bool) {
	if l.code.Has(at) {
		last := l.code.End - 1
		if at != l.code.Start || l.input[start] != '+' || l.input[last] != '+' || last <= start+1 {
			return foundPassthrough{}, false
		}
		return foundPassthrough{content: l.input[start+1 : last], end: l.code.End, convert: html.EscapeString}, true
	}
	content, ok := l.enclosedWords("+", at, start)
	if !ok {
		return foundPassthrough{}, false
	}
	return foundPassthrough{content: l.input[content.Start:content.End], end: content.End + 1, convert: html.EscapeString}, true
}

func (l *lexer) noteCode(at int) {
	if content, ok := l.enclosedWords("`", at, at); ok {
		l.code = content
	}
}

// enclosedWords returns what stands between the mark at start and the next, if they stand apart from the words around them.
func (l *lexer) enclosedWords(mark string, at, start int) (page.Range, bool) {
	from := start + len(mark)
	before, _ := utf8.DecodeLastRuneInString(l.input[:at])
	if !strings.HasPrefix(l.input[start:], mark) || from == len(l.input) || isSpace(l.input[from]) || isWord(before) || before == ';' || before == ':' {
		return page.Range{}, false
	}
	end, ok := l.find(mark, from+1, func(at int) bool {
		after, _ := utf8.DecodeRuneInString(l.input[at+1:])
		return !isSpace(l.input[at-1]) && !isWord(after)
	})
	return page.Range{Start: from, End: end}, ok
}

// find returns the offset of the next mark that closes.
func (l *lexer) find(mark string, from int, closes func(at int) bool) (int, bool) {
	for at := from; !l.unclosed[mark]; at++ {
		n := strings.Index(l.input[at:], mark)
		if n < 0 {
			l.unclosed[mark] = true
			break
		}
		at += n
		if closes(at) {
			return at, true
		}
	}
	return 0, false
}

func isWord(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc)
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\n' }
