// Package publish moves work between a checkout and its remote without losing any of it.
//
// [Publish] stages the edits, asks the remote what it has, runs the gates, commits,
// brings in the remote's commits and pushes; job.attempt has those steps in order.
// [Undo] takes the same way with a commit that reverses the last publish. [Sync] only
// brings commits in. [Review] and the previews measure, and change nothing. [Approve] stops before
// the push, and signs; [ApproveBranch] signs what someone else has pushed.
//
// Work may go to the branch of a pull request instead of the one that is checked out; chooseBranch
// decides that. Such a branch ends when the forge merges it, which fate finds out from commits alone.
//
// Editors and git keep working on the checkout meanwhile. So a command pins the
// branch, its commit and the edits once, and works on those. It holds the work
// tree's lock only to read them and to move the checkout, never while it waits for
// a remote, a commit hook or a person.
package publish

import (
	"context"
	"slices"
	"strings"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/change"
	gitwrite "wikitool/internal/write/git"
)

// Location names a checkout and its remote.
type Location struct {
	Root string
	// Remote is "" for the branch's own.
	Remote string
	// Branch is the branch to publish to. If it is "", the checkout and the policy decide.
	Branch string
	// Attended is true if a person is there to answer git's questions.
	Attended bool
}

// pinnedCheckout is one command's view of a checkout and its remote. It is pinned to the branch and
// the commit at which the command found it.
type pinnedCheckout struct {
	*outgoing.Checkout
	// position is where the command found the checkout, or has moved it since. Any other move is someone else's.
	position change.Position
	// remote is what the remote had when it was last asked.
	remote outgoing.Remote
	// tipsBeforeListing is where this clone believed the remote's branches to be, just before it asked.
	tipsBeforeListing map[git.Ref]git.ID
	// trackingTips is where their tracking refs were then, or have been moved to since.
	trackingTips map[git.Ref]git.ID
	// offline is true if the remote is taken as it was last fetched.
	offline bool
	// home is the target of the branch that is checked out. A command may turn to another.
	home outgoing.Target
	// switchTo is the local branch that a publish checks out once the gates have agreed, or nil.
	switchTo *change.Position
	// proposes is true if the target is the branch of a pull request.
	proposes bool
	// landed is the newest commit here whose work the default branch has squashed or rebased, if the next merge is with that branch.
	landed git.ID
	// mode says whether the command may change the checkout. If not, it takes no lock.
	mode access
	// droppedEdits is the commit that keeps what a choice has dropped of this side, or "".
	droppedEdits git.ID
	// hangUp ends the connection to the remote, if one is shared.
	hangUp func()
	// undoes is set once an undo has been staged.
	undoes *Undone
}

// shareConnection has all the command's calls to the remote take one connection.
func (pc *pinnedCheckout) shareConnection(ctx context.Context) {
	if len(pc.Target.URLs) > 0 {
		pc.Repo, pc.hangUp = gitwrite.ShareConnection(ctx, pc.Repo, pc.GitConfig, pc.Target.URLs[0])
	}
}

// Close ends the work with git and with the remote.
func (pc *pinnedCheckout) Close() {
	if pc.hangUp != nil {
		pc.hangUp()
	}
	pc.Checkout.Close()
}

// access says whether a command may change the checkout.
type access int

const (
	readOnly access = iota
	readWrite
)

// open pins the branch and finds its target. The result must be closed.
func open(ctx context.Context, location Location, dir outgoing.Direction, mode access) (*pinnedCheckout, error) {
	loader, repo, err := openRepository(ctx, location, mode)
	if err != nil {
		return nil, err
	}
	if location.Branch != "" {
		dir = outgoing.ToNamedBranch
		if err := checkIsBranchName(ctx, repo, location.Branch); err != nil {
			return nil, err
		}
	}
	pc := &pinnedCheckout{mode: mode}
	err = pc.underLock(ctx, repo, func() error {
		if err := change.CheckNoOperation(ctx, repo); err != nil {
			return err
		}
		pc.Checkout, err = outgoing.OpenCheckout(ctx, loader, repo, location.Remote, dir)
		if err != nil {
			return err
		}
		pc.home = pc.Target
		return pc.pin(ctx)
	})
	if err != nil && pc.Checkout != nil {
		pc.Close()
	}
	if err == nil {
		pc.shareConnection(ctx)
	}
	return pc, err
}

