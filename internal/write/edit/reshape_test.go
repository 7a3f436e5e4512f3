package edit

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/fault"
)

// assertFiles checks that a folder has exactly those files.
func assertFiles(t *testing.T, d sandbox.Dir, want sandbox.Files) {
	t.Helper()
	count := 0
	d.Must(fs.WalkDir(os.DirFS(d.Path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		count++
		if text, isWanted := want[name]; !isWanted || d.Read(name) != text {
			t.Errorf("%s is\n%q\nwant\n%q", name, d.Read(name), text)
		}
		return nil
	}))
	if count != len(want) {
		t.Errorf("there are %d files, want %d", count, len(want))
	}
}

func TestMerges(t *testing.T) {
	for _, c := range []struct {
		name          string
		before, after sandbox.Files
		disagreements []Disagreement
	}{
		{
			name: "links follow, and keep their words",
			before: sandbox.Files{
				"x/old.md": "# Slugs\n\n[up](../new.md) [me](#notes) ![i](i.png)\n\n## Notes\n\nSlimy ^id\n", "x/i.png": "",
				"new.md": "# Pests\n\nSee [[old]].\n\n## Notes\n",
				"a.md":   "[[old]] [[x/old]] [[old#Notes]] ![[old]] [[old#^id]] [n](x/old.md#notes) [[new#Notes]] `[[old]]`\n",
			},
			after: sandbox.Files{
				"x/i.png": "",
				"new.md": "---\naliases: [Slugs, old]\n---\n# Pests\n\nSee [[#Slugs|old]].\n\n## Notes\n\n" +
					"## Slugs\n\n[up](new.md) [me](#notes-1) ![i](x/i.png)\n\n### Notes\n\nSlimy ^id\n",
				"a.md": "[[new|old]] [[new]] [[new#Slugs#Notes]] ![[new#Slugs]] [[new#^id]] [n](new.md#notes-1) [[new#Notes]] `[[old]]`\n",
			},
		},
		{
			name: "fields are joined or named",
			before: sandbox.Files{
				"old.md": "---\ntitle: Old one\ntags: [a, b]\nsow: May # or June\nby: Ann\ndraft: true\nmaker:\nnote: |\n  Long\n---\nText\n",
				"new.md": "---\ntitle: New\ntags:\n  - b\nsow: April\nby: Ann\n---\n",
			},
			after: sandbox.Files{
				"new.md": "---\ntitle: New\ntags:\n  - b\n  - a\nsow: April\nby: Ann\nmaker:\nnote: |\n  Long\naliases: [Old one, old]\n---\n\n" +
					"## Old one\n\n```yaml\n# Fields from before the merge\nsow: May # or June\ndraft: true\n```\n\nText\n",
			},
			disagreements: []Disagreement{{Field: "sow", Kept: "April", Other: "May"}, {Field: "draft", Other: "true"}},
		},
		{
			name: "labels stay apart",
			before: sandbox.Files{
				"old.md": "A[^1] [site] [b][site] `[^1]`\n\n[^1]: Old note\n\n[site]: https://old.example\n",
				"new.md": "B[^1] [site]\n\n[^1]: New note\n\n[site]: https://new.example\n",
			},
			after: sandbox.Files{
				"new.md": "---\naliases: [old]\n---\nB[^1] [site]\n\n[^1]: New note\n\n[site]: https://new.example\n\n" +
					"## old\n\nA[^1-2] [site][site-2] [b][site-2] `[^1]`\n\n[^1-2]: Old note\n\n[site-2]: https://old.example\n",
			},
		},
		{
			name:   "underlined headings, and other line ends",
			before: sandbox.Files{"old.md": "\ufeffOld\n===\n\nPart\n----\nText", "new.md": "# New\r\n"},
			after:  sandbox.Files{"new.md": "---\r\naliases: [Old]\r\n---\r\n# New\r\n\r\n## Old\r\n\r\n### Part\r\nText\r\n"},
		},
		{
			name:   "attributes stay on their own side",
			before: sandbox.Files{"old.adoc": "= Old\n:staff:\n\nifdef::web[Web]\n", "new.adoc": "= New\n:web:\n\nifdef::staff[Staff]\n"},
			after:  sandbox.Files{"new.adoc": "= New\n:web:\n:aliases: Old\n\nifdef::staff[Staff]\n\n== Old\n:web!:\n:staff:\n\nifdef::web[Web]\n"},
		},
		{
			name:   "attributes after an author line stay attributes",
			before: sandbox.Files{"old.adoc": "= Old\nA Gardener\n:bed: by \\\nthe gate\n:row: 2\nv1.2\n:crop: kale\n\n{crop}\n", "new.adoc": "= New\n"},
			after:  sandbox.Files{"new.adoc": "= New\n:aliases: Old\n\n== Old\nA Gardener\n\n:bed: by \\\nthe gate\n:row: 2\nv1.2\n\n:crop: kale\n\n{crop}\n"},
		},
		{
			name:   "a title after a comment is still the heading",
			before: sandbox.Files{"old.adoc": "// draft\n:bed: two\n= Old\n\n== Part\n", "new.adoc": "= New\n"},
			after:  sandbox.Files{"new.adoc": "= New\n:aliases: Old\n\n// draft\n:bed: two\n== Old\n\n=== Part\n"},
		},
		{
			name:   "an author with an initial, between a comment and a conditional",
			before: sandbox.Files{"old.adoc": "= Old\n////\na\n\nb\n////\nA. Gardener\nifndef::web[:bed: two]\n", "new.adoc": "= New\n"},
			after:  sandbox.Files{"new.adoc": "= New\n:aliases: Old\n\n== Old\n////\na\n\nb\n////\n{empty}A. Gardener\n\nifndef::web[:bed: two]\n"},
		},
		{
			name:   "a default stays the value",
			before: sandbox.Files{"old.adoc": "ifndef::bed[:bed: two]\n= Old\n\n{bed} {row}\n", "new.adoc": "= New\nifndef::web[:row: 1]\n:bed: two\n"},
			after:  sandbox.Files{"new.adoc": "= New\nifndef::web[:row: 1]\n:bed: two\n:aliases: Old\n\n:bed!:\n:row!:\nifndef::bed[:bed: two]\n== Old\n\n{bed} {row}\n"},
		},
		{
			name:   "text does not become a link",
			before: sandbox.Files{"old.md": "# Old\n\nSee [1].\n", "new.md": "[1]: https://example.org\n"},
			after:  sandbox.Files{"new.md": "---\naliases: [Old]\n---\n[1]: https://example.org\n\n## Old\n\nSee \\[1].\n"},
		},
		{
			name: "AsciiDoc",
			before: sandbox.Files{
				"old.adoc": "= Old\n:bed: two\n\n<<_notes>>\n\n== Notes\n", "new.adoc": "= New\n:bed: one\n\n== Notes\n",
				"a.adoc": "xref:old.adoc#_notes[n] <<old.adoc#,o>>\n",
			},
			after: sandbox.Files{
				"new.adoc": "= New\n:bed: one\n:aliases: Old\n\n== Notes\n\n== Old\n:bed: two\n\n<<_notes_2>>\n\n=== Notes\n",
				"a.adoc":   "xref:new.adoc#_notes_2[n] <<new.adoc#,o>>\n",
			},
			disagreements: []Disagreement{{Field: "bed", Kept: "one", Other: "two"}},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := sandbox.New(t, c.before)
			res, err := Merge(t.Context(), Options{Root: d.Path}, "old", "new")
			d.Must(err)
			assertFiles(t, d, c.after)
			if !slices.Equal(res.Disagreements, c.disagreements) || len(res.Broken) > 0 {
				t.Errorf("got the disagreements %v, and %v", res.Disagreements, res.Broken)
			}
		})
	}
}

