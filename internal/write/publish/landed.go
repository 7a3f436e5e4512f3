package publish

import (
	"context"
	"errors"
	"slices"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/page"
	"wikitool/internal/page/merge"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
)

// newestLanded returns the newest of a branch's own commits up to which the default branch has all its work, or "".
func (pc *pinnedCheckout) newestLanded(ctx context.Context, head git.ID) (git.ID, error) {
	own, err := pc.Draft.Repo.Steps(ctx, git.Between(pc.remote.DefaultTip(), head))
	if err != nil {
		return "", err
	}
	return pc.firstLanded(ctx, own)
}

// newestLandedFromElsewhere is newestLanded for the commits that went out on another branch, as by `git push origin HEAD:fix`.
// An entry that never left this clone is its own, even if a colleague has written the very same.
func (pc *pinnedCheckout) newestLandedFromElsewhere(ctx context.Context, head git.ID) (git.ID, error) {
	pushes, err := outgoing.ReadLedger(pc.Repo)
	if err != nil {
		return "", err
	}
	wentOut := map[git.ID]bool{}
	note := func(ref git.Ref, tip git.ID) {
		if ref.IsBranch() && ref != pc.remote.Default() && tip != pc.tipsBeforeListing[pc.remote.Default()] {
			wentOut[tip] = true
		}
	}
	for _, p := range pushes {
		note(p.Ref, p.New)
	}
	for _, tips := range []map[git.Ref]git.ID{pc.tipsBeforeListing, pc.remote.Tips} {
		for ref, tip := range tips {
			note(ref, tip)
		}
	}
	if len(wentOut) == 0 {
		return "", nil
	}
	own, err := pc.Draft.Repo.Steps(ctx, git.Between(pc.remote.DefaultTip(), head))
	if err != nil {
		return "", err
	}
	return pc.firstLanded(ctx, slices.DeleteFunc(own, func(id git.ID) bool { return !wentOut[id] }))
}

func (pc *pinnedCheckout) firstLanded(ctx context.Context, commits []git.ID) (git.ID, error) {
	for _, commit := range commits {
		if hasLanded, err := pc.hasLanded(ctx, commit); err != nil || hasLanded {
			return commit, err
		}
	}
	return "", nil
}

// hasLanded reports whether the default branch has taken all that a branch changes up to a commit, in commits of
// its own. A squash and a rebase do that. The text may have been changed again since, so each step there is tried.
func (pc *pinnedCheckout) hasLanded(ctx context.Context, commit git.ID) (bool, error) {
	changes, steps, err := pc.stepsInSameFiles(ctx, commit)
	if err != nil || len(steps) == 0 {
		return false, err
	}
	for _, step := range steps {
		hasAll, err := pc.hasChanges(ctx, step, commit, changes)
		if err != nil {
			return false, err
		}
		if !hasAll {
			continue
		}
		onlyMoved, err := pc.keepsDeletedFile(ctx, step, commit, changes)
		if err != nil {
			return false, err
		}
		if !onlyMoved {
			return true, nil
		}
	}
	// Only git's merge follows a page that was renamed meanwhile.
	merged, err := pc.Draft.Merge(ctx, commit, pc.remote.DefaultTip(), nil)
	if err != nil || len(merged.Conflicts) > 0 {
		return false, err
	}
	tip, err := pc.Repo.ReadCommit(ctx, pc.remote.DefaultTip())
	return err == nil && merged.Tree == tip.Tree, err
}

// stepsInSameFiles returns what a branch changes up to a commit, and the default branch's later steps in those files, oldest first.
func (pc *pinnedCheckout) stepsInSameFiles(ctx context.Context, commit git.ID) (changes []git.Change, steps []git.ID, err error) {
	// More paths than this might not fit a command line.
	const mostPaths = 100
	repo := pc.Draft.Repo
	tip := pc.remote.DefaultTip()
	fork, err := repo.MergeBase(ctx, commit, tip)
	if err != nil || fork == "" || fork == tip {
		return nil, nil, err
	}
	changes, err = repo.Diff(ctx, fork, commit)
	if err != nil || len(changes) == 0 {
		return nil, nil, err
	}
	var files []relpath.Repo
	if len(changes) <= mostPaths {
		for _, c := range changes {
			files = append(files, c.New.Path)
		}
	}
	steps, err = repo.Steps(ctx, git.Between(commit, tip), files...)
	slices.Reverse(steps)
	return changes, steps, err
}

