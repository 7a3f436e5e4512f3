package history

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"wikitool/internal/corpus/cache"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
)

// compareMerge returns what a merge has changed beyond merging its parents, whose trees are given.
// So a change is listed once, where it was made, and text that was lost in a merge is listed there.
func (h *History) compareMerge(c *cache.Commit, trees []plumbing.Hash) (own []cache.FileChange, moves []cache.Move, err error) {
	sinceParent := make([][]cache.FileChange, len(trees))
	for i, tree := range trees {
		sinceParent[i], err = h.changesBetween(tree, c.Tree)
		if err != nil {
			return nil, nil, err
		}
		for _, f := range sinceParent[i] {
			if f.From != "" {
				moves = append(moves, cache.Move{Parent: i, From: f.From, Path: f.Path})
			}
		}
	}
	base, err := h.mergeBase(c.Parents[0], c.Parents[1])
	if err != nil {
		return nil, nil, err
	}
	if base == nil || len(trees) > 2 {
		return differingFromAll(sinceParent), moves, nil
	}
	expected, err := h.expectedChanges(base.Tree, trees[0], trees[1])
	if err != nil {
		return nil, nil, err
	}
	own, err = h.departures(expected, sinceParent[0], c.Tree)
	return own, moves, err
}

// differingFromAll returns the changes since the first parent to pages that no parent has as the merge does.
func differingFromAll(sinceParent [][]cache.FileChange) []cache.FileChange {
	parents := map[relpath.Repo]int{}
	for _, f := range slices.Concat(sinceParent...) {
		parents[f.Path]++
	}
	return slices.DeleteFunc(sinceParent[0], func(f cache.FileChange) bool { return parents[f.Path] < len(sinceParent) })
}

// oldPath returns the name that a page had before a change.
func oldPath(f cache.FileChange) relpath.Repo { return cmp.Or(f.From, f.Path) }

// expectedChanges returns the pages that merging the second tree into the first would change. Each holds, as what
// was there before, what that merge would give.
func (h *History) expectedChanges(base, first, second plumbing.Hash) (map[relpath.Repo]cache.FileChange, error) {
	ours, err := h.changesBetween(base, first)
	if err != nil {
		return nil, err
	}
	theirs, err := h.changesBetween(base, second)
	if err != nil {
		return nil, err
	}
	oursByOldPath := map[relpath.Repo]cache.FileChange{}
	for _, f := range ours {
		oursByOldPath[oldPath(f)] = f
	}
	expected := map[relpath.Repo]cache.FileChange{}
	for _, their := range theirs {
		our, isChanged := oursByOldPath[oldPath(their)]
		if !isChanged {
			our = cache.FileChange{Path: oldPath(their), Before: their.Before, After: their.Before}
		}
		merged := cache.FileChange{Path: our.Path}
		if their.From != "" && our.From == "" {
			merged.Path = their.Path
			expected[our.Path] = cache.FileChange{Path: our.Path}
		}
		switch {
		case our.After == their.Before || our.After == their.After:
			merged.Before = their.After
		case their.After == their.Before:
			merged.Before = our.After
		case !our.After.IsZero() && !their.After.IsZero():
			merged.Before = our.After
			merged.Other = their.After
			merged.Base = their.Before
		}
		expected[merged.Path] = merged
	}
	return expected, nil
}

// departures returns the pages in which a merge's tree differs from what was expected.
func (h *History) departures(expected map[relpath.Repo]cache.FileChange, sinceFirst []cache.FileChange, tree plumbing.Hash) ([]cache.FileChange, error) {
	// Any other page should have stayed as the first parent has it.
	for _, f := range sinceFirst {
		if _, isExpected := expected[oldPath(f)]; !isExpected {
			expected[oldPath(f)] = cache.FileChange{Path: oldPath(f), Before: f.Before}
		}
		if _, isExpected := expected[f.Path]; !isExpected {
			expected[f.Path] = cache.FileChange{Path: f.Path}
		}
	}
	var own []cache.FileChange
	for _, path := range slices.Sorted(maps.Keys(expected)) {
		f := expected[path]
		var err error
		f.After, err = h.blobAt(tree, path)
		if err != nil {
			return nil, err
		}
		differs, err := h.departs(f)
		if err != nil {
			return nil, err
		}
		if differs {
			own = append(own, f)
		}
	}
	return h.pairRenames(own)
}

// departs goes by the words if both sides have edited a page, since two ways of merging may order them differently.
func (h *History) departs(f cache.FileChange) (bool, error) {
	if f.Other.IsZero() || f.After.IsZero() {
		return f.Before != f.After, nil
	}
	before, after, err := h.versionsOf(f)
	if err != nil {
		return false, err
	}
	added, removed := textdiff.CountWords(before.Text, after.Text)
	return added+removed > 0, nil
}
