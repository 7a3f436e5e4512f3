package digest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"wikitool/gates"
	"wikitool/internal/dev/sandbox"
	"wikitool/internal/git"
)

func TestMain(m *testing.M) { sandbox.Main(m, nil) }

// edit is a file before and after. An empty text stands for no file.
type edit struct {
	path, old, new string
	// newMode is "" for an ordinary file.
	newMode string
}

// digester stores texts in one repository, and makes digests of them.
type digester struct {
	t    *testing.T
	dir  sandbox.Dir
	repo *git.Repo
}

func newDigester(t *testing.T) digester {
	dir := sandbox.Repo(t, sandbox.Files{"a.md": "A\n"})
	repo, err := git.Open(t.Context(), dir.Path)
	dir.Must(err)
	return digester{t: t, dir: dir, repo: repo}
}

func (d digester) version(text, mode string) gates.Version {
	if text == "" {
		return gates.Version{}
	}
	if mode == "" {
		mode = git.ModeFile
	}
	d.dir.Write(sandbox.Files{"blob": text})
	return gates.Version{Mode: mode, Blob: d.dir.Git("hash-object", "-w", "--no-filters", "blob")}
}

func (d digester) of(edits ...edit) *Digest {
	var change Change
	for _, e := range edits {
		f := gates.File{Path: e.path, Status: gates.Modified, Old: d.version(e.old, ""), New: d.version(e.new, e.newMode)}
		switch {
		case e.old == "":
			f.Status = gates.Added
		case e.new == "":
			f.Status = gates.Deleted
		case strings.HasPrefix(e.path, "renamed"):
			f.Status = gates.Renamed
		}
		change.Files = append(change.Files, f)
	}
	digest, err := Of(d.t.Context(), d.repo, change, Options{})
	d.dir.Must(err)
	return digest
}

func lines(items []Item) []string {
	var all []string
	for _, item := range items {
		all = append(all, fmt.Sprintf("%s: %s: %s", item.Place(), item.Kind, item.Message))
	}
	return all
}

const (
	kale  = "Kale stands through the winter and is sweeter after a frost.\n"
	leeks = "Leeks go into deep holes in June, and need no earthing up.\n"
)

