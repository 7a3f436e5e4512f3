package outgoing

import (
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
	repo := l.Draft.Repo
	later, err := repo.Commits(ctx, git.Between(base, l.Tip))
	if err != nil || len(later) == 0 {
		return "", err
	}
	fork, err := repo.MergeBase(ctx, work, base)
	if err != nil {
		return "", err
	}
	changes, err := repo.Diff(ctx, fork, work)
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
	sinceFork, err := l.Draft.Repo.Diff(ctx, fork, step)
	if err != nil {
		return nil, false, err
	}
	inStep := map[relpath.Repo]git.Entry{}
	for _, c := range sinceFork {
		inStep[c.New.Path] = c.New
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
