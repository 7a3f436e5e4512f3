package publish

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/plain"
)

// StaleLocks returns the lock files of git's that would stop a commit.
func StaleLocks(ctx context.Context, repo *git.Repo) []string {
	names := []string{filepath.Join(repo.GitDir, "index.lock"), filepath.Join(repo.GitDir, "HEAD.lock")}
	head, _ := os.ReadFile(filepath.Join(repo.GitDir, "HEAD"))
	if ref, ok := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: "); ok {
		names = append(names, refLock(repo, ref))
	}
	return lasting(ctx, names...)
}

func refLock(repo *git.Repo, ref string) string { return filepath.Join(repo.CommonDir, ref+".lock") }

// lasting returns those of the lock files that exist. It waits a little,
// since an editor's own git commands hold one for a moment.
func lasting(ctx context.Context, names ...string) []string {
	for deadline := time.Now().Add(time.Second); ; time.Sleep(50 * time.Millisecond) {
		locks := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			_, err := os.Lstat(name)
			return err != nil
		})
		if len(locks) == 0 || time.Now().After(deadline) || ctx.Err() != nil {
			return locks
		}
	}
}

func lockedOut(locks []string) error {
	if len(locks) == 0 {
		return nil
	}
	return fault.Failed("git-locked", "git has left a lock: %s", strings.Join(locks, ", ")).
		Then("If no git command is running, remove it and run this command again: %s", plain.Shell(append([]string{"rm"}, locks...)...))
}