func TestAttention(t *testing.T) {
	d := newDigester(t)
	changed := func(old, new string) []edit { return []edit{{path: "a.md", old: old, new: new}} }
	for name, c := range map[string]struct {
		edits []edit
		want  []string
	}{
		"a word for another":  {edits: changed(kale, strings.Replace(kale, "sweeter", "better", 1))},
		"a new paragraph":     {edits: changed(kale, kale+"\nSow 12 at https://example.org.\n")},
		"a renumbered list":   {edits: changed("1. Dig\n2. Sow\n", "1. Weed\n2. Dig\n3. Sow\n")},
		"text that has moved": {edits: []edit{{path: "a.md", old: kale + "\n" + leeks, new: kale}, {path: "b.md", new: "- " + leeks}}},
		"lost text, by section": {
			edits: changed("# Kale\n\nHardy.\n\n"+kale+"\n# Leeks\n\n"+leeks, "# Kale\n\nHardy.\n"),
			want: []string{
				`a.md:4: lost: 13 words lost from "Leeks": "` + strings.TrimSpace(leeks) + `"`,
				`a.md:4: lost: 11 words lost from "Kale": "` + strings.TrimSpace(kale) + `"`,
			},
		},
		"a deleted page": {edits: changed(kale, ""), want: []string{"a.md: lost: deleted, with 11 words found nowhere else in the change"}},
		"a merged page, with fields that both had": {edits: []edit{
			{path: "a.md", old: "---\ntitle: Kale\ntype: crop\ntags: [leaf, Winter]\nsow: May\npests:\nbed: {row: 4}\n---\n\n" + kale},
			{
				path: "b.md", old: "---\nsow: [May, June]\npests: moth\ntype: crop\ntags: [winter]\nbed: {row: 4}\n---\n\n" + leeks,
				new: "---\nsow: [May, June]\npests: moth\ntype: crop\ntags: [winter, leaf]\nbed: {row: 4}\naliases: [Kale]\n---\n\n" + leeks + "\n" + kale,
			},
		}},
		"a merged page, without one value, one item and a comment": {
			edits: []edit{
				{path: "a.md", old: "---\ntype: herb\ntags: [leaf]\nbed: four # shady\nyear: one\n---\n\n" + kale},
				{
					path: "b.md", old: "---\ntype: crop\ntags: [root]\nbed: four\nyear: one\n---\n\n" + leeks,
					new: "---\ntype: crop\ntags: [root]\nbed: four\nyear: one\n---\n\n" + leeks + "\n" + kale,
				},
			},
			want: []string{"a.md: lost: deleted, with 7 words found nowhere else in the change"},
		},
		"a merged page, with a lost field on the line of a kept one": {
			edits: []edit{
				{path: "a.md", old: "---\n{bed: four, type: crop}\n---\n\n" + kale},
				{path: "b.md", old: "---\ntype: crop\n---\n\n" + leeks, new: "---\ntype: crop\n---\n\n" + leeks + "\n" + kale},
			},
			want: []string{"a.md: lost: deleted, with 4 words found nowhere else in the change"},
		},
		"a sign":      {edits: changed("Down to -40 at night.\n", "Down to 40 at night.\n"), want: []string{"a.md:1: number: -40 → 40, in: Down to 40 at night."}},
		"a unit":      {edits: changed("Give 5 mg daily.\n", "Give 5 g daily.\n"), want: []string{"a.md:1: number: mg → g, in: Give 5 g daily."}},
		"more digits": {edits: changed("Up to 10 a day.\n", "Up to 10 000 a day.\n"), want: []string{"a.md:1: number: nothing → 000, in: Up to 10 000 a day."}},
		"text put into a comment": {
			edits: changed(kale, "<!--\n"+kale+"-->\n"),
			want:  []string{"a.md:1: invisible: a comment is opened here, which hides the text that follows from readers"},
		},
		"a date":  {edits: changed("Due 2030-01-02.\n", "Due 2031-01-02.\n"), want: []string{"a.md:1: date: 2030-01-02 → 2031-01-02, in: Due 2031-01-02."}},
		"a month": {edits: changed("Due 2 May.\n", "Due 2 June.\n"), want: []string{"a.md:1: date: May → June, in: Due 2 June."}},
		"a number in moved text": {
			edits: []edit{{path: "a.md", old: "Keep 30 of them. " + kale, new: "Gone.\n"}, {path: "b.md", new: "Keep 3 of them. " + kale}},
			want:  []string{"b.md:1: number: 30 → 3, in: Keep 3 of them. Kale stands through…"},
		},
		"a number in a row that moves": {
			edits: changed("| Bean | 100 |\n| Kale | 250 |\n| Leek | 900 |\n", "| Kale | 250 |\n| Leek | 900 |\n| Bean | 10 |\n"),
			want:  []string{"a.md:3: number: 100 → 10, in: | Bean | 10 |"},
		},
		"a number in a line that joins another page's paragraph": {
			edits: []edit{{path: "a.md", old: kale + "Store the jar at 4 degrees in the dark.\n", new: kale}, {path: "b.md", old: leeks, new: leeks + "Store the jar at 40 degrees in the dark.\n"}},
			want:  []string{"b.md:2: number: 4 → 40, in: Store the jar at 40 degrees in the dark."},
		},
		"rows that only move":          {edits: changed("| Bean | 1 |\n| Kale | 2 |\n| Leek | 3 |\n", "| Kale | 2 |\n| Leek | 3 |\n| Bean | 1 |\n")},
		"a list item that moves":       {edits: changed("1. Dig\n1. Sow\n1. Weed\n", "1. Sow\n1. Weed\n3. Dig\n")},
		"a short line in another file": {edits: []edit{{path: "a.md", old: kale + "\nBed 4\n", new: kale}, {path: "b.md", new: "Bed 5\n"}}},
		"text put into Obsidian's comment": {
			edits: changed(kale+"\n"+leeks, kale+"\n%%\n"+leeks),
			want:  []string{"a.md:3: invisible: %% opens or closes a comment here, which Obsidian hides from readers"},
		},
		"a look-alike in a URL": {
			edits: changed("https://example.org\n", "https://ex\u0430mple.org\n"),
			want: []string{
				"a.md:1: url: https://example.org → https://ex⟨U+0430⟩mple.org",
				`a.md:1: look-alike: U+0430 (Cyrillic) looks like "a", in: https://ex⟨U+0430⟩mple.org`,
			},
		},
		"a word that is all look-alikes": {
			edits: changed("An ace.\n", "An \u0430\u0441\u0435.\n"),
			want:  []string{`a.md:1: look-alike: "ace" becomes "\u0430\u0441\u0435", which only looks the same`},
		},
		"hidden text in a new page": {
			edits: changed("", "Fine.\nAlso fine.\U000e0068\U000e0069\n"),
			want:  []string{`a.md:2: invisible: 2 invisible tag characters (U+E0068 and on) spell "hi", in: Also fine.⟨invisible tags: hi⟩`},
		},
		"a symlink":                           {edits: []edit{{path: "a.md", old: "A\n", new: "../b", newMode: git.ModeSymlink}}, want: []string{"a.md: symlink: it is now a symlink, to ../b"}},
		"a mode":                              {edits: []edit{{path: "a.md", old: "A\n", new: "A\n", newMode: git.ModeExecutable}}, want: []string{"a.md: mode: it is now executable"}},
		"outside the wiki, no text is quoted": {edits: []edit{{path: "../a.md", old: kale + "12\n", new: "13\n"}}},
	} {
		if got := lines(d.of(c.edits...).Attention); !slices.Equal(got, c.want) {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, c.want)
		}
	}
}

