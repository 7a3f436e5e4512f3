package publish

import (
	"context"
	"slices"

	"wikitool/internal/git"
	"wikitool/internal/outgoing/conflict"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/change"
)

// syncPullRequest brings the branch of a pull request up to date with itself and then with the default
// branch, or leaves it if it is merged.
func (pc *pinnedCheckout) syncPullRequest(ctx context.Context, choices []conflict.Choice) (*Synced, error) {
	head := pc.position.Commit
	f, err := pc.fateOf(ctx, head)
	if err != nil {
		return nil, err
	}
	if f.mergedUpTo != "" {
		return pc.leaveMergedBranch(ctx, f.mergedUpTo, choices)
	}
	if f.isGone {
		change.Notify(ctx, "%s. %s", pc.describeGone(), pc.adviceIfGone())
	}
	if err := pc.warnIfPartlyMerged(ctx, head); err != nil {
		return nil, err
	}
	own, err := pc.syncWithTarget(ctx, choices)
	if err != nil {
		return nil, err
	}
	// A branch such as gh-pages is never to be merged.
	if fork, err := pc.Repo.MergeBase(ctx, pc.position.Commit, pc.remote.DefaultTip()); err != nil || fork == "" {
		return own, err
	}
	// Those choices were for the places that their maker has seen. Any with the default branch are yet to be shown.
	if len(pc.Settled) > 0 {
		change.Notify(ctx, "run `wikitool sync` again to bring in %s too", pc.remote.Default().Branch())
		return own, nil
	}
	pc.Target.Ref = pc.remote.Default()
	fromDefault, err := pc.syncWithTarget(ctx, choices)
	if err != nil {
		if own.Status == Updated {
			change.Notify(ctx, "the new commits on %s/%s have been brought in, but not those on %s", pc.home.Remote, pc.home.RemoteBranch(), pc.Target.RemoteBranch())
		}
		return nil, err
	}
	if err := pc.releaseDefault(ctx, pc.remote.Default(), head); err != nil {
		change.Notify(ctx, "the local %s stays where it was: %v", pc.Target.RemoteBranch(), err)
	}
	if fromDefault.Status == Current {
		return own, nil
	}
	res, err := pc.describeMove(ctx, head, pc.position.Commit)
	if err != nil {
		return nil, err
	}
	res.BroughtIn = pc.Target.RemoteBranch()
	return res, nil
}

// warnIfPartlyMerged tells of commits that were pushed after the merge. They may be for a new pull request, or stacked on
// another branch, so the checkout stays. But the forge shows them to nobody if the branch's pull request is over.
func (pc *pinnedCheckout) warnIfPartlyMerged(ctx context.Context, head git.ID) error {
	if pc.remoteTip() == "" || pc.remote.DefaultTip() == "" {
		return nil
	}
	// The sync that brought the merge in has said it already.
	if isUpToDate, err := pc.Repo.IsAncestor(ctx, pc.remote.DefaultTip(), head); err != nil || isUpToDate {
		return err
	}
	upTo, err := pc.partlyMergedUpTo(ctx, head)
	if err != nil || upTo == "" {
		return err
	}
	rest, err := pc.Repo.Steps(ctx, git.Between(upTo, head))
	if err == nil && len(rest) > 0 {
		change.Notify(ctx, "%s has this branch's work up to %s, but not the %s after it. If the pull request is merged, open a new one for %s",
			pc.remote.Default().Branch(), git.Short(upTo), plain.Count(len(rest), "commit"), pc.Target.RemoteBranch())
	}
	return err
}

// leaveMergedBranch takes the checkout to the default branch, with the commits and the edits that came after those merged.
// The local branch stays as it is.
func (pc *pinnedCheckout) leaveMergedBranch(ctx context.Context, mergedUpTo git.ID, choices []conflict.Choice) (*Synced, error) {
	left := pc.position
	lostWork, err := pc.mergedWithoutPushedWork(ctx)
	if err != nil {
		return nil, err
	}
	pc.Target.Ref = pc.remote.Default()
	pc.choose(choices)
	work, err := pc.workSince(ctx, mergedUpTo, left.Commit)
	if err != nil {
		return nil, err
	}
	dropped, err := pc.droppedAncestor(ctx, left.Commit)
	if err != nil {
		return nil, err
	}
	if slices.Contains(work.commits, dropped) {
		return nil, pc.rewrittenError(dropped)
	}
	next, err := pc.carryOver(ctx, work)
	if err != nil {
		return nil, err
	}
	carried, err := pc.Repo.Commits(ctx, git.Between(pc.remoteTip(), next))
	if err != nil {
		return nil, err
	}
	res, err := pc.describeMove(ctx, left.Commit, next)
	if err != nil {
		return nil, err
	}
	destination, obstacle, err := pc.branchAfterMerge(ctx, next)
	if err != nil {
		return nil, err
	}
	if err := pc.move(ctx, moveRequest{to: next, reason: "carry over from " + left.Branch, switchTo: &destination, checkEdits: acceptEdits}); err != nil {
		return nil, err
	}
	pc.recordRemoteTip(ctx, pc.remoteTip())
	if obstacle == "" {
		pc.followTarget(ctx)
	} else {
		change.Notify(ctx, "the local branch %s %s, so a new one takes its place here", pc.Target.RemoteBranch(), obstacle)
	}
	res.Status = Updated
	res.Rewritten = res.Rewritten || lostWork
	res.MergedBranch = left.Branch
	res.Carried = len(carried)
	return res, nil
}

// mergedWithoutPushedWork reports whether someone took commits out of the target before it was merged.
func (pc *pinnedCheckout) mergedWithoutPushedWork(ctx context.Context) (bool, error) {
	dropped, err := pc.droppedAncestor(ctx, pc.position.Commit)
	if err != nil || dropped == "" {
		return false, err
	}
	isMerged, err := pc.isMerged(ctx, dropped)
	return !isMerged, err
}

// branchAfterMerge returns the local default branch. If that is in use, it says why, and returns a new branch for the next pull request.
func (pc *pinnedCheckout) branchAfterMerge(ctx context.Context, next git.ID) (local change.Position, obstacle string, err error) {
	local.Branch = pc.Target.RemoteBranch()
	local.Commit, err = pc.Repo.Tip(ctx, local.Ref())
	if err != nil {
		return local, "", err
	}
	obstacle, err = pc.whyNotCheckOut(ctx, local)
	if err != nil || obstacle == "" {
		return local, "", err
	}
	name, err := pc.freeName(ctx, "edits", next)
	if err != nil {
		return local, "", err
	}
	return change.Position{Branch: name}, obstacle, pc.markProposed(ctx, name)
}
