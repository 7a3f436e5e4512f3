package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"wikitool/internal/corpus/cache"
	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// entriesOf returns what stands directly in a tree. The zero id is the empty tree.
//
// go-git's own ways through a tree refuse names that git allows, and its diff reads folders that have not changed.
func (h *History) entriesOf(id plumbing.Hash) ([]object.TreeEntry, error) {
	if entries, known := h.trees.find(id); known || id.IsZero() {
		return entries, nil
	}
	tree, err := object.GetTree(h.Objects, id)
	if err != nil {
		return nil, h.unreadable(id, err)
	}
	const entrySize = 100
	h.trees.add(id, tree.Entries, entrySize*len(tree.Entries))
	return tree.Entries, nil
}

// blobOf returns the id of an entry that could be a page, and else zero.
func blobOf(e object.TreeEntry) plumbing.Hash {
	if !e.Mode.IsFile() || e.Mode == filemode.Symlink || page.SyntaxOf(e.Name) == page.NoSyntax {
		return plumbing.ZeroHash
	}
	return e.Hash
}

// blobAt returns the id of a page in a tree, or zero.
func (h *History) blobAt(tree plumbing.Hash, file relpath.Repo) (plumbing.Hash, error) {
	entry, err := h.entryAt(tree, file)
	return blobOf(entry), err
}

// entryAt returns a file of any kind in a tree, or the zero value.
func (h *History) entryAt(tree plumbing.Hash, file relpath.Repo) (object.TreeEntry, error) {
	entry := object.TreeEntry{Mode: filemode.Dir, Hash: tree}
	for name := range strings.SplitSeq(string(file), "/") {
		if entry.Mode != filemode.Dir {
			return object.TreeEntry{}, nil
		}
		entries, err := h.entriesOf(entry.Hash)
		i := slices.IndexFunc(entries, func(e object.TreeEntry) bool { return e.Name == name })
		if i < 0 {
			return object.TreeEntry{}, err
		}
		entry = entries[i]
	}
	return entry, nil
}

// changesBetween lists the pages that differ between two trees, and pairs a moved one with its new place.
// It covers the whole repository, since a page may have come from outside the wiki's folder.
func (h *History) changesBetween(before, after plumbing.Hash) ([]cache.FileChange, error) {
	changes, err := h.diffTrees("", before, after)
	if err != nil {
		return nil, err
	}
	return h.pairRenames(changes)
}

func (h *History) diffTrees(folder relpath.Repo, before, after plumbing.Hash) ([]cache.FileChange, error) {
	old, err := h.entriesOf(before)
	if err != nil {
		return nil, err
	}
	now, err := h.entriesOf(after)
	if err != nil {
		return nil, err
	}
	var changes []cache.FileChange
	for len(old)+len(now) > 0 {
		var was, is object.TreeEntry
		order := compareFirst(old, now)
		if order <= 0 {
			was = old[0]
			old = old[1:]
		}
		if order >= 0 {
			is = now[0]
			now = now[1:]
		}
		if was == is {
			continue
		}
		path := folder + relpath.Repo(cmp.Or(is.Name, was.Name))
		if was.Mode == filemode.Dir || is.Mode == filemode.Dir {
			inside, err := h.diffTrees(path+"/", was.Hash, is.Hash)
			if err != nil {
				return nil, err
			}
			changes = append(changes, inside...)
		} else if blobOf(was) != blobOf(is) {
			changes = append(changes, cache.FileChange{Path: path, Before: blobOf(was), After: blobOf(is)})
		}
	}
	return changes, nil
}

// compareFirst says which of two trees' next entries git sorts first. A folder sorts as if its name ended in a slash.
func compareFirst(a, b []object.TreeEntry) int {
	switch {
	case len(a) == 0 || len(b) == 0:
		return len(b) - len(a)
	case a[0].Name == b[0].Name && a[0].Mode == b[0].Mode:
		return 0
	}
	key := func(e object.TreeEntry) string {
		if e.Mode == filemode.Dir {
			return e.Name + "/"
		}
		return e.Name
	}
	return cmp.Compare(key(a[0]), key(b[0]))
}
