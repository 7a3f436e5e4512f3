//go:build unix

package e2e

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"wikitool/internal/sandbox"
)

func TestTheSiteRendersPagesAndServesNothingElse(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{
		".gitignore": "private*\n", "map.png": "", "b.md": "# B\n\n## Part\n\nEmbedded words.\n",
		"a.md":   "[[b#Part]] [[gone]] ![[map.png]] ![[b#Part]] ![far](https://example.org/x.png) a[^1]\n\n> [!tip] Mind\n> the boom\n\n| t |\n|---|\n| c |\n\n[^1]: Note\n",
		"c.adoc": "= C\n\ninclude::d.adoc[]\n", "d.adoc": "== D\n\n* link:b.md[to b]\n\n|===\n|x |y\n|===\n\n----\n<code>\n----\n",
	})
	d.Write(sandbox.Files{"private.md": "SECRET", "../out.txt": "SECRET", "b.md": d.Read("b.md") + "Fresh.\n"})
	d.Must(os.Symlink("../out.txt", d.Join("link.txt")))
	site, _ := serve(t, d, "web")
	get := func(path string) (int, string) {
		res, err := http.Get(site + path)
		d.Must(err)
		defer res.Body.Close()
		body, _ := io.ReadAll(res.Body)
		return res.StatusCode, string(body)
	}
	for path, wants := range map[string][]string{
		"page/a.md": {
			`href="/page/b.md#part"`, `class="broken"`, `src="/file/map.png"`, "Embedded words.\nFresh.", `<a class="remote" href="https://example.org/x.png">`,
			`class="callout"`, "<td>c</td>", `href="#fn:1"`,
		},
		"page/c.adoc":     {`<h2 id="_d">`, `<li> <a href="/page/b.md">to b</a>`, "<td>y", "&lt;code&gt;"},
		"":                {`href="/page/a.md"`},
		"search?q=fresh":  {"<mark>Fresh</mark>"},
		"search?where=a>": {"the value is missing"},
		"health":          {"<strong>gone</strong>", "orphan"},
		"review":          {"<ins>Fresh.\n</ins>", "last fetched"},
	} {
		status, body := get(path)
		for _, want := range wants {
			if status != 200 || !strings.Contains(body, want) {
				t.Errorf("/%s (%d) lacks %s:\n%s", path, status, want, body)
			}
		}
	}
	for _, path := range []string{"page/private.md", "file/private.md", "file/link.txt", "file/.git/config", "file/%2e%2e/out.txt", "views.html"} {
		if status, body := get(path); status == 200 || strings.Contains(body, "SECRET") {
			t.Errorf("/%s was served", path)
		}
	}
	if status := post(site+"review", nil); status != http.StatusMethodNotAllowed {
		t.Errorf("a POST got %d", status)
	}
}
