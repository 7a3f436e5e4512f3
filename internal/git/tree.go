package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"strconv"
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

// Change is the difference in one file. Both entries have a path.
type Change struct {
	Old, New Entry
	// Commit is set by History only.
	Commit string
}

// IndexInfo returns entries as input for `git update-index -z --index-info`, removals first.
func (r *Repo) IndexInfo(entries []Entry) string {
	var removals, writes strings.Builder
	none := strings.Repeat("0", len(r.EmptyTree()))
	for _, e := range entries {
		if e.ID == "" {
			removals.WriteString("0 " + none + "\t" + e.Path + "\x00")
		} else {
			writes.WriteString(e.Mode + " " + e.ID + "\t" + e.Path + "\x00")
		}
	}
	return removals.String() + writes.String()
}

// HashObject returns the binary id that git gives data as an object of that kind.
func HashObject(kind string, data []byte, useSHA256 bool) []byte {
	h := sha1.New()
	if useSHA256 {
		h = sha256.New()
	}
	h.Write([]byte(kind + " " + strconv.Itoa(len(data)) + "\x00"))
	h.Write(data)
	return h.Sum(nil)
}

// EmptyTree returns the id of the tree with no files, which git always knows.
func (r *Repo) EmptyTree() string { return fmt.Sprintf("%x", HashObject("tree", nil, r.SHA256)) }

// OrEmpty returns treeish, or the empty tree in place of "".
func (r *Repo) OrEmpty(treeish string) string {
	if treeish == "" {
		return r.EmptyTree()
	}
	return treeish
}

// IsZero reports whether id is git's way of writing "no object".
func IsZero(id string) bool { return strings.Trim(id, "0") == "" }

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

// Diff lists the files that differ between two trees or commits; "" is the empty tree.
// Being plumbing, it is deaf to the settings and attributes that hide changes.
func (r *Repo) Diff(ctx context.Context, from, to string) ([]Change, error) {
	return r.rawDiff(ctx, "", "diff-tree", "-r", "--no-renames", r.OrEmpty(from), r.OrEmpty(to), "--")
}

// DiffRenames is like Diff, but pairs a moved file with its new place.
func (r *Repo) DiffRenames(ctx context.Context, from, to string) ([]Change, error) {
	return r.rawDiff(ctx, "", "diff-tree", "-r", "-M", "-l2000", r.OrEmpty(from), r.OrEmpty(to), "--")
}

// Staged lists the differences between a commit and the index.
func (r *Repo) Staged(ctx context.Context, commit string) ([]Change, error) {
	return r.rawDiff(ctx, "", "diff-index", "--cached", "--no-renames", r.OrEmpty(commit), "--")
}

// StagedRenames is like Staged, but pairs a moved file with its new place.
func (r *Repo) StagedRenames(ctx context.Context, commit string) ([]Change, error) {
	return r.rawDiff(ctx, "", "diff-index", "--cached", "-M", r.OrEmpty(commit), "--")
}

// History lists, for each of commits, the files that differ from all of its
// parents. That includes what a merge adds of its own.
func (r *Repo) History(ctx context.Context, commits []string) ([]Change, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	return r.rawDiff(ctx, strings.Join(commits, "\n")+"\n", "diff-tree", "-r", "-c", "--root", "--no-renames", "--stdin")
}

func (r *Repo) rawDiff(ctx context.Context, stdin, command string, args ...string) ([]Change, error) {
	args = append([]string{command, "-z", "--raw", "--no-abbrev", "--ignore-submodules=none"}, args...)
	out, err := r.Run(ctx, Command{Args: args, Stdin: stdin})
	if err != nil {
		return nil, err
	}
	return parseRaw(Records(out))
}

func parseRaw(records []string) ([]Change, error) {
	entry := func(path, mode, id string) Entry {
		if IsZero(id) {
			return Entry{Path: path}
		}
		return Entry{path, mode, id}
	}
	var changes []Change
	commit := ""
	for i := 0; i < len(records); i++ {
		record := strings.TrimLeft(records[i], "\n")
		meta := strings.TrimLeft(record, ":")
		parents := len(record) - len(meta)
		if parents == 0 {
			commit = strings.TrimSpace(record)
			continue
		}
		// A mode for each parent and the result, then as many ids, then the status.
		f := strings.Fields(meta)
		paths := 1
		if parents == 1 && len(f) == 5 && f[4][0] == 'R' {
			paths = 2
		}
		if len(f) != 2*parents+3 || i+paths >= len(records) {
			return nil, fmt.Errorf("git printed a diff record that makes no sense: %q", record)
		}
		changes = append(changes, Change{
			Old: entry(records[i+1], f[0], f[parents+1]), New: entry(records[i+paths], f[parents], f[2*parents+1]), Commit: commit,
		})
		i += paths
	}
	return changes, nil
}

// Log lists what each commit behind rev changed under the wiki's root, newest first.
func (r *Repo) Log(ctx context.Context, rev string, flags ...string) ([]Change, error) {
	args := append([]string{"--format=%H", "--topo-order", "--root", "--no-show-signature", "--no-follow", "--no-relative"}, flags...)
	return r.rawDiff(ctx, "", "log", append(args, rev, "--", Literal(r.Prefix))...)
}

// EverHad reports whether any commit that a ref or a reflog reaches has or had this entry.
func (r *Repo) EverHad(ctx context.Context, e Entry) (bool, error) {
	out, err := r.Output(ctx, "log", "--all", "--reflog", "--full-history", "--max-count=1", "--format=%H", "--no-show-signature", "--no-follow",
		"--ignore-submodules=none", "--find-object="+e.ID, "--", Literal(e.Path))
	return out != "", err
}

// Modified returns the paths, from the top, that differ from HEAD or are untracked.
func (r *Repo) Modified(ctx context.Context, pathspecs ...string) ([]string, error) {
	out, err := r.Output(ctx, append([]string{
		"status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all", "--",
	}, pathspecs...)...)
	paths := Records(out)
	for i, record := range paths {
		paths[i] = record[min(len("XY "), len(record)):]
	}
	return paths, err
}

// Visible lists, from the top, the tracked files and those that git does not ignore.
func (r *Repo) Visible(ctx context.Context, under string) ([]string, error) {
	out, err := r.Output(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", Literal(under))
	return Records(out), err
}

// Ignored returns those of paths, which are from the top, that git ignores.
func (r *Repo) Ignored(ctx context.Context, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	// check-ignore takes no pathspec magic; "./" keeps a leading colon from reading as some.
	out, err := r.Run(ctx, Command{Args: []string{"check-ignore", "-z", "--stdin"}, Stdin: "./" + strings.Join(paths, "\x00./") + "\x00"})
	if Exited(err, 1) {
		return nil, nil
	}
	ignored := Records(out)
	for i, path := range ignored {
		ignored[i] = strings.TrimPrefix(path, "./")
	}
	return ignored, err
}
