package near

import (
	"slices"
	"sort"
	"strings"
)

// Index holds names for repeated look-ups, each of which tries only a few of them. It is safe for concurrent use.
//
// A sorted list is a tree of prefixes, in which a search tries each edit at each letter. Edits cost
// most near the root, where the tree branches widely. But if a name is two edits away, then either
// the word's first half has at most one of them, or its second half has none. So one search goes
// forwards and one backwards, and neither has two edits to spend at its start.
type Index struct {
	forwards, backwards []entry
}

// entry is a name with the key that it is sorted by.
type entry struct{ key, name string }

// New indexes names.
func New(names []string) *Index {
	ix := &Index{forwards: make([]entry, len(names)), backwards: make([]entry, len(names))}
	for i, name := range names {
		lower := strings.ToLower(name)
		ix.forwards[i] = entry{key: lower, name: name}
		ix.backwards[i] = entry{key: reversed(lower), name: name}
	}
	byKey := func(a, b entry) int { return strings.Compare(a.key, b.key) }
	slices.SortFunc(ix.forwards, byKey)
	slices.SortFunc(ix.backwards, byKey)
	return ix
}

func reversed(text string) string {
	bytes := []byte(text)
	slices.Reverse(bytes)
	return string(bytes)
}

// Best returns what the function [Best] would for the index's names.
func (ix *Index) Best(word string) string {
	word = strings.ToLower(word)
	half := len(word) / 2
	for edits := range mostTypos(word) + 1 {
		s := &search{}
		s.run(ix.forwards, word, half, edits, min(edits, 1))
		if edits > 1 {
			// A swap may reach one letter into the second half.
			s.run(ix.backwards, reversed(word), len(word)-half-1, edits, 0)
		}
		if s.best != "" {
			return s.best
		}
	}
	return ""
}

type search struct {
	// tail is how many of the word's last letters may take any edit. Before them, reserved edits must stay unspent.
	tail, reserved int
	// best is the first, in the order of the alphabet, of the names found so far.
	best string
}

// run finds the names within some edits of word, of which at most early fall in its first head letters.
func (s *search) run(entries []entry, word string, head, edits, early int) {
	s.tail = len(word) - head
	s.reserved = edits - early
	s.descend(entries, 0, word, edits)
}

// descend looks among entries, whose keys share their first depth letters, for those that go on like rest.
func (s *search) descend(entries []entry, depth int, rest string, edits int) {
	const few = 4
	if len(entries) <= few {
		for _, e := range entries {
			if within(rest, e.key[depth:], edits) {
				s.found(e.name)
			}
		}
		return
	}
	for len(entries) > 0 && len(entries[0].key) == depth {
		if len(rest) <= edits {
			s.found(entries[0].name)
		}
		entries = entries[1:]
	}
	if rest != "" {
		s.descend(branch(entries, depth, rest[0]), depth+1, rest[1:], edits)
	}
	if edits == 0 || edits == s.reserved && len(rest) > s.tail {
		return
	}
	s.edit(entries, depth, rest, edits-1)
}

// edit tries each edit to the first letter of rest, and goes on with the edits that are left.
func (s *search) edit(entries []entry, depth int, rest string, left int) {
	if rest != "" {
		s.descend(entries, depth, rest[1:], left)
	}
	if len(rest) > 1 {
		swapped := branch(branch(entries, depth, rest[1]), depth+1, rest[0])
		s.descend(swapped, depth+2, rest[2:], left)
	}
	for len(entries) > 0 {
		next := branch(entries, depth, entries[0].key[depth])
		entries = entries[len(next):]
		s.descend(next, depth+1, rest, left)
		if rest != "" {
			s.descend(next, depth+1, rest[1:], left)
		}
	}
}

func (s *search) found(name string) {
	if s.best == "" || name < s.best {
		s.best = name
	}
}

// branch returns the entries whose keys have a letter at depth. All must agree before it.
func branch(entries []entry, depth int, letter byte) []entry {
	start := sort.Search(len(entries), func(i int) bool { return len(entries[i].key) > depth && entries[i].key[depth] >= letter })
	entries = entries[start:]
	end := sort.Search(len(entries), func(i int) bool { return entries[i].key[depth] > letter })
	return entries[:end]
}
