package textdiff

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsWordByItself reports whether a character belongs to a script that puts no spaces between words.
// Each such character counts as a word.
func IsWordByItself(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// WordsOf yields the words of a text, without the punctuation and the markup around them.
func WordsOf(text string) iter.Seq[string] {
	isSign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) }
	return func(yield func(string) bool) {
		for field := range strings.FieldsSeq(text) {
			for field != "" {
				end := strings.IndexFunc(field, IsWordByItself)
				switch {
				case end < 0:
					end = len(field)
				case end == 0:
					_, end = utf8.DecodeRuneInString(field)
				}
				word := strings.TrimFunc(field[:end], isSign)
				if word != "" && !yield(word) {
					return
				}
				field = field[end:]
			}
		}
	}
}

// Tally says how often each word occurs in a text.
type Tally map[string]int

// TallyOf counts the words of a text.
func TallyOf(text string) Tally {
	tally := Tally{}
	for word := range WordsOf(text) {
		tally[word]++
	}
	return tally
}

// beyond counts the words that t has and other lacks.
func (t Tally) beyond(other Tally) int {
	count := 0
	for word, times := range t {
		count += max(times-other[word], 0)
	}
	return count
}

// CountWords returns how many words a text gains and loses. Moving or rewrapping them changes neither.
func CountWords(before, after string) (added, removed int) {
	// Most of a long page is the same, and need not be counted.
	for line := range strings.Lines(before) {
		if !strings.HasSuffix(line, "\n") || !strings.HasPrefix(after, line) {
			break
		}
		before = before[len(line):]
		after = after[len(line):]
	}
	old := TallyOf(before)
	now := TallyOf(after)
	return now.beyond(old), old.beyond(now)
}

// Similarity returns the share of their words that two texts have in common, from 0 to 1.
func Similarity(a, b Tally) float64 {
	total := a.beyond(nil) + b.beyond(nil)
	if total == 0 {
		return 0
	}
	return 1 - float64(a.beyond(b)+b.beyond(a))/float64(total)
}