func TestSplits(t *testing.T) {
	const settings = ":row: 1\n\n= Old\nA Gardener\n:navtitle: Old\n// note\nifdef::web[]\n:bed: by \\\nthe gate\n\nendif::[]\nifdef::print[:bed: {row}]\n:row!:\n"
	for _, c := range []struct {
		name, to      string
		before, after sandbox.Files
	}{
		{
			name: "links follow, and one is left", to: "x/new.md",
			before: sandbox.Files{
				"old.md": "# Old\n\n[[#Part]] [[a]] [[a]]\n\n## Part\n\n[t](#old) [a](a.md)\n\n### Notes\n\nText ^id\n\n## Notes\n",
				"a.md":   "[[old#Part]] [[old#^id]] [n](old.md#notes) [m](old.md#notes-1) [[old]]\n",
			},
			after: sandbox.Files{
				"old.md":   "# Old\n\n[[new|Part]] [[a]] [[a]]\n\n## Part\n\n[[new]]\n\n## Notes\n",
				"x/new.md": "# Part\n\n[t](../old.md#old) [a](../a.md)\n\n## Notes\n\nText ^id\n",
				"a.md":     "[[new|Part]] [[new#^id]] [n](x/new.md#notes) [m](old.md#notes) [[old]]\n",
			},
		},
		{
			name: "definitions go where they are used", to: "new.md",
			before: sandbox.Files{"old.md": "A[^a] [both]\n\n## Part\n\nB[^b] [both]\n\n[^a]: First\n\n## End\n\n[^b]: See [deep]\n    and more\n\n[both]: https://b.example\n[deep]: https://d.example\n"},
			after: sandbox.Files{
				"old.md": "A[^a] [both]\n\n## Part\n\n[Part](new.md)\n\n[^a]: First\n\n## End\n\n\n[both]: https://b.example\n",
				"new.md": "# Part\n\nB[^b] [both]\n\n[^b]: See [deep]\n    and more\n\n[both]: https://b.example\n\n[deep]: https://d.example\n",
			},
		},
		{
			name: "a draft stays one", to: "new.md",
			before: sandbox.Files{"old.md": "---\r\ntitle: Old\r\nsow: May\r\ndraft: true\r\ntags: [a]\r\n---\r\n## Part\r\nText"},
			after: sandbox.Files{
				"old.md": "---\r\ntitle: Old\r\nsow: May\r\ndraft: true\r\ntags: [a]\r\n---\r\n## Part\r\n\r\n[Part](new.md)\r\n",
				"new.md": "---\r\ntitle: Part\r\ndraft: true\r\ntags: [a]\r\n---\r\n\r\n# Part\r\nText\r\n",
			},
		},
		{
			name: "a header's settings go along as they are written", to: "new.adoc",
			before: sandbox.Files{"old.adoc": settings + "\n== Part\n\n{bed}\n"},
			after: sandbox.Files{
				"old.adoc": settings + "\n== Part\n\nxref:new.adoc[Part]\n",
				"new.adoc": "= Part\n:row: 1\nifdef::web[]\n:bed: by \\\nthe gate\nendif::[]\nifdef::print[:bed: {row}]\n:row!:\n\n{bed}\n",
			},
		},
		{
			name: "AsciiDoc", to: "new.adoc",
			before: sandbox.Files{"old.adoc": "= Old\n:bed: two\n\n<<_part>> <<_sub>>\n\n== Part\n\n{bed} <<_end>>\n\n=== Sub\n\n== End\n"},
			after: sandbox.Files{
				"old.adoc": "= Old\n:bed: two\n\n<<new.adoc#>> <<new.adoc#_sub>>\n\n== Part\n\nxref:new.adoc[Part]\n\n== End\n",
				"new.adoc": "= Part\n:bed: two\n\n{bed} <<old.adoc#_end>>\n\n== Sub\n",
			},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := sandbox.New(t, c.before)
			res, err := Move(t.Context(), Options{Root: d.Path}, "old#Part", c.to)
			d.Must(err)
			assertFiles(t, d, c.after)
			if len(res.Broken) > 0 {
				t.Errorf("it breaks %v", res.Broken)
			}
		})
	}
}

