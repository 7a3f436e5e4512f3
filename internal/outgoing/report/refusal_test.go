package report

import (
	"fmt"
	"strings"
	"testing"

	"wikitool/gates"
	"wikitool/internal/outgoing/digest"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
)

// crowded returns a report that has much of everything, all with long names.
func crowded(withSecrets bool) *Report {
	r := &Report{Remote: strings.Repeat("r", 500), Digest: &digest.Digest{Unread: 5}, LintSettingsDiffer: true, MergedTree: "1"}
	r.Change.URLs = []string{strings.Repeat("u", 900)}
	r.Policy = gates.Policy{Immutable: []string{"**"}, AlwaysConfirm: []string{"**"}}
	for i := range 300 {
		path := fmt.Sprintf("%s%d/%s/AGENTS.md", strings.Repeat("f", 150), i%30, strings.Repeat("n", 150))
		text := strings.Repeat("word ", 200)
		r.Change.Files = append(r.Change.Files, gates.File{Path: path, Status: gates.Deleted, Old: gates.Version{Page: true}, Removed: 9, LostWords: 9})
		r.Change.Errors = append(r.Change.Errors, gates.Finding{Path: path, Message: text})
		r.Change.Refs = append(r.Change.Refs, gates.Ref{Name: path, Deleted: true})
		r.Commits = append(r.Commits, Commit{ID: "0123456789abcdef", Subject: text})
		r.Merged = append(r.Merged, relpath.Wiki(path))
		r.Digest.Attention = append(r.Digest.Attention, digest.Item{Path: path, Kind: digest.Lost, Message: text})
		r.Digest.Diffs = append(r.Digest.Diffs, digest.Diff{})
		r.Digest.Groups = append(r.Digest.Groups, digest.Group{Removed: text, Added: text})
		r.Digest.Moves = append(r.Digest.Moves, &textdiff.Move{From: textdiff.Place{Path: path}})
		if withSecrets {
			r.Change.Secrets = append(r.Change.Secrets, gates.Secret{Path: path, Kind: "key", Commit: "0123456789abcdef", OnlyInCommit: true})
		}
	}
	r.Verdict = gates.Evaluate(r.Change, r.Policy)
	return r
}

func TestARefusalStaysUnder8000Characters(t *testing.T) {
	for _, withSecrets := range []bool{false, true} {
		text := crowded(withSecrets).Refusal(Advice{Opening: "Nothing was changed.", Confirm: strings.Repeat("c", 2000), Review: strings.Repeat("r", 299)})
		fromServer := len(text) + len("remote: ")*strings.Count(text, "\n")
		if fromServer >= 8000 || !strings.Contains(text, "If you are an agent") {
			t.Errorf("with secrets %v, it has %d characters:\n%s", withSecrets, fromServer, text)
		}
	}
}
