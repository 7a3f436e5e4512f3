package git

import (
	"context"
	"strings"
)

// The modes of entries that are not plain files.
const (
	ModeExecutable = "100755"
	ModeSymlink    = "120000"
	ModeGitlink    = "160000"
)

// Entry is a file in a tree or an index. An absent one has no mode and no id.
type Entry struct {
	Path, Mode, ID string
}

// IsBlob reports whether the entry exists and has content in this repository.
func (e Entry) IsBlob() bool { return e.ID != "" && e.Mode != ModeGitlink }

// Tree lists the files of a tree or a commit, with paths from the top.
func (r *Repo) Tree(ctx context.Context, treeish string) ([]Entry, error) {
	out, err := r.Output(ctx, "ls-tree", "-r", "-z", "--full-tree", r.OrEmpty(treeish))
	records := Records(out)
	entries := make([]Entry, len(records))
	for i, record := range records {
		meta, path, _ := strings.Cut(record, "\t")
		mode, _, _ := strings.Cut(meta, " ")
		entries[i] = Entry{Path: path, Mode: mode, ID: meta[strings.LastIndexByte(meta, ' ')+1:]}
	}
	return entries, err
}
