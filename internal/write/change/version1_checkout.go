package change

import (
	"bytes"
	"context"
	"slices"

	"wikitool/internal/atomicfile"
	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/state"
	"wikitool/internal/text/relpath"
	gitwrite "wikitool/internal/write/git"
)

// version1Checkout is the first release's record of a commit, or of a move of
// the checkout. That release had git write the files in place, then the index, and then the branch.
type version1Checkout struct {
	// Old is the commit at HEAD before, and New the one that HEAD moves to. New is "" for a commit.
	Old git.ID `json:"old"`
	New git.ID `json:"new"`
	// Files and Index are the trees that the files and the index go between.
	Files treePair `json:"files"`
	Index treePair `json:"index"`
}

type treePair struct {
	From git.ID `json:"from"`
	To   git.ID `json:"to"`
}

func (w *Writer) recoverVersion1Checkout(ctx context.Context) error {
	recordFile := w.stateFile("journal.json")
	record, err := state.Read[version1Checkout](recordFile)
	if err != nil || record == nil {
		return err
	}
	if err := CheckGitLocks(ctx, indexLock(w.Repo)); err != nil {
		return err
	}
	head, err := w.Repo.Head(ctx)
	switch {
	case err != nil:
	case record.New == "" && head != record.Old:
		err = w.finishVersion1Commit(ctx, record.Old, head)
	case record.New != "" && head == record.Old:
		err = w.settleVersion1Move(ctx, record)
	}
	if err != nil {
		return err
	}
	return removeDurably(recordFile)
}

// finishVersion1Commit gives the index what was committed through a copy of it.
func (w *Writer) finishVersion1Commit(ctx context.Context, old, head git.ID) error {
	parent, err := w.Repo.Resolve(ctx, string(head)+"^")
	if err != nil || parent != old {
		return err // someone has moved on by hand
	}
	return w.stageDifference(ctx, old, head)
}

// stageDifference makes the index agree with the tree to, wherever that differs from the tree from.
func (w *Writer) stageDifference(ctx context.Context, from, to git.ID) error {
	changes, err := w.Repo.Diff(ctx, from, to)
	if err != nil {
		return err
	}
	entries := make([]git.IndexEntry, len(changes))
	for i, c := range changes {
		entries[i].Entry = c.New
	}
	return gitwrite.SetIndex(ctx, w.Repo, entries)
}

// settleVersion1Move goes forward if git wrote all the files, and back if it did not.
// git writes the index last, and all at once, so the index tells which.
func (w *Writer) settleVersion1Move(ctx context.Context, record *version1Checkout) error {
	moving, err := w.Repo.Diff(ctx, record.Files.From, record.Files.To)
	if err != nil {
		return err
	}
	index, err := w.Repo.ReadIndex(ctx)
	if err != nil {
		return err
	}
	for _, tree := range []git.ID{record.Files.To, record.Index.To} {
		entries, err := entriesOf(ctx, w.Repo, tree)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(moving, func(c git.Change) bool { return index.Entry(c.New.Path) != entries.Entry(c.New.Path) }) {
			continue
		}
		if err := w.stageDifference(ctx, record.Files.To, record.Index.To); err != nil {
			return err
		}
		return gitwrite.UpdateRef(ctx, w.Repo, gitwrite.RefUpdate{
			Ref:    git.HEAD,
			Old:    record.Old,
			New:    record.New,
			Reason: "bring in commits",
		})
	}
	moving = slices.DeleteFunc(moving, func(c git.Change) bool {
		return c.Old.Mode == git.ModeGitlink || c.New.Mode == git.ModeGitlink || index[c.New.Path].SkipWorktree
	})
	if err := Retry(ctx, func() error { return w.restoreVersion1Files(ctx, record, moving) }); err != nil {
		return err
	}
	return w.stageDifference(ctx, record.Files.From, record.Index.From)
}

func entriesOf(ctx context.Context, repo *git.Repo, treeish git.ID) (git.Index, error) {
	entries, err := repo.Tree(ctx, treeish)
	byPath := git.Index{}
	for _, entry := range entries {
		byPath[entry.Path] = git.IndexEntry{Entry: entry}
	}
	return byPath, err
}

// restoreVersion1Files restores each moving file that git had removed, written or
// begun to write. Where a file might be either that or someone's edit, both versions survive.
func (w *Writer) restoreVersion1Files(ctx context.Context, record *version1Checkout, moving []git.Change) error {
	d, err := draft.New(w.Repo)
	if err != nil {
		return err
	}
	defer d.Close()
	var oldFiles, newFiles []relpath.Repo
	for _, c := range moving {
		if c.Old.IsBlob() {
			oldFiles = append(oldFiles, c.Old.Path)
		}
		if c.New.IsBlob() {
			newFiles = append(newFiles, c.New.Path)
		}
	}
	oldDir, err := d.Render(ctx, record.Files.From, oldFiles)
	if err != nil {
		return err
	}
	newDir, err := d.Render(ctx, record.Files.To, newFiles)
	if err != nil {
		return err
	}
	committed, err := entriesOf(ctx, w.Repo, record.Old)
	if err != nil {
		return err
	}
	keeper := w.newTransaction()
	defer keeper.reportKept(ctx)
	var restore Change
	for _, c := range moving {
		f := version1File{
			path: c.New.Path.OnDisk(w.Repo.Top), old: c.New.Path.OnDisk(oldDir), new: c.New.Path.OnDisk(newDir),
			oldEntry: c.Old, oldWasCommitted: committed.Entry(c.Old.Path) == c.Old,
		}
		if err := keeper.planRestore(&restore, f); err != nil {
			return err
		}
	}
	return w.Apply(ctx, restore)
}

// version1File is a file that git was moving, with copies of it from before and after the move.
type version1File struct {
	path, old, new  string
	oldEntry        git.Entry
	oldWasCommitted bool
}

func (t *transaction) planRestore(restore *Change, f version1File) error {
	var versions [3]Version
	for i, path := range [...]string{f.path, f.old, f.new} {
		v, err := VersionAt(path)
		if err != nil {
			return err
		}
		if !v.IsFolder() {
			versions[i] = v
		}
	}
	current := versions[0]
	old := versions[1]
	new := versions[2]
	switch {
	case current.digest == old.digest:
		return nil
	case !current.Exists(), current.digest == new.digest:
	case isStartOf(f.path, f.new):
		// git was cut off, or else someone has shortened the file since.
		if err := t.keepCopy(f.path, f.path); err != nil {
			return err
		}
	case old.Exists() && !f.oldWasCommitted:
		// The file has been edited since, perhaps after git cut it short. Only the journal leads to what it held.
		return t.keepCopy(f.old, f.path)
	default:
		return nil
	}
	file := File{Path: f.path, Old: current}
	if old.Exists() {
		file.New = &Content{CopyOf: f.old, Mode: ModeOf(f.oldEntry)}
	}
	restore.Files = append(restore.Files, file)
	return nil
}

func isStartOf(part, whole string) bool {
	start, startErr := atomicfile.ReadOptional(part)
	all, allErr := atomicfile.ReadOptional(whole)
	return startErr == nil && allErr == nil && all != nil && bytes.HasPrefix(all, start)
}

// keepCopy keeps what source holds as a version of file, unless that is nothing.
func (t *transaction) keepCopy(source, file string) error {
	data, err := atomicfile.ReadOptional(source)
	if err != nil || len(data) == 0 {
		return err
	}
	return atomicfile.Write(t.placeToKeep(file), data, 0o600)
}
