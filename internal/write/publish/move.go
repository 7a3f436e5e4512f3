package publish

import (
	"context"
	"os"
	"slices"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/page/merge"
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
	// switchTo, if set, is the branch that goes there instead, and is checked out.
	switchTo *change.Position
	// checkEdits may refuse the merge into uncommitted edits, which are given as paths from the top.
	checkEdits func(edited []relpath.Repo) error
}

// move takes the branch, the index and the files to another commit, all or
// none, and keeps every staged and unstaged edit. It never stashes.
func (pc *pinnedCheckout) move(ctx context.Context, req moveRequest) error {
	if pc.position.Commit == req.to && req.switchTo == nil {
		return nil
	}
	return change.Retry(ctx, func() error {
		state, err := pc.inspectMove(ctx, pc.position.Commit, req.to)
		if err != nil {
			return err
		}
		if err := req.checkEdits(state.edited()); err != nil {
			return err
		}
		c, err := pc.planMove(ctx, state, req)
		if err != nil {
			return err
		}
		if err := pc.apply(ctx, c); err != nil {
			return err
		}
		pc.removeEmptySubmodules(state)
		return nil
	})
}

// apply makes a change that moves the branch, and pins the checkout there.
func (pc *pinnedCheckout) apply(ctx context.Context, c change.Change) error {
	writer, err := change.Lock(ctx, change.In(pc.Repo))
	if err != nil {
		return err
	}
	defer writer.Unlock()
	if err := writer.Apply(ctx, c); err != nil {
		return err
	}
	pc.position.Commit = c.Checkout.To
	if other := c.Checkout.SwitchTo; other != nil {
		pc.position.Branch = other.Branch
		pc.Target.Branch = other.Branch
		pc.home = pc.Target
	}
	return nil
}

// planMove works out the new index and the new files. It holds no lock, since a filter may use the network.
func (pc *pinnedCheckout) planMove(ctx context.Context, state *moveState, req moveRequest) (change.Change, error) {
	c := change.Change{Checkout: &change.CheckoutMove{From: pc.position, To: req.to, Reason: req.reason, SwitchTo: req.switchTo}}
	// The files come first, so that a conflict shows the text that the user sees.
	onDisk, err := pc.mergeEdits(ctx, state, req.to, func(f *movingFile) git.Entry { return f.onDisk })
	if err != nil {
		return c, err
	}
	inIndex, err := pc.mergeEdits(ctx, state, req.to, func(f *movingFile) git.Entry { return f.staged })
	if err != nil {
		return c, err
	}
	if err := pc.saveDropped(ctx, inIndex.edited, onDisk.edited); err != nil {
		return c, err
	}
	if inIndex.tree != req.to {
		if err := gitwrite.Adopt(ctx, pc.Repo, pc.Draft, req.to, inIndex.tree); err != nil {
			return c, err
		}
	}
	sparse, err := pc.outsideSparseCheckout(ctx, state, onDisk.changes)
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
	c.Files, err = pc.planFiles(ctx, state, onDisk)
	return c, err
}

// mergedLayer is one layer of the checkout, the index or the files, after a move.
type mergedLayer struct {
	// edited is the old commit with the layer's edits, or "" if there are none.
	edited git.ID
	// tree is the new commit with those edits merged in.
	tree git.ID
	// changes lead there from what the layer has now.
	changes []git.Change
}

// mergeEdits merges one layer's uncommitted edits into the commit to.
func (pc *pinnedCheckout) mergeEdits(ctx context.Context, state *moveState, to git.ID, layer func(*movingFile) git.Entry) (mergedLayer, error) {
	var edits []git.Entry
	result := mergedLayer{tree: to}
	for _, f := range state.files {
		switch entry := layer(f); {
		case entry == f.Old && f.Old == f.New: // a new name that only the other layer has
		case entry == f.Old:
			result.changes = append(result.changes, f.Change)
		case entry == f.onDisk && f.Old.ID == "" && pc.buildsOn(ctx, f.version, f.New):
			// It is the incoming file with more lines, which git's merge would call a conflict.
		default:
			edits = append(edits, entry)
		}
	}
	if len(edits) == 0 {
		return result, nil
	}
	merger, err := pc.Merger(ctx, pc.remote)
	if err != nil {
		return result, err
	}
	result.edited, err = pc.Draft.Edit(ctx, pc.position.Commit, edits)
	if err != nil {
		return result, err
	}
	outcome, err := merger.Apply(ctx, merge.Sides[git.ID]{Base: pc.position.Commit, Mine: result.edited, Theirs: to})
	if err != nil {
		return result, err
	}
	result.tree, err = pc.Accept(outcome)
	if err != nil {
		return result, err
	}
	result.changes, err = pc.Draft.Repo.Diff(ctx, result.edited, result.tree)
	result.changes = slices.DeleteFunc(result.changes, func(c git.Change) bool {
		f := state.byPath[c.New.Path]
		return f != nil && layer(f) != c.Old // one that builds on the incoming file
	})
	return result, err
}

