package publish

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/change"
	"wikitool/internal/write/failpoint"
	gitwrite "wikitool/internal/write/git"
)

// deliver rebases and pushes the pinned commit. With no judgement, it is judged first.
// Every round starts from that same commit, so a token outlasts a lost race.
func (j *job) deliver(ctx context.Context, judged *judgement) (*Result, error) {
	local := j.at.Commit
	var race race
	for {
		var err error
		if judged == nil {
			if judged, err = j.judge(ctx, alreadyCommitted(local)); err != nil {
				return nil, err
			}
			if !j.cleared(judged.report) {
				// Back on the commit that was judged, so that the token shown stays good.
				return result(Refused, judged.report, local), j.follow(ctx, local)
			}
		}
		commit := local
		if judged.merged != "" {
			if commit, err = j.integrate(ctx, local, judged.merged); err != nil {
				return nil, err
			}
		}
		if err := j.follow(ctx, commit); err != nil {
			return nil, err
		}
		if commit == j.tip() {
			return j.nothing(ctx)
		}
		if err := j.checkBeforePush(ctx, commit); err != nil {
			return nil, err
		}
		err = j.push(ctx, judged.report, commit)
		if err != nil {
			err = j.afterFailedPush(ctx, &race, commit, err)
		}
		if !errors.Is(err, errTryAgain) {
			return j.conclude(ctx, judged.report, commit, err)
		}
		fork, err := j.purged(ctx, local)
		if err != nil {
			return nil, err
		} else if fork != "" {
			return nil, j.rewound(fork)
		}
		judged = nil
	}
}

// checkBranchName refuses a new branch whose name is a folder of another's, or the reverse. git cannot store both.
func (j *job) checkBranchName() error {
	for ref := range j.remote.Tips {
		if strings.HasPrefix(ref, j.Target.Ref+"/") || strings.HasPrefix(j.Target.Ref, ref+"/") {
			return fault.Failed("push-failed", "%s cannot have a branch %s, since it has one called %s", j.Target.Remote, j.Target.RemoteBranch(), plain.Line(strings.TrimPrefix(ref, "refs/heads/"))).
				Then("Nothing was changed. Rename yours with `git branch -m NAME`, and run the command again.")
		}
	}
	return nil
}

// checkBeforePush refuses to send a commit that has been taken off its branch. A switch, or a newer commit, changes nothing about it.
func (j *job) checkBeforePush(ctx context.Context, commit string) error {
	tip, err := j.Repo.Resolve(ctx, j.at.Ref())
	if err != nil || tip == commit {
		return err
	}
	if tip == "" {
		return j.at.Moved()
	}
	onBranch, err := j.Repo.IsAncestor(ctx, commit, tip)
	if err != nil {
		return err
	}
	if !onBranch {
		return j.at.Moved()
	}
	change.Notify(ctx, "%s has gained commits while this command was running; they are not a part of this publish", j.at.Branch)
	return nil
}

func (j *job) push(ctx context.Context, measured *report.Report, commit string) error {
	// A lease alone would allow a rewind, and a hook may have changed the remote's URL.
	if j.tip() != "" {
		if ok, err := j.Repo.IsAncestor(ctx, j.tip(), commit); err != nil || !ok {
			return cmp.Or(err, errors.New("the commit does not descend from the remote's"))
		}
	}
	if urls, err := j.Repo.PushURLs(ctx, j.Target.Remote); err != nil || !slices.Equal(urls, j.Target.URLs) {
		return cmp.Or(err, errors.New("the remote's URL changed during the publish"))
	}
	update := outgoing.Update{Ref: j.Target.Ref, Old: j.tip(), New: commit}
	if err := failpoint.Reach(ctx, failpoint.RecordPush); err != nil {
		return err
	}
	if err := Record(ctx, j.Repo, measured, j.Token != "", update); err != nil {
		return err
	}
	o := gitwrite.PushOptions{Remote: j.Target.Remote, Ref: update.Ref, Lease: update.Old, Commit: commit, Env: []string{PassEnv + "=" + Pass(j.Repo, update)}}
	if j.Token != "" {
		o.Option = PassOption(update)
	}
	if err := failpoint.Reach(ctx, failpoint.Push); err != nil {
		return err
	}
	return gitwrite.Push(ctx, j.Repo, o)
}

