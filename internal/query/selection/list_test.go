package selection

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/query/links"
	"wikitool/internal/text/relpath"
)

func wikiOf(t *testing.T, pages map[relpath.Wiki]string) Wiki {
	t.Helper()
	data := map[relpath.Wiki][]byte{}
	for file, text := range pages {
		data[file] = []byte(text)
	}
	s, err := corpus.InMemory(t.Context(), config.Config{Pages: []relpath.Wiki{"."}, Languages: []string{"en"}}, data)
	if err != nil {
		t.Fatal(err)
	}
	return Wiki{Snapshot: s, Scope: corpus.Pages, Graph: func() (*links.Graph, error) { return links.Build(t.Context(), s) }}
}

func namesIn(t *testing.T, w Wiki, q Query) string {
	t.Helper()
	res, err := List(t.Context(), w, q)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, row := range res.Rows {
		names = append(names, strings.TrimSuffix(string(row.Path), ".md"))
	}
	return strings.Join(names, " ")
}

func TestRelations(t *testing.T) {
	w := wikiOf(t, map[relpath.Wiki]string{
		"kale.md":  "---\naliases: [Borecole]\n---\n# Curly Kale\n\n[[kale]] [[soil]]\n\n## Pests\n\n[[nets]]\n\n### Birds\n",
		"soil.md":  "---\ntype: note\n---\n[Kale](kale.md)\n",
		"nets.md":  "[[kale#Birds]]\n",
		"cites.md": "---\nsources: [kale.md]\n---\n",
		"index.md": "<!-- wikitool-list -->\n- [[kale]]\n- [[alone]]\n<!-- /wikitool-list -->\n",
		"alone.md": "[[alone]]\n",
	})
	for _, c := range []struct {
		filter Filter
		want   string
	}{
		{Filter{LinksTo: []string{"Borecole"}}, "cites index nets soil"},
		{Filter{LinksTo: []string{"kale#Pests"}}, "nets"},
		{Filter{LinksTo: []string{"kale"}, Types: []string{"note"}}, "soil"},
		{Filter{LinksTo: []string{"kale", "alone"}}, "index"},
		{Filter{LinkedFrom: []string{"kale"}}, "nets soil"},
		{Filter{LinkedFrom: []string{"kale#Pests"}}, "nets"},
		{Filter{LinkedFrom: []string{"index"}}, "alone kale"},
		{Filter{Unlinked: true}, "alone cites index"},
		{Filter{Where: []string{"links-to=kale", "type=note"}}, "soil"},
		{Filter{Where: []string{"links_to = 'Curly Kale'", "!unlinked"}}, "nets soil"},
		{Filter{Where: []string{"--linked-from kale.md"}}, "nets soil"},
		{Filter{Where: []string{"links-to!=kale"}}, "alone"},
		{Filter{Where: []string{"unlinked=true"}}, "alone cites index"},
	} {
		if got := namesIn(t, w, Query{Filter: c.filter}); got != c.want {
			t.Errorf("%+v gives %q, want %q", c.filter, got, c.want)
		}
	}
	w.Host = "cites.md"
	if got := namesIn(t, w, Query{Filter: Filter{LinksTo: []string{"kale"}}}); got != "nets soil" {
		t.Errorf("a list block has %q, so it counts its own page or another block", got)
	}
}

func TestMentions(t *testing.T) {
	for text, want := range map[string]bool{
		"Sow swiss chard early.":             true,
		"Sow **Swiss**\nChard early.":        true,
		"Swiss Swiss chard":                  true,
		"See `swiss-chard.md`.":              true,
		"Also called MANGOLD.":               true,
		"Auch Mángold.":                      true,
		"日本ではフダンソウと呼ぶ":                       true,
		"---\nwith: Swiss chard\n---\n":      true,
		"- [ ] Swiss chard [soon]":           true,
		"Swiss chard, and [[swiss-chard]].":  false,
		"Swiss cheese and chard.":            false,
		"Mangolds":                           false,
		"- Swiss\n- Chard":                   false,
		"```\nswiss chard\n```\n":            false,
		"[[Swiss chard pie]]":                false,
		"[a Swiss chard pie](pie.md)":        false,
		"https://example.org/swiss-chard":    false,
		"---\nmangold: 1\n---\n":             false,
		"---\nsee: '[[Mangold pie]]'\n---\n": false,
		"<!-- wikitool-list --mentions Mangold -->\n| Mangold |\n<!-- /wikitool-list -->\n": false,
	} {
		w := wikiOf(t, map[relpath.Wiki]string{"swiss-chard.md": "---\naliases: [Mangold, フダンソウ]\n---\n# Swiss Chard\n", "a.md": text})
		if got := namesIn(t, w, Query{Filter: Filter{Mentions: []string{"swiss-chard"}}}); (got == "a") != want || got != "a" && got != "" {
			t.Errorf("with %q, the pages are %q", text, got)
		}
	}
}

