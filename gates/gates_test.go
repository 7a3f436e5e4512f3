package gates_test

import (
	"fmt"
	"slices"
	"testing"

	"wikitool/gates"
)

func Example() {
	change := gates.Change{URLs: []string{"https://example.org/wiki.git"}, Files: []gates.File{{Path: "essay.md", Status: gates.Added, Added: 1200}}}
	verdict := gates.Evaluate(change, gates.Policy{})
	fmt.Println(verdict.Trips[0].Gate+":", verdict.Trips[0].Reason)
	fmt.Println(verdict.Allows(""), verdict.Allows(verdict.Token))
	// Output:
	// mass-update: 1,200 changed lines (confirm at 1,000)
	// false true
}

func TestURLsAreComparedExactly(t *testing.T) {
	list := &gates.AllowList{URLs: []string{"https://example.org/team/wiki.git", "ssh://git@example.org/wiki"}}
	for url, want := range map[string]bool{
		"https://example.org/team/wiki": true, "https://example.org/team/wiki.git/": true, "https://ann:p@ss@example.org/team/wiki": true,
		"ssh://git@example.org/wiki.git": true, "ssh://other@example.org/wiki": false, "http://example.org/team/wiki": false,
		"https://example.org/team/wiki2": false, "https://example.org/Team/wiki": false, "https://example.org.invalid/team/wiki": false,
		"https://other.invalid/@example.org/team/wiki": false, "https://other.invalid#@example.org/team/wiki": false,
	} {
		if list.Allows(url) != want {
			t.Errorf("%s: want %t", url, want)
		}
	}
}

func TestWhatATokenCovers(t *testing.T) {
	token := func(alter func(*gates.Change, *gates.Policy)) string {
		c := gates.Change{
			URLs: []string{"https://example.org/a"}, Refs: []gates.Ref{{Name: "refs/heads/main"}},
			Files: []gates.File{{Path: "a", New: gates.Version{Mode: "100644", Blob: "1"}}, {Path: "b"}},
		}
		var p gates.Policy
		alter(&c, &p)
		return gates.Evaluate(c, p).Token
	}
	same := token(func(*gates.Change, *gates.Policy) {})
	for i, alter := range []func(*gates.Change, *gates.Policy){
		func(c *gates.Change, _ *gates.Policy) { c.URLs[0] += "b" },
		func(c *gates.Change, _ *gates.Policy) { c.Refs[0].Name += "2" },
		func(c *gates.Change, _ *gates.Policy) { c.Refs[0].Discarded = []string{"c"} },
		func(c *gates.Change, _ *gates.Policy) { c.Files[0].New.Blob = "2" },
		func(c *gates.Change, _ *gates.Policy) { c.Files[0].New.Mode = "120000" },
		func(c *gates.Change, _ *gates.Policy) { c.History = []string{"3"} },
		func(c *gates.Change, _ *gates.Policy) { c.Secrets = []gates.Secret{{}} },
		func(_ *gates.Change, p *gates.Policy) { p.Limits.Files = 11 },
		func(_ *gates.Change, p *gates.Policy) { p.Limits.LostWords = 11 },
		func(_ *gates.Change, p *gates.Policy) { p.AlwaysConfirm = []string{"a"} },
	} {
		if token(alter) == same {
			t.Errorf("change %d left the token alive", i)
		}
	}
	if token(func(c *gates.Change, p *gates.Policy) {
		slices.Reverse(c.Files)
		c.Recent = []string{"x"}
		c.Pages = 99
		c.URLs[0] = "https://ann@example.org/a.git"
		p.Limits = gates.DefaultLimits()
	}) != same {
		t.Error("the token died although the change is the same")
	}
}
