package publish

import (
	"context"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/change"
)

const chooseAnotherName = "Nothing was changed. Give --branch another name."

// usesPullRequests reports whether the policy on the default branch asks for them.
func (pc *pinnedCheckout) usesPullRequests(ctx context.Context) (bool, error) {
	cfg, _, err := outgoing.RemoteConfig(ctx, pc.Repo, pc.remote)
	return cfg.Publish.PullRequests, err
}

// proposedKey is the key in git's configuration that marks a branch which publish has sent for a pull request.
// git renames and deletes it with the branch.
func proposedKey(branch string) string { return "branch." + branch + ".wikitoolpullrequest" }

func (pc *pinnedCheckout) wasProposed() bool {
	return pc.GitConfig.Bool(proposedKey(pc.Target.RemoteBranch()))
}

// isForPullRequest reports whether the target is a branch that is to be merged into the default one.
func (pc *pinnedCheckout) isForPullRequest(ctx context.Context) (bool, error) {
	if pc.remote.Default() == "" || pc.Target.Ref == pc.remote.Default() {
		return false, nil
	}
	if pc.wasProposed() {
		return true, nil
	}
	return pc.usesPullRequests(ctx)
}

// chooseBranch settles the target: the branch that was asked for, or a new one where the policy wants pull requests,
// or else the checkout's own. It also finds out whether the remote has the work already. It changes nothing.
func (pc *pinnedCheckout) chooseBranch(ctx context.Context, requested string, staging *outgoing.Staging) (nothingToSend bool, err error) {
	pc.switchTo = nil
	pc.Target.Start = ""
	pc.proposes, err = pc.isForPullRequest(ctx)
	if err != nil {
		return false, err
	}
	staysHere := requested == "" || requested == pc.Target.RemoteBranch()
	if pc.proposes && staging.Commit != "" {
		nothingToSend, err = pc.checkIsOpen(ctx, staging.Commit)
		// Work that nobody has merged may be proposed again under another name.
		proposesAgain := fault.Is(err, fault.CodeBranchGone) && !staysHere
		if nothingToSend || err != nil && !proposesAgain {
			return nothingToSend, err
		}
	}
	// This comes before any turn to another branch, which must not bring back what this one has dropped.
	nothingToSend, err = pc.compareWithRemote(ctx, staging)
	if err != nil {
		return false, err
	}
	onDefault := pc.Target.Ref == pc.remote.Default()
	if nothingToSend && (onDefault || staysHere) {
		return true, nil
	}
	if onDefault && requested == "" {
		if on, err := pc.usesPullRequests(ctx); err != nil || !on {
			return false, err
		}
		requested, err = pc.nameForBranch(ctx, staging)
		if err != nil {
			return false, err
		}
	} else if staysHere {
		pc.proposes = pc.proposes || requested != "" && !onDefault
		return false, pc.startFromDefault(ctx, staging)
	}
	return pc.turnTo(ctx, requested, staging)
}

// turnTo makes another branch the target, if the checkout can go over to it.
func (pc *pinnedCheckout) turnTo(ctx context.Context, branch string, staging *outgoing.Staging) (nothingToSend bool, err error) {
	if staging.Head == "" {
		return false, fault.Usage(fault.CodeUsage, "this checkout has no commit yet, so there is nothing for a branch to start from").
			Then("Run `wikitool sync`, or publish the first commit without --branch.")
	}
	if err := pc.checkHasNothingDropped(ctx, staging.Head); err != nil {
		return false, err
	}
	pc.Target.Ref = git.BranchRef(branch)
	pc.proposes = pc.Target.Ref != pc.remote.Default()
	// So far only the former target has been fetched, and compared among several URLs.
	if !pc.offline && (pc.remoteTip() != "" || len(pc.Target.URLs) > 1) {
		if err := pc.queryRemote(ctx); err != nil {
			return false, err
		}
	}
	if branch != pc.position.Branch {
		pc.switchTo, err = pc.claimLocalBranch(ctx, branch)
		if err != nil {
			return false, err
		}
	}
	if err := pc.startFromDefault(ctx, staging); err != nil {
		return false, err
	}
	return pc.compareWithRemote(ctx, staging)
}

