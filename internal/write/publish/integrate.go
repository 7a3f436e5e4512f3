package publish

import (
	"context"
	"slices"

	"wikitool/internal/git"
	"wikitool/internal/write/failpoint"
	gitwrite "wikitool/internal/write/git"
)

// integrate puts the local commit's work on top of the remote's tip, and returns
// a commit whose tree is the one predicted. It touches no file and moves no ref.
//
// It replays the commits one by one where that is safe, and merges where it is
// not: a replay would drop what only a merge commit has, would copy commits that
// the remote has on another branch, and can conflict where the whole does not.
func (s *pinnedCheckout) integrate(ctx context.Context, local, predicted git.ID) (git.ID, error) {
	if err := failpoint.Reach(ctx, failpoint.Integrate); err != nil {
		return "", err
	}
	tip := s.remoteTip()
	ids, err := s.Repo.Commits(ctx, git.Between(tip, local))
	if err != nil || len(ids) == 0 {
		return tip, err
	}
	unsent, err := s.Repo.Commits(ctx, git.Range{Include: []git.ID{local}, Exclude: s.remote.Have})
	if err != nil {
		return "", err
	}
	commits := make([]git.CommitInfo, len(ids))
	for i, id := range ids {
		commits[i], err = s.Repo.ReadCommit(ctx, id)
		if err != nil {
			return "", err
		}
	}
	var result git.ID
	isLinear := !slices.ContainsFunc(commits, func(c git.CommitInfo) bool { return len(c.Parents) != 1 })
	if isLinear && len(unsent) == len(ids) {
		result, err = s.replay(ctx, commits, predicted)
		if err != nil {
			return "", err
		}
	}
	if result == "" {
		message := "Merge " + s.Target.Remote + "/" + s.Target.RemoteBranch() + "\n"
		result, err = s.commitInDraft(ctx, git.CommitInfo{Tree: predicted, Parents: []git.ID{tip, local}, Message: message})
		if err != nil {
			return "", err
		}
	}
	return result, gitwrite.Adopt(ctx, s.Repo, s.Draft, tip, result)
}

// replay copies commits onto the remote's tip, and returns the last copy, or "" if that cannot give the predicted tree.
func (s *pinnedCheckout) replay(ctx context.Context, commits []git.CommitInfo, predicted git.ID) (git.ID, error) {
	onto, err := s.Repo.ReadCommit(ctx, s.remoteTip())
	if err != nil {
		return "", err
	}
	isAppendOnly, err := s.AppendOnlyTest(ctx, s.remote)
	if err != nil {
		return "", err
	}
	for _, c := range commits {
		tree := predicted
		if len(commits) > 1 {
			merged, err := s.Draft.Apply(ctx, c.Parents[0], c.ID, onto.Tree, isAppendOnly)
			if err != nil || len(merged.Conflicts) > 0 {
				return "", err
			}
			tree = merged.Tree
		}
		if tree == onto.Tree {
			continue // the remote has this change already
		}
		c.Tree = tree
		c.Parents = []git.ID{onto.ID}
		c.ID, err = s.commitInDraft(ctx, c)
		if err != nil {
			return "", err
		}
		onto = c
	}
	if onto.Tree != predicted {
		return "", nil
	}
	return onto.ID, nil
}

// commitInDraft makes a real commit in the draft, signed if the user signs.
func (s *pinnedCheckout) commitInDraft(ctx context.Context, c git.CommitInfo) (git.ID, error) {
	id, err := gitwrite.CommitTree(ctx, s.Draft.Repo, c, s.Settings.Bool("commit.gpgsign"))
	if err != nil {
		return "", explainCommit(err)
	}
	return id, nil
}
