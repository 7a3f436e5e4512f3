package publish

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/change"
	"wikitool/internal/write/failpoint"
	gitwrite "wikitool/internal/write/git"
	"wikitool/internal/write/publish/forge"
)

// integrateAndPush puts the pinned commit on top of the remote's tip, and pushes it. If measured is
// nil, it runs the gates first. When another push gets there first, it starts again from that same
// commit, so that a token stays good.
func (j *job) integrateAndPush(ctx context.Context, measured *report.Report) (*Result, error) {
	local := j.position.Commit
	var attempts race
	for {
		var err error
		if measured == nil {
			measured, err = j.evaluate(ctx, alreadyCommitted(local))
			if err != nil {
				return nil, err
			}
			if !j.obtainConfirmation(measured) {
				// Back on the commit that was measured, so that the token shown stays good.
				return newResult(Refused, measured, local), j.moveCheckoutTo(ctx, local)
			}
		}
		commit := local
		if measured.MergedTree != "" {
			commit, err = j.integrate(ctx, local, measured.MergedTree)
			if err != nil {
				return nil, err
			}
		}
		commit, err = j.recordConfirmation(ctx, commit, measured.Verdict.Token)
		if err != nil {
			return nil, err
		}
		if err := j.moveCheckoutTo(ctx, commit); err != nil {
			return nil, err
		}
		if commit == j.ontoTip() {
			return j.finishWithNothingToSend(ctx)
		}
		if err := j.checkBeforePush(ctx, commit); err != nil {
			return nil, err
		}
		err = j.push(ctx, measured, commit)
		if err != nil {
			err = j.afterFailedPush(ctx, &attempts, commit, err)
		}
		switch {
		case err == nil:
			return j.finishPublished(ctx, measured, commit), nil
		case hookRefusal(err) != "":
			refused := newResult(Refused, measured, commit)
			refused.HookMessage = hookRefusal(err)
			return refused, nil
		case errors.Is(err, context.Canceled):
			return nil, err
		case !errors.Is(err, errTryAgain):
			return nil, fault.Failed(fault.CodePushFailed, "the push to %s failed: %w", j.Target.Remote, maskedError{error: err}).
				Then("Your work is safe in the local commit %s. %s", git.Short(commit), j.hintAfterPush(ctx, commit, err))
		}
		dropped, err := j.droppedAncestor(ctx, local)
		if err != nil {
			return nil, err
		}
		if dropped != "" {
			return nil, j.rewrittenError(dropped)
		}
		// The push may have lost to the forge, which deletes a branch as it merges it.
		if j.proposes {
			nothingToSend, err := j.checkIsOpen(ctx, commit)
			if err != nil {
				return nil, err
			}
			if nothingToSend {
				return j.finishWithNothingToSend(ctx)
			}
		}
		measured = nil
	}
}

// checkBranchName refuses a new branch that the remote cannot store beside its others.
func (j *job) checkBranchName() error {
	for ref := range j.remote.Tips {
		if !namesClash(ref, j.Target.Ref) {
			continue
		}
		clash := fault.Failed(fault.CodePushFailed, "%s cannot have a branch %s, since it has one called %s", j.Target.Remote, j.Target.RemoteBranch(), plain.Line(ref.Branch()))
		if j.switchTo != nil {
			return clash.Then(chooseAnotherName)
		}
		return clash.Then("Nothing was changed. Rename yours with `git branch -m NAME`, and run the command again.")
	}
	return nil
}

// checkBeforePush refuses to send a commit that has been taken off its branch. A switch, or a newer commit, changes nothing about it.
func (j *job) checkBeforePush(ctx context.Context, commit git.ID) error {
	tip, err := j.Repo.Tip(ctx, j.position.Ref())
	if err != nil || tip == commit {
		return err
	}
	if tip == "" {
		return j.position.Moved()
	}
	onBranch, err := j.Repo.IsAncestor(ctx, commit, tip)
	if err != nil {
		return err
	}
	if !onBranch {
		return j.position.Moved()
	}
	change.Notify(ctx, "%s has gained commits while this command was running; they are not a part of this publish", j.position.Branch)
	return nil
}

