package publish

import (
	"context"
	"fmt"
	"slices"
	"time"

	"wikitool/gates"
	"wikitool/internal/atomicfile"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/state"
	"wikitool/internal/write/lock"
)

// The names by which an approval travels.
const (
	// ConfirmEnv carries a token to the pre-push hook.
	ConfirmEnv = "WIKITOOL_CONFIRM"
	// PassEnv carries a pass from publish to the pre-push hook.
	PassEnv = "WIKITOOL_PASS"
)

// Pass stands for exactly these moves of refs, as judged for the wiki at repo's root.
func Pass(repo *git.Repo, updates ...outgoing.Update) string {
	return pass([]string{"root " + repo.Prefix}, updates)
}

// PassOption returns the push option that tells a server's hook that a person approved these moves.
func PassOption(updates ...outgoing.Update) string { return "wikitool-pass=" + pass(nil, updates) }

func pass(facts []string, updates []outgoing.Update) string {
	for _, u := range updates {
		facts = append(facts, fmt.Sprintf("update %s %s %s", u.Ref, u.Old, u.New))
	}
	return gates.Token(facts...)
}

// CommitPass stands for the commit of a tree that the gates have let through, for the pre-commit hook.
func CommitPass(repo *git.Repo, head, tree string) string {
	return Pass(repo, outgoing.Update{Ref: "HEAD", Old: head, New: tree})
}

func save[T any](path string, record T) error {
	data, err := state.Encode(record)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data, 0o666)
}

// Record notes in the ledger that the gates let the updates through.
func Record(ctx context.Context, repo *git.Repo, report *outgoing.Report, approved bool, updates ...outgoing.Update) error {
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
	files := report.Counted()
	if approved {
		files = []string{}
	}
	for _, u := range updates {
		if u.New != "" {
			pushes = append(pushes, outgoing.Push{Time: time.Now().UTC(), Root: repo.Prefix, Ref: u.Ref, Old: u.Old, New: u.New, Files: files, Approved: approved})
		}
	}
	return save(outgoing.LedgerFile(repo), outgoing.Ledger{Header: state.Current(), Pushes: pushes})
}
