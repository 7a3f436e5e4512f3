// Package publish moves work between a checkout and its remote without losing
// any of it: it fetches, commits, rebases and pushes, and keeps the allow-list
// and the record of approvals.
package publish

import (
	"cmp"
	"context"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/edit"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/lock"
	"wikitool/internal/outgoing"
	"wikitool/internal/plain"
)

// Where names a checkout and its remote.
type Where struct {
	Root string
	// Remote is "" for the branch's own.
	Remote string
	// Attended is true if a person is there to answer git's questions.
	Attended bool
}

// session is one command's hold on a checkout.
type session struct {
	*outgoing.Checkout
	remote outgoing.Remote
	// former is where the target had stood before remote was listed.
	former []string
	unlock func()
}

// access says whether a session may change the checkout.
type access bool

const (
	look   access = false
	change access = true
)

func open(ctx context.Context, w Where, dir outgoing.Direction, mode access) (_ *session, err error) {
	loader, err := corpus.Open(ctx, w.Root, corpus.Options{ReadOnly: mode == look})
	if err != nil {
		return nil, err
	}
	repo := loader.Repo()
	if repo == nil {
		return nil, git.NotRepository(w.Root)
	}
	if !w.Attended {
		repo = repo.Unattended()
	}
	s := &session{unlock: func() {}}
	if mode == change {
		if s.unlock, err = lock.Take(ctx, repo.SharedFile("publish.lock")); err != nil {
			return nil, err
		}
	}
	defer func() {
		if err != nil {
			s.unlock()
		}
	}()
	if err := checkSettled(ctx, repo); err != nil {
		return nil, err
	}
	if mode == change {
		// Half of a move must not be published either.
		if err := cmp.Or(edit.Recover(ctx, loader), recoverWork(ctx, repo)); err != nil {
			return nil, err
		}
	}
	if s.Checkout, err = outgoing.OpenCheckout(ctx, loader, repo, w.Remote, dir); err != nil {
		return nil, err
	}
	// git pushes even if it cannot move the tracking ref, which would then stay behind unnoticed.
	if s.Target.Tracked {
		if err := lockedOut(lasting(ctx, refLock(repo, s.Target.TrackingRef()))); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

func (s *session) close() {
	s.Close()
	s.unlock()
}

// checkSettled refuses a checkout that git is in the middle of changing.
func checkSettled(ctx context.Context, repo *git.Repo) error {
	if op := repo.Operation(); op != "" {
		return fault.Failed("operation-in-progress", "a git %s is half done", op).
			Then("Finish it with `git %[1]s --continue`, or give it up with `git %[1]s --abort`.", op)
	}
	if err := lockedOut(StaleLocks(ctx, repo)); err != nil {
		return err
	}
	unmerged, err := repo.Output(ctx, "ls-files", "--unmerged", "-z")
	if records := git.Records(unmerged); len(records) > 0 {
		_, name, _ := strings.Cut(records[0], "\t")
		return fault.Failed("unmerged", "git has an unresolved conflict in %s", plain.Line(name)).Then("Resolve it, and mark it with `git add`.")
	}
	return err
}
