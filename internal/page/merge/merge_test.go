package merge

import (
	"slices"
	"strings"
	"testing"

	"wikitool/internal/page"
)

func mergeTexts(t *testing.T, texts Sides[string], o Options) Result {
	t.Helper()
	result, ok := File(each(texts, func(text string) []byte { return []byte(text) }), o)
	if !ok {
		t.Fatalf("%q is not taken for text", texts)
	}
	return result
}

func front(fields string) string { return "---\n" + fields + "---\nText.\n" }

func TestEditsThatMerge(t *testing.T) {
	for _, c := range []struct{ name, base, mine, theirs, want string }{
		{"neighbouring lines", "a one\nb two\n", "a ONE\nb two\n", "a one\nb TWO\n", "a ONE\nb TWO\n"},
		{
			"different words of one line",
			"Sow in May and pick in July.\n", "Sow in June and pick in July.\n", "Sow in May and pick in August.\n",
			"Sow in June and pick in August.\n",
		},
		{"the same edit and one more", "a b c d e\n", "A b c d e\n", "A b c d E\n", "A b c d E\n"},
		{"two items at the end", "- kale\n", "- kale\n- leek\n", "- kale\n- bean\n", "- kale\n- bean\n- leek\n"},
		{"two paragraphs at the end", "One.\n", "One.\n\nMine.\n", "One.\n\nTheirs.\n", "One.\n\nTheirs.\n\nMine.\n"},
		{
			"entries that share a line stay whole",
			"# Log\n", "# Log\n\n## Monday\nWatered.\n", "# Log\n\n## Friday\nWatered.\n",
			"# Log\n\n## Friday\nWatered.\n\n## Monday\nWatered.\n",
		},
		{
			"more text stays in its section",
			"# A\n\nOld.\n", "# A\n\nOld.\n\nMore of A.\n", "# A\n\nOld.\n\n# B\n\nNew.\n",
			"# A\n\nOld.\n\nMore of A.\n\n# B\n\nNew.\n",
		},
		{"an item stays under its parent", "- a\n  - b\n", "- a\n  - b\n  - m\n", "- a\n  - b\n- t\n", "- a\n  - b\n  - m\n- t\n"},
		{"a row stays in its table", "|a|\n|-|\n", "|a|\n|-|\n|m|\n", "|a|\n|-|\n\nNote.\n", "|a|\n|-|\n|m|\n\nNote.\n"},
		{"a line stays out of a quotation", "One.\n", "One.\nMine.\n", "One.\n\n> Theirs.\n", "One.\nMine.\n\n> Theirs.\n"},
		{
			"renumbered steps keep their order",
			"1. dig\n2. sow\n3. water\n", "1. dig\n2. rake\n3. sow\n4. water\n", "1. dig\n2. sow\n3. water\n4. weed\n",
			"1. dig\n2. rake\n3. sow\n4. water\n4. weed\n",
		},
		{"a deletion beside an edit", "a one\nb two\n", "b two\n", "a one\nb TWO\n", "b TWO\n"},
		{
			"a paragraph wrapped anew",
			"one two three\nfour five six\n", "one two\nthree four\nfive six\n", "ONE two three\nfour five six\n",
			"ONE two\nthree four\nfive six\n",
		},
		{"neighbouring lines of code", "```\nx = 1\ny = 1\n```\n", "```\nx = 2\ny = 1\n```\n", "```\nx = 1\ny = 3\n```\n", "```\nx = 2\ny = 3\n```\n"},
		{"characters of Chinese", "春天播种，秋天收获。\n", "夏天播种，秋天收获。\n", "春天播种，冬天收获。\n", "夏天播种，冬天收获。\n"},
		{"a last line with no end", "a", "a\nmine", "a\ntheirs", "a\ntheirs\nmine"},
		{"one side saves with CRLF", "a b c\nd\n", "A b c\r\nd\r\n", "a b C\nd\n", "A b C\r\nd\r\n"},
		{"a byte order mark", "\ufeffa b c\n", "\ufeffA b c\n", "\ufeffa b C\n", "\ufeffA b C\n"},
		{"neighbouring fields", front("a: 1\nb: 1\n"), front("a: 2\nb: 1\n"), front("a: 1\nb: 3\n"), front("a: 2\nb: 3\n")},
		{"two new fields", front("a: 1\n"), front("a: 1\nm: 1\n"), front("a: 1\nt: 1\n"), front("a: 1\nt: 1\nm: 1\n")},
		{"a moved field and its new value", front("a: 1\nb: 1\n"), front("b: 1\na: 1\n"), front("a: 2\nb: 1\n"), front("b: 1\na: 2\n")},
		{"frontmatter from both sides", "Text.\n", front("m: 1\n"), front("t: 1\n"), front("t: 1\nm: 1\n")},
		{"new frontmatter stays on top", "Text.\n", front("a: 1\n"), "Top.\nText.\n", "---\na: 1\n---\nTop.\nText.\n"},
		{"tags in brackets", front("tags: [a, b]\n"), front("tags: [a, b, m]\n"), front("tags: [b, t]\n"), front("tags: [b, t, m]\n")},
		{
			"tags one a line, with the same new one",
			front("tags:\n  - a\n"), front("tags:\n  - a\n  - x\n  - m\n"), front("tags:\n  - x\n  - a\n"),
			front("tags:\n  - x\n  - m\n  - a\n"),
		},
		{"tags where there were none", front("tags: []\n"), front("tags: [m]\n"), front("tags: ['t']\n"), front("tags: ['t', m]\n")},
		{"TOML", "+++\ntags = [\"a\"]\n+++\n", "+++\ntags = [\"a\", \"m\"]\n+++\n", "+++\ntags = [\"a\", \"t\"]\n+++\n", "+++\ntags = [\"a\", \"t\", \"m\"]\n+++\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := mergeTexts(t, Sides[string]{Base: c.base, Mine: c.mine, Theirs: c.theirs}, Options{Syntax: page.Markdown})
			if string(got.Data) != c.want {
				t.Errorf("got %q with the places %+v, want %q", got.Data, got.Places, c.want)
			}
		})
	}
}

