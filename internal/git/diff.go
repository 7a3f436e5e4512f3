package git

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/text/relpath"
)

// Change is the difference in one file. Both entries have a path.
type Change struct {
	Old, New Entry
	// Commit is set only where the changes of several commits are listed.
	Commit ID
}

// Diff lists the files that differ between two trees or commits; "" is the empty tree.
// It compares the tree objects themselves, so no setting or attribute can hide a change.
func (r *Repo) Diff(ctx context.Context, from, to ID) ([]Change, error) {
	repo, end := r.OpenSession()
	defer end()
	oldTree, err := repo.treeOf(ctx, from)
	if err != nil {
		return nil, err
	}
	newTree, err := repo.treeOf(ctx, to)
	if err != nil {
		return nil, err
	}
	return repo.diffEntries(ctx, Entry{Mode: modeFolder, ID: oldTree}, Entry{Mode: modeFolder, ID: newTree})
}

// diffEntries compares two files, or two folders, of one path. Either may be absent.
func (r *Repo) diffEntries(ctx context.Context, before, after Entry) ([]Change, error) {
	switch {
	case before == after:
		return nil, nil
	case before.Mode != modeFolder && after.Mode != modeFolder:
		return []Change{{Old: before, New: after}}, nil
	}
	contents, err := r.readTrees(ctx, r.OrEmpty(before.ID), r.OrEmpty(after.ID))
	if err != nil {
		return nil, err
	}
	oldEntries := contents[0]
	newEntries := contents[1]
	var changes []Change
	for len(oldEntries)+len(newEntries) > 0 {
		var oldEntry, newEntry Entry
		order := compareFirst(oldEntries, newEntries)
		if order <= 0 {
			oldEntry = oldEntries[0]
			oldEntries = oldEntries[1:]
		}
		if order >= 0 {
			newEntry = newEntries[0]
			newEntries = newEntries[1:]
		}
		if oldEntry == newEntry {
			continue
		}
		oldEntry.Path = cmp.Or(oldEntry.Path, newEntry.Path)
		newEntry.Path = oldEntry.Path
		inside, err := r.diffEntries(ctx, oldEntry.in(before.Path), newEntry.in(before.Path))
		if err != nil {
			return nil, err
		}
		changes = append(changes, inside...)
	}
	return changes, nil
}

// compareFirst says which of two trees' next entries git sorts first. A folder
// sorts as if its name ended in a slash, so it never pairs with a file of that name.
func compareFirst(a, b []Entry) int {
	switch {
	case len(a) == 0:
		return 1
	case len(b) == 0:
		return -1
	}
	key := func(e Entry) string {
		if e.Mode == modeFolder {
			return string(e.Path) + "/"
		}
		return string(e.Path)
	}
	return cmp.Compare(key(a[0]), key(b[0]))
}

// DiffRenames is like Diff, but pairs a moved file with its new place.
func (r *Repo) DiffRenames(ctx context.Context, from, to ID) ([]Change, error) {
	changes, err := r.Diff(ctx, from, to)
	if !addsAndDeletes(changes) {
		return changes, err
	}
	return r.rawDiff(ctx, "", "diff-tree", "-r", "-M", "-l2000", string(r.OrEmpty(from)), string(r.OrEmpty(to)), "--")
}

func addsAndDeletes(changes []Change) bool {
	adds := slices.ContainsFunc(changes, func(c Change) bool { return c.Old.ID == "" })
	deletes := slices.ContainsFunc(changes, func(c Change) bool { return c.New.ID == "" })
	return adds && deletes
}

// Staged lists the differences between a commit and the index.
func (r *Repo) Staged(ctx context.Context, commit ID) ([]Change, error) {
	return r.rawDiff(ctx, "", "diff-index", "--cached", "--no-renames", string(r.OrEmpty(commit)), "--")
}

// StagedRenames is like Staged, but pairs a moved file with its new place.
func (r *Repo) StagedRenames(ctx context.Context, commit ID) ([]Change, error) {
	return r.rawDiff(ctx, "", "diff-index", "--cached", "-M", string(r.OrEmpty(commit)), "--")
}

