package publish

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"wikitool/internal/git"
	"wikitool/internal/outgoing/report"
	gitwrite "wikitool/internal/write/git"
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

// hintAfterPush returns the next step after a push that has failed.
func hintAfterPush(err error) string {
	rejection, rejected := errors.AsType[*gitwrite.Rejection](err)
	_, noAnswer := errors.AsType[*unansweredPush](err)
	switch {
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