func TestSimilarPagesComeBestFirst(t *testing.T) {
	const (
		first  = "Turn the heap every fortnight, and mix green clippings with dry straw. "
		second = "Cover it against winter rain, then spread the crumbly result under fruit bushes. "
	)
	w := wikiOf(t, map[relpath.Wiki]string{
		"compost.md": first + second,
		"a-half.md":  first,
		"b-copy.md":  "---\ntype: note\n---\n" + second + first,
		"other.md":   "Straw keeps slugs off the fruit, and winter rain rots it.",
	})
	if got := namesIn(t, w, Query{Filter: Filter{Similar: "compost"}}); got != "b-copy a-half" {
		t.Errorf("got %q", got)
	}
	if got := namesIn(t, w, Query{Filter: Filter{Similar: "compost", Where: []string{"!type"}}}); got != "a-half" {
		t.Errorf("with another filter, got %q", got)
	}
}

func TestATemplateMakesNoDuplicates(t *testing.T) {
	const template = "This function needs the header and the library named below, and returns zero on success or an error code. "
	pages := map[relpath.Wiki]string{"reworded.md": "Opens tide tables, then sorts harbour rows by height."}
	for i := range 30 {
		pages[relpath.Wiki(fmt.Sprintf("f%d.md", i))] = template + fmt.Sprintf("Reads gauge%d from buoy%d near pier%d.", i, i, i)
	}
	pages["tides.md"] = template + "Opens tide tables and sorts harbour rows by height."
	if got := namesIn(t, wikiOf(t, pages), Query{Filter: Filter{Similar: "tides"}}); got != "reworded" {
		t.Errorf("got %q", got)
	}
}

func TestAFieldKeepsItsName(t *testing.T) {
	w := wikiOf(t, map[relpath.Wiki]string{"kale.md": "", "a.md": "---\nmentions: cabbage\n---\n", "b.md": "Kale"})
	for test, want := range map[string]string{"mentions=cabbage": "a", "mentions": "a", "--mentions=kale": "b"} {
		if got := namesIn(t, w, Query{Filter: Filter{Where: []string{test}}}); got != want {
			t.Errorf("%s gives %q, want %q", test, got, want)
		}
	}
}

func TestABadRelationIsRefused(t *testing.T) {
	w := wikiOf(t, map[relpath.Wiki]string{"kale.md": "# Kale\n"})
	for test, want := range map[string]fault.Code{
		"links-to=cabbage": fault.CodeNoSuchPage, "links-to=kale#Pests": fault.CodeNoSuchSection,
		"links-to~kale": fault.CodeFilter, "--links-to": fault.CodeFilter, "similar=kale#Kale": fault.CodeFilter, "unlinked=kale": fault.CodeFilter,
	} {
		if _, err := List(t.Context(), w, Query{Filter: Filter{Where: []string{test}}}); !fault.Is(err, want) {
			t.Errorf("%s gives %v, want the code %s", test, err, want)
		}
	}
}

func TestCounts(t *testing.T) {
	w := wikiOf(t, map[relpath.Wiki]string{
		"a.md": "---\ntags: [Pest, pest, soil]\n---\n", "b.md": "#pest #bed/one\n", "c.md": "Nothing\n",
	})
	res, err := List(t.Context(), w, Query{Filter: Filter{Where: []string{"count-by=tags"}}})
	if err != nil {
		t.Fatal(err)
	}
	counts, without := res.Counts()
	if want := []Count{{Value: "Pest", Pages: 2}, {Value: "bed/one", Pages: 1}, {Value: "soil", Pages: 1}}; !slices.Equal(counts, want) || without != 1 {
		t.Errorf("got %v, and %d without", counts, without)
	}
}
