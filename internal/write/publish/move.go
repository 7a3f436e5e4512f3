package publish

import (
	"context"
	"os"
	"slices"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
	"wikitool/internal/text/textfile"
	"wikitool/internal/write/change"
	"wikitool/internal/write/failpoint"
	gitwrite "wikitool/internal/write/git"
)

const bringInCommits = "bring in commits"

// moveRequest asks to move the checkout from where it is pinned.
type moveRequest struct {
	// to is the commit to move to, and reason is for the reflog.
	to     git.ID
	reason string
	// checkEdits may refuse the merge into uncommitted edits, which are given as paths from the top.
	checkEdits func(edited []relpath.Repo) error
}

// move takes the branch, the index and the files to another commit, all or
// none, and keeps every staged and unstaged edit. It never stashes.
func (s *pinnedCheckout) move(ctx context.Context, req moveRequest) error {
	if s.position.Commit == req.to {
		return nil
	}
	return change.Retry(ctx, func() error {
		state, err := s.inspectMove(ctx, s.position.Commit, req.to)
		if err != nil {
			return err
		}
		if err := req.checkEdits(state.edited()); err != nil {
			return err
		}
		c, err := s.planMove(ctx, state, req)
		if err != nil {
			return err
		}
		if err := s.apply(ctx, c); err != nil {
			return err
		}
		s.removeEmptySubmodules(state)
		return nil
	})
}

// apply makes a change that moves the branch, and pins the checkout there.
func (s *pinnedCheckout) apply(ctx context.Context, c change.Change) error {
	writer, err := change.Lock(ctx, change.In(s.Repo))
	if err != nil {
		return err
	}
	defer writer.Unlock()
	if err := writer.Apply(ctx, c); err != nil {
		return err
	}
	s.position.Commit = c.Checkout.To
	return nil
}

// planMove works out the new index and the new files. It holds no lock, since a filter may use the network.
func (s *pinnedCheckout) planMove(ctx context.Context, state *moveState, req moveRequest) (change.Change, error) {
	c := change.Change{Checkout: &change.Checkout{From: s.position, To: req.to, Reason: req.reason}}
	inIndex, err := s.mergeEdits(ctx, state, req.to, func(f *movingFile) git.Entry { return f.staged })
	if err != nil {
		return c, err
	}
	onDisk, err := s.mergeEdits(ctx, state, req.to, func(f *movingFile) git.Entry { return f.onDisk })
	if err != nil {
		return c, err
	}
	if inIndex.tree != req.to {
		if err := gitwrite.Adopt(ctx, s.Repo, s.Draft, req.to, inIndex.tree); err != nil {
			return c, err
		}
	}
	sparse, err := s.outsideSparseCheckout(ctx, state, onDisk.changes)
	if err != nil {
		return c, err
	}
	for _, update := range inIndex.changes {
		c.Checkout.Index = append(c.Checkout.Index, change.IndexUpdate{
			Old:          update.Old,
			New:          update.New,
			SkipWorktree: sparse[update.New.Path],
		})
	}
	onDisk.changes = slices.DeleteFunc(onDisk.changes, func(update git.Change) bool {
		f := state.byPath[update.New.Path]
		return sparse[update.New.Path] || f != nil && f.leftAlone && update.New == f.New
	})
	c.Files, err = s.planFiles(ctx, state, onDisk)
	return c, err
}

// mergedLayer is one layer of the checkout, the index or the files, after a move.
type mergedLayer struct {
	// tree is the new commit with the layer's edits merged in.
	tree git.ID
	// changes lead there from what the layer has now.
	changes []git.Change
}

// mergeEdits merges one layer's uncommitted edits into the commit to.
func (s *pinnedCheckout) mergeEdits(ctx context.Context, state *moveState, to git.ID, layer func(*movingFile) git.Entry) (mergedLayer, error) {
	var edits []git.Entry
	result := mergedLayer{tree: to}
	for _, f := range state.files {
		switch entry := layer(f); {
		case entry == f.Old:
			result.changes = append(result.changes, f.Change)
		case entry == f.onDisk && f.Old.ID == "" && s.buildsOn(ctx, f.version, f.New):
			// It is the incoming file with more lines, which git's merge would call a conflict.
		default:
			edits = append(edits, entry)
		}
	}
	if len(edits) == 0 {
		return result, nil
	}
	isAppendOnly, err := s.AppendOnlyTest(ctx, s.remote)
	if err != nil {
		return result, err
	}
	edited, err := s.Draft.Edit(ctx, s.position.Commit, edits)
	if err != nil {
		return result, err
	}
	merged, err := s.Draft.Apply(ctx, s.position.Commit, edited, to, isAppendOnly)
	if err != nil {
		return result, err
	}
	if len(merged.Conflicts) > 0 {
		return result, s.ConflictError(merged.Conflicts)
	}
	result.tree = merged.Tree
	result.changes, err = s.Draft.Repo.Diff(ctx, edited, merged.Tree)
	result.changes = slices.DeleteFunc(result.changes, func(c git.Change) bool {
		f := state.byPath[c.New.Path]
		return f != nil && layer(f) != c.Old // one that builds on the incoming file
	})
	return result, err
}

