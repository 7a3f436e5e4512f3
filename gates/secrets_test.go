package gates

import "testing"

func TestSecrets(t *testing.T) {
	inFile := Secret{Kind: "private key", Path: "a.md", Line: 3, Fingerprint: "f1"}
	inMessage := Secret{Kind: "password", Line: 1, Fingerprint: "f2"}
	both := Change{Secrets: []Secret{inFile, inMessage}}
	testGate(t, Secrets, false, []gateCase{
		{name: "none", change: changeOf(added("a.md", 1))},
		{name: "in a file and in a message", change: both, reason: "2 credentials: a.md:3 (private key), message:1 (password)"},
		{name: "one false alarm", change: both, policy: Policy{AllowedSecrets: []string{"f1"}}, reason: "1 credential: message:1 (password)"},
		{
			name:   "the line of a commit's version is not given as the file's",
			change: Change{Secrets: []Secret{{Kind: "key", Path: "a.md", Line: 3, Commit: "0123456789abcdef", OnlyInCommit: true}}},
			reason: "1 credential: a.md as commit 0123456789 has it, line 3 (key)",
		},
		{
			name: "in names", change: Change{Secrets: []Secret{{Kind: "key", Path: "a.md", Name: FileName}, {Kind: "key", Name: RefName}}},
			reason: "2 credentials: the name a.md (key), the name of a branch or a tag (key)",
		},
		{name: "only false alarms", change: both, policy: Policy{AllowedSecrets: []string{"f1", "f2"}}},
	})
}
