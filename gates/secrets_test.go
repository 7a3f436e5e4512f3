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
		{name: "only false alarms", change: both, policy: Policy{AllowedSecrets: []string{"f1", "f2"}}},
	})
}
