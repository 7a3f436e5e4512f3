package publish

import (
	"context"
	"slices"

	"wikitool/internal/git"
	"wikitool/internal/git/approval"
	"wikitool/internal/page/merge"
	"wikitool/internal/write/failpoint"
	gitwrite "wikitool/internal/write/git"
)

// integrate puts the local commit's work on top of the remote's tip, and returns
// a commit whose tree is the one predicted. It touches no file and moves no ref.
//
// It replays the commits one by one where that is safe, and merges where it is
// not: a replay would drop what only a merge commit has, would copy commits that
// the remote has on another branch, would void an approval, and can conflict where the whole does not.
func (pc *pinnedCheckout) integrate(ctx context.Context, local, predicted git.ID) (git.ID, error) {
	if err := failpoint.Reach(ctx, failpoint.Integrate); err != nil {
		return "", err
	}
	tip := pc.ontoTip()
	commits, canReplay, err := pc.localCommits(ctx, local)
	if err != nil || len(commits) == 0 {
		return tip, err
	}
	var result git.ID
	if canReplay {
		result, err = pc.replay(ctx, commits, predicted, pc.commitInDraft)
		if err != nil {
			return "", err
		}
	}
	if result == "" {
		onto := pc.Target.Onto(pc.remote)
		// The first parent is the line of the branch that the commit is for.
		parents := []git.ID{tip, local}
		if onto != pc.home.Ref {
			slices.Reverse(parents)
		}
		message := "Merge " + pc.Target.Remote + "/" + onto.Branch() + "\n"
		result, err = pc.commitInDraft(ctx, git.CommitInfo{Tree: predicted, Parents: parents, Message: message})
		if err != nil {
			return "", err
		}
	}
	return result, gitwrite.Adopt(ctx, pc.Repo, pc.Draft, tip, result)
}

// localCommits returns the commits up to local that the remote's tip lacks, and whether it is safe to replay them.
func (pc *pinnedCheckout) localCommits(ctx context.Context, local git.ID) (commits []git.CommitInfo, canReplay bool, err error) {
	repo := pc.Draft.Repo
	// A branch that the remote still has must keep all its commits, so none of those is left behind.
	var leftBehind []git.ID
	mustKeepAll := pc.home.Ref != pc.remote.Default() && pc.remote.Tips[pc.home.Ref] != ""
	if pc.landed != "" && !mustKeepAll {
		leftBehind = []git.ID{pc.landed}
	}
	ids, err := repo.Commits(ctx, git.Range{Include: []git.ID{local}, Exclude: append(leftBehind, pc.ontoTip())})
	if err != nil || len(ids) == 0 {
		return nil, false, err
	}
	unsent, err := repo.Commits(ctx, git.Range{Include: []git.ID{local}, Exclude: slices.Concat(leftBehind, pc.remote.Have)})
	if err != nil {
		return nil, false, err
	}
	commits, err = pc.Draft.Repo.ReadCommits(ctx, ids)
	isLinear := !slices.ContainsFunc(commits, isMergeOrRoot)
	isSigned := slices.ContainsFunc(commits, approval.IsIn)
	return commits, isLinear && !isSigned && len(unsent) == len(ids), err
}

func isMergeOrRoot(c git.CommitInfo) bool { return len(c.Parents) != 1 }

// replayLeavesNothing reports whether integrate would drop every local commit, as the remote has their changes already.
func (pc *pinnedCheckout) replayLeavesNothing(ctx context.Context, local, predicted git.ID) (bool, error) {
	if predicted == "" {
		return false, nil
	}
	tip, err := pc.Repo.ReadCommit(ctx, pc.ontoTip())
	if err != nil || tip.Tree != predicted {
		return false, err
	}
	commits, canReplay, err := pc.localCommits(ctx, local)
	if err != nil || !canReplay {
		return false, err
	}
	// Only the number of copies matters here, so they are neither signed nor kept.
	standIn := func(ctx context.Context, c git.CommitInfo) (git.ID, error) {
		return pc.Draft.Commit(ctx, c.Tree, c.Message, c.Parents...)
	}
	last, err := pc.replay(ctx, commits, predicted, standIn)
	return last == tip.ID, err
}

// commitFunc makes a commit in the draft.
type commitFunc func(context.Context, git.CommitInfo) (git.ID, error)

// replay copies commits onto the remote's tip, and returns the last copy, or "" if that cannot give the predicted tree.
func (pc *pinnedCheckout) replay(ctx context.Context, commits []git.CommitInfo, predicted git.ID, commit commitFunc) (git.ID, error) {
	onto, err := pc.Repo.ReadCommit(ctx, pc.ontoTip())
	if err != nil {
		return "", err
	}
	merger, err := pc.Merger(ctx, pc.remote)
	if err != nil {
		return "", err
	}
	for _, c := range commits {
		tree := predicted
		if len(commits) > 1 {
			merged, err := merger.Apply(ctx, merge.Sides[git.ID]{Base: c.Parents[0], Mine: c.ID, Theirs: onto.Tree})
			if err != nil || len(merged.Open) > 0 {
				return "", err
			}
			tree = merged.Tree
		}
		if tree == onto.Tree {
			continue // the remote has this change already
		}
		c.Tree = tree
		c.Parents = []git.ID{onto.ID}
		c.ID, err = commit(ctx, c)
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
func (pc *pinnedCheckout) commitInDraft(ctx context.Context, c git.CommitInfo) (git.ID, error) {
	id, err := gitwrite.CommitTree(ctx, pc.Draft.Repo, c, pc.GitConfig.Bool("commit.gpgsign"))
	if err != nil {
		return "", explainCommit(err)
	}
	return id, nil
}
