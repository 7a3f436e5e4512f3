package plain

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// CSV returns one row. A cell that a spreadsheet would take for a formula gets an apostrophe before it.
//
// Package encoding/csv would leave a semicolon without quotes. Many spreadsheets divide at that too, and a formula could follow it.
func CSV(cells []string) string {
	written := make([]string, len(cells))
	for i, cell := range cells {
		cell = Text(cell)
		if startsFormula(cell) {
			cell = "'" + cell
		}
		if strings.ContainsAny(cell, ",;\"\n\t") || cell != strings.TrimSpace(cell) {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		written[i] = cell
	}
	return strings.Join(written, ",") + "\n"
}

func startsFormula(cell string) bool {
	cell = strings.TrimSpace(cell)
	first, size := utf8.DecodeRuneInString(cell)
	isNegativeNumber := first == '-' && len(cell) > size && strings.Trim(cell[size:], "0123456789.") == ""
	// The wide forms are for spreadsheets in Japanese.
	return strings.ContainsRune("=+-@＝＋－＠", first) && !isNegativeNumber
}

// Markdown returns s on one line, so that it reads as the same text in a table's cell or as a link's label.
// It also escapes what only some readers know: tags, maths, comments, highlights, block ids and templates.
func Markdown(s string) string {
	runes := []rune(Line(strings.Join(strings.Fields(s), " ")))
	at := func(i int) rune {
		if i < 0 || i >= len(runes) {
			return ' '
		}
		return runes[i]
	}
	isInWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var b strings.Builder
	for i, r := range runes {
		isMarkup := false
		switch r {
		case '\\', '|', '*', '[', ']', '<', '`', '$', '~', '^', '{', '}':
			isMarkup = true
		case '_':
			isMarkup = !isInWord(at(i-1)) || !isInWord(at(i+1))
		case '#', '&':
			isMarkup = at(i+1) != ' '
		case '=':
			isMarkup = at(i-1) == r || at(i+1) == r
		case '%':
			// A template's engine knows no backslash, so that must stand between the two signs of its tag.
			isMarkup = strings.ContainsRune("%{<", at(i-1)) || at(i+1) == r
		}
		if isMarkup {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}
