package git

import (
	"context"
	"fmt"
	"strings"
)

// Change is the difference in one file. Both entries have a path.
type Change struct {
	Old, New Entry
	// Commit is set by History only.
	Commit string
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
