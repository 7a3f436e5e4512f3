package outgoing

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"wikitool/internal/git"
	"wikitool/internal/outgoing/conflict"
	"wikitool/internal/page/merge"
	"wikitool/internal/text/relpath"
)

// FirstWith returns the oldest of the branch's commits since a base that has all the work up to another commit, or "".
//
// HasLanded decides whether to leave a branch, and says no when in doubt. This decides whether a signature is spent, and so
// looks harder: at the commits off the branch's own line too, since whoever merges chooses that line, and through merges of prose.
func (l Landing) FirstWith(ctx context.Context, work, base git.ID, merger *conflict.Merger) (git.ID, error) {
	later, fork, changes, err := l.workAndLaterCommits(ctx, work, base)
	if err != nil || len(changes) == 0 {
		return "", err
	}
	tried := map[string]bool{}
	for _, step := range later {
		versions, touchesAll, err := l.versionsIn(ctx, step, fork, changes)
		if err != nil {
			return "", err
		}
		// A file that is gone may have moved, and be edited under its new name by any later step.
		mayHaveMoved := slices.ContainsFunc(versions, func(e git.Entry) bool { return e.ID == "" })
		key := fmt.Sprint(versions)
		if !touchesAll || tried[key] && !mayHaveMoved {
			continue
		}
		tried[key] = true
		if hasAll, err := l.gainsNothing(ctx, step, work, changes, merger); err != nil || hasAll {
			return step, err
		}
	}
	return "", nil
}

// versionsIn returns the changed files as a step has them. If it has one as the fork does, it lacks the change.
func (l Landing) versionsIn(ctx context.Context, step, fork git.ID, changes []git.Change) (versions []git.Entry, touchesAll bool, err error) {
	inStep, err := l.changedSince(ctx, fork, step)
	if err != nil {
		return nil, false, err
	}
	for _, c := range changes {
		version, isTouched := inStep[c.New.Path]
		if !isTouched {
			return nil, false, nil
		}
		versions = append(versions, version)
	}
	return versions, true, nil
}

// gainsNothing reports whether a step has all of some changes: as they were made, or as a merge would make them there.
func (l Landing) gainsNothing(ctx context.Context, step, work git.ID, changes []git.Change, merger *conflict.Merger) (bool, error) {
	if hasAll, err := l.hasChanges(ctx, step, work, changes); err != nil || hasAll {
		return hasAll, err
	}
	// A conflict then counts as a gain, and does not end the search.
	keepingMine := *merger
	keepingMine.Choices = []conflict.Choice{{Path: ".", Keep: merge.KeepMine}}
	merged, err := keepingMine.Merge(ctx, work, step)
	if err != nil || len(merged.Open) > 0 {
		return false, err
	}
	gained, err := l.Draft.Repo.Diff(ctx, step, merged.Tree)
	if err != nil {
		return false, err
	}
	// A merge adds a log's entries a second time, so there the lines decide.
	var inLogs []git.Change
	for _, gain := range gained {
		i := slices.IndexFunc(changes, func(c git.Change) bool { return c.New.Path == gain.New.Path })
		if i < 0 {
			return false, nil
		}
		inLogs = append(inLogs, changes[i])
	}
	return l.hasChanges(ctx, step, work, inLogs)
}

// FirstTakenBack returns a file of some work in which the branch has, since a base, gone back on a change, or "". That is so if it
// once had the work's edit and now lacks it, or if it returned to the version from before the work after having had another.
// The second covers a change that landed in a slightly different form. It would misjudge a log, where entries come and go apart.
func (l Landing) FirstTakenBack(ctx context.Context, work, base git.ID, isLog func(relpath.Repo) bool) (relpath.Repo, error) {
	repo := l.Draft.Repo
	later, fork, changes, err := l.workAndLaterCommits(ctx, work, base)
	if err != nil || len(changes) == 0 {
		return "", err
	}
	mine := map[relpath.Repo]git.Change{}
	for _, c := range changes {
		mine[c.New.Path] = c
	}
	atTip, err := l.changedSince(ctx, fork, l.Tip)
	if err != nil {
		return "", err
	}
	history, err := repo.ChangesIn(ctx, later)
	if err != nil {
		return "", err
	}
	for _, theirs := range history {
		path := theirs.New.Path
		c, isMine := mine[path]
		if !isMine {
			continue
		}
		if theirs.New == c.Old && !isLog(path) {
			return path, nil
		}
		had, err := l.hasChange(ctx, c, theirs.New)
		if err != nil {
			return "", err
		}
		if !had {
			continue
		}
		has, err := l.hasChange(ctx, c, cmp.Or(atTip[path], c.Old))
		if err != nil || !has {
			return path, err
		}
	}
	return "", nil
}

// workAndLaterCommits returns the branch's commits since a base, where some work leaves that base, and what it changes.
// With no such commits, there are no changes to look for.
func (l Landing) workAndLaterCommits(ctx context.Context, work, base git.ID) (later []git.ID, fork git.ID, changes []git.Change, err error) {
	repo := l.Draft.Repo
	later, err = repo.Commits(ctx, git.Between(base, l.Tip))
	if err != nil || len(later) == 0 {
		return nil, "", nil, err
	}
	fork, err = repo.MergeBase(ctx, work, base)
	if err != nil {
		return nil, "", nil, err
	}
	changes, err = repo.Diff(ctx, fork, work)
	return later, fork, changes, err
}
