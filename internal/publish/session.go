// Package publish moves work between a checkout and its remote without losing
// any of it: it fetches, commits, rebases and pushes, and keeps the allow-list
// and the record of approvals.
package publish

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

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
	if locks := StaleLocks(ctx, repo); len(locks) > 0 {
		return fault.Failed("git-locked", "git has left a lock: %s", strings.Join(locks, ", ")).
			Then("If no git command is running, remove it and run this command again: %s", plain.Shell(append([]string{"rm"}, locks...)...))
	}
	unmerged, err := repo.Output(ctx, "ls-files", "--unmerged", "-z")
	if records := git.Records(unmerged); len(records) > 0 {
		_, name, _ := strings.Cut(records[0], "\t")
		return fault.Failed("unmerged", "git has an unresolved conflict in %s", plain.Line(name)).Then("Resolve it, and mark it with `git add`.")
	}
	return err
}

// StaleLocks returns the lock files of git's that would stop a commit. It waits
// a little, since an editor's own git commands hold one for a moment.
func StaleLocks(ctx context.Context, repo *git.Repo) []string {
	locks := lockFiles(repo)
	for deadline := time.Now().Add(time.Second); len(locks) > 0 && time.Now().Before(deadline) && ctx.Err() == nil; locks = lockFiles(repo) {
		time.Sleep(50 * time.Millisecond)
	}
	return locks
}

func lockFiles(repo *git.Repo) []string {
	names := []string{filepath.Join(repo.GitDir, "index.lock"), filepath.Join(repo.GitDir, "HEAD.lock")}
	head, _ := os.ReadFile(filepath.Join(repo.GitDir, "HEAD"))
	if ref, ok := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: "); ok {
		names = append(names, filepath.Join(repo.CommonDir, ref+".lock"))
	}
	var found []string
	for _, name := range names {
		if _, err := os.Lstat(name); err == nil {
			found = append(found, name)
		}
	}
	return found
}
