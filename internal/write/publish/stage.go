package publish

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/write/change"
	"wikitool/internal/write/failpoint"
)

// clockTick is how far a file's time may lag behind the clock.
const clockTick = 20 * time.Millisecond

// stageEdits takes the edits that are in scope, as they are now.
func (pc *pinnedCheckout) stageEdits(ctx context.Context, scope outgoing.Scope, message string) (staging *outgoing.Staging, err error) {
	// git takes no heed of wikitool's lock, and a switch changes the files well before it changes HEAD.
	attempt := func() error {
		if err := change.CheckGitLocks(ctx, change.CommitLocks(pc.Repo, "")...); err != nil {
			return err
		}
		began := time.Now().Add(-clockTick)
		unchanged := change.WatchIndex(pc.Repo)
		if err := failpoint.Reach(ctx, failpoint.StageEdits); err != nil {
			return err
		}
		staging, err = outgoing.Stage(ctx, pc.Draft, scope, message)
		if !unchanged() || fileVanished(err) {
			return change.Changed("the checkout")
		} else if err != nil {
			return err
		}
		if err := pc.position.Check(ctx, pc.Repo); err != nil {
			return err
		}
		if staging.Head != pc.position.Commit {
			return pc.position.Moved()
		}
		return pc.checkNotHalfSaved(staging, began)
	}
	err = pc.underLock(ctx, pc.Repo, func() error { return change.Retry(ctx, attempt) })
	return staging, err
}

// checkNotHalfSaved notices a file that was staged in the moment between an editor's emptying it and writing it again.
func (pc *pinnedCheckout) checkNotHalfSaved(staging *outgoing.Staging, began time.Time) error {
	emptyBlob := pc.Repo.BlobID(nil)
	for _, c := range staging.Changes {
		if c.New.ID != emptyBlob || staging.UserIndex[c.New.Path].ID == emptyBlob {
			continue
		}
		// A filter may empty a file for good, but does not touch it.
		if info, err := os.Lstat(pc.Repo.Abs(c.New.Path)); err == nil && info.Size() > 0 && info.ModTime().After(began) {
			return change.Changed(c.New.Path)
		}
	}
	return nil
}

// fileVanished reports whether git lost sight of a file, as it does when an editor saves just then.
func fileVanished(err error) bool {
	failure, ok := errors.AsType[*git.Error](err)
	if !ok {
		return false
	}
	said := func(words string) bool { return strings.Contains(failure.Stderr, words) }
	return said("unable to stat") || said("short read") || said("No such file")
}