// buildsOn reports whether a file has every line of an entry. That is how a file looks
// that someone wrote in between a move that made it, and that move's being taken back.
func (pc *pinnedCheckout) buildsOn(ctx context.Context, v change.Version, incoming git.Entry) bool {
	text, isText := v.Text()
	if !isText || !incoming.IsBlob() || incoming.Mode == git.ModeSymlink {
		return false
	}
	theirs, err := pc.Draft.Repo.ReadObject(ctx, incoming.ID, int64(len(text)))
	return err == nil && textdiff.KeepsLines(textdiff.LinesOf(textfile.LF(string(theirs))), textdiff.LinesOf(textfile.LF(string(text))))
}

// outsideSparseCheckout returns the new files that are not to be written, because a sparse checkout leaves them out.
func (pc *pinnedCheckout) outsideSparseCheckout(ctx context.Context, state *moveState, onDisk []git.Change) (map[relpath.Repo]bool, error) {
	var added []git.Entry
	for _, c := range onDisk {
		// One that an edit has followed through a rename is written wherever it is.
		if f := state.byPath[c.New.Path]; f != nil && c == f.Change && c.Old.ID == "" && !f.leftAlone {
			added = append(added, c.New)
		}
	}
	if len(added) == 0 || !pc.GitConfig.Bool("core.sparsecheckout") {
		return nil, nil
	}
	return pc.Draft.OutsideSparseCheckout(ctx, added)
}

// planFiles turns the changes to the files into their new contents.
func (pc *pinnedCheckout) planFiles(ctx context.Context, state *moveState, onDisk mergedLayer) ([]change.File, error) {
	if err := failpoint.Reach(ctx, failpoint.RenderFiles); err != nil {
		return nil, err
	}
	var blobs []relpath.Repo
	for _, c := range onDisk.changes {
		if c.New.IsBlob() {
			blobs = append(blobs, c.New.Path)
		}
	}
	rendered, err := pc.Draft.Render(ctx, onDisk.tree, blobs)
	if err != nil {
		return nil, fault.Failed(fault.CodeGit, "cannot prepare the incoming files in %s: %w", plain.Line(pc.Draft.Dir), err).
			Then("Every file is as it was. Make room on that disk, or fix what git reports, and run the command again.")
	}
	var files []change.File
	for _, c := range onDisk.changes {
		file := change.File{Path: pc.Repo.Abs(c.New.Path), MergeAdditions: true}
		if f := state.byPath[c.New.Path]; f != nil {
			file.Old = f.version
		}
		switch {
		case c.New.IsBlob():
			file.New = &change.Content{CopyOf: c.New.Path.OnDisk(rendered)}
			if c.New.Mode != c.Old.Mode {
				file.New.Mode = change.ModeOf(c.New)
			}
		case c.New.Mode == git.ModeGitlink && (c.Old.Mode == git.ModeGitlink || pc.hasOwnFiles(state, c.New.Path)):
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
func (pc *pinnedCheckout) hasOwnFiles(state *moveState, dir relpath.Repo) bool {
	return len(inTheWay(pc.Repo.Top, dir, state.leaving)) > 0
}

// removeEmptySubmodules removes the folders of submodules that are gone, and were never checked out.
func (pc *pinnedCheckout) removeEmptySubmodules(state *moveState) {
	for _, f := range state.files {
		if f.Old.Mode == git.ModeGitlink && f.New.ID == "" && !f.version.Exists() && blockingParent(pc.Repo.Top, f.Old.Path) == "" {
			_ = os.Remove(pc.Repo.Abs(f.Old.Path)) // one that is checked out stays, as with git
		}
	}
}
