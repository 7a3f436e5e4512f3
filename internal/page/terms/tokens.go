// Package terms turns text into the terms that search compares.
//
// [Tokens] finds the words of a text, [Split] takes compounds apart, and a [Stemmer] reduces words to
// stems. An [Analyzer] does all of that to a page for the index, and package search does the same to a
// query.
package terms

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isWordByte(byte(r))
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
}

// isWordByte reports whether c is an ASCII letter or digit. It is in the indexer's innermost loop,
// so each range takes one comparison: c|0x20 is the lower case, and a byte below the range wraps round.
func isWordByte(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 }

// unspaced reports whether r is from a script that puts no spaces between words.
func unspaced(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || r == 0x3099 || r == 0x309a ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func isJoiner(r rune) bool { return r == '-' || r == '_' || r == '.' || r == '\'' || r == '’' }

// maxToken bounds a token, so that encoded data does not become one huge term.
const maxToken = 96

// Tokens yields each run of word characters with its offset. A run may hold
// single joiners, as "dry-dock" and "3.8.12" do, and end as "C#" and "C++" do.
func Tokens(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); {
			if c := text[at]; c < utf8.RuneSelf && !isWordByte(c) {
				at++
				continue
			}
			r, size := utf8.DecodeRuneInString(text[at:])
			if !isWordRune(r) {
				at += size
				continue
			}
			end := tokenEnd(text, at, unspaced(r))
			if !yield(at, text[at:end]) {
				return
			}
			at = end
		}
	}
}

// TokensWithLinks yields each token of a text, and whether it stands in the target of a link.
func TokensWithLinks(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		targetStart, targetEnd := nextLinkTarget(text, 0)
		for at, token := range Tokens(text) {
			if at >= targetEnd {
				targetStart, targetEnd = nextLinkTarget(text, at)
			}
			if !yield(token, at >= targetStart) {
				return
			}
		}
	}
}

// nextLinkTarget returns the span of the first "](target)" from an offset on, or the end of the text twice.
func nextLinkTarget(text string, from int) (start, end int) {
	opening := strings.Index(text[from:], "](")
	if opening < 0 {
		return len(text), len(text)
	}
	start = from + opening
	length := strings.IndexAny(text[start:], ") \n")
	if length < 0 {
		return start, len(text)
	}
	return start, start + length
}

func tokenEnd(text string, start int, ideographic bool) int {
	at := start
	for at < len(text) && (ideographic || at-start < maxToken) {
		if !ideographic && isWordByte(text[at]) {
			at++
			continue
		}
		if text[at] == ' ' {
			return at
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == '\\' && strings.HasPrefix(text[at+1:], "_") {
			r = '_'
			size = 2 // Markdown's escaped underscore
		}
		if isJoiner(r) && !ideographic {
			r, _ = utf8.DecodeRuneInString(text[at+size:])
		}
		if !isWordRune(r) || unspaced(r) != ideographic {
			break
		}
		at += size
	}
	for _, sign := range [...]string{"++", "#"} {
		if rest, ok := strings.CutPrefix(text[at:], sign); ok && !ideographic && at-start <= 3 && text[at-1] > '9' {
			if rest == "" || !isWordByte(rest[0]) || sign == "++" && rest[0] <= '9' {
				return at + len(sign)
			}
		}
	}
	return at
}

// Split returns a token's folded parts, and the folded whole if it has several.
// The parts of text without spaces are its characters, and there is no whole.
func Split(token string) (whole string, parts []string) {
	if first, _ := utf8.DecodeRuneInString(token); unspaced(first) {
		return "", strings.Split(norm.NFKC.String(token), "")
	}
	if IsPlain(token) {
		return "", []string{strings.ToLower(token)}
	}
	token = strings.ReplaceAll(strings.ReplaceAll(token, `\`, ""), "’", "'")
	token = strings.TrimSuffix(token, "'s")
	if isVersion(token) {
		return "", []string{strings.TrimPrefix(Fold(token), "v")}
	}
	for piece := range strings.FieldsFuncSeq(token, func(r rune) bool { return r != '\'' && isJoiner(r) || r == '.' }) {
		parts = appendHumps(parts, piece)
	}
	// A lone accent folds to nothing.
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	if len(parts) > 1 {
		whole = Fold(token)
	}
	return whole, parts
}

// IsPlain reports whether a token is an ordinary word of ASCII, as most are.
func IsPlain(token string) bool {
	for i := range len(token) {
		if c := token[i]; !isWordByte(c) || i > 0 && c-'A' < 26 {
			return false
		}
	}
	return true
}

// isVersion reports whether s is like 3.8.12 or v1.4, whose numbers mean nothing alone.
func isVersion(s string) bool {
	s = strings.TrimLeft(s, "vV")
	return strings.Contains(s, ".") && s[0] != '.' && strings.Trim(s, "0123456789.") == ""
}

// appendHumps divides "parseHTTPTable" into parse, http and table.
func appendHumps(parts []string, piece string) []string {
	start := 0
	previous := rune(0)
	for i, r := range piece {
		if unicode.IsUpper(r) && i > start {
			rest := piece[i+utf8.RuneLen(r):]
			next, _ := utf8.DecodeRuneInString(rest)
			// The "s" of "URLs" is a plural, and starts no word.
			if unicode.IsLower(previous) || unicode.IsUpper(previous) && unicode.IsLower(next) && rest != "s" {
				parts = append(parts, Fold(piece[start:i]))
				start = i
			}
		}
		previous = r
	}
	return append(parts, Fold(piece[start:]))
}

// Fold lowers the case, and drops the accents of Latin and Greek letters.
func Fold(s string) string {
	s = strings.ToLower(s)
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return s
	}
	var b strings.Builder
	var base rune
	for _, r := range norm.NFKD.String(s) {
		if !unicode.Is(unicode.Mn, r) {
			base = r
		} else if base < 0x400 || base == 'е' {
			continue
		}
		if i := strings.IndexRune(oddLetters, r); i >= 0 && r >= utf8.RuneSelf {
			plain, _, _ := strings.Cut(oddLetters[i+utf8.RuneLen(r)+1:], " ")
			b.WriteString(plain)
		} else {
			b.WriteRune(unicode.ToLower(r))
		}
	}
	return norm.NFC.String(b.String())
}

// oddLetters are those that Unicode does not take apart, each with its plain spelling.
const oddLetters = "ß=ss æ=ae œ=oe ø=o ł=l đ=d ı=i"

// Words returns every word under which a token is indexed.
func Words(token string) []string {
	whole, parts := Split(token)
	if IsUnspaced(token) {
		return append(Pairs(parts), parts...)
	}
	if whole != "" {
		return append(parts, whole)
	}
	return parts
}

// IsUnspaced reports whether token is from a script without spaces between words.
func IsUnspaced(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return unspaced(first)
}

// Pairs joins each character with the next.
func Pairs(characters []string) []string {
	var pairs []string
	for i := 1; i < len(characters); i++ {
		pairs = append(pairs, characters[i-1]+characters[i])
	}
	return pairs
}

// Phrase returns the parts of text in order, each with a space after it and the
// first with one before, so that one phrase is in another as a substring.
func Phrase(text string) string {
	var b strings.Builder
	b.WriteByte(' ')
	for _, token := range Tokens(text) {
		_, parts := Split(strings.ToLower(token))
		for _, part := range parts {
			b.WriteString(part)
			b.WriteByte(' ')
		}
	}
	return b.String()
}
