// Package lock lets one command at a time work on something.
//
// [Take] waits for a lock file. Package change takes the work tree's lock with it, and each record
// that several work trees share has a lock of its own.
package lock

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"wikitool/internal/fault"

	"github.com/gofrs/flock"
)

// patience is how long a command waits for any one other to finish. In a queue that moves, it waits for its turn.
const patience = 10 * time.Second

// Take takes the lock in the named file. The system releases it when the
// process dies, so it is never stale.
func Take(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	held := flock.New(path, flock.SetPermissions(0o666))
	for {
		taken := lastTaken(path)
		wait, cancel := context.WithTimeout(ctx, patience)
		_, err := held.TryLockContext(wait, 20*time.Millisecond)
		cancel()
		switch {
		case err == nil:
			_ = os.Chtimes(path, time.Time{}, time.Now()) // if that is not allowed, others only wait less long
			return func() { _ = held.Close() }, nil       // closing the file releases it whatever the error
		case !errors.Is(err, context.DeadlineExceeded):
			return nil, err
		case ctx.Err() != nil, lastTaken(path).Equal(taken):
			return nil, fault.Failed(fault.CodeLocked, "another wikitool command is still working in this repository").
				Then("Wait for it to end, then run this one again.")
		}
	}
}

// lastTaken returns the time of the lock's file, which each holder sets.
func lastTaken(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
