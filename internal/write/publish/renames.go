package publish

import (
	"context"
	"os"
	"path"

	"wikitool/internal/git"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/change"
)

// uncommittedRenames returns the new names of the files that a move changes, and that have been renamed here since the
// commit from. Without them, the merge would see an edit to a file that was deleted.
func (pc *pinnedCheckout) uncommittedRenames(ctx context.Context, from git.ID, m *moveState) ([]relpath.Repo, error) {
	var edits []git.Entry
	extensions := map[string]bool{}
	for _, f := range m.files {
		if f.Old.IsBlob() && f.New.IsBlob() && f.onDisk.ID == "" {
			edits = append(edits, f.onDisk)
			extensions[path.Ext(string(f.Old.Path))] = true
		}
	}
	if len(edits) == 0 {
		return nil, nil
	}
	added, err := pc.newFiles(ctx, from, func(name relpath.Repo) bool { return extensions[path.Ext(string(name))] && m.byPath[name] == nil })
	if err != nil || len(added) == 0 {
		return nil, err
	}
	edited, err := pc.Draft.Edit(ctx, from, append(edits, added...))
	if err != nil {
		return nil, err
	}
	changes, err := pc.Draft.Repo.DiffRenames(ctx, from, edited)
	var names []relpath.Repo
	for _, c := range changes {
		if c.Old.ID != "" && c.Old.Path != c.New.Path {
			names = append(names, c.New.Path)
		}
	}
	return names, err
}

// newFiles returns the entries of the wanted files that are on disk, and that a commit lacks.
func (pc *pinnedCheckout) newFiles(ctx context.Context, commit git.ID, isWanted func(relpath.Repo) bool) ([]git.Entry, error) {
	committed, err := pc.Draft.Repo.Diff(ctx, "", commit)
	if err != nil {
		return nil, err
	}
	isCommitted := map[relpath.Repo]bool{}
	for _, c := range committed {
		isCommitted[c.New.Path] = true
	}
	visible, err := pc.Repo.Visible(ctx, "")
	if err != nil {
		return nil, err
	}
	var entries []git.Entry
	for _, name := range visible {
		if isCommitted[name] || !isWanted(name) {
			continue
		}
		if info, err := os.Lstat(pc.Repo.Abs(name)); err == nil && info.Mode().IsRegular() {
			entries = append(entries, git.Entry{Path: name})
		}
	}
	onDisk, err := pc.Draft.OnDisk(ctx, entries)
	if fileVanished(err) {
		return nil, change.Changed("the checkout")
	}
	for i, entry := range entries {
		entries[i] = onDisk.Entry(entry.Path)
	}
	return entries, err
}
