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
	Tree      git.ID
	Conflicts []Conflict
}

// Conflict is a file that git could not merge.
type Conflict struct {
	// Name is its path from the top. InTree is where the merged tree has it,
	// which differs if the other side has given that name to a folder.
	Name, InTree relpath.Repo
	// These are the base's version, ours and theirs. Any of them may be absent.
	Ancestor, Ours, Other git.Entry
}

// Paths returns the names of the files in conflict.
func (m Merged) Paths() []relpath.Repo {
	paths := make([]relpath.Repo, len(m.Conflicts))
	for i, c := range m.Conflicts {
		paths[i] = c.Name
	}
	return paths
}

// DriverName is what git's configuration calls wikitool's merge driver.
const DriverName = "wikitool"

// LineDriver is the command of a merge driver that merges as git itself does.
const LineDriver = "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1"

// Merge merges two commits, and touches no file. In a file that isAppendOnly
// accepts, additions from both sides are kept whole. That function may be nil.
func (d *Draft) Merge(ctx context.Context, ours, theirs git.ID, isAppendOnly func(path relpath.Repo) bool) (Merged, error) {
	// If wikitool's driver merged a page in here, nobody would be told of it.
	out, err := d.Repo.Output(ctx, "-c", "merge.directoryRenames=false", "-c", "merge."+DriverName+".driver="+LineDriver,
		"merge-tree", "--write-tree", "-z", "--no-messages", "--allow-unrelated-histories", string(ours), string(theirs))
	records := git.Records(out)
	if err != nil && (!git.Exited(err, 1) || len(records) == 0) {
		return Merged{}, err
	}
	m := Merged{Tree: git.ID(records[0]), Conflicts: parseConflicts(records[1:], ours, theirs)}
	if err != nil && len(m.Conflicts) == 0 {
		m.Conflicts = []Conflict{{Name: ".", InTree: "."}}
	}
	resolved, err := d.resolveEditorState(ctx, ours, theirs, m.Paths())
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
	m.Conflicts = slices.DeleteFunc(m.Conflicts, func(c Conflict) bool {
		return slices.ContainsFunc(resolved, func(e git.Entry) bool { return e.Path == c.InTree })
	})
	m.Tree, err = d.Edit(ctx, m.Tree, resolved)
	return m, err
}

// parseConflicts reads records of the form "<mode> <id> <stage>\t<path>". Those of one path stand together.
func parseConflicts(records []string, ours, theirs git.ID) []Conflict {
	var conflicts []Conflict
	for _, record := range records {
		meta, inTree, _ := strings.Cut(record, "\t")
		fields := strings.Fields(meta)
		entry := git.Entry{Path: relpath.Repo(inTree), Mode: fields[0], ID: git.ID(fields[1])}
		if len(conflicts) == 0 || conflicts[len(conflicts)-1].InTree != entry.Path {
			// git moves a file out of a folder's way by adding its side's name.
			name := strings.TrimSuffix(strings.TrimSuffix(inTree, "~"+string(ours)), "~"+string(theirs))
			conflicts = append(conflicts, Conflict{Name: relpath.Repo(name), InTree: entry.Path})
		}
		switch c := &conflicts[len(conflicts)-1]; fields[2] {
		case "1":
			c.Ancestor = entry
		case "2":
			c.Ours = entry
		default:
			c.Other = entry
		}
	}
	return conflicts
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
		id, err := d.WriteBlob(ctx, text)
		if err != nil {
			return nil, err
		}
		merged = append(merged, git.Entry{Path: c.New.Path, Mode: c.New.Mode, ID: id})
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
	}
	text, ok = MergeLog(texts[0], texts[1], texts[2])
	return text, ok, nil
}

// MergeLog merges the contents of an append-only file. It reports false if they must be left to git.
func MergeLog(base, ours, theirs string) (string, bool) {
	for _, text := range [...]string{base, ours, theirs} {
		// A binary file has no lines to merge, and neither has a pointer to one in LFS.
		if strings.Contains(text, "\x00") || strings.HasPrefix(text, "version https://git-lfs") {
			return "", false
		}
	}
	return textdiff.MergeLog(base, ours, theirs)
}
