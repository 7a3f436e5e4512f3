// Package near finds the name that someone probably meant.
//
// [Hint] gives the "did you mean" of an error message. For many look-ups among the same names, make an
// [Index].
package near

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
)

// Index holds names for repeated look-ups. It is safe for concurrent use.
type Index struct {
	byLength map[int][]name
}

type name struct {
	text, lower string
	pairs       uint64
}

func newName(s string) name {
	n := name{text: s, lower: strings.ToLower(s)}
	for i := 1; i < len(n.lower); i++ {
		n.pairs |= 1 << ((uint(n.lower[i-1])*31 + uint(n.lower[i])) % 64)
	}
	return n
}

// New indexes names.
func New(names []string) *Index {
	ix := &Index{byLength: map[int][]name{}}
	for _, s := range names {
		n := newName(s)
		ix.byLength[len(n.lower)] = append(ix.byLength[len(n.lower)], n)
	}
	return ix
}

// Best returns the one of names that is at most two typos away from word, or "".
func Best(word string, names []string) string { return New(names).Best(word) }

// Best returns the name that is at most two typos away from word, or "".
func (ix *Index) Best(word string) string {
	if found := ix.Closest(word); len(found) > 0 {
		return found[0]
	}
	return ""
}

// Closest returns, sorted, the names that tie for the fewest edits from word.
func (ix *Index) Closest(word string) []string {
	w := newName(word)
	limit := min(2, len(w.lower)/3)
	var found []string
	for length := len(w.lower) - limit; length <= len(w.lower)+limit; length++ {
		for _, n := range ix.byLength[length] {
			// One edit takes away at most three pairs of neighbouring letters.
			if bits.OnesCount64(w.pairs&^n.pairs) > 3*limit || bits.OnesCount64(n.pairs&^w.pairs) > 3*limit {
				continue
			}
			if !within(w.lower, n.lower, limit) {
				continue
			}
			for limit > 0 && within(w.lower, n.lower, limit-1) {
				limit--
				found = nil
			}
			found = append(found, n.text)
		}
	}
	slices.SortFunc(found, cmp.Compare)
	return slices.Compact(found)
}

// within reports whether at most n insertions, deletions, changes or swaps turn a into b.
func within(a, b string, n int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a = a[1:]
		b = b[1:]
	}
	switch {
	case a == "" || b == "":
		return len(a)+len(b) <= n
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
