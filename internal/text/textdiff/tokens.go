package textdiff

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokens yields the pieces in which a text is compared, and loses nothing. A piece is a word,
// a number with its sign, a date, a URL, or one other character.
func Tokens(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		afterWord := false
		for text != "" {
			size := tokenSize(text, afterWord)
			if !yield(text[:size]) {
				return
			}
			afterWord = isWord(text[:size])
			text = text[size:]
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isWordRune also takes symbols and invisible characters, which belong to the word that they stand in.
func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isDigit(byte(r)) || 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return unicode.In(r, unicode.L, unicode.N, unicode.M, unicode.Cf, unicode.So, unicode.Sk)
}

// isWord reports whether a token is more than a space or a sign.
func isWord(token string) bool { return strings.ContainsFunc(token, isWordRune) }

func tokenSize(text string, afterWord bool) int {
	first, size := utf8.DecodeRuneInString(text)
	isSign := !afterWord && strings.ContainsRune("-+−–$€£¥", first) && size < len(text) && isDigit(text[size])
	if !isSign && (!isWordRune(first) || IsWordByItself(first)) {
		return size
	}
	for size < len(text) {
		r, width := utf8.DecodeRuneInString(text[size:])
		afterDigit := isDigit(text[size-1])
		joinsDigits := afterDigit && strings.ContainsRune(".,:/-", r) && size+1 < len(text) && isDigit(text[size+1])
		switch {
		case r == ':' && strings.HasPrefix(text[size:], "://"):
			return size + urlSize(text[size:])
		case r == '%' && afterDigit:
			return size + width
		case !joinsDigits && (!isWordRune(r) || IsWordByItself(r)):
			return size
		}
		size += width
	}
	return size
}

// urlSize returns the length of a URL from its colon on, without the punctuation that follows it.
func urlSize(text string) int {
	end := strings.IndexFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("<>\"'`[])|，。、）", r) })
	if end >= 0 {
		text = text[:end]
	}
	return len(strings.TrimRight(text, ".,;:!?*_"))
}

// tokenList is some lines of a document, as tokens.
type tokenList struct {
	// keys are what is compared. A line end within a paragraph has the key of a space.
	keys []string
	// starts has the offset of each token in the document, and then that of the end.
	starts []int32
}

func (d *document) tokens(r lineRange) tokenList {
	var list tokenList
	add := func(key string, at int) {
		list.keys = append(list.keys, key)
		list.starts = append(list.starts, int32(at))
	}
	indent := 0
	for i := r.from; i < r.to; i++ {
		words := d.line(i)[indent:]
		at := d.offset(i) + indent
		wraps := d.wraps[i] && i+1 < r.to
		if wraps {
			words = strings.TrimRight(words, " \n")
		}
		for token := range Tokens(words) {
			add(token, at)
			at += len(token)
		}
		indent = 0
		if wraps {
			next := d.line(i + 1)
			indent = continuationSize(next)
			if space := spaceBetween(words, next[indent:]); space != "" {
				add(space, at)
			}
		}
	}
	list.starts = append(list.starts, d.starts[r.to])
	return list
}

func countWords(tokens []string) int {
	count := 0
	for _, token := range tokens {
		if isWord(token) {
			count++
		}
	}
	return count
}
