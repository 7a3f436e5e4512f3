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
		pushes = stillNeeded(ledger.Pushes)
	}
	files := measured.Counted()
	if approved {
		files = []string{}
	}
	for _, u := range updates {
		if u.New != "" {
			pushes = append(pushes, outgoing.Push{
				Time:     time.Now().UTC(),
				Root:     repo.Prefix,
				Ref:      u.Ref,
				Old:      u.Old,
				New:      u.New,
				Files:    files,
				Approved: approved,
			})
		}
	}
	return state.Write(outgoing.LedgerFile(repo), outgoing.Ledger{Header: state.Current(), Pushes: pushes})
}

// stillNeeded returns the pushes of the last hour, which count towards a limit, and at least the last few, for an undo.
func stillNeeded(pushes []outgoing.Push) []outgoing.Push {
	const forUndo = 50
	first := max(len(pushes)-forUndo, 0)
	if recent := slices.IndexFunc(pushes, func(p outgoing.Push) bool { return time.Since(p.Time) < time.Hour }); recent >= 0 {
		first = min(first, recent)
	}
	return pushes[first:]
}
