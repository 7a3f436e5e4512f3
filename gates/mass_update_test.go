package gates

import (
	"strings"
	"testing"
)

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

func TestMassUpdateWeighsWordsAndBytes(t *testing.T) {
	// losing is a page of so many lines and words, of which some are left and some are lost. The rest has moved.
	losing := func(path string, lines, words, left, lost int) File {
		f := resized(path, lines, lines)
		f.Old.Words = words
		f.New.Words = left
		f.LostWords = lost
		return f
	}
	oneLine := func(bytes int) File { return File{Path: "a.md", Status: Added, Added: 1, Bytes: bytes} }
	image := func(bytes int) File { return File{Path: "a.png", Status: Added, Bytes: bytes, Binary: true} }
	source := File{Path: "raw/a.txt", Status: Added, Source: true, Bytes: 9_000_000}
	testGate(t, MassUpdate, true, []gateCase{
		{name: "999 lost words", change: changeOf(losing("a.md", 9, 5000, 4001, 999))},
		{
			name: "1,000 in two pages", change: changeOf(losing("a.md", 9, 5000, 4600, 400), losing("b.md", 9, 5000, 4400, 600)),
			reason: "1,000 lost words, from b.md and 1 more (confirm at 1,000)",
		},
		{name: "a raised limit", change: changeOf(losing("a.md", 9, 5000, 4000, 1000)), policy: Policy{Limits: Limits{LostWords: 2000}}},
		{name: "an uncounted page", change: changeOf(losing("a.md", 9, 5000, 0, 5000)), policy: Policy{Uncounted: []string{"a.md"}}},

		{name: "blank lines in place of text", change: changeOf(losing("a.md", 20, 40, 0, 40)), reason: "emptied: a.md"},
		{name: "a few long lines cut to a fifth", change: changeOf(losing("a.md", 3, 100, 20, 80)), reason: "emptied: a.md"},
		{name: "a short note", change: changeOf(losing("a.md", 3, 99, 0, 99))},
		{name: "the words have moved", change: changeOf(losing("a.md", 3, 500, 0, 10))},
		{name: "a page is rewritten", change: changeOf(losing("a.md", 3, 500, 500, 500))},

		{name: "a long line", change: changeOf(oneLine(999_999))},
		{name: "a line of a megabyte", change: changeOf(oneLine(1_000_000)), reason: "1,000,000 bytes of text (confirm at 1,000,000)"},
		{name: "a photo", change: changeOf(image(9_999_999))},
		{name: "a long source", change: changeOf(source)},
		{name: "a photo and a source", change: changeOf(image(1_000_000), source), reason: "10,000,000 bytes (confirm at 10,000,000)"},
	})
}

func TestAMoveCountsAsWhatItIs(t *testing.T) {
	drafts := Policy{Uncounted: []string{"drafts"}}
	long := func(from, to string) File {
		f := renamed(from, to)
		f.Source = strings.HasPrefix(to, "raw/")
		f.Old.Page = !strings.HasPrefix(from, "raw/")
		f.New.Page = !f.Source
		f.Old.Lines = 1000
		f.New.Lines = 1000
		return f
	}
	const lines = "1,000 changed lines (confirm at 1,000)"
	testGate(t, MassUpdate, true, []gateCase{
		{name: "among pages", change: changeOf(long("a.md", "b.md")), policy: drafts},
		{name: "among sources", change: changeOf(long("raw/a.md", "raw/b.md")), policy: drafts},
		{name: "among uncounted files", change: changeOf(long("drafts/a.md", "drafts/b.md")), policy: drafts},
		{name: "a source becomes a page", change: changeOf(long("raw/a.md", "a.md")), reason: lines},
		{name: "a page becomes a source", change: changeOf(long("a.md", "raw/a.md")), reason: lines},
		{name: "out of uncounted", change: changeOf(long("drafts/a.md", "a.md")), policy: drafts, reason: lines},
		{
			name: "into uncounted", policy: drafts, reason: "3 deleted pages (confirm at 3)",
			change: changeOf(renamed("a.md", "drafts/a.md"), renamed("b.md", "drafts/b.md"), renamed("c.md", "drafts/c.md")),
		},
	})
}