func TestEditsThatConflict(t *testing.T) {
	for _, c := range []struct{ name, base, mine, theirs string }{
		{"one word", "Sow in May.\n", "Sow in June.\n", "Sow in April.\n"},
		{"a number and its unit", "Add 5 kg now.\n", "Add 6 kg now.\n", "Add 5 lb now.\n"},
		{"two parts of a URL", "See https://a.test/x/y/z now.\n", "See https://b.test/x/y/z now.\n", "See https://a.test/x/y/w now.\n"},
		{"a link's label and its target", "See [the old list](a.md).\n", "See [a new list](a.md).\n", "See [the old list](b.md).\n"},
		{"a wrapped link", "See [the old\nlist](a.md).\n", "See [a new\nlist](a.md).\n", "See [the old\nlist](b.md).\n"},
		{"a wikilink", "[[Kale in pots|the kale]]\n", "[[Leek in pots|the kale]]\n", "[[Kale in pots|the crop]]\n"},
		{"two parts of a date", "Due 2030-03-04.\n", "Due 2031-03-04.\n", "Due 2030-03-05.\n"},
		{"a date in words", "Due 4 March 2030.\n", "Due 5 March 2030.\n", "Due 4 March 2031.\n"},
		{"two parts of a number", "It is 1,200.50 now.\n", "It is 2,200.50 now.\n", "It is 1,200.75 now.\n"},
		{"a code span", "Run `cp -r a b`.\n", "Run `mv -r a b`.\n", "Run `cp -r a c`.\n"},
		{"a line of code", "```\ncp -r a b\n```\n", "```\nmv -r a b\n```\n", "```\ncp -r a c\n```\n"},
		{"a formula", "$$\na + b = c\n$$\n", "$$\nx + b = c\n$$\n", "$$\na + b = y\n$$\n"},
		{"a new column and a new row", "|a|b|\n|-|-|\n|1|2|\n", "|a|m|b|\n|-|-|-|\n|1|0|2|\n", "|a|b|\n|-|-|\n|1|2|\n|3|4|\n"},
		{"an edit and a deletion", "a\nb c d\ne\n", "a\ne\n", "a\nb c D\ne\n"},
		{"an addition to a deleted section", "# A\n\na\n\n# B\n\nb\n", "# A\n\na\n", "# A\n\na\n\n# B\n\nb\nmore\n"},
		{"a deleted line that was moved", "x\ny\nz\nw\n", "y\nz\nw\n", "y\nz\nw\nx\n"},
		{"one footnote defined twice", "a\n", "a\n\n[^1]: Mine.\n", "a\n\n[^1]: Theirs.\n"},
		{"one field", front("a: 1\n"), front("a: 2\n"), front("a: 3\n")},
		{"one new field", front("a: 1\n"), front("a: 1\nb: 2\n"), front("a: 1\nb: 3\n")},
		{"a list of numbers", front("at: [1, 2]\n"), front("at: [3, 2]\n"), front("at: [1, 4]\n")},
		{"a field changed and removed", front("a: 1\nb: 1\n"), front("a: 1\n"), front("a: 1\nb: 2\n")},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := mergeTexts(t, Sides[string]{Base: c.base, Mine: c.mine, Theirs: c.theirs}, Options{Syntax: page.Markdown})
			if len(got.Places) == 0 {
				t.Errorf("merged into %q", got.Data)
			}
		})
	}
}

