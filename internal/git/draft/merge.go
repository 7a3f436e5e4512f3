package draft

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
)

// maxLog is the size of the largest log that is merged here rather than by git.
const maxLog = 64 << 20

// Merged is the outcome of a merge.
type Merged struct {
	// Tree has conflict markers in it if there are conflicts.
	Tree git.ID
	// Conflicts are paths from the top.
	Conflicts []relpath.Repo
}

// Merge merges two commits, and touches no file. In a file that isAppendOnly
// accepts, additions from both sides are kept whole. That function may be nil.
func (d *Draft) Merge(ctx context.Context, ours, theirs git.ID, isAppendOnly func(path relpath.Repo) bool) (Merged, error) {
	out, err := d.Repo.Output(ctx, "-c", "merge.directoryRenames=false", "merge-tree", "--write-tree", "-z", "--name-only",
		"--no-messages", "--allow-unrelated-histories", string(ours), string(theirs))
	records := git.Records(out)
	if err != nil && (!git.Exited(err, 1) || len(records) == 0) {
		return Merged{}, err
	}
	m := Merged{Tree: git.ID(records[0])}
	for _, file := range slices.Compact(records[1:]) {
		m.Conflicts = append(m.Conflicts, relpath.Repo(file))
	}
	if err != nil && len(m.Conflicts) == 0 {
		m.Conflicts = []relpath.Repo{"."}
	}
	resolved, err := d.resolveEditorState(ctx, ours, theirs, m.Conflicts)
	if err != nil {
		return m, err
	}
	if isAppendOnly != nil {
		logs, err := d.mergeLogs(ctx, ours, theirs, isAppendOnly)
		if err != nil {
			return m, err
		}
		resolved = append(resolved, logs...)
	}
	if len(resolved) == 0 {
		return m, nil
	}
	m.Conflicts = slices.DeleteFunc(m.Conflicts, func(path relpath.Repo) bool {
		return slices.ContainsFunc(resolved, func(e git.Entry) bool { return e.Path == path })
	})
	m.Tree, err = d.Edit(ctx, m.Tree, resolved)
	return m, err
}

// IsEditorState reports whether a file only records an editor's windows. It
// changes when a page is merely opened, and holds nobody's text.
func IsEditorState(file relpath.Repo) bool {
	dir, name := path.Split(string(file))
	return path.Base(dir) == ".obsidian" && strings.HasPrefix(name, "workspace") && strings.HasSuffix(name, ".json")
}

// resolveEditorState settles the conflicts in an editor's state: ours wins, unless their side has stopped tracking it.
func (d *Draft) resolveEditorState(ctx context.Context, ours, theirs git.ID, conflicts []relpath.Repo) ([]git.Entry, error) {
	if !slices.ContainsFunc(conflicts, IsEditorState) {
		return nil, nil
	}
	differences, err := d.Repo.Diff(ctx, theirs, ours)
	var resolved []git.Entry
	for _, c := range differences {
		switch {
		case !IsEditorState(c.New.Path) || !slices.Contains(conflicts, c.New.Path):
		case c.Old.ID == "":
			resolved = append(resolved, c.Old)
		default:
			resolved = append(resolved, c.New)
		}
	}
	return resolved, err
}

// Apply carries the change from base to ours over to theirs. All three are trees or commits.
func (d *Draft) Apply(ctx context.Context, base, ours, theirs git.ID, isAppendOnly func(path relpath.Repo) bool) (Merged, error) {
	// merge-tree takes no base before git 2.40, so stand-in commits supply one.
	root, err := d.Commit(ctx, base, "base")
	if err == nil {
		ours, err = d.Commit(ctx, ours, "ours", root)
	}
	if err == nil {
		theirs, err = d.Commit(ctx, theirs, "theirs", root)
	}
	if err != nil {
		return Merged{}, err
	}
	return d.Merge(ctx, ours, theirs, isAppendOnly)
}

// mergeLogs merges every log that both sides changed, even one that git merged
// cleanly: under merge=union it drops the lines that two entries share.
func (d *Draft) mergeLogs(ctx context.Context, ours, theirs git.ID, isAppendOnly func(relpath.Repo) bool) ([]git.Entry, error) {
	base, err := d.Repo.MergeBase(ctx, ours, theirs)
	if err != nil {
		return nil, err
	}
	mine, err := d.Repo.Diff(ctx, base, ours)
	mine = slices.DeleteFunc(mine, func(c git.Change) bool { return !isAppendOnly(c.New.Path) || !c.New.IsRegular() })
	if err != nil || len(mine) == 0 {
		return nil, err
	}
	other, err := d.Repo.Diff(ctx, base, theirs)
	if err != nil {
		return nil, err
	}
	var merged []git.Entry
	for _, c := range mine {
		i := slices.IndexFunc(other, func(o git.Change) bool { return o.New.Path == c.New.Path })
		if i < 0 || !other[i].New.IsRegular() || other[i].New.ID == c.New.ID {
			continue
		}
		text, ok, err := d.mergeLog(ctx, c.Old.ID, c.New.ID, other[i].New.ID)
		if err != nil {
			return nil, err
		} else if !ok {
			continue
		}
		id, err := d.Repo.Run(ctx, git.Command{Args: []string{"hash-object", "-w", "--no-filters", "--stdin"}, Stdin: text})
		if err != nil {
			return nil, err
		}
		merged = append(merged, git.Entry{Path: c.New.Path, Mode: c.New.Mode, ID: git.ID(strings.TrimSpace(id))})
	}
	return merged, nil
}

// mergeLog merges three blobs, of which base may be "". It reports false if they must be left to git.
func (d *Draft) mergeLog(ctx context.Context, base, ours, theirs git.ID) (text string, ok bool, err error) {
	var texts [3]string
	for i, id := range [...]git.ID{base, ours, theirs} {
		if id == "" {
			continue
		}
		data, err := d.Repo.ReadObject(ctx, id, maxLog)
		if errors.Is(err, git.ErrTooLarge) {
			return "", false, nil
		} else if err != nil {
			return "", false, err
		}
		texts[i] = string(data)
		// A binary file has no lines to merge, and neither has a pointer to one in LFS.
		if strings.Contains(texts[i], "\x00") || strings.HasPrefix(texts[i], "version https://git-lfs") {
			return "", false, nil
		}
	}
	text, ok = textdiff.MergeLog(texts[0], texts[1], texts[2])
	return text, ok, nil
}
