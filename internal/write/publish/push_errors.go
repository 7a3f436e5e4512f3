package publish

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"wikitool/internal/config"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/text/plain"
	gitwrite "wikitool/internal/write/git"
	"wikitool/internal/write/publish/forge"
)

// afterFailedPush asks the remote what became of a push. It returns nil if the commit
// is there after all, errTryAgain if another push got in the way, and else the reason.
func (j *job) afterFailedPush(ctx context.Context, r *race, commit git.ID, pushErr error) error {
	rejection, rejected := errors.AsType[*gitwrite.Rejection](pushErr)
	cutOff := wasCutOff(pushErr)
	lease := j.remoteTip()
	repo := j.Repo
	switch {
	case cutOff:
		const briefly = 5 * time.Second
		repo = repo.WithTimeout(min(repo.Timeout(), briefly))
		pushErr = &unansweredPush{error: pushErr}
	case rejected && rejection.Contended && hookRefusal(pushErr) == "":
		r.backOff(ctx)
	default:
		return pushErr
	}
	if err := j.queryRemoteThrough(ctx, repo); err != nil {
		return cmp.Or(ctx.Err(), pushErr)
	}
	if j.remoteTip() != "" {
		if arrived, _ := j.Repo.IsAncestor(ctx, commit, j.remoteTip()); arrived {
			j.recordRemoteTip(ctx, j.remoteTip())
			return nil
		}
	}
	if cutOff {
		return pushErr
	}
	return r.decide(j.remoteTip() != lease, pushErr)
}

// unansweredPush is a push that ended without an answer. A remote that has all the data may yet take it.
type unansweredPush struct{ error }

func (u *unansweredPush) Unwrap() error { return u.error }

// hookRefusal returns the message with which wikitool's own hook, here or on the server, refused a push, or "".
func hookRefusal(err error) string {
	failure, ok := errors.AsType[*git.Error](err)
	if !ok || !strings.Contains(failure.Stderr, report.RefusedMark) {
		return ""
	}
	return failure.Stderr
}

// wasCutOff reports whether a push failed before the remote said what became of it.
func wasCutOff(err error) bool {
	_, rejected := errors.AsType[*gitwrite.Rejection](err)
	failure, gitFailed := errors.AsType[*git.Error](err)
	if !gitFailed || rejected {
		return isSilence(err)
	}
	// git exits with 1 when the user's hook says no, and with 128 when the connection breaks.
	return failure.Exit != 1 || strings.Contains(failure.Stderr, "remote failure") || strings.Contains(failure.Stderr, "hung up")
}

// maskedError hides the credentials in an error. A server that refuses one may quote it.
type maskedError struct{ error }

func (m maskedError) Error() string { return secrets.Mask(m.error.Error()) }
func (m maskedError) Unwrap() error { return m.error }

// hintAfterPush returns the next step after the push of a commit has failed.
func (j *job) hintAfterPush(ctx context.Context, commit git.ID, err error) string {
	rejection, rejected := errors.AsType[*gitwrite.Rejection](err)
	_, noAnswer := errors.AsType[*unansweredPush](err)
	refusal := forge.OtherRefusal
	if rejected {
		refusal = forge.WhyRefused(rejection.Cause.Stderr, j.Target.Ref == j.remote.Default())
	}
	switch {
	case refusal == forge.Secret:
		return j.hintAfterSecret(ctx, commit)
	case refusal == forge.ProtectedBranch:
		return j.hintAfterProtectedBranch(ctx, commit)
	case errors.Is(err, gitwrite.ErrNoPushOptions):
		return "Run the command again without --push-option."
	case errors.Is(err, errKeptLosing):
		return "Run `wikitool publish` again."
	case rejected && rejection.Locked:
		return "If no other push is under way, remove that lock file on the remote, then run `wikitool publish` again."
	case isSilence(err):
		return "The remote may yet take it; `wikitool publish` finds out, and sends nothing twice. " + slowRemoteHint
	case noAnswer:
		return "Fix the cause above, then run `wikitool publish` again. If the remote has taken the push after all, that sends nothing twice."
	}
	return "Fix the cause above, then run `wikitool publish` again."
}

func (j *job) hintAfterProtectedBranch(ctx context.Context, commit git.ID) string {
	name, err := j.nameForBranch(ctx, alreadyCommitted(commit))
	if err != nil {
		name = "NAME"
	}
	command := plain.Shell("wikitool", "publish", "--branch", name)
	if j.CommandFor != nil {
		command = j.CommandFor(name)
	}
	hint := "The forge protects " + plain.Line(j.Target.RemoteBranch()) + ". This takes the commit to a branch of its own, for a pull request:\n  " + command
	if on, _ := j.usesPullRequests(ctx); !on {
		hint += "\nWith publish.pull_requests: true in " + config.FileName + ", every publish goes that way."
	}
	return hint
}

func (j *job) hintAfterSecret(ctx context.Context, commit git.ID) string {
	const found = "The forge has found a credential.\n"
	_, bases, err := j.Repo.CommitsAndBases(ctx, git.Range{Include: []git.ID{commit}, Exclude: j.remote.Have})
	if err == nil {
		bases, err = j.Repo.Independent(ctx, bases)
	}
	if err != nil {
		return found + "Take it out of every commit that is not pushed yet, and publish again."
	}
	return found + report.SecretRemoval(git.MoveToFront(bases, j.ontoTip())) + "Take the credential out of the text, and publish again."
}
