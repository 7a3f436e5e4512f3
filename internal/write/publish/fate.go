package publish

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/text/plain"
	gitwrite "wikitool/internal/write/git"
	"wikitool/internal/write/publish/forge"
)

// fate is what has become of the branch of a pull request. The zero value is one that is open, or not pushed yet.
type fate struct {
	// mergedUpTo is the newest commit here whose work the default branch has, if the branch is merged.
	mergedUpTo git.ID
	// isGone is true if the remote has deleted the branch, and no merge of it is found.
	isGone bool
}

// fateOf finds out what has become of the target, on which head builds. No forge is asked, so it goes by commits alone.
func (pc *pinnedCheckout) fateOf(ctx context.Context, head git.ID) (fate, error) {
	if err := pc.checkHasHistory(ctx, head); err != nil {
		return fate{}, err
	}
	if pc.remoteTip() != "" {
		upTo, err := pc.mergedWhileKept(ctx, head)
		return fate{mergedUpTo: upTo}, err
	}
	section := "branch." + pc.Target.RemoteBranch()
	followsTarget := pc.GitConfig.Get(section+".remote") == pc.Target.Remote && git.Ref(pc.GitConfig.Get(section+".merge")) == pc.Target.Ref
	if pc.tipBeforeListing() == "" && !followsTarget {
		upTo, err := pc.mergedWithoutTrace(ctx, head)
		return fate{mergedUpTo: upTo}, err
	}
	for _, find := range []func(context.Context, git.ID) (git.ID, error){pc.newestLanded, pc.mergedAsItWas, pc.mergedWithChanges} {
		upTo, err := find(ctx, head)
		if err != nil || upTo != "" {
			return fate{mergedUpTo: upTo}, err
		}
	}
	return fate{isGone: true}, nil
}

// checkHasHistory refuses a shallow clone that ends before the branch leaves the default one.
func (pc *pinnedCheckout) checkHasHistory(ctx context.Context, head git.ID) error {
	if !pc.Repo.Shallow() || pc.remote.DefaultTip() == "" {
		return nil
	}
	fork, err := pc.Draft.Repo.MergeBase(ctx, head, pc.remote.DefaultTip())
	if err != nil || fork != "" {
		return err
	}
	return fault.Failed(fault.CodeUnrelatedHistory, "this clone is shallow, and cannot tell whether %s has been merged", plain.Line(pc.Target.RemoteBranch())).
		Then("Nothing was changed. Run `git fetch --unshallow` first.")
}

// mergedWithoutTrace looks at a branch of which no push is known. One without an upstream is like that once it is pruned.
// It is merged if the default branch has the work of a commit that was made on it.
func (pc *pinnedCheckout) mergedWithoutTrace(ctx context.Context, head git.ID) (upTo git.ID, err error) {
	moves, _ := pc.Repo.Reflog(ctx, pc.Target.Ref) // there may be no such branch, or no reflog
	moves = slices.DeleteFunc(moves, func(move git.RefMove) bool { return !isCommit(move) })
	if len(moves) == 0 || pc.remote.DefaultTip() == "" {
		return "", nil
	}
	upTo, err = pc.newestLanded(ctx, head)
	if err == nil && upTo == "" {
		upTo, err = pc.Draft.Repo.MergeBase(ctx, head, pc.remote.DefaultTip())
	}
	if err != nil || !slices.ContainsFunc(moves, func(move git.RefMove) bool { return move.To == upTo }) {
		return "", err
	}
	return upTo, nil
}

func isCommit(move git.RefMove) bool { return strings.HasPrefix(move.Reason, "commit") }

// partlyMergedUpTo returns the newest of a branch's own commits whose work the default branch has, in any form, or "".
func (pc *pinnedCheckout) partlyMergedUpTo(ctx context.Context, head git.ID) (git.ID, error) {
	landed, err := pc.newestLanded(ctx, head)
	if err != nil || landed != "" {
		return landed, err
	}
	fork, err := pc.Draft.Repo.MergeBase(ctx, head, pc.remote.DefaultTip())
	if err != nil || fork == "" {
		return "", err
	}
	if isMerged, err := pc.cameInByMerge(ctx, fork); err != nil || !isMerged {
		return "", err
	}
	return fork, nil
}

// mergedWhileKept looks at a branch that the remote still has. That is merged only if all of it is:
// it may be stacked on another branch, whose merge has brought in its first commits.
func (pc *pinnedCheckout) mergedWhileKept(ctx context.Context, head git.ID) (upTo git.ID, err error) {
	// The forge may have rebased the branch, or someone may have used its name again.
	dropped, err := pc.droppedAncestor(ctx, head)
	if err != nil {
		return "", err
	}
	for _, tip := range []git.ID{pc.remoteTip(), dropped} {
		isMerged, err := pc.isMerged(ctx, tip)
		if err != nil {
			return "", err
		}
		if isMerged {
			shared, err := pc.Draft.Repo.MergeBase(ctx, head, tip)
			return cmp.Or(dropped, shared), err
		}
	}
	return "", nil
}