// openRepository returns the wiki's repository, set up to reach a remote.
func openRepository(ctx context.Context, location Location, mode access) (*corpus.Loader, *git.Repo, error) {
	loader, err := corpus.OpenInGit(ctx, location.Root, corpus.Options{ReadOnly: mode == readOnly})
	if err != nil {
		return nil, nil, err
	}
	repo := loader.Repo()
	timeout, err := config.NetworkTimeout(repo.Root())
	if err != nil {
		return nil, nil, err
	}
	repo = repo.WithTimeout(timeout)
	if !location.Attended {
		repo = repo.Unattended()
	}
	return loader, repo, nil
}

// about returns a view of another of the remote's branches. It is for asking, and must not move the checkout.
func (pc *pinnedCheckout) about(branch git.Ref) *pinnedCheckout {
	view := *pc
	view.Checkout = new(*pc.Checkout)
	view.Target.Ref = branch
	view.Target.Start = ""
	return &view
}

// underLock runs read while no other wikitool command writes, and after what a killed one left is settled.
func (pc *pinnedCheckout) underLock(ctx context.Context, repo *git.Repo, read func() error) error {
	if pc.mode == readOnly {
		if err := change.CheckSettled(ctx, repo); err != nil {
			return err
		}
		return read()
	}
	writer, err := change.Lock(ctx, change.In(repo))
	if err != nil {
		return err
	}
	defer writer.Unlock()
	return read()
}

// pin notes where the target's branch stands. It refuses a checkout that git is in the middle of changing.
func (pc *pinnedCheckout) pin(ctx context.Context) error {
	locks := change.CommitLocks(pc.Repo, pc.Target.Branch)
	// git pushes even if it cannot move the tracking ref, which would then stay behind unnoticed.
	if tracking := pc.Repo.RefLock(pc.Target.TrackingRef()); pc.Target.Tracked && !slices.Contains(locks, tracking) {
		locks = append(locks, tracking)
	}
	if err := change.CheckGitLocks(ctx, locks...); err != nil {
		return err
	}
	index, err := pc.Repo.ReadIndex(ctx)
	if err != nil {
		return err
	}
	if name := index.FirstUnmerged(); name != "" {
		return fault.Failed(fault.CodeUnmerged, "git has an unresolved conflict in %s", plain.Line(name)).
			Then("Resolve it, and mark it with `git add`.")
	}
	pc.position = change.Position{Branch: pc.Target.Branch}
	pc.position.Commit, err = pc.Repo.Tip(ctx, pc.position.Ref())
	return err
}

// maxRestarts bounds how often a command starts over because the branch has moved.
const maxRestarts = 10

// repin pins the same branch anew, for a command that starts over. It fails if another is checked out.
func (pc *pinnedCheckout) repin(ctx context.Context) error {
	return pc.underLock(ctx, pc.Repo, func() error {
		if err := pc.pin(ctx); err != nil {
			return err
		}
		return pc.position.Check(ctx, pc.Repo)
	})
}

// movedOnlyBy reports whether the branch has moved since it was pinned, and the reflog gives each move a reason with that prefix.
func (pc *pinnedCheckout) movedOnlyBy(ctx context.Context, prefix string) bool {
	reasons, known := pc.Repo.ReasonsSince(ctx, pc.position.Ref(), pc.position.Commit)
	byOther := func(reason string) bool { return !strings.HasPrefix(reason, prefix) }
	return known && len(reasons) > 0 && !slices.ContainsFunc(reasons, byOther)
}
