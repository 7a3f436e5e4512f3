package change

import (
	"context"
	"errors"
	"slices"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/state"
	"wikitool/internal/text/plain"
)

// recover settles what a killed command left. The caller holds the lock, so that command is no longer running.
func (w *Writer) recover(ctx context.Context) error {
	err := w.recoverJournal(ctx)
	if err == nil {
		err = w.recoverVersion1(ctx)
	}
	if _, explained := errors.AsType[*fault.Error](err); explained || err == nil {
		return err
	}
	return fault.Failed(fault.CodeWrite, "cannot settle a change that was interrupted: %w", err).
		Then("No text is lost. Fix the cause, and run the command again.")
}

func (w *Writer) recoverJournal(ctx context.Context) error {
	record, err := state.Read[journal](w.stateFile(journalFile))
	if err != nil {
		return err
	}
	if record == nil {
		return w.unlockIndex()
	}
	t := &transaction{Writer: w, journal: *record}
	mustStay := t.Phase == done
	switch {
	case t.Phase != swapping:
	case t.Checkout != nil:
		mustStay, err = t.checkoutMustStay(ctx)
	default:
		mustStay = t.editMustStay(ctx)
	}
	if err != nil {
		return err
	}
	if mustStay {
		return t.finish(ctx)
	}
	return t.takeBack(ctx)
}

// editMustStay reports whether an interrupted change to files must stay as it is, and tells the user either way.
func (t *transaction) editMustStay(ctx context.Context) bool {
	var names []string
	for _, path := range t.paths() {
		names = append(names, t.name(t.abs(path)))
	}
	const shown = 5
	files := plain.List(names, shown)
	var obstacle string
	switch {
	case t.gitChangedFilesSince(ctx):
		obstacle = "a commit has changed them since"
	case slices.ContainsFunc(t.Swaps, t.oldContentIsGone):
		obstacle = "the temporary files with their old content have been deleted"
	default:
		Notify(ctx, "an earlier command did not finish, so its change to %s is taken back", files)
		return false
	}
	Notify(ctx, "an earlier command did not finish its change to %s. Those files stay as they are, because %s. `wikitool lint` shows any link that is left broken", files, obstacle)
	return true
}

// paths returns every path that the transaction changes.
func (t *transaction) paths() []storedPath {
	var paths []storedPath
	for _, s := range t.Swaps {
		paths = append(paths, s.Path)
	}
	for _, r := range t.Renames {
		paths = append(paths, r.From, r.To)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// gitChangedFilesSince reports whether a commit, a pull or a switch has changed any of the transaction's
// files since it began. Taking it back would then revert committed work, and the next publish would send that.
func (t *transaction) gitChangedFilesSince(ctx context.Context) bool {
	if t.Repo == nil {
		return false
	}
	head, err := t.Repo.Head(ctx)
	if err == nil && head == t.Head {
		return false
	}
	var changes []git.Change
	if err == nil {
		changes, err = t.Repo.Diff(ctx, t.Head, head)
	}
	paths := t.paths()
	// If git cannot tell, the old commit has been gone for long.
	return err != nil || slices.ContainsFunc(changes, func(c git.Change) bool {
		_, found := slices.BinarySearch(paths, storedPath(c.New.Path))
		return found
	})
}

// oldContentIsGone reports whether a swap was made, and what it displaced is no longer there, as after `git clean -x`.
func (t *transaction) oldContentIsGone(s *swap) bool {
	temp := t.abs(s.Temp)
	if s.creates() || s.Old == s.New || exists(temp) || exists(temp+asideSuffix) {
		return false
	}
	return holdsNew(s, t.abs(s.Path)) || holdsNew(s, t.abs(t.finalPath(s.Path)))
}

// finalPath returns the name that a file has once the transaction's renames are made.
func (t *transaction) finalPath(path storedPath) storedPath {
	for _, r := range t.Renames {
		if r.From == path {
			return r.To
		}
	}
	return path
}

// CheckSettled is for commands that only read, and so cannot settle a change. It
// fails if another command is in the middle of one, or was killed while it was.
func CheckSettled(ctx context.Context, repo *git.Repo) error {
	record := In(repo).stateFile(journalFile)
	halfMade := func() bool {
		j, err := state.Read[journal](record)
		return holdsIndexLock(repo) || err == nil && j != nil && j.Phase == swapping
	}
	if !halfMade() || len(LocksThatStay(ctx, record, indexLock(repo))) == 0 || !halfMade() {
		return nil
	}
	return fault.Failed(fault.CodeLocked, "another wikitool command is changing the checkout, or was interrupted while it did").
		Then("Run `wikitool sync`, which waits for that command or takes its work back.")
}
