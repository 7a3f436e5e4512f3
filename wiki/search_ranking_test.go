package wiki_test

import (
	"fmt"
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/wiki"
)

// prose returns paragraphs that have none of the words that these tests ask for.
func prose(paragraphs int) string {
	return strings.Repeat(strings.Repeat("Nothing much happened here. ", 16)+"\n\n", paragraphs)
}

// withOthers adds pages that match nothing, so that the words of a query are as rare as in a real wiki.
func withOthers(pages files) files {
	for i := range 40 {
		pages[fmt.Sprintf("other/%d.md", i)] = prose(2)
	}
	return pages
}

func TestRanking(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name  string
		files files
		query string
		want  string
	}{
		{"words in one passage beat the same words apart", files{
			"a.md": "A winch.\n\n" + prose(2) + "Grease.\n\n" + prose(2) + "A pawl.\n",
			"b.md": prose(4) + "A pawl needs grease, as a winch does.\n",
		}, "winch pawl grease", "b a"},
		{"a passage is about its headings", files{
			"a.md": "## Sails\n\nA winch.\n\n" + prose(2) + "Use grease.\n",
			"b.md": "## Winch\n\n" + prose(2) + "Use grease.\n\nSails.\n",
		}, "grease winch", "b a"},
		{"a link's target counts for little", files{
			"a.md": "See [the shop](https://example.org/winch/pawl).\n", "b.md": "See the shop for a pawl or winch, or anything else.\n",
		}, "winch pawl", "b a"},
		{"most words beat one repeated", files{
			"a.md": strings.Repeat("winch ", 80), "b.md": "A pawl.\n\n" + prose(3) + "Grease.\n", "c.md": "A pawl.\n" + prose(5), "d.md": "Grease.\n" + prose(6),
		}, "winch pawl grease", "b a c d"},
		{"but a page on the subject beats a log that mentions every word", files{
			"a.md": prose(15) + "Harken sent a bill.\n\n" + prose(15) + "An overview is due.\n", "b.md": "# Harken winches\n\nHarken makes ours.\n",
		}, "Harken overview", "b a"},
		{"a query favours the page that it names", files{
			"a.md": "# Beans\n\nSowing is in March. In time, kale follows.\n", "b.md": "# Kale\n\nSow it in May.\n",
		}, "Kale sowing time", "b a"},
		{"also by an alias, in another form", files{
			"a.md": "# Beans\n\nSow them before the winter green.\n", "b.md": "---\naliases: [The winter greens]\n---\nPick them in February.\n",
		}, "sow winter green", "b a"},
		{"but not over a section that all of it names", files{
			"a.md": "# Kale\n\nSow kale in May.\n", "b.md": "# Calendar\n\n## Time for sowing kale\n\nMay.\n",
		}, "Kale sowing time", "b a"},
	} {
		if got := found(t, open(sandbox.New(t, withOthers(c.files))), wiki.SearchRequest{Query: c.query}); got != c.want {
			t.Errorf("%s: found %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAPassageOfAHugePageIsFoundAmongManyPages(t *testing.T) {
	t.Parallel()
	pages := withOthers(files{"log.md": prose(200) + "The winch pawl needs grease.\n\n" + prose(200)})
	for i := range 60 {
		pages[fmt.Sprintf("short/%d.md", i)] = []string{"A winch and a pawl.", "Grease a pawl.", "Grease a winch."}[i%3]
	}
	got := found(t, open(sandbox.New(t, pages)), wiki.SearchRequest{Query: "winch pawl grease", Window: wiki.Window{Limit: 1}})
	if got != "log" {
		t.Errorf("found %q", got)
	}
}

func TestOtherWordings(t *testing.T) {
	t.Parallel()
	w := open(sandbox.New(t, withOthers(files{"a.md": "Greenfly on roses.", "b.md": "Aphids on beans.", "c.md": "Soap kills aphids and greenfly.", "d.md": "Soap."})))
	for _, c := range []struct {
		wiki.SearchRequest
		want string
	}{
		{wiki.SearchRequest{Query: "bugs"}, ""},
		{wiki.SearchRequest{Query: "bugs", Also: []string{"aphid", "greenfly"}}, "c a b"},
		{wiki.SearchRequest{Query: "roses", Also: []string{"beans", "bean"}}, "b a"},
		{wiki.SearchRequest{Also: []string{"", "roses"}}, "a"},
		{wiki.SearchRequest{Query: "aphids -soap", Also: []string{"greenfly"}}, "a b"},
		{wiki.SearchRequest{Query: "roses", Also: []string{`"no such phrase" -greenfly`}}, "a"},
		{wiki.SearchRequest{Query: "greenfly roses", Also: []string{"aphids beans"}, All: true}, "a b"},
		{wiki.SearchRequest{Query: "a.*", Also: []string{"b"}, Regex: true}, "usage"},
		{wiki.SearchRequest{Query: "roses", Also: []string{strings.Repeat("x", 4096)}}, "query"},
	} {
		if got := found(t, w, c.SearchRequest); got != c.want {
			t.Errorf("%.80v found %q, want %q", c.SearchRequest, got, c.want)
		}
	}
}

func TestAnOutdatedPageRanksBelowItsSuccessor(t *testing.T) {
	t.Parallel()
	const strong = "Mooring lines, and more mooring lines.\n"
	weak := prose(2) + "Lines.\n"
	fields := func(text string) string { return "---\n" + text + "\n---\n" }
	for _, c := range []struct {
		name  string
		files files
		query string
		want  string
	}{
		{"none is named", files{"old.md": fields("status: archived") + strong, "new.md": "Mooring lines are blue.\n"}, "mooring lines", "new old:archived"},
		{"the old page names it", files{"old.md": fields("superseded_by: new") + strong, "new.md": weak, "z.md": "Lines."}, "mooring lines", "new old:superseded>new.md z"},
		{"it names the old page", files{"old.md": strong, "new.md": fields(`supersedes: "[[old]]"`) + weak}, "mooring lines", "new old:superseded>new.md"},
		{"it is not a hit", files{"old.md": strong, "new.md": fields("supersedes: old.md")}, "mooring", "old:superseded>new.md"},
		{"it is gone", files{"old.md": fields("status: deprecated\nsuperseded_by: gone") + strong}, "mooring", "old:deprecated"},
		{"a chain", files{"a.md": fields("superseded_by: b") + strong, "b.md": fields("superseded_by: c") + weak, "c.md": weak}, "mooring lines", "c b:superseded>c.md a:superseded>b.md"},
		{"a circle", files{"a.md": fields("superseded_by: b") + strong, "b.md": fields("superseded_by: a") + weak}, "mooring lines", "b:superseded>a.md a:superseded>b.md"},
		{"both have the title", files{"old.md": fields("superseded_by: new") + "# Mooring\n" + strong, "new.md": "# Mooring\n" + weak}, "mooring", "new old:superseded>new.md"},
		{"only the old one has", files{"old.md": fields("superseded_by: new") + "# Mooring\n", "new.md": strong}, "mooring", "old:superseded>new.md new"},
	} {
		res, err := open(sandbox.New(t, withOthers(c.files))).Search(t.Context(), wiki.SearchRequest{Query: c.query})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, hit := range res.Results {
			got = append(got, strings.TrimRight(strings.TrimSuffix(hit.Path, ".md")+":"+hit.Status+">"+hit.SupersededBy, ":>"))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: found %q, want %q", c.name, got, c.want)
		}
	}
}

func TestPagesOfResultsNeitherRepeatNorSkip(t *testing.T) {
	t.Parallel()
	pages := files{}
	for i := range 75 {
		pages[fmt.Sprintf("%d.md", i)] = fmt.Sprintf("---\nsupersedes: %d\n---\n%swinch\n\n%s%s", i*7, prose(i%4), prose(i%3), strings.Repeat("pawl ", i%5))
	}
	w := open(sandbox.New(t, pages))
	var paged []string
	for offset := 0; offset < len(pages); offset += 7 {
		paged = append(paged, found(t, w, wiki.SearchRequest{Query: "winch pawl", Window: wiki.Window{Limit: 7, Offset: offset}}))
	}
	if all := found(t, w, wiki.SearchRequest{Query: "winch pawl", Window: wiki.Window{Limit: 999}}); all != strings.Join(paged, " ") {
		t.Errorf("at once: %s\nin pages: %s", all, paged)
	}
}
