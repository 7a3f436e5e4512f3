package outgoing

import (
	"context"
	"slices"

	"wikitool/internal/git"
	"wikitool/internal/outgoing/conflict"
	"wikitool/internal/text/relpath"
)

// netChange returns the files that u.New changes, taken as a whole. It compares with
// bases, the remote's commits that u.New is built on. The list known also has u.Old.
//
// Two kinds of file differ from the bases without being the user's change: one
// that a conflict among the bases left as one of them has it, and one that a
// rewrite of the branch merely carries along.
func (m *measurement) netChange(ctx context.Context, u Update, bases, known []git.ID, rewritesBranch bool) ([]git.Change, error) {
	base, err := m.combine(ctx, bases)
	if err != nil {
		return nil, err
	}
	changes, err := m.repo.DiffRenames(ctx, base, u.New)
	if err != nil {
		return nil, err
	}
	var onRemote []git.ID
	if len(bases) > 1 {
		onRemote = slices.Clone(bases)
	}
	if rewritesBranch {
		carried, err := m.combine(ctx, known)
		if err != nil {
			return nil, err
		}
		onRemote = append(onRemote, u.Old, carried)
	}
	for _, commit := range onRemote {
		differences, err := m.repo.Diff(ctx, commit, u.New)
		if err != nil {
			return nil, err
		}
		differs := map[relpath.Repo]bool{}
		for _, d := range differences {
			differs[d.New.Path] = true
		}
		changes = slices.DeleteFunc(changes, func(c git.Change) bool {
			remoteHasIt := !differs[c.New.Path] && !differs[c.Old.Path]
			// Without a conflict, a merge that takes one side's file back undoes the other's work, which is a change.
			undoesOtherSide := slices.Contains(bases, commit) && !slices.Contains(m.conflicts, c.New.Path)
			return remoteHasIt && !undoesOtherSide
		})
	}
	return changes, nil
}

// combine returns a commit with all that the given commits have, or "" for none.
func (m *measurement) combine(ctx context.Context, commits []git.ID) (git.ID, error) {
	if len(commits) == 0 {
		return "", nil
	}
	all := commits[0]
	for _, next := range commits[1:] {
		tree, err := m.mergeKnown(ctx, all, next)
		if err != nil {
			return "", err
		}
		all, err = m.Draft.Commit(ctx, tree, "merge", all, next)
		if err != nil {
			return "", err
		}
	}
	return all, nil
}

// mergeKnown merges two of the remote's commits. What git cannot merge and the wiki's own merge can, such as
// two entries at the end of a log, is nobody's change either.
func (m *measurement) mergeKnown(ctx context.Context, mine, theirs git.ID) (git.ID, error) {
	byGit, err := m.Draft.Merge(ctx, mine, theirs, nil)
	if err != nil || len(byGit.Conflicts) == 0 {
		return byGit.Tree, err
	}
	m.conflicts = append(m.conflicts, byGit.Paths()...)
	merger := conflict.Merger{Draft: m.Draft, Rules: conflict.RulesOf(m.repo, m.cfg)}
	outcome, err := merger.Merge(ctx, mine, theirs)
	if err != nil || len(outcome.Open) > 0 {
		return byGit.Tree, err
	}
	resolved, err := m.repo.Diff(ctx, byGit.Tree, outcome.Tree)
	for _, c := range resolved {
		m.mergedBlobs = append(m.mergedBlobs, c.New.ID)
	}
	return outcome.Tree, err
}

// newVersions lists each version of a file that the commits bring and the remote lacks, oldest first.
func (m *measurement) newVersions(ctx context.Context, u Update, commits []git.ID, rewritesBranch bool) ([]git.Change, error) {
	history, err := m.repo.ChangesIn(ctx, commits)
	history = slices.DeleteFunc(history, func(c git.Change) bool { return c.New.ID != "" && slices.Contains(m.mergedBlobs, c.New.ID) })
	if err != nil || len(commits) == 1 && !rewritesBranch {
		return history, err
	}
	lacking, err := m.repo.Objects(ctx, git.Range{Include: []git.ID{u.New}, Exclude: m.have})
	if err != nil {
		return nil, err
	}
	isNew := map[git.ID]bool{}
	for _, id := range lacking {
		isNew[id] = true
	}
	// git leaves out only what the commits' own bases have. The remote also has what the replaced commits brought.
	if rewritesBranch {
		replaced, err := m.repo.PresentObjects(ctx, git.Between(u.New, u.Old))
		if err != nil {
			return nil, err
		}
		for _, id := range replaced {
			delete(isNew, id)
		}
	}
	return slices.DeleteFunc(history, func(c git.Change) bool { return !isNew[c.New.ID] }), nil
}
