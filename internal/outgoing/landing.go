package outgoing

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/page"
	"wikitool/internal/page/merge"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
)

// Landing finds out whether a branch has taken in some work without its commits, by the content alone.
type Landing struct {
	Draft *draft.Draft
	// Tip is where that branch stands.
	Tip git.ID
}

// HasLanded reports whether the branch has taken all that another changes up to a commit, in commits of
// its own. A squash and a rebase do that. The text may have been changed again since, so each step there is tried.
func (l Landing) HasLanded(ctx context.Context, commit git.ID) (bool, error) {
	changes, steps, err := l.StepsInSameFiles(ctx, commit)
	if err != nil || len(steps) == 0 {
		return false, err
	}
	for _, step := range steps {
		hasAll, err := l.hasChanges(ctx, step, commit, changes)
		if err != nil {
			return false, err
		}
		if !hasAll {
			continue
		}
		onlyMoved, err := l.keepsDeletedFile(ctx, step, commit, changes)
		if err != nil {
			return false, err
		}
		if !onlyMoved {
			return true, nil
		}
	}
	// Only git's merge follows a page that was renamed meanwhile.
	merged, err := l.Draft.Merge(ctx, commit, l.Tip, nil)
	if err != nil || len(merged.Conflicts) > 0 {
		return false, err
	}
	tip, err := l.Draft.Repo.ReadCommit(ctx, l.Tip)
	return err == nil && merged.Tree == tip.Tree, err
}

// StepsInSameFiles returns what a branch changes up to a commit, and the later steps in those files, oldest first.
func (l Landing) StepsInSameFiles(ctx context.Context, commit git.ID) (changes []git.Change, steps []git.ID, err error) {
	// More paths than this might not fit a command line.
	const mostPaths = 100
	repo := l.Draft.Repo
	tip := l.Tip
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

// hasChanges reports whether a step has all the changes that lead to a commit.
func (l Landing) hasChanges(ctx context.Context, step, commit git.ID, changes []git.Change) (bool, error) {
	inStep, err := l.changedSince(ctx, commit, step)
	if err != nil {
		return false, err
	}
	for _, c := range changes {
		if has, err := l.hasChange(ctx, c, cmp.Or(inStep[c.New.Path], c.New)); err != nil || !has {
			return false, err
		}
	}
	return true, nil
}

// hasChange reports whether their version of a file, which may be absent, has my change to it.
func (l Landing) hasChange(ctx context.Context, mine git.Change, theirs git.Entry) (bool, error) {
	if theirs == mine.New {
		return true, nil
	}
	if theirs == mine.Old || !mine.New.IsRegular() || theirs.Mode != mine.New.Mode {
		return false, nil
	}
	versions, err := l.readVersions(ctx, merge.Sides[git.ID]{Base: mine.Old.ID, Mine: mine.New.ID, Theirs: theirs.ID})
	if errors.Is(err, git.ErrTooLarge) {
		return false, nil
	}
	return err == nil && theirsHasMine(versions), err
}

// changedSince returns the files that a later commit has otherwise than an earlier one, as the later one has them.
func (l Landing) changedSince(ctx context.Context, earlier, later git.ID) (map[relpath.Repo]git.Entry, error) {
	differences, err := l.Draft.Repo.Diff(ctx, earlier, later)
	entries := map[relpath.Repo]git.Entry{}
	for _, d := range differences {
		entries[d.New.Path] = d.New
	}
	return entries, err
}

// keepsDeletedFile reports whether a step has only moved a file that the changes delete.
func (l Landing) keepsDeletedFile(ctx context.Context, step, commit git.ID, changes []git.Change) (bool, error) {
	mine := map[relpath.Repo]git.Change{}
	deletes := false
	for _, c := range changes {
		mine[c.New.Path] = c
		deletes = deletes || c.New.ID == ""
	}
	if !deletes {
		return false, nil
	}
	fork, err := l.Draft.Repo.MergeBase(ctx, commit, step)
	if err != nil {
		return false, err
	}
	theirs, err := l.Draft.Repo.DiffRenames(ctx, fork, step)
	return slices.ContainsFunc(theirs, func(move git.Change) bool {
		source, touchedSource := mine[move.Old.Path]
		_, touchedDestination := mine[move.New.Path]
		return touchedSource && source.New.ID == "" && !touchedDestination
	}), err
}

func (l Landing) readVersions(ctx context.Context, blobs merge.Sides[git.ID]) (versions merge.Sides[[]byte], err error) {
	var errs [3]error
	if blobs.Base != "" {
		versions.Base, errs[0] = l.Draft.Repo.ReadObject(ctx, blobs.Base, page.MaxSize)
	}
	versions.Mine, errs[1] = l.Draft.Repo.ReadObject(ctx, blobs.Mine, page.MaxSize)
	versions.Theirs, errs[2] = l.Draft.Repo.ReadObject(ctx, blobs.Theirs, page.MaxSize)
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
