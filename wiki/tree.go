package wiki

import (
	"path"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// TreeEntry is a page or a folder, in a listing or in the tree of folders.
type TreeEntry struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Depth counts the open folders above it in the tree.
	Depth  int  `json:"depth"`
	Folder bool `json:"folder"`
	// Current marks the one that is being viewed.
	Current bool `json:"current"`
}

// The most entries of a folder that are shown in its own listing, and in the tree.
const (
	mostListed = 2000
	mostInTree = 60
)

// children returns the folders and the pages that stand directly in a folder.
func children(s *corpus.Snapshot, dir relpath.Wiki) []TreeEntry {
	var folders, pages []TreeEntry
	for i := range s.Len() {
		file := s.Path(i)
		if !glob.Under(file, dir) || file == dir {
			continue
		}
		name, _, nested := strings.Cut(strings.TrimPrefix(string(file), string(dir)+"/"), "/")
		if !nested {
			pages = append(pages, TreeEntry{Name: page.Name(file), Path: string(file)})
		} else if len(folders) == 0 || folders[len(folders)-1].Name != name {
			folders = append(folders, TreeEntry{Name: name, Path: string(dir.Join(name)), Folder: true})
		}
	}
	return append(folders, pages...)
}

// entriesAround keeps the entries near one of them. If it leaves some out, it adds one that leads to their folder.
func entriesAround(entries []TreeEntry, index, most int) []TreeEntry {
	if len(entries) <= most {
		return entries
	}
	first := max(min(index-most/4, len(entries)-most), 0)
	more := TreeEntry{Name: plain.Number(len(entries)-most) + " more…", Path: path.Dir(entries[0].Path)}
	return append(slices.Clone(entries[first:first+most]), more)
}

// treeTo returns the folders, opened along the way to a page or a folder.
func treeTo(s *corpus.Snapshot, current relpath.Wiki) []TreeEntry {
	return openFolder(s, ".", string(current), 0)
}

func openFolder(s *corpus.Snapshot, dir relpath.Wiki, current string, depth int) []TreeEntry {
	const deepest = 6
	leadsThere := func(e TreeEntry) bool { return glob.Under(current, e.Path) }
	all := children(s, dir)
	var tree []TreeEntry
	for _, e := range entriesAround(all, slices.IndexFunc(all, leadsThere), mostInTree) {
		e.Depth = min(depth, deepest)
		e.Current = e.Path == current && e.Path != string(dir)
		tree = append(tree, e)
		if e.Folder && leadsThere(e) {
			tree = append(tree, openFolder(s, relpath.Wiki(e.Path), current, depth+1)...)
		}
	}
	return tree
}