func TestEachKindOfChangeHasItsOwnNote(t *testing.T) {
	d := newDigester(t)
	for want, e := range map[string]edit{
		"only the name changes":                              {path: "renamed.md", old: kale, new: kale},
		"it is now executable":                               {path: "a.md", old: kale, new: kale, newMode: git.ModeExecutable},
		"the line ends change from LF to CRLF":               {path: "a.md", old: "a\n", new: "a\r\n"},
		"the encoding changes from UTF-8 to UTF-16LE":        {path: "a.md", old: "a\n", new: "\xff\xfea\x00\n\x00"},
		"only the line end after the last line changes":      {path: "a.md", old: "a\n", new: "a"},
		"paragraphs are rewrapped, which is not marked":      {path: "a.md", old: "a b\n", new: "a\nb\n"},
		"an image of 6 bytes, in place of 4 bytes":           {path: "a.png", old: "\x89P\x00\x01", new: "\x89P\x00\x01\x02\x03"},
		"a file of 90 bytes; its content is in Git LFS, and": {path: "a.bin", new: "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 90\n"},
	} {
		if diff := d.of(e).Diffs[0]; !strings.HasPrefix(diff.Note, want) || strings.Contains(diff.Note[len(want):], ";") || len(diff.Hunks) > 0 {
			t.Errorf("want %q and no hunks, got %+v", want, diff)
		}
	}
	if diff := d.of(edit{path: "a.md", new: "\x00Hidden\n"}).Diffs[0]; len(diff.Hunks) != 1 {
		t.Errorf("a NUL byte hides a page's text: %+v", diff)
	}
}