func TestTextThatMayGetOtherReadersIsPointedOut(t *testing.T) {
	d := sandbox.New(t, sandbox.Files{"a.md": "---\npublishDate: 2999-01-01\naudience: staff\n---\n## Part\n", "b.md": "Open\n"})
	split, err := Move(t.Context(), Options{Root: d.Path}, "a#Part", "part.md")
	d.Must(err)
	if !strings.Contains(d.Read("part.md"), "publishDate") || !slices.Contains(split.Notes, "part.md does not get these fields of a.md: audience") {
		t.Errorf("the new page is %q, with the notes %q", d.Read("part.md"), split.Notes)
	}
	merged, err := Merge(t.Context(), Options{Root: d.Path}, "a", "b")
	d.Must(err)
	notes := strings.Join(merged.Notes, "\n")
	if !strings.Contains(notes, "warning: the pages differ in publishDate") || !strings.Contains(notes, "b.md gets these fields from a.md: audience") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestARefusedMergeOrSplitWritesNothing(t *testing.T) {
	files := sandbox.Files{
		".wikitool.yml": "publish: {append_only: [log.md]}", "log.md": "## One\n\nEntry\n", "a.md": "# A\n\nText ^id\n\n## Part\n", "b.md": "Text ^id\n\n[[a#^id]]\n",
		"open.md": "```\ncode\n", "bad.md": "---\na: [\n---\n", "book.adoc": "= B\n\ninclude::part.adoc[]\n", "part.adoc": "== P\n", "c.adoc": "= C\n",
		"d.adoc": "= D\n\n:late: x\nfootnote:n[One]\n\n== Uses\n\n{late}\n\n== Cites\n\nfootnote:n[]\n", "e.adoc": "footnote:n[Two]\n",
		"m.mdx": "import X from 'x'\n\n## Part\n\n<X/>\n", "signed.adoc": "= S\nA Gardener\n\n== Part\n\nBy {author}.\n",
		"indirect.adoc": "= I\nA Gardener\n:by: {author}\n\n== Part\n\n{by}\n", "staff.adoc": "= S\n\nifndef::public[]\n== Part\n\nPay\n\n== More\nendif::[]\n",
	}
	for _, c := range []struct {
		from, to string
		isMerge  bool
		want     fault.Code
	}{
		{"a", "a", true, fault.CodeUsage}, {"a", "c", true, fault.CodeUsage}, {"a#Part", "b", true, fault.CodeUsage}, {"a", "none", true, fault.CodeNoSuchPage},
		{"log", "a", true, fault.CodeProtected}, {"a", "b", true, fault.CodeHarmfulEdit}, {"a", "open", true, fault.CodeHarmfulEdit},
		{"bad", "a", true, fault.CodeFrontmatter}, {"part", "c", true, fault.CodeSpansFiles}, {"m", "a", true, fault.CodeHarmfulEdit},
		{"a#Part", "b.md", false, fault.CodeExists}, {"a#Part", "../x.md", false, fault.CodeUsage}, {"a#Part", "x.adoc", false, fault.CodeUsage},
		{"d", "e", true, fault.CodeHarmfulEdit}, {"d#Uses", "x.adoc", false, fault.CodeHarmfulEdit}, {"d#Cites", "x.adoc", false, fault.CodeHarmfulEdit},
		{"signed", "c", true, fault.CodeHarmfulEdit}, {"signed#Part", "x.adoc", false, fault.CodeHarmfulEdit},
		{"indirect#Part", "x.adoc", false, fault.CodeHarmfulEdit}, {"staff#Part", "x.adoc", false, fault.CodeHarmfulEdit},
		{"a#A", "x.md", false, fault.CodeUsage}, {"log#One", "x.md", false, fault.CodeProtected}, {"m#Part", "x.mdx", false, fault.CodeHarmfulEdit},
	} {
		d := sandbox.New(t, files)
		change := Move
		if c.isMerge {
			change = Merge
		}
		if _, err := change(t.Context(), Options{Root: d.Path}, c.from, c.to); !fault.Is(err, c.want) {
			t.Errorf("%s to %s gives %v, want the code %s", c.from, c.to, err, c.want)
		}
		assertFiles(t, d, files)
	}
}

func TestASplitThatWouldBreakALinkIsRefused(t *testing.T) {
	// The anchor comes from a file that the section includes, so no link to it can be followed there.
	files := sandbox.Files{
		"book.toml": "", "src/SUMMARY.md": "[A](a.md)\n[B](b.md)\n[N](new.md)\n", "src/b.md": "[fees](a.md#fees)\n",
		"src/a.md": "# A\n\n## Part\n\n{{#include fees.md}}\n", "src/fees.md": "### Fees\n",
	}
	d := sandbox.New(t, files)
	if _, err := Move(t.Context(), Options{Root: d.Path}, "a#Part", "src/new.md"); err == nil || !strings.Contains(err.Error(), "would break a link: src/b.md:1") {
		t.Errorf("got %v", err)
	}
	assertFiles(t, d, files)
}

func TestALinkThatWasBrokenDoesNotStopAMerge(t *testing.T) {
	d := sandbox.New(t, sandbox.Files{"a.md": "[x](gone.md) [[b#Nowhere]]\n", "b.md": "Text\n", "c.md": "[[a#Nowhere]]\n"})
	res, err := Merge(t.Context(), Options{Root: d.Path}, "a", "b")
	d.Must(err)
	if len(res.Broken) > 0 || len(res.Notes) != 2 {
		t.Errorf("got %v, and the notes %q", res.Broken, res.Notes)
	}
}

func TestRenamingATag(t *testing.T) {
	const config = "publish: {append_only: [log.md]}"
	d := sandbox.New(t, sandbox.Files{
		".wikitool.yml": config, "log.md": "#pest\n",
		"a.md":   "---\ntags:\n  - '#Pest' # why\n  - pest/slug\n  - pesto\n---\n#pest/snail, `#pest` and a#pest\n\n## Now #pest\n",
		"b.md":   "---\ntags: [pest, bug]\n---\n[now](a.md#now-pest)\n\n<!-- wikitool-list --tag=pest --where tags!=pest/slug -->\n<!-- /wikitool-list -->\n",
		"c.adoc": "= C\n:keywords: soil, pest\n",
	})
	res, err := RenameTag(t.Context(), Options{Root: d.Path}, "#pest", "bug")
	d.Must(err)
	assertFiles(t, d, sandbox.Files{
		".wikitool.yml": config, "log.md": "#pest\n",
		"a.md":   "---\ntags:\n  - '#bug' # why\n  - bug/slug\n  - pesto\n---\n#bug/snail, `#pest` and a#pest\n\n## Now #bug\n",
		"b.md":   "---\ntags: [bug]\n---\n[now](a.md#now-bug)\n\n<!-- wikitool-list --tag bug --where tags!=bug/slug -->\n<!-- /wikitool-list -->\n",
		"c.adoc": "= C\n:keywords: soil, bug\n",
	})
	if len(res.Skipped) != 1 || res.Skipped[0].Path != "log.md" {
		t.Errorf("it skipped %v", res.Skipped)
	}
	if _, err := RenameTag(t.Context(), Options{Root: d.Path}, "bug", "two words"); !fault.Is(err, fault.CodeUsage) {
		t.Errorf("a name that no #tag can have gives %v", err)
	}
	if _, err := RenameTag(t.Context(), Options{Root: d.Path}, "bu", "x"); !fault.Is(err, fault.CodeNoSuchTag) {
		t.Errorf("an unknown tag gives %v", err)
	}
}
