package git

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"wikitool/internal/text/relpath"
)

// IndexEntry is a file as the index has it.
type IndexEntry struct {
	Entry
	// With SkipWorktree or AssumeUnchanged, git does not look at the file on disk.
	SkipWorktree    bool
	AssumeUnchanged bool
	// Unmerged is true for a conflict that is not resolved yet.
	Unmerged bool
}

// Index is the content of an index, by path from the top.
type Index map[relpath.Repo]IndexEntry

// Entry returns the entry for a path. It is absent if the index lacks the path.
func (x Index) Entry(path relpath.Repo) Entry {
	entry := x[path].Entry
	entry.Path = path
	return entry
}

// FirstUnmerged returns a path that has an unresolved conflict, or "".
func (x Index) FirstUnmerged() relpath.Repo {
	var first relpath.Repo
	for path, entry := range x {
		if entry.Unmerged && (first == "" || path < first) {
			first = path
		}
	}
	return first
}

// ReadIndex returns every entry of the index. The result must not be changed.
// Within a session, git is asked again only if the index's file has other bytes.
func (r *Repo) ReadIndex(ctx context.Context) (Index, error) {
	s := r.session
	if s == nil {
		return r.listIndex(ctx)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	digest := r.indexDigest()
	if digest != "" && digest == s.indexDigest {
		return s.index, nil
	}
	index, err := r.listIndex(ctx)
	// If the file was replaced meanwhile, there is no telling which one git has read.
	if err == nil && digest == r.indexDigest() {
		s.index = index
		s.indexDigest = digest
	}
	return index, err
}

// indexDigest identifies the content of the index's file. It is "" if there is none.
func (r *Repo) indexDigest() string {
	data, err := os.ReadFile(r.IndexFile())
	if err != nil {
		return ""
	}
	sum := sha256.Sum256(data)
	return string(sum[:])
}

func (r *Repo) listIndex(ctx context.Context) (Index, error) {
	out, err := r.Output(ctx, "ls-files", "--stage", "-v", "-z")
	if err != nil {
		return nil, err
	}
	records := Records(out)
	index := make(Index, len(records))
	for _, record := range records {
		meta, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(meta)
		tag := fields[0]
		mode := fields[1]
		id := fields[2]
		stage := fields[3]
		index[relpath.Repo(path)] = IndexEntry{
			Entry:           Entry{Path: relpath.Repo(path), Mode: mode, ID: ID(id)},
			SkipWorktree:    strings.EqualFold(tag, "S"),
			AssumeUnchanged: tag == strings.ToLower(tag),
			Unmerged:        stage != "0",
		}
	}
	return index, nil
}

// IndexFile returns the path of the index that r's commands use.
func (r *Repo) IndexFile() string {
	named := r.Getenv("GIT_INDEX_FILE")
	switch {
	case named == "":
		return filepath.Join(r.GitDir, "index")
	case filepath.IsAbs(named):
		return named
	}
	return filepath.Join(r.Top, named)
}

// WithIndex returns a copy of r whose commands use the index in file.
func (r *Repo) WithIndex(file string) *Repo { return r.WithEnv("GIT_INDEX_FILE=" + file) }

// CopyIndex copies the index to a file. If there is no index yet it writes nothing, which git takes for an empty one.
func (r *Repo) CopyIndex(to string) error {
	original, err := os.Open(r.IndexFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer original.Close()
	info, err := original.Stat()
	if err != nil {
		return err
	}
	data, err := io.ReadAll(original)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, info.Mode().Perm()); err != nil {
		return err
	}
	// git distrusts entries as new as the index itself; a newer copy would hide an edit from it.
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// IndexInfo returns entries as input for `git update-index -z --index-info`, removals first.
func (r *Repo) IndexInfo(entries []Entry) string {
	var removals, writes strings.Builder
	none := strings.Repeat("0", len(r.EmptyTree()))
	for _, e := range entries {
		if e.ID == "" {
			removals.WriteString("0 " + none + "\t" + string(e.Path) + "\x00")
		} else {
			writes.WriteString(e.Mode + " " + string(e.ID) + "\t" + string(e.Path) + "\x00")
		}
	}
	return removals.String() + writes.String()
}