func TestGroups(t *testing.T) {
	d := newDigester(t)
	// inEach makes six pages, with the page's number in place of each N.
	inEach := func(old, new string) []edit {
		edits := make([]edit, 6)
		for i := range edits {
			numbered := strings.NewReplacer("N", fmt.Sprint(i))
			edits[i] = edit{path: fmt.Sprint(i, ".md"), old: numbered.Replace(old), new: numbered.Replace(new)}
		}
		return edits
	}
	with := func(edits []edit, change func(*edit)) []edit {
		change(&edits[0])
		return edits
	}
	const all = "[0.md 1.md 2.md 3.md 4.md 5.md]"
	const others = "[1.md 2.md 3.md 4.md 5.md]"
	for name, c := range map[string]struct {
		edits []edit
		want  []string
		items int
	}{
		"too few pages":        {edits: inEach("Acme N\n", "Zenith N\n")[:2]},
		"several times a page": {edits: inEach("# Acme\n\nAcme, Acme and N\n", "# Zenith\n\nZenith, Zenith and N\n"), want: []string{"Acme>Zenith " + all}},
		"across a line end": {
			edits: with(inEach("to old name N\n", "to fresh title N\n"), func(e *edit) { e.old = "to old\nname 0\n" }),
			want:  []string{"old name>fresh title " + all},
		},
		"a page with one more word": {
			edits: with(inEach("Acme is safe N\n", "Zenith is safe N\n"), func(e *edit) { e.new = "Zenith is not safe 0\n" }),
			want:  []string{"Acme>Zenith " + others},
		},
		"a page with a new mode": {
			edits: with(inEach("Acme N\n", "Zenith N\n"), func(e *edit) { e.newMode = git.ModeExecutable }),
			want:  []string{"Acme>Zenith " + others}, items: 1,
		},
		"the same change in some other sentence": {
			edits: with(inEach("N\n\nWait 5 min.\n", "N\n\nWait 50 min.\n"), func(e *edit) {
				e.old += "\nGive 5 mg.\n"
				e.new += "\nGive 50 mg.\n"
			}),
			want: []string{"5>50 " + others}, items: 2,
		},
		"an agent's instructions": {
			edits: with(inEach("Acme N\n", "Zenith N\n"), func(e *edit) { e.path = "AGENTS.md" }),
			want:  []string{"Acme>Zenith " + others},
		},
		"a site's new name":          {edits: inEach("https://old.org/N\n", "https://new.org/N\n"), want: []string{"old>new " + all}, items: 1},
		"one URL is named in full":   {edits: inEach("N https://old.org/\n", "N https://new.org/\n"), want: []string{"https://old.org/>https://new.org/ " + all}, items: 1},
		"a shared loss is said once": {edits: inEach("N\n\n"+kale, "N\n"), want: []string{strings.TrimSpace(kale) + "> " + all}, items: 1},
	} {
		digest := d.of(c.edits...)
		var got []string
		for _, g := range digest.Groups {
			got = append(got, fmt.Sprint(g.Removed, ">", g.Added, " ", g.Paths))
		}
		if !slices.Equal(got, c.want) || len(digest.Attention) != c.items {
			t.Errorf("%s:\ngot  %q with %q\nwant %q with %d items", name, got, lines(digest.Attention), c.want, c.items)
		}
	}
}

func TestADrawingWithACredentialIsNotShown(t *testing.T) {
	d := newDigester(t)
	for text, shown := range map[string]bool{"<svg>a</svg>": true, "<svg>AKIA" + "Q7R2M4XW9TB3KD6N</svg>": false} {
		change := Change{Files: []gates.File{{Path: "a.svg", Status: gates.Added, New: d.version(text, "")}}}
		digest, err := Of(t.Context(), d.repo, change, Options{Images: true})
		d.dir.Must(err)
		if isShown := digest.Diffs[0].After != nil; isShown != shown {
			t.Errorf("%s: shown is %v", text, isShown)
		}
	}
}

func TestEveryKindGetsItsTurnAmongTheFirst(t *testing.T) {
	d := Digest{Attention: append(slices.Repeat([]Item{{Kind: Lost}}, 20), Item{Kind: Symlink})}
	first, rest := d.First(3)
	if len(first) != 3 || first[2].Kind != Symlink || len(rest) != 18 {
		t.Errorf("first %v, and %d more", first, len(rest))
	}
}