// afterFailedPush asks the remote what became of a push. It returns nil if the commit
// is there after all, errTryAgain if another push got in the way, and else the reason.
func (j *job) afterFailedPush(ctx context.Context, r *race, commit string, pushErr error) error {
	rejection, rejected := errors.AsType[*gitwrite.Rejection](pushErr)
	failure, gitFailed := errors.AsType[*git.Error](pushErr)
	// git exits with 1 when the user's hook says no, and with 128 when the connection breaks.
	brokenOff := isSilence(pushErr) || gitFailed && !rejected && (failure.Exit != 1 || strings.Contains(failure.Stderr, "remote failure") || strings.Contains(failure.Stderr, "hung up"))
	lease := j.tip()
	repo := j.Repo
	switch {
	case brokenOff:
		const briefly = 5 * time.Second
		repo = repo.WithTimeout(min(repo.Timeout(), briefly))
		pushErr = &unanswered{pushErr}
	case rejected && rejection.Contended && !refusedByHook(pushErr):
		r.backOff(ctx)
	default:
		return pushErr
	}
	if err := j.surveyThrough(ctx, repo); err != nil {
		return cmp.Or(ctx.Err(), pushErr)
	}
	if j.tip() != "" {
		if arrived, _ := j.Repo.IsAncestor(ctx, commit, j.tip()); arrived {
			j.noteTip(ctx, j.tip())
			return nil
		}
	}
	if brokenOff {
		return pushErr
	}
	return r.decide(j.tip() != lease, pushErr)
}

// unanswered is a push that ended without a verdict. A remote that has all the data may yet take it.
type unanswered struct{ error }

func (u *unanswered) Unwrap() error { return u.error }

func refusedByHook(err error) bool {
	failure, ok := errors.AsType[*git.Error](err)
	return ok && strings.Contains(failure.Stderr, report.RefusedMark)
}

// conclude turns the outcome of the last push into a result.
func (j *job) conclude(ctx context.Context, measured *report.Report, commit string, err error) (*Result, error) {
	if failure, _ := errors.AsType[*git.Error](err); refusedByHook(err) {
		r := result(Refused, measured, commit)
		r.HookMessage = failure.Stderr
		return r, nil
	}
	if errors.Is(err, context.Canceled) {
		return nil, err
	} else if err != nil {
		return nil, fault.Failed("push-failed", "the push to %s failed: %w", j.Target.Remote, err).
			Then("Your work is safe in the local commit %s. %s", git.Short(commit), stepAfter(err))
	}
	// The work is out. What follows is bookkeeping, which the next fetch would also put right.
	j.forgetHookAdditions()
	if !j.Target.Tracked {
		j.noteTip(ctx, commit)
	}
	if key := "branch." + j.Target.Branch; j.Settings.Get(key+".remote") == "" && gitwrite.SetConfig(ctx, j.Repo, key+".remote", j.Target.Remote) == nil {
		_ = gitwrite.SetConfig(ctx, j.Repo, key+".merge", j.Target.Ref)
	}
	r := result(Published, measured, commit)
	r.Gates, r.Token = r.Gates[:0], ""
	r.Commits = slices.DeleteFunc(r.Commits, func(c report.Commit) bool { return c.ID == j.made })
	return r, nil
}

// stepAfter returns the next step after a push that has failed.
func stepAfter(err error) string {
	rejection, rejected := errors.AsType[*gitwrite.Rejection](err)
	_, noVerdict := errors.AsType[*unanswered](err)
	switch {
	case errors.Is(err, errOutraced):
		return "Run `wikitool publish` again."
	case rejected && rejection.Locked:
		return "If no other push is under way, remove that lock file on the remote, then run `wikitool publish` again."
	case isSilence(err):
		return "The remote may yet take it; `wikitool publish` finds out, and sends nothing twice. " + slowRemoteHint
	case noVerdict:
		return "Fix the cause above, then run `wikitool publish` again. If the remote has taken the push after all, that sends nothing twice."
	}
	return "Fix the cause above, then run `wikitool publish` again."
}
