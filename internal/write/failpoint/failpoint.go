// Package failpoint names the steps of a transaction and of a publish, so that
// a test can stop at each: to kill the process, to fail the step, or to run another writer.
//
// The code calls [Reach] before a step. That does nothing unless the context
// has a [Handler], and only tests and their own build of the program give it one.
package failpoint

import "context"

// Point is the moment before a step.
type Point string

// The steps of a transaction, in order.
const (
	TakeLock         Point = "take-lock"
	JournalPlan      Point = "journal-plan"
	StageFile        Point = "stage-file"
	LockIndex        Point = "lock-index"
	JournalReady     Point = "journal-ready"
	SwapFile         Point = "swap-file"
	RenameFile       Point = "rename-file"
	CheckDisplaced   Point = "check-displaced"
	SyncFolders      Point = "sync-folders"
	WriteIndex       Point = "write-index"
	MoveBranch       Point = "move-branch"
	SwitchBranch     Point = "switch-branch"
	JournalDone      Point = "journal-done"
	DiscardDisplaced Point = "discard-displaced"
	RemoveJournal    Point = "remove-journal"
)

// The steps that take a transaction back.
const (
	PutBack    Point = "put-back"
	KeepText   Point = "keep-text"
	SwapMerged Point = "swap-merged"
)

// The steps of a publish, a sync or an undo, apart from their transactions.
const (
	StageEdits     Point = "stage-edits"
	ListRemote     Point = "list-remote"
	Fetch          Point = "fetch"
	Evaluate       Point = "evaluate"
	RunCommitHooks Point = "run-commit-hooks"
	WriteCommit    Point = "write-commit"
	RunPostCommit  Point = "run-post-commit"
	Integrate      Point = "integrate"
	RenderFiles    Point = "render-files"
	ReleaseDefault Point = "release-default"
	RecordPush     Point = "record-push"
	Push           Point = "push"
	NoteTip        Point = "note-tip"
)

// Handler is called at every point. If it returns an error, the step fails with that error.
type Handler func(Point) error

type handlerKey struct{}

// With returns a context in which handle is called at every point.
func With(ctx context.Context, handle Handler) context.Context {
	return context.WithValue(ctx, handlerKey{}, handle)
}

// Reach announces a step. The caller treats an error as that step's failure.
func Reach(ctx context.Context, point Point) error {
	if handle, ok := ctx.Value(handlerKey{}).(Handler); ok {
		return handle(point)
	}
	return nil
}
