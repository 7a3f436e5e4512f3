package git

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"wikitool/internal/text/relpath"
)

// The modes of entries, as git writes them.
const (
	ModeFile       = "100644"
	ModeExecutable = "100755"
	ModeSymlink    = "120000"
	ModeGitlink    = "160000"
	// modeFolder is seen only inside this package, since lists of entries hold files alone.
	modeFolder = "040000"
)

// Entry is a file in a tree or an index. An absent one has no mode and no id.
type Entry struct {
	Path relpath.Repo
	Mode string
	ID   ID
}

// IsBlob reports whether the entry exists and has content in this repository.
func (e Entry) IsBlob() bool { return e.ID != "" && e.Mode != ModeGitlink }

// IsRegular reports whether the entry is a file that is neither a symlink nor a submodule.
func (e Entry) IsRegular() bool { return e.Mode == ModeFile || e.Mode == ModeExecutable }

// Tree lists the files of a tree or a commit, in git's order; "" is the empty tree.
func (r *Repo) Tree(ctx context.Context, treeish ID) ([]Entry, error) {
	repo, end := r.OpenSession()
	defer end()
	root, err := repo.treeOf(ctx, treeish)
	if err != nil {
		return nil, err
	}
	return repo.filesUnder(ctx, Entry{Mode: modeFolder, ID: root})
}

// treeOf returns the id of a commit's tree, or of the tree itself. The repository must have a session.
func (r *Repo) treeOf(ctx context.Context, treeish ID) (id ID, err error) {
	if treeish == "" {
		return r.EmptyTree(), nil
	}
	err = r.askObjects(ctx, askInfo, []string{string(treeish) + "^{tree}"}, func(_ int, object Object, _ io.Reader) error {
		id = object.ID
		if id == "" {
			return missingObject(string(treeish))
		}
		return nil
	})
	return id, err
}

// filesUnder lists the files in a folder and below it. The repository must have a session.
func (r *Repo) filesUnder(ctx context.Context, folder Entry) ([]Entry, error) {
	// All the folders of one depth are asked for at once, which saves a round trip for each.
	trees := map[ID][]Entry{}
	count := 0
	for level := []ID{folder.ID}; len(level) > 0; {
		contents, err := r.readTrees(ctx, level...)
		if err != nil {
			return nil, err
		}
		var next []ID
		for i, entries := range contents {
			trees[level[i]] = entries
			count += len(entries)
			for _, entry := range entries {
				if entry.Mode == modeFolder {
					next = append(next, entry.ID)
				}
			}
		}
		level = slices.Compact(slices.Sorted(slices.Values(next)))
	}
	files := make([]Entry, 0, count)
	var list func(folder Entry)
	list = func(folder Entry) {
		for _, entry := range trees[folder.ID] {
			child := entry.in(folder.Path)
			if child.Mode == modeFolder {
				list(child)
			} else {
				files = append(files, child)
			}
		}
	}
	list(folder)
	return files, nil
}

// in returns an entry of a tree with its path from the top. The top itself is the folder "".
func (e Entry) in(folder relpath.Repo) Entry {
	if folder != "" {
		e.Path = folder + "/" + e.Path
	}
	return e
}

// readTrees returns the entries that stand directly in each tree. Their paths are bare names.
func (r *Repo) readTrees(ctx context.Context, ids ...ID) ([][]Entry, error) {
	s := r.session
	s.mu.Lock()
	defer s.mu.Unlock()
	// A walk through a long history would otherwise hold every version of every folder.
	const mostEntries = 200_000
	if s.treeEntries > mostEntries && r.fixed != nil {
		clear(s.trees)
		s.treeEntries = 0
	}
	var unread []ID
	for _, id := range ids {
		if _, known := s.trees[id]; !known {
			unread = append(unread, id)
		}
	}
	err := s.objects.ask(ctx, askContents, asWords(unread), func(i int, object Object, content io.Reader) error {
		if object.Type != TreeObject {
			return missingObject(string(unread[i]))
		}
		data := make([]byte, object.Size)
		if _, err := io.ReadFull(content, data); err != nil {
			return err
		}
		entries, ok := parseTree(string(data), len(object.ID)/2)
		if !ok {
			return fmt.Errorf("the tree %s is corrupt; run `git fsck`", object.ID)
		}
		s.trees[object.ID] = entries
		s.treeEntries += len(entries)
		return nil
	})
	contents := make([][]Entry, len(ids))
	for i, id := range ids {
		contents[i] = s.trees[id]
	}
	return contents, err
}

// parseTree reads a tree object, which is a row of "<mode> <name>\x00<binary id>".
func parseTree(data string, idSize int) (entries []Entry, ok bool) {
	for data != "" {
		header, rest, _ := strings.Cut(data, "\x00")
		octal, name, _ := strings.Cut(header, " ")
		mode, err := strconv.ParseUint(octal, 8, 32)
		if err != nil || name == "" || len(rest) < idSize {
			return nil, false
		}
		entries = append(entries, Entry{Path: relpath.Repo(name), Mode: canonicalMode(mode), ID: IDFromHash(rest[:idSize])})
		data = rest[idSize:]
	}
	return entries, true
}

// canonicalMode reads a mode as git does. Old trees have others, such as 100664.
func canonicalMode(mode uint64) string {
	const typeBits, regular, symlink, folder, ownerMayRun = 0o170000, 0o100000, 0o120000, 0o040000, 0o100
	switch kind := mode & typeBits; {
	case kind == regular && mode&ownerMayRun != 0:
		return ModeExecutable
	case kind == regular:
		return ModeFile
	case kind == symlink:
		return ModeSymlink
	case kind == folder:
		return modeFolder
	}
	return ModeGitlink
}
