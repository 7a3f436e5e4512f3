package gates_test

import (
	"testing"

	"wikitool/gates"
)

func TestWhatASignatureClears(t *testing.T) {
	large := []gates.File{{Path: "essay.md", Status: gates.Added, Added: 1200}}
	secret := []gates.Secret{{Kind: "key", Fingerprint: "f"}}
	signatures := gates.Policy{Signatures: true}
	for name, c := range map[string]struct {
		change              gates.Change
		policy              gates.Policy
		goes, goesWithToken bool
		cleared             int
	}{
		"a routine change":            {policy: signatures, goes: true, goesWithToken: true},
		"unsigned":                    {change: gates.Change{Files: large}, policy: signatures},
		"signed":                      {change: gates.Change{Files: large, Signed: true}, policy: signatures, goes: true, goesWithToken: true, cleared: 1},
		"signed, with no approvers":   {change: gates.Change{Files: large, Signed: true}, goesWithToken: true},
		"signed, with a credential":   {change: gates.Change{Files: large, Signed: true, Secrets: secret}, policy: signatures, cleared: 1},
		"another default branch":      {change: gates.Change{ReplacesDefault: true}, policy: signatures},
		"the same, with no approvers": {change: gates.Change{ReplacesDefault: true}, goes: true, goesWithToken: true},
		"another wiki's approvers":    {change: gates.Change{OtherWikis: []string{"a/"}, UnsignedWikis: []string{"a/"}}},
		"signed for this wiki alone":  {change: gates.Change{OtherWikis: []string{"a/"}, UnsignedWikis: []string{"a/"}, Signed: true}, policy: signatures},
		"signed, to the wrong remote": {
			change: gates.Change{URLs: []string{"https://example.org/a"}, Signed: true},
			policy: gates.Policy{Signatures: true, AllowList: &gates.AllowList{}},
		},
	} {
		v := gates.Evaluate(c.change, c.policy)
		if v.Allows("") != c.goes || v.Allows(v.Token) != c.goesWithToken || len(v.Cleared) != c.cleared {
			t.Errorf("%s: %+v", name, v)
		}
	}
}