func TestAsciiDoc(t *testing.T) {
	const title = "= Kale\n"
	for _, c := range []struct{ name, base, mine, theirs, want string }{
		{"keywords", ":keywords: a\n", ":keywords: a, m\n", ":keywords: a, t\n", ":keywords: a, t, m\n"},
		{"words", "\nSow in May or so.\n", "\nPlant in May or so.\n", "\nSow in June or so.\n", "\nPlant in June or so.\n"},
		{"a macro", "\nxref:a.adoc[the old list]\n", "\nxref:b.adoc[the old list]\n", "\nxref:a.adoc[the old one]\n", ""},
		{"a listing", "\n----\ncp -r a b\n----\n", "\n----\nmv -r a b\n----\n", "\n----\ncp -r a c\n----\n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := mergeTexts(t, Sides[string]{Base: title + c.base, Mine: title + c.mine, Theirs: title + c.theirs}, Options{Syntax: page.AsciiDoc})
			if body := strings.TrimPrefix(string(got.Data), title); body != c.want {
				t.Errorf("got %q, want %q", body, c.want)
			}
		})
	}
}

func TestKeepSettlesOnlyThePlaces(t *testing.T) {
	texts := Sides[string]{
		Base:   "---\nsow: May\n---\nfirst line\nPick in July.\nlast line\n",
		Mine:   "---\nsow: June\n---\nMY line\nadded\nPick in August.\nlast line\n",
		Theirs: "---\nsow: April\n---\nfirst line\nPick in October.\nTHEIR line\n",
	}
	places := []Place{
		{Line: 2, Sides: Sides[string]{Base: "sow: May\n", Mine: "sow: June\n", Theirs: "sow: April\n"}},
		{Line: 6, Sides: Sides[string]{Base: "Pick in July.\n", Mine: "Pick in August.\n", Theirs: "Pick in October.\n"}},
	}
	for keep, want := range map[Keep]string{
		"":         "",
		KeepMine:   "---\nsow: June\n---\nMY line\nadded\nPick in August.\nTHEIR line\n",
		KeepTheirs: "---\nsow: April\n---\nMY line\nadded\nPick in October.\nTHEIR line\n",
		KeepBoth:   "---\n# sow: April\nsow: June\n---\nMY line\nadded\nPick in October.\nPick in August.\nTHEIR line\n",
	} {
		got := mergeTexts(t, texts, Options{Syntax: page.Markdown, Keep: keep})
		if string(got.Data) != want || !slices.Equal(got.Places, places) {
			t.Errorf("keeping %q: got %q with the places %+v", keep, got.Data, got.Places)
		}
	}
}