// ChangesIn lists, for each of commits, the files that differ from all of its
// parents. That includes what a merge adds of its own.
func (r *Repo) ChangesIn(ctx context.Context, commits []ID) ([]Change, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	// The usual case is one ordinary commit. In a shallow clone its parent may be missing.
	if len(commits) == 1 && !r.Shallow() {
		commit, err := r.ReadCommit(ctx, commits[0])
		if err != nil {
			return nil, err
		}
		if len(commit.Parents) == 1 {
			changes, err := r.Diff(ctx, commit.Parents[0], commit.ID)
			for i := range changes {
				changes[i].Commit = commit.ID
			}
			return changes, err
		}
	}
	return r.rawDiff(ctx, Range{Include: commits}.Input(), "diff-tree", "-r", "-c", "--root", "--no-renames", "--stdin")
}

func (r *Repo) rawDiff(ctx context.Context, stdin, command string, args ...string) ([]Change, error) {
	args = append([]string{command, "-z", "--raw", "--no-abbrev", "--ignore-submodules=none"}, args...)
	out, err := r.Run(ctx, Command{Args: args, Stdin: stdin})
	if err != nil {
		return nil, err
	}
	return parseRaw(Records(out))
}

// parseRaw reads the output of a diff with --raw and -z. For a merge, Old is the first parent's entry.
func parseRaw(records []string) ([]Change, error) {
	entry := func(path relpath.Repo, mode, id string) Entry {
		if ParseID(id) == "" {
			return Entry{Path: path}
		}
		return Entry{Path: path, Mode: mode, ID: ID(id)}
	}
	var changes []Change
	var commit ID
	for i := 0; i < len(records); i++ {
		// A change starts with a colon for each parent. Any other record names a commit.
		record := strings.TrimLeft(records[i], "\n")
		meta := strings.TrimLeft(record, ":")
		parents := len(record) - len(meta)
		if parents == 0 {
			commit = ID(strings.TrimSpace(record))
			continue
		}
		// There is a mode for each parent and one for the result, then as many ids, then the status.
		fields := strings.Fields(meta)
		paths := 1
		if parents == 1 && len(fields) == 5 && fields[4][0] == 'R' {
			paths = 2
		}
		if len(fields) != 2*parents+3 || i+paths >= len(records) {
			return nil, fmt.Errorf("git printed a diff record that makes no sense: %q", record)
		}
		modes := fields[:parents+1]
		ids := fields[parents+1:]
		changes = append(changes, Change{
			Old:    entry(relpath.Repo(records[i+1]), modes[0], ids[0]),
			New:    entry(relpath.Repo(records[i+paths]), modes[parents], ids[parents]),
			Commit: commit,
		})
		i += paths
	}
	return changes, nil
}

// Log lists what each commit behind a given one changed under the wiki's root, newest first.
func (r *Repo) Log(ctx context.Context, commit ID) ([]Change, error) {
	if r.fixed != nil {
		return r.logFixed(ctx, commit, 0)
	}
	return r.log(ctx, commit, "--no-renames")
}

// LogRenames is like Log for the last few commits, and pairs a moved file with its new place.
func (r *Repo) LogRenames(ctx context.Context, commit ID, commits int) ([]Change, error) {
	if r.fixed != nil {
		return r.logFixed(ctx, commit, commits)
	}
	return r.log(ctx, commit, "-M", "--min-parents=1", fmt.Sprint("--max-count=", commits))
}

func (r *Repo) log(ctx context.Context, commit ID, flags ...string) ([]Change, error) {
	args := append([]string{"--format=%H", "--topo-order", "--root", "--no-show-signature", "--no-follow", "--no-relative"}, flags...)
	return r.rawDiff(ctx, "", "log", append(args, string(commit), "--", Literal(r.Prefix))...)
}

// EverHad reports whether any commit that a ref or a reflog reaches has or had this entry.
func (r *Repo) EverHad(ctx context.Context, e Entry) (bool, error) {
	out, err := r.Output(ctx, "log", "--all", "--reflog", "--full-history", "--max-count=1", "--format=%H", "--no-show-signature", "--no-follow",
		"--ignore-submodules=none", "--find-object="+string(e.ID), "--", Literal(e.Path))
	return out != "", err
}
