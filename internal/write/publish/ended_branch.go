package publish

import (
	"cmp"
	"context"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/change"
)

// checkIsOpen refuses to add to a branch that has ended. It reports whether the default branch has all the work up to a commit.
func (pc *pinnedCheckout) checkIsOpen(ctx context.Context, work git.ID) (nothingToSend bool, err error) {
	head := pc.position.Commit
	if head == "" {
		return false, nil
	}
	f, err := pc.fateOf(ctx, head)
	if err != nil {
		return false, err
	}
	branch := plain.Line(pc.Target.RemoteBranch())
	base := plain.Line(pc.remote.Default().Branch())
	switch {
	case f.isGone:
		return false, fault.Failed(fault.CodeBranchGone, "%s", pc.describeGone()).Then("%s", pc.adviceIfGone())
	case f.mergedUpTo == work:
		change.Notify(ctx, "%s has been merged; `wikitool sync` returns to %s", branch, base)
		return true, nil
	case f.mergedUpTo != "":
		return false, pc.mergedError().Then("Nothing was pushed. Run `wikitool sync`, which returns to %s and keeps your newer work. Then publish again.", base)
	case pc.remoteTip() == "" && work == head:
		return pc.Repo.IsAncestor(ctx, head, pc.remote.DefaultTip())
	}
	return false, nil
}

func (pc *pinnedCheckout) mergedError() *fault.Error {
	return fault.Failed(fault.CodeBranchMerged, "the branch %s has been merged into %s", plain.Line(pc.Target.RemoteBranch()), plain.Line(pc.remote.Default().Branch()))
}

func (pc *pinnedCheckout) describeGone() string {
	return plain.Line(pc.Target.Remote + " has deleted the branch " + pc.Target.RemoteBranch() + ", and " +
		pc.remote.Default().Branch() + " lacks its work as it was pushed")
}

func (pc *pinnedCheckout) adviceIfGone() string {
	return "Its pull request may have been closed. To propose the work again, run `wikitool publish --branch NAME` with a new name. " +
		"To leave it on this local branch, run `" + plain.Shell("git", "switch", pc.remote.Default().Branch()) + "`."
}

// checkNameIsNotSpent refuses a target whose pull request is over. The local branch's tip may be "".
func (pc *pinnedCheckout) checkNameIsNotSpent(ctx context.Context, localTip git.ID) error {
	known, err := pc.Repo.PresentCommits(ctx, []git.ID{cmp.Or(pc.remoteTip(), localTip, pc.tipBeforeListing())})
	if err != nil || len(known) == 0 || pc.remote.DefaultTip() == "" {
		return err
	}
	f, err := pc.fateOf(ctx, known[0])
	switch {
	case err != nil:
		return err
	case f.isGone:
		return fault.Failed(fault.CodeBranchGone, "%s", pc.describeGone()).Then(chooseAnotherName)
	case f.mergedUpTo != "":
		return fault.Failed(fault.CodeBranchMerged, "the branch %s has been merged already", plain.Line(pc.Target.RemoteBranch())).Then(chooseAnotherName)
	}
	return nil
}
