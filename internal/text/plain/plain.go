// Package plain keeps users' text as text on a terminal, in JSON, CSV and Markdown, and in a shell.
//
// Pass whatever came from a page, a path or git through [Line], [Text], [JSON], [CSV], [Markdown]
// or [Shell] before it is shown. [Redact] takes credentials out of URLs, and [Count],
// [List] and [Clip] keep messages short.
package plain

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// dangerous reports whether r can move the cursor or reorder what is shown.
func dangerous(r rune) bool {
	changesDirection := 0x202a <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069
	return unicode.IsControl(r) || changesDirection
}

// Text spells out control characters, apart from line feeds and tabs.
func Text(s string) string {
	return escape(s, func(r rune) bool { return r != '\n' && r != '\t' && dangerous(r) })
}

// Line spells out every control character, so that s stays on one line.
func Line[S ~string](s S) string { return escape(string(s), dangerous) }

func escape(s string, unsafe func(rune) bool) string {
	if utf8.ValidString(s) && indexUnsafe(s, unsafe) < 0 {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if unsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// JSON encodes v on one line. It also escapes the control characters that the
// standard encoder lets through.
func JSON(v any) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return nil, err
	}
	rest := bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
	var out []byte
	for {
		i := indexUnsafe(rest, dangerous)
		if i < 0 && out == nil {
			return rest, nil
		} else if i < 0 {
			return append(out, rest...), nil
		}
		r, size := utf8.DecodeRune(rest[i:])
		out = fmt.Appendf(append(out, rest[:i]...), `\u%04x`, r)
		rest = rest[i+size:]
	}
}

// indexUnsafe returns the offset of the first such character, or -1. Every reply passes through it, so
// printable ASCII, which is never unsafe, is not decoded.
func indexUnsafe[Text string | []byte](text Text, unsafe func(rune) bool) int {
	for i := range len(text) {
		if c := text[i]; ' ' <= c && c <= '~' {
			continue
		}
		if r, _ := utf8.DecodeRuneInString(string(text[i:min(i+utf8.UTFMax, len(text))])); unsafe(r) {
			return i
		}
	}
	return -1
}

// Clip shortens s to at most limit bytes, and marks the cut.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return Prefix(s, max(limit-len("…"), 0)) + "…"
}

// Prefix returns the longest start of s that has at most n bytes and splits no character.
func Prefix(s string, n int) string {
	if n >= len(s) {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// Count writes a number with its noun: "1 page", "1,200 pages".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Number writes a count with commas between thousands.
func Number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// List joins the first few names and counts the rest.
func List[S ~string](names []S, most int) string {
	shown := make([]string, min(len(names), most))
	for i := range shown {
		shown[i] = Clip(Line(names[i]), 120)
	}
	s := strings.Join(shown, ", ")
	if len(names) > most {
		s += " and " + Number(len(names)-most) + " more"
	}
	return s
}

// Among reports whether word is one of the words of list.
func Among(word, list string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}