// buildsOn reports whether a file has every line of an entry. That is how a file looks
// that someone wrote in between a move that made it, and that move's being taken back.
func (s *pinnedCheckout) buildsOn(ctx context.Context, v change.Version, incoming git.Entry) bool {
	text, isText := v.Text()
	if !isText || !incoming.IsBlob() || incoming.Mode == git.ModeSymlink {
		return false
	}
	theirs, err := s.Draft.Repo.ReadObject(ctx, incoming.ID, int64(len(text)))
	return err == nil && textdiff.KeepsLines(textdiff.LinesOf(textfile.LF(string(theirs))), textdiff.LinesOf(textfile.LF(string(text))))
}

// outsideSparseCheckout returns the new files that are not to be written, because a sparse checkout leaves them out.
func (s *pinnedCheckout) outsideSparseCheckout(ctx context.Context, state *moveState, onDisk []git.Change) (map[relpath.Repo]bool, error) {
	var added []git.Entry
	for _, c := range onDisk {
		// One that an edit has followed through a rename is written wherever it is.
		if f := state.byPath[c.New.Path]; f != nil && c == f.Change && c.Old.ID == "" && !f.leftAlone {
			added = append(added, c.New)
		}
	}
	if len(added) == 0 || !s.Settings.Bool("core.sparsecheckout") {
		return nil, nil
	}
	return s.Draft.OutsideSparseCheckout(ctx, added)
}

// planFiles turns the changes to the files into their new contents.
func (s *pinnedCheckout) planFiles(ctx context.Context, state *moveState, onDisk mergedLayer) ([]change.File, error) {
	if err := failpoint.Reach(ctx, failpoint.RenderFiles); err != nil {
		return nil, err
	}
	var blobs []relpath.Repo
	for _, c := range onDisk.changes {
		if c.New.IsBlob() {
			blobs = append(blobs, c.New.Path)
		}
	}
	rendered, err := s.Draft.Render(ctx, onDisk.tree, blobs)
	if err != nil {
		return nil, fault.Failed(fault.CodeGit, "cannot prepare the incoming files in %s: %w", plain.Line(s.Draft.Dir), err).
			Then("Every file is as it was. Make room on that disk, or fix what git reports, and run the command again.")
	}
	var files []change.File
	for _, c := range onDisk.changes {
		file := change.File{Path: s.Repo.Abs(c.New.Path), MergeAdditions: true}
		if f := state.byPath[c.New.Path]; f != nil {
			file.Old = f.version
		}
		switch {
		case c.New.IsBlob():
			file.New = &change.Content{CopyOf: c.New.Path.OnDisk(rendered)}
			if c.New.Mode != c.Old.Mode {
				file.New.Mode = change.ModeOf(c.New)
			}
		case c.New.Mode == git.ModeGitlink && (c.Old.Mode == git.ModeGitlink || s.hasOwnFiles(state, c.New.Path)):
			continue // a submodule's checkout is the user's to update
		case c.New.Mode == git.ModeGitlink:
			// Without its folder, the next publish would take it for deleted.
			file.New = &change.Content{Folder: true}
		}
		files = append(files, file)
	}
	return files, nil
}

// hasOwnFiles reports whether a path is a folder with files that the move does not remove.
func (s *pinnedCheckout) hasOwnFiles(state *moveState, dir relpath.Repo) bool {
	return len(inTheWay(s.Repo.Top, dir, state.leaving)) > 0
}

// removeEmptySubmodules removes the folders of submodules that are gone, and were never checked out.
func (s *pinnedCheckout) removeEmptySubmodules(state *moveState) {
	for _, f := range state.files {
		if f.Old.Mode == git.ModeGitlink && f.New.ID == "" && !f.version.Exists() && blockingParent(s.Repo.Top, f.Old.Path) == "" {
			_ = os.Remove(s.Repo.Abs(f.Old.Path)) // one that is checked out stays, as with git
		}
	}
}
