package publish

import (
	"context"
	"slices"
	"time"

	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/state"
	"wikitool/internal/write/lock"
)

// Record notes in the ledger that the gates let the updates through.
func Record(ctx context.Context, repo *git.Repo, measured *report.Report, approved bool, updates ...outgoing.Update) error {
	// All work trees share the ledger, so it has a lock of its own.
	unlock, err := lock.Take(ctx, repo.SharedFile("pushes.lock"))
	if err != nil {
		return err
	}
	defer unlock()
	ledger, err := state.Read[outgoing.Ledger](outgoing.LedgerFile(repo))
	if err != nil {
		return err
	}
	var pushes []outgoing.Push
	if ledger != nil {
		// Older pushes no longer count, but undo needs the last few.
		const kept = 50
		recent := slices.IndexFunc(ledger.Pushes, func(p outgoing.Push) bool { return time.Since(p.Time) < time.Hour })
		pushes = ledger.Pushes[max(len(ledger.Pushes)-kept, 0):]
		if recent >= 0 && len(ledger.Pushes)-recent > kept {
			pushes = ledger.Pushes[recent:]
		}
	}
	files := measured.Counted()
	if approved {
		files = []string{}
	}
	for _, u := range updates {
		if u.New != "" {
			pushes = append(pushes, outgoing.Push{Time: time.Now().UTC(), Root: repo.Prefix, Ref: u.Ref, Old: u.Old, New: u.New, Files: files, Approved: approved})
		}
	}
	return state.Write(outgoing.LedgerFile(repo), outgoing.Ledger{Header: state.Current(), Pushes: pushes})
}
