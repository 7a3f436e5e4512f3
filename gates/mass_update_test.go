package gates

import "testing"

func TestMassUpdate(t *testing.T) {
	drafts := Policy{Uncounted: []string{"drafts"}}
	source := func(f File) File {
		f.Source = true
		f.Old.Page = false
		f.New.Page = false
		return f
	}
	noLongerAPage := renamed("a.md", "a.txt")
	noLongerAPage.New.Page = false
	transient := File{Path: "gone.md", Status: Transient, Added: 1000}
	testGate(t, MassUpdate, true, []gateCase{
		{name: "nine files", change: changeOf(manyAdded("%d.md", 9)...)},
		{name: "ten files", change: changeOf(manyAdded("%d.md", 10)...), reason: "10 files (confirm at 10)"},
		{name: "a raised limit", change: changeOf(manyAdded("%d.md", 10)...), policy: Policy{Limits: Limits{Files: 11}}},
		{name: "uncounted files", change: changeOf(manyAdded("drafts/%d.md", 10)...), policy: drafts},
		{name: "files outside the wiki", change: changeOf(manyAdded("../src/%d.go", 10)...)},
		{
			name:   "a move out of the uncounted folder",
			change: changeOf(append(manyAdded("%d.md", 9), renamed("drafts/a.md", "a.md"))...), policy: drafts,
			reason: "10 files (confirm at 10)",
		},

		{name: "999 lines", change: changeOf(added("a.md", 999))},
		{
			name: "added and removed lines together", change: changeOf(added("a.md", 600), resized("b.md", 2000, 1600)),
			reason: "1,000 changed lines (confirm at 1,000)",
		},
		{name: "lines that only the history has", change: changeOf(transient), reason: "1,000 changed lines (confirm at 1,000)"},
		{name: "a new source of any length", change: changeOf(source(added("raw/a.md", 5000)))},
		{name: "an edited source", change: changeOf(source(resized("raw/a.md", 1, 1001))), reason: "1,000 changed lines (confirm at 1,000)"},

		{name: "two deleted pages", change: Change{Pages: 100, Files: []File{deleted("a.md"), deleted("b.md")}}},
		{
			name:   "three deleted pages, one by a new name",
			change: Change{Pages: 100, Files: []File{deleted("b.md"), deleted("c.md"), noLongerAPage}},
			reason: "3 deleted pages (confirm at 3)",
		},
		{name: "a third of the wiki", change: Change{Pages: 3, Files: []File{deleted("a.md")}}},
		{name: "half of the wiki", change: Change{Pages: 2, Files: []File{deleted("a.md")}}, reason: "1 of the wiki's 2 pages would go"},

		{name: "a page cut to a fifth", change: changeOf(resized("a.md", 20, 4)), reason: "emptied: a.md"},
		{name: "a page cut to a quarter", change: changeOf(resized("a.md", 20, 5))},
		{name: "a short page cut to nothing", change: changeOf(resized("a.md", 19, 0))},

		{name: "19 files in an hour", change: Change{Files: manyAdded("new%d.md", 1), Recent: numbered("%d.md", 18)}},
		{
			name: "20 files in an hour", change: Change{Files: manyAdded("new%d.md", 1), Recent: numbered("%d.md", 19)},
			reason: "20 files within an hour, with those already published (confirm at 20)",
		},
		{name: "the same file again counts once", change: Change{Files: manyAdded("%d.md", 5), Recent: numbered("%d.md", 19)}},

		{name: "another branch is rewritten", change: Change{Refs: []Ref{{Name: "refs/heads/topic", Discarded: []string{"c"}}}}},
		{
			name: "the default branch is rewritten", change: Change{Refs: []Ref{{Name: "refs/heads/main", Default: true, Discarded: []string{"c", "d"}}}},
			reason: "the default branch, main, would be rewritten and lose 2 commits",
		},
		{
			name: "the default branch is deleted", change: Change{Refs: []Ref{{Name: "refs/heads/main", Default: true, Deleted: true}}},
			reason: "the default branch, main, would be deleted",
		},
	})
}
