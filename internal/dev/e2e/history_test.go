//go:build unix

package e2e

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wikitool/internal/dev/sandbox"
)

func TestAgentsSeeHistoryOnlyIfAskedFor(t *testing.T) {
	t.Parallel()
	files := sandbox.Files{"long.md": strings.Repeat("## An entry\n\nSome words.\n\n", 3000)}
	for i := range 300 {
		files[fmt.Sprintf("page%d.md", i)] = fmt.Sprintf("# Page %d\n", i)
	}
	d := sandbox.Repo(t, files)
	d.Git("rm", "-q", "page7.md")
	d.Commit("Drop one")
	before := d.All(true)
	if _, err := overStdio(t, d).CallTool(t.Context(), &mcp.CallToolParams{Name: "history"}); err == nil {
		t.Error("the tool is there by default")
	}
	session := overStdio(t, d, "--tools", "history")
	for _, args := range []object{nil, {"offset": 1}, {"page": "long", "diff": true}} {
		if text, res := call(t, session, "history", args); res.IsError || len(text) > 8000 || !strings.Contains(text, `"pages":[{`) {
			t.Errorf("%v: %d bytes: %.300s", args, len(text), text)
		}
	}
	got, _ := call(t, session, "history", object{"page": "page7", "diff": true})
	if !maps.Equal(before, d.All(true)) {
		t.Error("the server changed the checkout or the git directory")
	}
	if want := d.OK("wikitool", "history", "page7", "--diff", "--json"); !reflect.DeepEqual(timeless(t, got), timeless(t, want)) {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
	d.Write(sandbox.Files{"page7.md": "Again.\n"})
	d.Commit("Back")
	if text, _ := call(t, session, "history", object{"limit": 1}); !strings.Contains(text, `"subject":"Back"`) {
		t.Errorf("a new commit is not seen: %s", text)
	}
}

func TestTheSiteShowsHistory(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"a b.md": "# A\n\nOld words.\n", "gone.md": "Gone.\n"})
	d.Write(sandbox.Files{"a b.md": "# A\n\n<b>New</b> words.\n"})
	d.Git("rm", "-q", "gone.md")
	d.Commit("<script>Subject")
	site, _ := serve(t, d, "web")
	for path, wants := range map[string][]string{
		"page/a%20b.md":        {`href="/history/a%20b.md"`},
		"history":              {"&lt;script&gt;Subject", `href="/history/a%20b.md"`, `href="/history/gone.md"`},
		"history/a%20b.md":     {"<del>Old</del><ins>&lt;b&gt;New&lt;/b&gt;</ins>"},
		"history/gone.md":      {"<del>Gone.\n</del>"},
		"history?author=nemo":  {"No changes."},
		"history/nowhere":      {"there is no page"},
		"history?since=sooner": {"or a span"},
	} {
		res, err := http.Get(site + path)
		d.Must(err)
		body, err := io.ReadAll(res.Body)
		d.Must(err)
		d.Must(res.Body.Close())
		for _, want := range wants {
			if !strings.Contains(string(body), want) {
				t.Errorf("/%s lacks %s:\n%s", path, want, body)
			}
		}
	}
}