// isMerged reports whether the default branch has all the work up to a tip of the target, which may be "".
func (pc *pinnedCheckout) isMerged(ctx context.Context, tip git.ID) (bool, error) {
	if tip == "" {
		return false, nil
	}
	isThere, err := pc.Repo.IsAncestor(ctx, tip, pc.remote.DefaultTip())
	if err != nil {
		return false, err
	}
	if !isThere {
		return pc.landing().HasLanded(ctx, tip)
	}
	// A branch that was pushed before its first commit looks just like one that was merged by a fast-forward.
	if pc.wasProposed() || pc.wasCommittedHere(ctx, tip) {
		return true, nil
	}
	return pc.cameInByMerge(ctx, tip)
}

// wasCommittedHere reports whether the local branch had been committed to by the time that it stood at a commit.
func (pc *pinnedCheckout) wasCommittedHere(ctx context.Context, tip git.ID) bool {
	moves, _ := pc.Repo.Reflog(ctx, pc.Target.Ref) // there may be no such branch, or no reflog
	at := slices.IndexFunc(moves, func(move git.RefMove) bool { return move.To == tip })
	return at >= 0 && slices.ContainsFunc(moves[at:], isCommit)
}

// cameInByMerge reports whether a commit of the default branch lies off that branch's own line.
func (pc *pinnedCheckout) cameInByMerge(ctx context.Context, commit git.ID) (bool, error) {
	later, err := pc.Repo.Steps(ctx, git.Between(commit, pc.remote.DefaultTip()))
	if err != nil || len(later) == 0 {
		return false, err
	}
	next, err := pc.Repo.ReadCommit(ctx, later[len(later)-1])
	return err == nil && len(next.Parents) > 0 && next.Parents[0] != commit, err
}

// mergedAsItWas looks for the very commits of a deleted branch in the default one.
func (pc *pinnedCheckout) mergedAsItWas(ctx context.Context, head git.ID) (upTo git.ID, err error) {
	fork, err := pc.Draft.Repo.MergeBase(ctx, head, pc.remote.DefaultTip())
	if err != nil || fork == "" || fork == head {
		return fork, err
	}
	// A fetch may have pruned the tracking ref.
	last, err := pc.lastPush(func(p outgoing.Push) bool { return p.Ref == pc.Target.Ref })
	if err != nil {
		return "", err
	}
	pushed, err := pc.Repo.PresentCommits(ctx, []git.ID{cmp.Or(pc.tipBeforeListing(), last.New)})
	if err != nil {
		return "", err
	}
	var isMerged bool
	if len(pushed) > 0 {
		isMerged, err = pc.Repo.IsAncestor(ctx, pushed[0], pc.remote.DefaultTip())
	} else {
		isMerged, err = pc.cameInByMerge(ctx, fork)
	}
	if err != nil || !isMerged {
		return "", err
	}
	return fork, nil
}

// mergedWithChanges finds a deleted branch that a reviewer changed on the forge before it was squashed.
// This clone has never seen that last version, but the forge keeps it under the pull request's number.
func (pc *pinnedCheckout) mergedWithChanges(ctx context.Context, head git.ID) (upTo git.ID, err error) {
	if pc.offline {
		return "", nil
	}
	heads, err := pc.fetchNamedPullRequests(ctx, head)
	if err != nil {
		return "", err
	}
	own, err := pc.Draft.Repo.Commits(ctx, git.Between(pc.remote.DefaultTip(), head))
	if err != nil {
		return "", err
	}
	for _, last := range heads {
		shared, err := pc.Draft.Repo.MergeBase(ctx, head, last)
		if err != nil {
			return "", err
		}
		if !slices.Contains(own, shared) {
			continue
		}
		if hasLanded, err := pc.landing().HasLanded(ctx, last); err != nil || hasLanded {
			return shared, err
		}
	}
	return "", nil
}

// fetchNamedPullRequests returns the last commits of the pull requests that have changed head's files on the default branch.
func (pc *pinnedCheckout) fetchNamedPullRequests(ctx context.Context, head git.ID) ([]git.ID, error) {
	const mostRefs = 200
	_, steps, err := pc.landing().StepsInSameFiles(ctx, head)
	if err != nil {
		return nil, err
	}
	commits, err := pc.Draft.Repo.ReadCommits(ctx, steps)
	if err != nil {
		return nil, err
	}
	var named []git.Ref
	for _, c := range commits {
		named = append(named, forge.HeadsNamedIn(c.Message)...)
	}
	if len(named) == 0 {
		return nil, nil
	}
	tips, err := gitwrite.Find(ctx, pc.Repo, pc.address(), named[:min(len(named), mostRefs)])
	if err == nil && len(tips) > 0 {
		err = gitwrite.Fetch(ctx, pc.Repo, pc.address(), slices.Sorted(maps.Keys(tips)))
	}
	if err != nil {
		return nil, unreachableError(pc.Target.Remote, err)
	}
	return pc.Repo.PresentCommits(ctx, slices.Sorted(maps.Values(tips)))
}
