package change

import (
	"context"

	"wikitool/internal/write/failpoint"
	gitwrite "wikitool/internal/write/git"
)

// SwitchReason starts what HEAD's reflog says of a switch away from a branch.
func SwitchReason(from string) string { return "switch from " + from + " to " }

// switchBranch ends a move to another branch. It moves that branch first, so that HEAD never
// names a commit which the index does not match. The change counts once HEAD names the branch.
func (t *transaction) switchBranch(ctx context.Context) error {
	c := t.Checkout
	other := c.SwitchTo
	if err := CheckGitLocks(ctx, refLocks(t.Repo, other.Branch)...); err != nil {
		return err
	}
	err := gitwrite.UpdateRef(ctx, t.Repo, gitwrite.RefUpdate{Ref: other.Ref(), Old: other.Commit, New: c.To, Reason: c.Reason})
	if err != nil {
		if tip, _ := t.Repo.Tip(ctx, other.Ref()); tip != other.Commit {
			return other.Moved()
		}
		return err
	}
	if err := failpoint.Reach(ctx, failpoint.SwitchBranch); err != nil {
		return err
	}
	if err := c.From.Check(ctx, t.Repo); err != nil {
		return err
	}
	err = gitwrite.SetHead(ctx, t.Repo, other.Ref(), SwitchReason(c.From.Branch)+other.Branch)
	// Ctrl-C can end git just after it has done the work.
	if hasHappened, _ := c.hasHappened(ctx, t.Repo); hasHappened {
		return nil
	}
	return err
}

// restoreOtherBranch takes back the move of a branch that was about to be checked out, unless someone has moved it since.
func (t *transaction) restoreOtherBranch(ctx context.Context) error {
	c := t.Checkout
	if c.SwitchTo == nil || c.SwitchTo.Commit == c.To {
		return nil
	}
	ref := c.SwitchTo.Ref()
	tip, err := t.Repo.Tip(ctx, ref)
	if err != nil || tip != c.To {
		return err
	}
	workTree, err := t.Repo.WorkTreeOn(ctx, ref)
	if err != nil || workTree != "" {
		return err
	}
	return gitwrite.UpdateRef(ctx, t.Repo, gitwrite.RefUpdate{Ref: ref, Old: c.To, New: c.SwitchTo.Commit, Reason: "take back"})
}
