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
func Record(ctx context.Context, repo *git.Repo, measured *report.Report, updates ...outgoing.Update) error {
	// All work trees share the ledger, so it has a lock of its own.
	unlock, err := lock.Take(ctx, repo.SharedFile("pushes.lock"))
	if err != nil {
		return err
	}
	defer unlock()
	pushes, err := outgoing.ReadLedger(repo)
	if err != nil {
		return err
	}
	pushes = stillNeeded(pushes)
	// Every review offers a token. One that no gate asked for must not restart the hour, or an agent could do that at will.
	approved := len(measured.Verdict.Trips)+len(measured.Verdict.Cleared) > 0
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
	for _, file := range outgoing.LedgerFiles(repo) {
		if err := state.Write(file, outgoing.Ledger{Header: state.Current(), Pushes: pushes}); err != nil {
			return err
		}
	}
	return nil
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

// lastPush returns the wiki's newest entry in the ledger that keep accepts, or the zero value. It need not have arrived.
func (pc *pinnedCheckout) lastPush(keep func(outgoing.Push) bool) (outgoing.Push, error) {
	pushes, err := outgoing.ReadLedger(pc.Repo)
	for _, p := range slices.Backward(pushes) {
		if p.Root == pc.Repo.Prefix && keep(p) {
			return p, nil
		}
	}
	return outgoing.Push{}, err
}