// hasChanges reports whether a step of the default branch has all the changes that lead to a commit.
func (pc *pinnedCheckout) hasChanges(ctx context.Context, step, commit git.ID, changes []git.Change) (bool, error) {
	differences, err := pc.Draft.Repo.Diff(ctx, commit, step)
	if err != nil {
		return false, err
	}
	inStep := map[relpath.Repo]git.Entry{}
	for _, d := range differences {
		inStep[d.New.Path] = d.New
	}
	var toRead []merge.Sides[git.ID]
	for _, c := range changes {
		theirs, differs := inStep[c.New.Path]
		if !differs {
			continue
		}
		if theirs == c.Old || !c.New.IsRegular() || theirs.Mode != c.New.Mode {
			return false, nil
		}
		toRead = append(toRead, merge.Sides[git.ID]{Base: c.Old.ID, Mine: c.New.ID, Theirs: theirs.ID})
	}
	for _, blobs := range toRead {
		versions, err := pc.readVersions(ctx, blobs)
		if errors.Is(err, git.ErrTooLarge) {
			return false, nil
		}
		if err != nil || !theirsHasMine(versions) {
			return false, err
		}
	}
	return true, nil
}

// keepsDeletedFile reports whether a step of the default branch has only moved a file that the changes delete.
func (pc *pinnedCheckout) keepsDeletedFile(ctx context.Context, step, commit git.ID, changes []git.Change) (bool, error) {
	mine := map[relpath.Repo]git.Change{}
	deletes := false
	for _, c := range changes {
		mine[c.New.Path] = c
		deletes = deletes || c.New.ID == ""
	}
	if !deletes {
		return false, nil
	}
	fork, err := pc.Draft.Repo.MergeBase(ctx, commit, step)
	if err != nil {
		return false, err
	}
	theirs, err := pc.Draft.Repo.DiffRenames(ctx, fork, step)
	return slices.ContainsFunc(theirs, func(move git.Change) bool {
		source, touchedSource := mine[move.Old.Path]
		_, touchedDestination := mine[move.New.Path]
		return touchedSource && source.New.ID == "" && !touchedDestination
	}), err
}

func (pc *pinnedCheckout) readVersions(ctx context.Context, blobs merge.Sides[git.ID]) (versions merge.Sides[[]byte], err error) {
	var errs [3]error
	if blobs.Base != "" {
		versions.Base, errs[0] = pc.Draft.Repo.ReadObject(ctx, blobs.Base, page.MaxSize)
	}
	versions.Mine, errs[1] = pc.Draft.Repo.ReadObject(ctx, blobs.Mine, page.MaxSize)
	versions.Theirs, errs[2] = pc.Draft.Repo.ReadObject(ctx, blobs.Theirs, page.MaxSize)
	return versions, errors.Join(errs[:]...)
}

// theirsHasMine reports whether their version of a file has every one of my edits.
func theirsHasMine(versions merge.Sides[[]byte]) bool {
	base := slices.Collect(strings.Lines(string(versions.Base)))
	mine := slices.Collect(strings.Lines(string(versions.Mine)))
	theirs := slices.Collect(strings.Lines(string(versions.Theirs)))
	// Lines that I have only added may stand among theirs, as in a log.
	if textdiff.Keeps(base, mine) {
		return textdiff.Keeps(mine, theirs)
	}
	theirEditAt := map[int]textdiff.Block{}
	for _, edit := range textdiff.Slide(base, theirs, textdiff.Compare(base, theirs)) {
		theirEditAt[edit.A0] = edit
	}
	for _, edit := range textdiff.Slide(base, mine, textdiff.Compare(base, mine)) {
		other, found := theirEditAt[edit.A0]
		if !found || other.A1 != edit.A1 || !slices.Equal(mine[edit.B0:edit.B1], theirs[other.B0:other.B1]) {
			return false
		}
	}
	return true
}