func TestKeepLeavesTheOtherSentencesOfALine(t *testing.T) {
	texts := Sides[string]{
		Base:   "Sow in May. Water well in summer. Pick in autumn.\n",
		Mine:   "Sow in June. Water daily in summer. Pick in autumn.\n",
		Theirs: "Sow in April. Water well in summer. Pick in winter.\n",
	}
	for keep, want := range map[Keep]string{
		KeepMine:   "Sow in June. Water daily in summer. Pick in winter.\n",
		KeepTheirs: "Sow in April. Water daily in summer. Pick in winter.\n",
		KeepBoth:   texts.Theirs + "\n" + texts.Mine,
	} {
		if got := mergeTexts(t, texts, Options{Syntax: page.Markdown, Keep: keep}); string(got.Data) != want {
			t.Errorf("keeping %s: got %q, want %q", keep, got.Data, want)
		}
	}
}

func TestTwoNewPagesAreOnePlace(t *testing.T) {
	versions := Sides[[]byte]{Mine: []byte("---\ntags: [m]\n---\n# Kale\n\nMine.\n"), Theirs: []byte("---\ntags: [t]\n---\n# Kale\n\nTheirs.\n")}
	got, _ := File(versions, Options{Syntax: page.Markdown, Keep: KeepBoth})
	if want := "---\ntags: [t, m]\n---\n# Kale\n\nTheirs.\n\nMine.\n"; string(got.Data) != want || len(got.Places) != 1 {
		t.Errorf("got %q with the places %+v, want %q", got.Data, got.Places, want)
	}
}

func TestOtherFilesMergeOnlyAsInGit(t *testing.T) {
	texts := Sides[string]{Base: "a\nb\n\n\nc\n", Mine: "A\nb\n\n\nc\n", Theirs: "a\nB\n\n\nC\n"}
	if got := mergeTexts(t, texts, Options{Keep: KeepMine}); string(got.Data) != "A\nb\n\n\nC\n" || len(got.Places) != 1 {
		t.Errorf("got %q with the places %+v", got.Data, got.Places)
	}
}

func TestWhatIsNotTextIsRefused(t *testing.T) {
	for _, base := range []string{"a\x00b", "version https://git-lfs.github.com/spec/v1\n", "é\xff\n"} {
		if _, ok := File(Sides[[]byte]{Base: []byte(base), Mine: []byte("m\n"), Theirs: []byte("t\n")}, Options{Keep: KeepBoth}); ok {
			t.Errorf("%q was merged", base)
		}
	}
}

func FuzzMergeInventsNoWord(f *testing.F) {
	f.Add(front("tags: [a]\n"), front("tags: [a, m]\n"), "# T\n\n`a\nb` [c](d)\n")
	f.Fuzz(func(t *testing.T, base, mine, theirs string) {
		for _, syntax := range []page.Syntax{page.NoSyntax, page.Markdown, page.AsciiDoc} {
			got, ok := File(Sides[[]byte]{Base: []byte(base), Mine: []byte(mine), Theirs: []byte(theirs)}, Options{Syntax: syntax, Keep: KeepBoth})
			for _, letter := range string(got.Data) {
				if ok && 'a' <= letter && letter <= 'z' && !strings.ContainsRune(mine+theirs, letter) {
					t.Fatalf("neither side has the %q of %q", letter, got.Data)
				}
			}
		}
	})
}
