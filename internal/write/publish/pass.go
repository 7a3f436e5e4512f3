package publish

import (
	"fmt"

	"wikitool/gates"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
)

// The names by which an approval travels.
const (
	// ConfirmEnv carries a token to the pre-push hook.
	ConfirmEnv = "WIKITOOL_CONFIRM"
	// PassEnv carries a pass from publish to the pre-push hook.
	PassEnv = "WIKITOOL_PASS"
)

// Pass stands for exactly these moves of refs, in the wiki at repo's root. Publish hands it to
// the pre-push hook, which then need not measure the push again. Unlike a token, it names
// commits rather than content, so it is good for one push only.
func Pass(repo *git.Repo, updates ...outgoing.Update) string {
	return pass([]string{"root " + string(repo.Prefix)}, updates)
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
func CommitPass(repo *git.Repo, head, tree git.ID) string {
	return Pass(repo, outgoing.Update{Ref: git.HEAD, Old: head, New: tree})
}
