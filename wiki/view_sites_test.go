package wiki_test

import (
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/wiki"
)

func TestTheBrowserFollowsLinksAsTheSiteDoes(t *testing.T) {
	t.Parallel()
	d := sandbox.New(t, sandbox.Files{
		"m/mkdocs.yml":       "",
		"m/docs/sea/a.md":    "## Café\n\n!!! note\n\n    [x](#cafe) <img src=\"../../map.png\"> [y](A.md)\n",
		"m/docs/map.png":     "",
		"h/hugo.toml":        "",
		"h/content/a.md":     "[x]({{< relref \"b\" >}}#neap) [y](/sea/b/) [[no.link]] `{{< relref \"b\" >}}`\n",
		"h/content/sea/b.md": "## Neap\n",
		"j/_config.yml":      "",
		"j/a.md":             "---\n---\n[x]({{ site.baseurl }}{% link b.md %}) ![y]({{ '/map.png' | relative_url }})\n",
		"j/b.md":             "",
		"j/map.png":          "",
		"z/.order":           "",
		"z/a.md":             "![x](/map.png =40x20)\n",
		"z/map.png":          "",
		"d/dendron.yml":      "",
		"d/a.md":             "[[Label|b#neap,1:#*]]\n",
		"d/b.md":             "## Neap\n",

		"l/logseq/config.edn": "",
		"l/pages/a.md":        "## Reading\n\t- [[Sea/B]] [x]([[Sea/B]])\n",
		"l/pages/Sea___B.md":  "",

		"n/antora.yml":                  "name: n",
		"n/modules/ROOT/pages/a.adoc":   "= A\n\nxref:sea:b.adoc[B]\n\nimage::map.png[]\n",
		"n/modules/ROOT/images/map.png": "",
		"n/modules/sea/pages/b.adoc":    "= B\n",
	})
	w, err := wiki.Open(d.Path)
	d.Must(err)
	for file, wants := range map[string][]string{
		"m/docs/sea/a.md":             {`<h2 id="cafe">`, `href="/page/m/docs/sea/a.md#cafe"`, `src="/file/m/docs/map.png"`, `broken">y<`},
		"h/content/a.md":              {`href="/page/h/content/sea/b.md#neap"`, `href="/page/h/content/sea/b.md"`, "[[no.link]]", "<code>{{&lt; relref"},
		"j/a.md":                      {`href="/page/j/b.md"`, `src="/file/j/map.png"`},
		"z/a.md":                      {`src="/file/z/map.png"`},
		"d/a.md":                      {`href="/page/d/b.md#neap">Label<`},
		"l/pages/a.md":                {`href="/page/l/pages/Sea___B.md">Sea/B<`, `href="/page/l/pages/Sea___B.md">x<`},
		"n/modules/ROOT/pages/a.adoc": {`href="/page/n/modules/sea/pages/b.adoc"`, `src="/file/n/modules/ROOT/images/map.png"`},
	} {
		view, err := w.View(t.Context(), wiki.ViewRequest{Path: file})
		d.Must(err)
		for _, want := range wants {
			if !strings.Contains(view.Page.HTML, want) {
				t.Errorf("%s lacks %s:\n%s", file, want, view.Page.HTML)
			}
		}
	}
}
