package outgoing

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"wikitool/internal/git"
	"wikitool/internal/state"
	"wikitool/internal/text/relpath"
)

// Ledger lists the pushes that the gates let through, oldest first. An entry is
// written before its push and counts only once the remote has its commit, so a
// crash cannot hide a push, and a dry run spends nothing.
type Ledger struct {
	state.Header
	Pushes []Push `json:"pushes"`
}

// Push is one ref's update.
type Push struct {
	Time time.Time `json:"time"`
	// Root is the wiki's folder from the top of the repository, with a trailing slash, or "".
	Root     relpath.Repo `json:"root"`
	Ref      git.Ref      `json:"ref"`
	Old      git.ID       `json:"old"`
	New      git.ID       `json:"new"`
	Files    []string     `json:"files"`
	Approved bool         `json:"approved"`
}

// LedgerFiles returns the paths of the ledger, which all work trees share, and of its spare copy. That
// lies outside wikitool's folder, so that clearing the folder does not reset the hourly limit.
func LedgerFiles(repo *git.Repo) []string {
	return []string{repo.SharedFile("pushes.json"), filepath.Join(repo.CommonDir, "wikitool-ledger.json")}
}

// ReadLedger returns the pushes of whichever copy is the more recent.
func ReadLedger(repo *git.Repo) ([]Push, error) {
	var newest []Push
	for _, file := range LedgerFiles(repo) {
		ledger, err := state.Read[Ledger](file)
		if err != nil {
			return nil, err
		}
		if ledger != nil && lastPushTime(ledger.Pushes).After(lastPushTime(newest)) {
			newest = ledger.Pushes
		}
	}
	return newest, nil
}

func lastPushTime(pushes []Push) time.Time {
	if len(pushes) == 0 {
		return time.Time{}
	}
	return pushes[len(pushes)-1].Time
}

// ArrivedPushes returns the wiki's pushes that keep accepts, and that have arrived: their commits are behind the remote's tips.
func ArrivedPushes(ctx context.Context, repo *git.Repo, tips []git.ID, keep func(Push) bool) ([]Push, error) {
	pushes, err := ReadLedger(repo)
	if err != nil || len(pushes) == 0 {
		return nil, err
	}
	pushes = slices.DeleteFunc(pushes, func(p Push) bool { return p.Root != repo.Prefix || !keep(p) })
	ids := make([]git.ID, len(pushes))
	for i, p := range pushes {
		ids[i] = p.New
	}
	present, err := repo.PresentCommits(ctx, ids)
	if err != nil {
		return nil, err
	}
	pending, err := repo.Commits(ctx, git.Range{Include: present, Exclude: tips})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(pushes, func(p Push) bool { return !slices.Contains(present, p.New) || slices.Contains(pending, p.New) }), nil
}

// recentFiles returns the files that reached the remote in the last hour, since the last approval.
func recentFiles(ctx context.Context, repo *git.Repo, tips []git.ID) ([]string, error) {
	pushes, err := ArrivedPushes(ctx, repo, tips, func(p Push) bool { return time.Since(p.Time) < time.Hour })
	var files []string
	for _, p := range pushes {
		files = append(files, p.Files...)
		if p.Approved {
			files = nil
		}
	}
	return files, err
}
