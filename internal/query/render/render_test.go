package render

import (
	"context"
	"strings"
	"testing"

	"wikitool/internal/corpus"
	"wikitool/internal/dev/sandbox"
	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/text/relpath"
)

// fixture is a wiki to which pages can be added without touching the disk.
type fixture struct {
	loader *corpus.Loader
	base   *corpus.Snapshot
}

func newFixture(tb testing.TB) fixture {
	d := sandbox.New(tb, sandbox.Files{
		"map.png": "", "talk.ogg": "", "plan.docx": "", "kale.md": "# Kale\n\nHardy. ^Why\n\n## Sowing\n\nIn May. ![[leek]]\n", "leek.md": "Tall. ![[kale#Sowing]]\n",
		"book.adoc": "= The Book\n\n[[tides]]\n== Tide tables\n",
	})
	loader, base, err := corpus.OpenPages(context.Background(), d.Path, corpus.Options{ReadOnly: true})
	d.Must(err)
	return fixture{loader: loader, base: base}
}

// show returns the HTML of a page with a text, and that of its fields.
func (f fixture) show(t *testing.T, name relpath.Wiki, text string) string {
	t.Helper()
	s, err := f.loader.WithOverlay(t.Context(), f.base, corpus.Overlay{Writes: map[relpath.Wiki][]byte{name: []byte(text)}})
	if err != nil {
		t.Fatal(err)
	}
	graph, err := links.Build(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	reader := s.Reader(t.Context())
	defer reader.Close()
	number, _ := s.Find(name)
	d := reader.Document(number)
	shown, err := Page(graph, reader, number, d)
	if err != nil {
		t.Fatal(err)
	}
	for _, field := range d.Fields.Items {
		shown += Field(graph, d, field)
	}
	return shown
}

func TestWhatAPageShows(t *testing.T) {
	f := newFixture(t)
	for name, c := range map[string]struct {
		file       relpath.Wiki
		text, want string
	}{
		"a tag that is spoken of":       {"a.md", "Use <b> or <table>.\n\nThen <b>this</b>.", "<p>Use &lt;b&gt; or &lt;table&gt;.</p>\n<p>Then <b>this</b>.</p>"},
		"a link that is never ended":    {"a.md", "A <a href=\"kale.md\">b\n\nc", "<a href=\"/page/kale.md\">b</a></p>\n<p>c</p>"},
		"an anchor that is never ended": {"a.md", "<a name=\"x\">\n\nc", "<a id=\"x\"></a>\n<p>c</p>"},
		"end tags with no start":        {"a.md", "a</div></article></b> c", "<p>a c</p>"},
		"a block that is never ended":   {"a.md", "<details open>\n<summary>a</summary>\n\nb", "<details open=\"\">\n<summary>a</summary>\n<p>b</p>\n</details>"},
		"the layout's classes and ids":  {"a.md", `<p class="tree small" id="wikitool-tree" style="position:fixed" onclick="x">a</p>`, `<p class="small">a</p>`},
		"elements that nest too deeply": {"a.md", strings.Repeat("<div>\n", 600) + "a %%b%%", "nest too deeply, shown as source"},
		"too many elements":             {"a.md", "<div>\n" + strings.Repeat("<hr>", maxTags), "too many elements, shown as source"},
		"a block's id in any case":      {"a.md", "[[kale#^WHY]] ![[kale#^why]]", `href="/page/kale.md#%5Ewhy">kale#^why</a><p><span id="embed1-^why"></span>Hardy. </p>`},
		"an embed in an embed":          {"a.md", "![[kale]]", `<p>Tall. </p><div class="embed">`},
		"and a circle of them":          {"a.md", "![[leek]]", `In May. <a href="/page/leek.md">leek</a>`},
		"an embed of a hidden heading":  {"a.md", "%%\n# Draft\n%%\n\n![[a#Draft]]", `<p><a href="/page/a.md#Draft">a#Draft</a></p>`},
		"a heading that is missing":     {"a.md", "[[kale#Gone]]", `<a class="broken" href="/page/kale.md#Gone" title="The page has no such heading or block">`},
		"a link for another program":    {"a.md", "[a](zotero://b)", `<a class="inert" title="This link is not followed from here: zotero://b">a</a>`},
		"a picture's size":              {"a.md", "![[map.png|90x45]]", `alt="map.png" src="/file/map.png" width="90" height="45"`},
		"a recording":                   {"a.md", "![[talk.ogg]]", `<audio controls="" preload="metadata" title="talk.ogg" src="/file/talk.ogg"></audio>`},
		"one in HTML":                   {"a.md", `<audio controls><source src="talk.ogg"></audio>`, `src="/file/talk.ogg"></audio>`},
		"another file":                  {"a.md", "![[plan.docx]]", `<a href="/file/plan.docx">plan.docx</a>`},
		"a remote frame":                {"a.md", `<iframe src="https://example.org/x"></iframe>`, `<a class="remote" href="https://example.org/x">`},
		"a tag, but not in a link":      {"a.md", "#a [b #c](kale.md) d", `<a class="tag" href="/search?tag=a">#a</a> <a href="/page/kale.md">b #c</a> d`},
		"another document's titles":     {"a.adoc", "xref:book.adoc[] <<book.adoc#tides>>", `>The Book</a> <a href="/page/book.adoc#tides">Tide tables</a>`},
		"a picture in the imagesdir":    {"in/a.adoc", ":imagesdir: ..\n\nimage::map.png[]", `src="/file/map.png"`},
		"links in fields":               {"a.md", "---\nsee: ['[[Kale]]', '[[gone]]', https://example.org]\n---\n", `<a href="/page/kale.md">Kale</a>, <a class="broken" title="This link is broken">gone</a>, <a href="https://example.org">`},
		"nested keys":                   {"a.md", "---\nsources: [{path: leek.md, note: <b>}]\n---\n", `<dl><dt>path</dt><dd><a href="/page/leek.md">leek.md</a></dd><dt>note</dt><dd>&lt;b&gt;</dd></dl>`},
	} {
		if got := f.show(t, c.file, c.text); !strings.Contains(got, c.want) {
			t.Errorf("%s: want %s in\n%s", name, c.want, got)
		}
	}
}

func TestProseIsWhatAReaderSees(t *testing.T) {
	for _, c := range []struct {
		file relpath.Wiki
		text string
		line int
		want string
	}{
		{"a.md", "> [!tip]- **Bold** and ==marked== %%private%% [[b|words]][^1] ^id", 1, "Bold and marked words"},
		{"a.md", "- [?] A <b>task</b> ![[icon.svg#x|20]] with `co*de*`", 1, "A task with co*de*"},
		{"a.md", "| a | *b* |\n|---|---|", 1, "a · b"},
		{"a.md", "%%\nprivate\n%%", 2, ""},
		{"a.md", "```\n# a *b*\n```", 2, "# a *b*"},
		{"a.md", "Okra^[see [[b]] here].", 1, "Okra (see b here)."},
		{"a.adoc", "////\n== Private\n////", 2, ""},
		{"a.adoc", ":boat: Wren\n\n{boat} in <<a#_high_tide>>", 3, "Wren in high tide"},
		{"a.adoc", "** A *bold* https://example.org[link]", 1, "A bold link"},
	} {
		p, file := corpus.Parse(c.file, []byte(c.text), page.Options{})
		if got := NewProse(p, file.Text, page.Options{}).Line(c.line); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}
