// Package near finds the name that someone probably meant.
//
// [Hint] gives the "did you mean" of an error message. For many look-ups among the same names, make an
// [Index].
package near

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// mostTypos returns how many edits may lie between a word and the name that it means.
func mostTypos(word string) int { return min(2, len(word)/3) }

// Best returns the one of names that is at most two typos away from word, or "".
func Best(word string, names []string) string { return first(Closest(word, names)) }

func first(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return names[0]
}

// Closest returns, sorted, the names that tie for the fewest edits from word.
func Closest(word string, names []string) []string {
	word = strings.ToLower(word)
	limit := mostTypos(word)
	var found []string
	for _, name := range names {
		lower := strings.ToLower(name)
		if !within(word, lower, limit) {
			continue
		}
		for limit > 0 && within(word, lower, limit-1) {
			limit--
			found = nil
		}
		found = append(found, name)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// IsTypo reports whether two names are the same, or so long and so near that one is likelier a typo than a name of its own.
func IsTypo(a, b string) bool {
	const lettersPerTypo = 6
	letters := min(utf8.RuneCountInString(a), utf8.RuneCountInString(b))
	return a != "" && within(a, b, min(2, letters/lettersPerTypo))
}

// within reports whether at most n insertions, deletions, changes or swaps turn a into b.
func within(a, b string, n int) bool {
	if len(a) > len(b)+n || len(b) > len(a)+n {
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a = a[1:]
		b = b[1:]
	}
	switch {
	case a == "" || b == "":
		return true
	case n == 0:
		return false
	case len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && within(a[2:], b[2:], n-1):
		return true
	}
	return within(a[1:], b[1:], n-1) || within(a[1:], b, n-1) || within(a, b[1:], n-1)
}

// Hint returns ` (did you mean "x"?)` for the nearest of names, or "".
func Hint(word string, names []string) string {
	if best := Best(word, names); best != "" {
		return ` (did you mean "` + best + `"?)`
	}
	return ""
}
