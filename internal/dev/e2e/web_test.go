//go:build unix

package e2e

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"wikitool/internal/dev/sandbox"
)

func TestTheSiteRendersPagesAndServesNothingElse(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{
		"g.md": "G.\n", "h.md": "First. Second, to [[g]]. Third.\n",
		".gitignore": "private*\n", "map.png": "", "b.md": "# B\n\n## Part\n\nEmbedded words.\n",
		"a.md":   "[[b#Part]] [[gone]] ![[map.png]] ![[b#Part]] ![far](https://example.org/x.png) a[^1]\n\n> [!tip] Mind\n> the boom\n\n| t |\n|---|\n| c |\n\n[^1]: Note\n",
		"e.md":   "The <script> tag, a <title> and List<T>. <style>p{}</style> https://example.org/bare\n\n![[f#^one]] ![[f#F]] ![[map.png|90]] [![badge](https://example.org/b.png)](f.md)\n",
		"f.md":   "Not this.\n\nThe block. ^one\n\n# F\n\n[docs][d][^1]\n\n# G\n\n[d]: https://example.org/d\n[^1]: Inner\n",
		"c.adoc": "= C\n:boat: Wren\n\n{boat} <<_d>>\n\ninclude::d.adoc[]\n", "d.adoc": "== D\n\n* link:b.md[to b]\n\n|===\n|x |y\n|===\n\n----\n<code>\n----\n",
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
		"page/e.md": {
			"The &lt;script&gt; tag, a &lt;title&gt; and List&lt;T&gt;.  <a href=\"https://example.org/bare\">", `<span id="embed1-^one"></span>The block.`,
			`<a href="https://example.org/d">docs</a>`, `href="#embed2-fn:1"`, `width="90"`, `<a href="/page/f.md">badge</a>`,
		},
		"page/g.md":       {"Second, to g."},
		"search?q=fre":    {"<mark>Fresh</mark>"},
		"page/c.adoc":     {`Wren <a href="/page/c.adoc#_d">D</a>`, `<h2 id="_d">`, `<li><p><a href="/page/b.md">to b</a>`, "<td><p>y", "&lt;code&gt;"},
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
	// A fetch that failed is no news of the remote.
	old := time.Date(2020, 1, 2, 12, 0, 0, 0, time.UTC)
	d.Must(os.Chtimes(d.Join(".git/logs/refs/remotes/origin/main"), old, old))
	d.Run("git", "fetch", "nowhere")
	if _, body := get("review"); !strings.Contains(body, "last fetched 2020-01-0") {
		t.Error("a failed fetch counts as the last one")
	}
	d.Clone("other").OK("sh", "-ec", "git rm -q b.md; git commit -qam Theirs; git push -q")
	d.Git("fetch", "-q")
	if _, body := get("review"); !strings.Contains(body, "conflict in: b.md") || !strings.Contains(body, "<ins>Fresh.") ||
		!strings.Contains(body, "they deleted it") || strings.Contains(body, "✓") {
		t.Errorf("a conflict must be named, with the local change and no verdict:\n%s", body)
	}
	d.Git("fetch", "origin")
	if _, body := get("review"); strings.Contains(body, "last fetched 2020") {
		t.Error("a fetch with no news does not count")
	}
	if status := post(site+"review", nil); status != http.StatusMethodNotAllowed {
		t.Errorf("a POST got %d", status)
	}
}

func TestOpenHandsTheAddressToTheDesktop(t *testing.T) {
	t.Parallel()
	d := sandbox.New(t, sandbox.Files{"a.md": "A.\n"})
	d.Must(os.Mkdir(d.Join("../desktop"), 0o777))
	for _, opener := range []string{"xdg-open", "open"} {
		d.Must(os.WriteFile(d.Join("../desktop/"+opener), []byte("#!/bin/sh\necho \"$1\" >../opened\nkill -INT $PPID\n"), 0o777))
	}
	printed := d.OK("env", "PATH="+d.Join("../desktop")+":"+os.Getenv("PATH"), "wikitool", "web", "--open")
	if opened := d.Read("../opened"); opened != printed+"\n" || !strings.HasPrefix(opened, "http://127.0.0.1:") {
		t.Errorf("it printed %q and opened %q", printed, opened)
	}
}

func TestTheReviewPageOfAPullRequestSaysWhatCIWillFlag(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{".wikitool.yml": "publish: {pull_requests: true, append_only: [log.md]}\n", "log.md": "- first\n"})
	d.Write(sandbox.Files{"log.md": "- second\n"})
	site, _ := serve(t, d, "web")
	res, err := http.Get(site + "review")
	d.Must(err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	d.Must(err)
	page := string(body)
	if !strings.Contains(page, "loses lines: log.md") || !strings.Contains(page, "✓ secrets") || strings.Contains(page, "✓ protected") {
		t.Error(page)
	}
}

func TestTheReviewPageSaysWhatPublishWouldDo(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"a.md": "One.\n", "b.md": "Two.\n", "c.md": "Three.\n", "map.png": "\x89PNG\x00old"})
	site, _ := serve(t, d, "web")
	shows := func(situation string, wanted ...string) string {
		t.Helper()
		res, err := http.Get(site + "review?filter=MAP")
		d.Must(err)
		defer res.Body.Close()
		body, _ := io.ReadAll(res.Body)
		for _, want := range wanted {
			if !strings.Contains(string(body), want) {
				t.Errorf("%s: the page lacks %s:\n%s", situation, want, body)
			}
		}
		return string(body)
	}
	d.Write(sandbox.Files{"a.md": "One.\nMore\u200b.\n", "map.png": "\x89PNG\x00new"})
	d.Must(os.Remove(d.Join("c.md")))
	d.Must(os.Symlink("b.md", d.Join("c.md")))
	before := d.Git("count-objects") + d.Git("status", "--porcelain")
	shows("no gate trips", "Ready to publish", " --confirm ", `<a href="/page/a.md">a.md</a>`, "More⟨U+200B⟩", "now a symlink",
		`data-line="2"><ins>`, `data-path="a.md" open hidden`, `data-path="map.png" open>`,
		"data:image/png;base64,iVBORwBvbGQ=", "data:image/png;base64,iVBORwBuZXc=")
	if d.Git("count-objects")+d.Git("status", "--porcelain") != before {
		t.Error("the review has written to the repository")
	}
	d.Git("reset", "-q", "--hard")

	old := time.Date(2020, 1, 2, 12, 0, 0, 0, time.UTC)
	d.Must(os.Chtimes(d.Join(".git/logs/refs/remotes/origin/main"), old, old))
	d.OK("wikitool", "sync")
	if strings.Contains(shows("after a sync"), "last fetched 2020") {
		t.Error("a sync that brings nothing does not count as a fetch")
	}

	other := d.Clone("other")
	other.OK("sh", "-ec", "echo Same >>a.md; git commit -qam Same; git push -q")
	d.OK("sh", "-ec", "git fetch -q; echo Same >>a.md")
	shows("a colleague's edit is the same", "Nothing to publish")

	d.OK("sh", "-ec", "echo Mine >>a.md; git commit -qam Mine; ! git merge -q origin/main")
	if strings.Contains(shows("in a merge", "merge is half done"), "Ready") {
		t.Error("a half-done merge is ready")
	}
	d.Git("reset", "-q", "--hard", "origin/main")
	other.Git("push", "-q", "--force", "origin", "HEAD~1:main")
	d.OK("sh", "-ec", "git fetch -q; echo Mine >>b.md")
	if strings.Contains(shows("after a rewrite", "cannot be published yet", "was rewritten"), "--confirm") {
		t.Error("a token is offered on a rewritten remote")
	}
}
