package publish

import (
	"context"
	"slices"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/remotes"
)

// ApproveOptions describe the approval of what a publish, or an undo, would send from this checkout.
type ApproveOptions struct {
	Location
	outgoing.Scope
	Message string
	// Undo approves the reversal of Revision or, without one, of the last publish.
	Undo     bool
	Revision string
	Approver
}

// Approve takes the steps of a publish up to the push, and puts a signed approval on top. It never switches branches,
// so that a plain `git push` can follow as well as a publish.
func Approve(ctx context.Context, o ApproveOptions) (*Approval, error) {
	options := Options{Location: o.Location, Scope: o.Scope, Message: o.Message, Revision: o.Revision}
	j := &job{Options: options, undoing: o.Undo, reviewing: true}
	if err := j.begin(ctx); err != nil {
		return nil, err
	}
	defer j.close(ctx)
	if err := remotes.Remember(j.Repo, j.AllowList); err != nil {
		return nil, err
	}
	if refusal := j.checkRemote(); refusal != nil {
		return j.refuseApproval(ctx, refusal)
	}
	res, err := j.approve(ctx, o.Approver)
	if err != nil {
		return nil, j.mentionChanges(err)
	}
	if res.Status == Refused && j.commitID != "" {
		res.Commit = &j.commitID
	}
	return res, nil
}

func (j *job) approve(ctx context.Context, who Approver) (*Approval, error) {
	staging, err := j.stageAndQueryRemote(ctx)
	if err != nil {
		return nil, err
	}
	s, err := j.newSigner(ctx, who)
	if err != nil {
		return nil, err
	}
	nothingToSend, err := j.chooseBranch(ctx, j.Branch, staging)
	if err != nil {
		return nil, err
	}
	s.branch, err = j.branchToSignFor(ctx)
	if err != nil {
		return nil, err
	}
	if nothingToSend {
		isOpen, err := j.isOpenPullRequest(ctx, s.branch)
		if err != nil {
			return nil, err
		}
		if !isOpen {
			return s.nothingToApprove(ctx)
		}
	}
	if err := j.CheckLeftOut(ctx, j.remote, staging.Head); err != nil {
		return nil, err
	}
	if err := s.checkCanCommit(ctx); err != nil {
		return nil, err
	}
	res, mergedTree, err := j.agreeAndCommit(ctx, s, staging)
	if err != nil || res.Status != Approved {
		return res, err
	}
	commit := j.position.Commit
	if mergedTree != "" && j.mayIntegrateHere() {
		commit, err = j.integrate(ctx, commit, mergedTree)
		if err != nil {
			return nil, err
		}
	}
	// A colleague has pushed the very same.
	if mergedTree != "" && commit == j.ontoTip() {
		return s.nothingToApprove(ctx)
	}
	signed, err := s.sign(ctx, commit, res)
	if err != nil {
		return nil, err
	}
	if err := j.moveCheckoutTo(ctx, signed); err != nil {
		return nil, err
	}
	j.forgetHookAdditions()
	j.about(j.Target.Onto(j.remote)).recordRemoteTip(ctx, j.ontoTip())
	return res, nil
}

// branchToSignFor returns the target or, where the policy wants pull requests, the branch that those are merged into.
func (j *job) branchToSignFor(ctx context.Context) (git.Ref, error) {
	if on, err := j.usesPullRequests(ctx); err != nil || !on {
		return j.Target.Ref, err
	}
	return j.remote.Default(), nil
}

// isOpenPullRequest reports whether the target, which the remote has in full, still has work for the branch that is signed for.
func (j *job) isOpenPullRequest(ctx context.Context, signedFor git.Ref) (bool, error) {
	if signedFor == j.Target.Ref || j.remoteTip() == "" {
		return false, nil
	}
	isThere, err := j.Repo.IsAncestor(ctx, j.position.Commit, j.remote.DefaultTip())
	if err != nil || isThere {
		return false, err
	}
	f, err := j.fateOf(ctx, j.position.Commit)
	return f.mergedUpTo == "", err
}

// mayIntegrateHere reports whether the commits that the work must be put on top of belong on the branch that is checked out.
func (j *job) mayIntegrateHere() bool {
	return j.switchTo == nil || j.Target.Onto(j.remote) == j.home.Ref
}

// agreeAndCommit puts the change to the person, and commits the edits after a yes. If a commit hook changes
// them, it asks again. It also returns the tree that the work gives on top of the remote's newer commits, or "".
func (j *job) agreeAndCommit(ctx context.Context, s *signer, staging *outgoing.Staging) (res *Approval, mergedTree git.ID, err error) {
	measured, err := j.evaluate(ctx, staging)
	if err != nil {
		return nil, "", err
	}
	if err := j.checkCanMoveCheckout(ctx, staging.Commit, measured.MergedTree); err != nil {
		return nil, "", err
	}
	toSign := measured
	if s.branch != j.Target.Ref {
		toSign, err = j.measurePullRequest(ctx, staging, measured)
		if err != nil {
			return nil, "", err
		}
	}
	res, err = s.consider(ctx, toSign)
	hasEdits := staging.Commit != staging.Head
	if err != nil || res.Status != Approved || !hasEdits {
		return res, measured.MergedTree, err
	}
	asMeasured, err := j.commitEdits(ctx, staging)
	if err != nil || asMeasured {
		return res, measured.MergedTree, err
	}
	return j.agreeAndCommit(ctx, s, alreadyCommitted(j.commitID))
}

// measurePullRequest measures all that the target would bring to the default branch, since the signature covers all of it.
func (j *job) measurePullRequest(ctx context.Context, staging *outgoing.Staging, push *report.Report) (*report.Report, error) {
	if push.MergedTree != "" && j.remoteTip() != "" {
		return nil, fault.Failed(fault.CodeBehind, "%s/%s has commits that this checkout lacks", j.Target.Remote, plain.Line(j.Target.RemoteBranch())).
			Then("Run `wikitool sync` first.")
	}
	branch := outgoing.Branch{Base: j.remote.DefaultTip(), Onto: j.remote.Default(), Head: staging.Commit, Review: true}
	if staging.Commit != staging.Head {
		branch.Uncommitted = staging.Commit
	}
	whole, err := j.MeasureForApproval(ctx, branch)
	if err != nil {
		return nil, err
	}
	whole.Since = j.Target.Remote + "/" + j.remote.Default().Branch() + " (" + whole.Since + ")"
	// The review of the push has then shown all of it, so its token serves.
	isAllInPush := slices.Equal(whole.Change.Files, push.Change.Files) && slices.Equal(whole.Change.History, push.Change.History)
	if isAllInPush && whole.Verdict.Token != "" {
		whole.Verdict.Token = push.Verdict.Token
	}
	return whole, nil
}
