package gates

import "testing"

func TestProtected(t *testing.T) {
	policy := Policy{Immutable: []string{"raw"}, AppendOnly: []string{"**/log.md"}}
	const changed = "immutable, but changed or removed: raw/a.md"
	const shortened = "append-only, but loses lines: log.md"
	testGate(t, Protected, true, []gateCase{
		{name: "nothing is protected by default", change: changeOf(deleted("raw/a.md"), deleted("log.md"))},
		{name: "a new immutable file", change: changeOf(added("raw/a.md", 1)), policy: policy},
		{name: "a move into the immutable folder", change: changeOf(renamed("a.md", "raw/a.md")), policy: policy},
		{name: "a folder with a longer name", change: changeOf(deleted("rawhide/a.md")), policy: policy},
		{name: "an immutable file grows", change: changeOf(resized("raw/a.md", 1, 2)), policy: policy, reason: changed},
		{name: "an immutable file is deleted", change: changeOf(deleted("raw/a.md")), policy: policy, reason: changed},
		{name: "an immutable file is moved out", change: changeOf(renamed("raw/a.md", "a.md")), policy: policy, reason: changed},
		{name: "a log grows", change: changeOf(resized("log.md", 1, 2)), policy: policy},
		{name: "a log loses a line", change: changeOf(resized("log.md", 2, 1)), policy: policy, reason: shortened},
		{name: "a log is renamed", change: changeOf(renamed("log.md", "old.md")), policy: policy, reason: shortened},
		{name: "a log outside the wiki", change: changeOf(deleted("../log.md")), policy: policy},
		{name: "both kinds", change: changeOf(deleted("log.md"), deleted("raw/a.md")), policy: policy, reason: changed + "; " + shortened},
	})
}

func TestAlwaysConfirm(t *testing.T) {
	policy := Policy{AlwaysConfirm: []string{"safety", "**/dose.md"}, Uncounted: []string{"safety"}}
	const listed = "listed under always_confirm: "
	testGate(t, Protected, true, []gateCase{
		{name: "another file", change: changeOf(added("a.md", 1), added("../dose.md", 1)), policy: policy},
		{name: "a new file", change: changeOf(added("safety/a.md", 1)), policy: policy, reason: listed + "safety/a.md"},
		{name: "one more line", change: changeOf(resized("cat/dose.md", 1, 2)), policy: policy, reason: listed + "cat/dose.md"},
		{name: "a deletion", change: changeOf(deleted("dose.md")), policy: policy, reason: listed + "dose.md"},
		{name: "a move out", change: changeOf(renamed("safety/a.md", "a.md")), policy: policy, reason: listed + "safety/a.md"},
		{name: "a move in", change: changeOf(renamed("a.md", "safety/a.md")), policy: policy, reason: listed + "safety/a.md"},
		{name: "only in the history", change: changeOf(File{Path: "dose.md", Status: Transient}), policy: policy, reason: listed + "dose.md"},
	})
}