// checkHasNothingDropped refuses a commit that builds on what the target, or the default branch, has dropped.
func (pc *pinnedCheckout) checkHasNothingDropped(ctx context.Context, head git.ID) error {
	for _, view := range []*pinnedCheckout{pc, pc.about(pc.remote.Default())} {
		dropped, err := view.droppedAncestor(ctx, head)
		if err != nil {
			return err
		}
		if dropped != "" {
			return view.rewrittenError(dropped)
		}
	}
	return nil
}

// claimLocalBranch returns where the target's local branch stands. It refuses a name that is taken, or has been.
func (pc *pinnedCheckout) claimLocalBranch(ctx context.Context, branch string) (*change.Position, error) {
	if err := pc.checkHidesNoRemote(branch); err != nil {
		return nil, err
	}
	local, err := pc.Repo.Refs(ctx, git.Branches)
	if err != nil {
		return nil, err
	}
	position := &change.Position{Branch: branch, Commit: local[pc.Target.Ref]}
	for ref := range local {
		if namesClash(ref, pc.Target.Ref) {
			return nil, fault.Failed(fault.CodeBranchInUse, "git cannot have a branch %s beside the one called %s", plain.Line(branch), plain.Line(ref.Branch())).
				Then(chooseAnotherName)
		}
	}
	if pc.proposes {
		if err := pc.checkNameIsNotSpent(ctx, position.Commit); err != nil {
			return nil, err
		}
	}
	obstacle, err := pc.whyNotCheckOut(ctx, *position)
	if err != nil || obstacle == "" {
		return position, err
	}
	return nil, fault.Failed(fault.CodeBranchInUse, "the local branch %s %s", plain.Line(branch), obstacle).
		Then("Nothing was changed. Publish from that branch, or give --branch another name.")
}

// whyNotCheckOut says why a local branch cannot be moved and checked out here, or returns "".
func (pc *pinnedCheckout) whyNotCheckOut(ctx context.Context, local change.Position) (obstacle string, err error) {
	if local.Commit == "" {
		return "", nil
	}
	workTree, err := pc.Repo.WorkTreeOn(ctx, local.Ref())
	if err != nil || workTree != "" {
		return "is checked out in " + plain.Line(workTree), err
	}
	// What the remote once had is not this clone's own work, even if it has been dropped since.
	former, err := pc.about(local.Ref()).formerTips(ctx)
	if err != nil {
		return "", err
	}
	safe := append(former, pc.position.Commit)
	own, err := pc.Repo.Commits(ctx, git.Range{Include: []git.ID{local.Commit}, Exclude: append(safe, pc.remote.Have...)})
	if err != nil || len(own) == 0 {
		return "", err
	}
	return "has " + plain.Count(len(own), "unpublished commit") + " of its own", nil
}

// startFromDefault puts the first push for a pull request on the default branch's tip, as a publish to that one would.
// Where that is not plain, the work goes out as it is, and its pull request waits for a sync.
func (pc *pinnedCheckout) startFromDefault(ctx context.Context, staging *outgoing.Staging) error {
	if !pc.proposes || pc.remoteTip() != "" || pc.remote.DefaultTip() == "" || staging.Head == "" {
		return nil
	}
	if err := pc.checkHasNothingDropped(ctx, staging.Head); err != nil {
		return err
	}
	trial := pc.about(pc.remote.Default())
	if err := trial.skipLandedWork(ctx, staging.Head); err != nil {
		return err
	}
	merged, err := trial.PredictMerge(ctx, pc.remote, staging.Commit)
	if err == nil && merged != "" {
		var state *moveState
		state, err = pc.inspectMove(ctx, staging.Commit, merged)
		if err == nil {
			err = pc.refuseUnpublished(state.edited())
		}
	}
	if fault.Is(err, fault.CodeConflict) || fault.Is(err, fault.CodeFileInTheWay) || fault.Is(err, fault.CodeUnrelatedHistory) {
		return nil
	}
	pc.Target.Start = pc.remote.Default()
	return err
}