// push sends the commit, with a pass that tells the pre-push hook that the gates have seen it.
func (j *job) push(ctx context.Context, measured *report.Report, commit git.ID) error {
	// A lease alone would allow a rewind.
	if j.remoteTip() != "" && !j.Repo.IsKnownParent(ctx, j.remoteTip(), commit) {
		if ok, err := j.Repo.IsAncestor(ctx, j.remoteTip(), commit); err != nil || !ok {
			return cmp.Or(err, errors.New("the commit does not descend from the remote's"))
		}
	}
	if err := j.checkURLsAreSame(ctx); err != nil {
		return err
	}
	update := outgoing.Update{Ref: j.Target.Ref, Old: j.remoteTip(), New: commit}
	if err := failpoint.Reach(ctx, failpoint.RecordPush); err != nil {
		return err
	}
	if err := Record(ctx, j.Repo, measured, update); err != nil {
		return err
	}
	o := gitwrite.PushOptions{
		Remote:  j.Target.Remote,
		Ref:     update.Ref,
		Lease:   update.Old,
		Commit:  commit,
		Env:     []string{PassEnv + "=" + Pass(j.Repo, update)},
		Options: j.PushOptions,
	}
	if j.Token != "" {
		o.Pass = PassOption(update)
	}
	if err := failpoint.Reach(ctx, failpoint.Push); err != nil {
		return err
	}
	var err error
	j.serverLines, err = gitwrite.Push(ctx, j.Repo, o)
	if err == nil && measured.Policy.Signatures {
		j.noteEnforcement(ctx, j.serverLines)
	}
	return err
}

// checkURLsAreSame comes just before a push, since a hook may have changed the remote's URL after the gate saw it.
func (pc *pinnedCheckout) checkURLsAreSame(ctx context.Context) error {
	if urls, err := pc.Repo.PushURLs(ctx, pc.Target.Remote); err != nil || !slices.Equal(urls, pc.Target.URLs) {
		return cmp.Or(err, errors.New("the remote's URL changed during the publish"))
	}
	return nil
}

// checkPushOptions refuses, before anything is committed, what git would refuse later, and what must not go out.
func checkPushOptions(options []string) error {
	for _, option := range options {
		if option == "" || strings.ContainsAny(option, "\n\x00") {
			return fault.Usage(fault.CodeUsage, "a push option must be one line of text, not %q", secrets.Mask(option)).Then("Nothing was changed. Correct the option.")
		}
		if len(secrets.Find([]byte(option))) > 0 {
			return fault.Usage(fault.CodeUsage, "the push option %q holds a credential", secrets.Mask(option)).Then("Nothing was changed. Take it out of the option.")
		}
	}
	return nil
}

// finishPublished does the bookkeeping after a push. The work is out, so no failure here fails the command.
func (j *job) finishPublished(ctx context.Context, measured *report.Report, commit git.ID) *Result {
	j.forgetHookAdditions()
	if !j.Target.Tracked {
		j.recordRemoteTip(ctx, commit)
	}
	j.followTarget(ctx)
	res := newResult(Published, measured, commit)
	if j.Target.Ref != j.remote.Default() {
		res.PullRequest = forge.PullRequestAddress(j.serverLines)
	}
	// Whatever the gates held back has been approved.
	res.Gates = res.Gates[:0]
	res.Token = ""
	res.Attention = res.Attention[:0]
	res.Groups = res.Groups[:0]
	// An edit that was saved meanwhile may have been merged too.
	res.Merged = append(res.Merged[:0], j.Merged...)
	res.Commits = slices.DeleteFunc(res.Commits, func(c report.Commit) bool { return c.ID == j.commitID })
	return res
}
