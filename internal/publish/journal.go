package publish

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"wikitool/internal/draft"
	"wikitool/internal/git"
	"wikitool/internal/gitwrite"
	"wikitool/internal/state"
)

// journal is written before the branch, the index and the files change, which
// git cannot do in one step. Without it, a command that was killed half-way
// would leave a colleague's changes, or a half-written file, looking like local edits.
type journal struct {
	state.Header
	// Old is the commit at HEAD before.
	Old string `json:"old"`
	// New is the commit that HEAD moves to. It is "" while a commit is being made.
	New string `json:"new"`
	// Files and Index are the trees that the files and the index go between.
	Files transition `json:"files"`
	Index transition `json:"index"`
}

type transition struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func journalFile(repo *git.Repo) string { return repo.LocalFile("journal.json") }

// journalled runs work under a journal, and then settles whatever it left.
func journalled(ctx context.Context, repo *git.Repo, j journal, work func() error) error {
	j.Header = state.Current()
	if err := save(journalFile(repo), j); err != nil {
		return err
	}
	err := work()
	return errors.Join(err, recoverWork(context.WithoutCancel(ctx), repo))
}

// recoverWork finishes or takes back what the journal describes, if there is one.
func recoverWork(ctx context.Context, repo *git.Repo) error {
	j, err := state.Read[journal](journalFile(repo))
	if err != nil || j == nil {
		return err
	}
	head, err := repo.Head(ctx)
	switch {
	case err != nil:
	case j.New == "" && head != j.Old:
		err = j.finishCommit(ctx, repo, head)
	case j.New != "" && head == j.Old:
		err = j.settleMove(ctx, repo)
	}
	if err != nil {
		return err
	}
	return os.Remove(journalFile(repo))
}

// finishCommit gives the index what was committed through its copy.
func (j *journal) finishCommit(ctx context.Context, repo *git.Repo, head string) error {
	if parent, err := repo.Resolve(ctx, head+"^"); err != nil || parent != j.Old {
		return err // someone has moved on by hand
	}
	return setIndex(ctx, repo, j.Old, head)
}

// setIndex makes the index agree with the tree to, wherever that differs from the tree from.
func setIndex(ctx context.Context, repo *git.Repo, from, to string) error {
	var entries []git.Entry
	if from != to {
		changes, err := repo.Diff(ctx, from, to)
		if err != nil {
			return err
		}
		for _, c := range changes {
			entries = append(entries, c.New)
		}
	}
	return gitwrite.SetIndex(ctx, repo, entries)
}

// settleMove goes forward if git wrote all the files, and back if it did not.
// git writes the index last, and all at once, so the index tells which.
func (j *journal) settleMove(ctx context.Context, repo *git.Repo) error {
	moving, err := repo.Diff(ctx, j.Files.From, j.Files.To)
	if err != nil {
		return err
	}
	byPath := map[string]git.Change{}
	for _, c := range moving {
		byPath[c.New.Path] = c
	}
	for _, tree := range slices.Compact([]string{j.Files.To, j.Index.To}) {
		staged, err := repo.Staged(ctx, tree)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(staged, func(c git.Change) bool { _, moves := byPath[c.New.Path]; return moves }) {
			continue
		}
		if err := setIndex(ctx, repo, j.Files.To, j.Index.To); err != nil {
			return err
		}
		return gitwrite.UpdateRef(ctx, repo, "HEAD", j.Old, j.New, "bring in commits")
	}
	if err := setIndex(ctx, repo, j.Index.From, j.Files.From); err != nil {
		return err
	}
	if err := takeBack(ctx, repo, byPath); err != nil {
		return err
	}
	return setIndex(ctx, repo, j.Files.From, j.Index.From)
}

// takeBack restores each moving file that git had removed, written or begun to
// write. Any other content is someone's edit, and stays.
func takeBack(ctx context.Context, repo *git.Repo, moving map[string]git.Change) error {
	d, err := draft.New(repo)
	if err != nil {
		return err
	}
	defer d.Close()
	modified, err := repo.Modified(ctx)
	if err != nil {
		return err
	}
	modified = slices.DeleteFunc(modified, func(name string) bool { _, moves := moving[name]; return !moves })
	onDisk, _, err := workingEntries(ctx, d, modified)
	if err != nil {
		return err
	}
	objects := d.Repo.Objects(ctx)
	defer objects.Close()
	var restore []string
	for _, now := range onDisk {
		c := moving[now.Path]
		if now.ID == c.Old.ID || now.ID != "" && now.ID != c.New.ID && !isStartOf(objects, now, c.New) {
			continue
		}
		if c.Old.ID != "" {
			restore = append(restore, now.Path)
		} else if err := os.Remove(filepath.Join(repo.Top, now.Path)); err != nil {
			return err
		}
	}
	return gitwrite.Restore(ctx, repo, restore)
}

func isStartOf(objects *git.Objects, part, whole git.Entry) bool {
	const limit = 256 << 20
	if !part.IsBlob() || !whole.IsBlob() {
		return false
	}
	start, err := objects.Read(part.ID, limit)
	if err != nil {
		return false
	}
	all, err := objects.Read(whole.ID, limit)
	return err == nil && bytes.HasPrefix(all, start)
}

// workingEntries returns files, which are paths from the top, as they are on disk and in the index.
func workingEntries(ctx context.Context, d *draft.Draft, files []string) (onDisk, inIndex []git.Entry, err error) {
	if len(files) == 0 {
		return nil, nil, nil
	}
	index, err := d.CopyIndex()
	if err != nil {
		return nil, nil, err
	}
	entries := func() ([]git.Entry, error) {
		all, err := index.Staged(ctx, "")
		byPath := map[string]git.Entry{}
		for _, c := range all {
			byPath[c.New.Path] = c.New
		}
		list := make([]git.Entry, len(files))
		for i, name := range files {
			list[i] = byPath[name]
			list[i].Path = name
		}
		return list, err
	}
	if inIndex, err = entries(); err != nil {
		return nil, nil, err
	}
	if err := index.Take(ctx, files); err != nil {
		return nil, nil, err
	}
	onDisk, err = entries()
	return onDisk, inIndex, err
}
