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

// patience is how long a command waits for another to finish.
const patience = 10 * time.Second

// Take takes the lock in the named file. The system releases it when the
// process dies, so it is never stale.
func Take(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	wait, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	held := flock.New(path, flock.SetPermissions(0o666))
	if _, err := held.TryLockContext(wait, 20*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.Failed(fault.CodeLocked, "another wikitool command is still working in this repository").
			Then("Wait for it to end, then run this one again.")
	} else if err != nil {
		return nil, err
	}
	return func() { _ = held.Close() }, nil // closing the file releases it whatever the error
}
