//go:build unix

package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wikitool/internal/dev/sandbox"
	"wikitool/wiki"
)

// variedWiki is the example in the folder docs, with a page for each thing that needs more than its own text.
func variedWiki(t *testing.T) sandbox.Dir {
	d := sandbox.Repo(t, sandbox.Files{"src/pump.go": "package pump\n\nfunc Start() {}\n"})
	d.OK("wikitool", "init", "--example", "--root", "../example")
	d.Must(os.RemoveAll(d.Join("../example/.git")))
	d.Must(os.Rename(d.Join("../example"), d.Join("docs")))
	d.Write(sandbox.Files{
		"docs/pump.md":         "---\nsources: [raw/manual.txt]\n---\n# Pump\n\n[Start](../src/pump.go#Start), [Stop](../src/pump.go#Stop), [[Kale#Nothing]], [[Well]].\n",
		"docs/raw/manual.txt":  "Prime the pump with water.\n",
		"docs/well.md":         filler("Well"),
		"docs/old pump.md":     "---\nsuperseded_by: \"[[pump]]\"\n---\r\n# The oldWater-pump\r\n\r\nWater for the slugs, see [the water](water.md). 明天检查港口\r\n",
		"docs/book.adoc":       "= Book\n\ninclude::part.adoc[leveloffset=+1]\n\ninclude::raw/manual.txt[]\n\nSee <<water>> and <<fire>>.\n",
		"docs/part.adoc":       "[[water]]\n= Water\n\nWater at dawn.\n",
		"docs/latin.md":        "# Caf\xe9\n\nwater\n",
		"docs/binary.md":       "\x00\x01",
		"docs/odd\\ :name.md":  "# Odd\n\nWater.\n",
		"docs/.hidden/note.md": "Water in secret.\n",
	})
	d.Must(errors.Join(os.Symlink("pump.md", d.Join("docs/alias.md")), os.Symlink("../src/pump.go", d.Join("docs/outside.md"))))
	push(d, "Add the wiki")
	d.Git("tag", "-a", "-m", "The first", "v1")
	d.Git("push", "-q", "origin", "v1")
	return d
}

// push commits everything, a day after the commit before, and makes the remote's branch the same.
func push(d sandbox.Dir, message string) {
	d.T.Helper()
	count, _ := strconv.Atoi(d.Git("rev-list", "--count", "HEAD"))
	date := time.Now().AddDate(0, 0, count).Format(time.RFC3339)
	d.Git("add", "-A")
	d.OK("env", "GIT_COMMITTER_DATE="+date, "git", "commit", "-q", "--allow-empty", "-m", message)
	d.Git("push", "-qf", "origin", "HEAD")
}

type toolCall struct {
	tool string
	args object
}

func everyKindOfCall() []toolCall {
	calls := []toolCall{
		{tool: "search", args: object{"query": "water slugs", "also": []string{"the water pump", "港口"}}},
		{tool: "search", args: object{"query": `"the pump" wat*`, "in": "all"}},
		{tool: "search", args: object{"query": "water", "sort": "modified", "limit": 30}},
		{tool: "search", args: object{"query": "watre"}},
		{tool: "list", args: object{"sort": "-modified"}},
		{tool: "list", args: object{"path": "crops", "where": "family=legume"}},
		{tool: "lint", args: object{"limit": 100}},
		{tool: "lint", args: object{"path": "pump.md"}},
		{tool: "types"},
		{tool: "describe_type", args: object{"name": "crop"}},
		{tool: "status"},
		{tool: "history"},
		{tool: "history", args: object{"since": "v1", "diff": true}},
		{tool: "history", args: object{"since": "HEAD~1", "find": "water"}},
		{tool: "history", args: object{"page": "well.md", "diff": true}},
		{tool: "history", args: object{"page": "pump#nothing"}},
	}
	for _, page := range []string{"pump", "alias.md", "Kale", "book.adoc", "part.adoc#water", "latin", "binary", "Odd", "outside.md", "well", ".hidden/note.md"} {
		calls = append(calls, toolCall{tool: "read", args: object{"page": page}}, toolCall{tool: "explore", args: object{"page": page}})
	}
	return calls
}

// agreesWithCheckout compares every tool with a server on the checkout, whose files get the times of their commits.
func agreesWithCheckout(t *testing.T, session *mcp.ClientSession, d sandbox.Dir) {
	t.Helper()
	var changed time.Time
	seen := map[string]bool{}
	for record := range strings.SplitSeq(d.Git("log", "-z", "--name-only", "--no-renames", "--format=@%ct"), "\x00") {
		if seconds, err := strconv.ParseInt(strings.TrimPrefix(record, "@"), 10, 64); err == nil {
			changed = time.Unix(seconds, 0)
		} else if file := strings.TrimPrefix(record, "\n"); !seen[file] && !strings.HasSuffix(file, "alias.md") {
			seen[file] = true
			d.Run("touch", "-ch", "-t", changed.Format("200601021504.05"), file)
		}
	}
	checkout := overStdio(t, d, "--root", "docs", "--tools", "history")
	head := d.Git("rev-parse", "--short=10", "HEAD")
	ownFields := regexp.MustCompile(`"as_of":"[^"]*"|"remote":\{.*\},`)
	for _, c := range everyKindOfCall() {
		want, _ := call(t, checkout, c.tool, c.args)
		got, res := call(t, session, c.tool, c.args)
		if res.IsError {
			want += "\n[commit " + head + "]"
		}
		if ownFields.ReplaceAllString(got, "") != ownFields.ReplaceAllString(want, "") {
			t.Errorf("%s %v:\n%s\nOn a checkout:\n%s", c.tool, c.args, got, want)
		}
		if !strings.Contains(got, head) {
			t.Errorf("%s %v does not name its commit: %s", c.tool, c.args, got)
		}
	}
}

// followsEveryChange takes a server through pushes, a rewritten branch and a bad commit.
func followsEveryChange(t *testing.T, session *mcp.ClientSession, d sandbox.Dir) {
	awaitHead(t, session, d)
	agreesWithCheckout(t, session, d)

	d.Git("mv", "docs/well.md", "docs/spring.md")
	d.Write(sandbox.Files{"docs/spring.md": d.Read("docs/spring.md") + "More water.\n", "docs/raw/manual.txt": "Prime the pump twice.\n"})
	push(d, "Rename the well")
	awaitHead(t, session, d)
	agreesWithCheckout(t, session, d)
	if text, _ := call(t, session, "lint", object{"path": "pump.md"}); !strings.Contains(text, "renamed to spring.md") || !strings.Contains(text, "stale-source") {
		t.Errorf("lint has not used the history: %s", text)
	}

	d.Git("reset", "-q", "--hard", "HEAD^")
	d.Write(sandbox.Files{"docs/.wikitool.yml": "exclude: [jobs]\nlanguages: [de, en]\n", "src/pump.go": "package pump\n\nfunc Stop() {}\n"})
	push(d, "Rewrite the branch")
	awaitHead(t, session, d)
	agreesWithCheckout(t, session, d)

	// A good commit that arrives together with a bad one is served, as it would be by a new replica.
	d.Commit("Change nothing")
	good := d.Git("rev-parse", "HEAD")
	d.Write(sandbox.Files{"docs/.wikitool.yml": "exclude: [\n"})
	push(d, "Break the settings")
	if status := awaitStatus(t, session, isStale); status.Commit != good || status.Error.Code != wiki.ErrCodeBadCommit {
		t.Errorf("after a bad commit: %+v, %v", status, status.Error)
	}
	d.Write(sandbox.Files{"docs/.wikitool.yml": ""})
	push(d, "Repair the settings")
	awaitHead(t, session, d)
}

func TestServingFromHTTPSEqualsACheckout(t *testing.T) {
	t.Parallel()
	d := variedWiki(t)
	forge := serveGit(t, d)
	d.Write(sandbox.Files{"../token": "\ufeff" + forgeToken + "\r\n"})
	env := []string{"SSL_CERT_FILE=" + forge.rootFile}
	f, session := followWithMCP(t, env, "--from", forge.url, "--root", "docs", "--from-token-file", d.Join("../token"))
	followsEveryChange(t, session, d)

	forge.trouble.Store(new(http.HandlerFunc(dropConnections)))
	first := awaitStatus(t, session, isStale)
	agreesWithCheckout(t, session, d)
	later := awaitStatus(t, session, isStale)
	if code, _ := f.get("readyz"); code != 200 || !later.StaleSince.Equal(*first.StaleSince) || later.Error.Code != wiki.ErrCodeRemoteUnreachable {
		t.Errorf("in an outage: /readyz gives %d, and status %+v after %+v", code, later, first)
	}

	d.Write(sandbox.Files{"docs/new.md": "# Water butt\n"})
	push(d, "Add a page")
	forge.token.Store(new("replaced"))
	forge.trouble.Store(nil)
	awaitStatus(t, session, func(s *wiki.RemoteStatus) bool { return s.Error.Code == wiki.ErrCodeCredentials })
	d.Write(sandbox.Files{"../token": "replaced"})
	awaitHead(t, session, d)
	agreesWithCheckout(t, session, d)
	if count := strings.Count(f.logged(), "cannot fetch"); count != 1 {
		t.Errorf("the outage was logged %d times", count)
	}
}

func TestServingFromAPathEqualsACheckout(t *testing.T) {
	t.Parallel()
	d := variedWiki(t)
	_, session := followWithMCP(t, nil, "--from", d.Join("../remote.git"), "--root", "docs/")
	followsEveryChange(t, session, d)

	head := d.Git("rev-parse", "HEAD")
	d.Git("push", "-q", "origin", "HEAD^:refs/heads/draft")
	d.In("../remote.git").Git("update-ref", "-d", "refs/heads/main")
	if status := awaitStatus(t, session, isStale); status.Commit != head || status.Branch != "main" {
		t.Errorf("without its branch: %+v", status)
	}
	d.Must(os.Rename(d.Join("../remote.git"), d.Join("../gone.git")))
	if text, res := call(t, session, "history", nil); !res.IsError && !strings.Contains(text, "Repair the settings") {
		t.Errorf("without its repository: %s", text)
	}
}

func TestAServerIsReadyOnceItHasACommit(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"a.md": "# Good\n"})
	good := d.Git("rev-parse", "HEAD")
	d.Write(sandbox.Files{".wikitool.yml": "pagse: [.]\n"})
	push(d, "Break the settings")
	forge := serveGit(t, d)
	silence := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	forge.trouble.Store(new(http.HandlerFunc(silence)))
	f, session := followWithMCP(t, append(forge.env(), "WIKITOOL_NETWORK_TIMEOUT=2s"), "--from", forge.url)
	probe := func() int {
		return d.Run("wikitool", "mcp", "ready", "--http", strings.TrimSuffix(strings.TrimPrefix(f.url, "http://"), "/mcp")).Code
	}
	text, res := call(t, session, "search", object{"query": "good"})
	ready, _ := f.get("readyz")
	alive, _ := f.get("healthz")
	if !res.IsError || !strings.Contains(text, "has sent nothing for 2s") || ready != 503 || alive != 200 || probe() != 1 {
		t.Errorf("before a commit: /readyz %d, /healthz %d, and: %s", ready, alive, text)
	}

	forge.trouble.Store(nil)
	status := awaitStatus(t, session, isStale)
	ready, _ = f.get("readyz")
	if status.Commit != good || !strings.Contains(status.Error.Message, "pagse") || ready != 200 || probe() != 0 {
		t.Errorf("with a bad commit on top: /readyz %d, and %+v, %v", ready, status, status.Error)
	}
}

func TestAWrongSetUpEndsTheServerAndShowsNoToken(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"a.md": "A\n"})
	d.Git("init", "-q", "--object-format=sha256", "../sha256")
	d.In("../sha256").Commit("Start")
	forge := serveGit(t, d)
	const wrong = "wrong-s3cret"
	withLogin := func(login string) string { return strings.Replace(forge.url, "://", "://"+login+"@", 1) }
	for _, c := range []struct {
		args, env []string
		want      string
	}{
		{args: []string{forge.url}, env: []string{"WIKITOOL_FROM_TOKEN=" + wrong}, want: "has refused to be read"},
		{args: []string{withLogin("ann:" + wrong)}, env: []string{"WIKITOOL_FROM_TOKEN="}, want: "has refused to be read"},
		{args: []string{withLogin(wrong)}, env: []string{"WIKITOOL_FROM_TOKEN="}, want: "has refused to be read"},
		{args: []string{withLogin("ann:%zz" + wrong)}, want: "not a valid URL"},
		{args: []string{withLogin("ann:12/" + wrong)}, want: "not a valid URL"},
		{args: []string{forge.url + "?token=" + wrong}, want: "has a ? or a #"},
		{args: []string{forge.url}, env: []string{"SSL_CERT_FILE="}, want: "SSL_CERT_FILE"},
		{args: []string{"http://wiki.invalid/wiki.git"}, want: "unencrypted"},
		{args: []string{forge.url + "x"}, want: "there is no repository"},
		{args: []string{forge.url, "--branch", "mian"}, want: "one of: main"},
		{args: []string{forge.url, "--root", "dcos"}, want: "has no folder dcos"},
		{args: []string{forge.url, "--root", "../up"}, want: "outside the repository"},
		{args: []string{forge.url, "--tools", "code"}, want: "--tools code needs a checkout"},
		{args: []string{forge.url, "--every", "60"}, want: "such as 60s or 5m"},
		{args: []string{forge.url, "--from-token-file", wrong}, want: "cannot use the file"},
		{args: []string{forge.url, withLogin("ann:" + wrong)}, want: "--help"},
		{args: []string{"nowhere"}, want: "there is no folder"},
		{args: []string{"git@wiki.invalid:wiki.git"}, want: "--ssh-key"},
		{args: []string{"git://wiki.invalid/wiki.git"}, want: "https or ssh"},
		{args: []string{d.Join("..")}, want: "not the top of a git repository"},
		{args: []string{d.Join("../sha256")}, want: "SHA-256"},
		{args: []string{strings.Replace(forge.url, "remote.git", "sha256", 1)}, want: "SHA-256"},
	} {
		cmd := withoutGit(d, append(forge.env(), c.env...), append([]string{"mcp", "serve", "--http", ":0", "--from"}, c.args...)...)
		giveUp := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
		out, err := cmd.CombinedOutput()
		giveUp.Stop()
		exit, _ := errors.AsType[*exec.ExitError](err)
		if exit == nil || exit.ExitCode() != 2 || !strings.Contains(string(out), c.want) || regexp.MustCompile(`s3cret|Basic \w`).Match(out) {
			t.Errorf("%q: %v\n%s", c.args, err, out)
		}
	}
}

func TestTheSiteFromAURL(t *testing.T) {
	t.Parallel()
	d := variedWiki(t)
	d.Git("switch", "-qc", "draft")
	pointer := "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 9\n"
	d.Write(sandbox.Files{"docs/draft.md": "# Only here\n", "docs/large.png": pointer, "docs/large.md": pointer})
	push(d, "Draft")
	forge := serveGit(t, d)
	site := follow(t, forge.env(), "web", "--from", forge.url+"/", "--root", "docs", "--branch", "draft", "--every", "20ms")
	commit := fmt.Sprintf("draft at <code>%s</code>", d.Git("rev-parse", "--short=10", "HEAD"))
	for _, c := range []struct {
		path   string
		status int
		want   []string
	}{
		{path: "page/draft.md", status: 200, want: []string{"Only here", commit}},
		{path: "search?q=only", status: 200, want: []string{"draft.md", commit}},
		{path: "history?since=main", status: 200, want: []string{"Draft", commit}},
		{path: "health", status: 200, want: []string{"broken-anchor", commit}},
		{path: "file/raw/manual.txt", status: 200, want: []string{"Prime the pump"}},
		{path: "file/outside.md", status: 404},
		{path: "file/large.png", status: 404, want: []string{"Git LFS needs a checkout"}},
		{path: "page/large.md", status: 200, want: []string{"Git LFS, which needs a checkout"}},
		{path: "review", status: 404, want: []string{"a review needs a checkout"}},
	} {
		status, body := site.get(c.path)
		for _, want := range append(c.want, "") {
			if status != c.status || !strings.Contains(body, want) {
				t.Errorf("/%s gives %d, and should have %q:\n%s", c.path, status, want, body)
			}
		}
	}
	forge.trouble.Store(new(http.HandlerFunc(dropConnections)))
	eventually(t, func() bool {
		_, body := site.get("page/draft.md")
		return strings.Contains(body, "Only here") && strings.Contains(body, "not updated since")
	})
}

func TestARedirectNeverTakesTheTokenElsewhere(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"a.md": "A\n"})
	elsewhere := serveGit(t, d)
	elsewhere.token.Store(new(""))
	forge := serveGit(t, d)
	var redirects atomic.Int64
	redirect := func(w http.ResponseWriter, r *http.Request) {
		redirects.Add(1)
		http.Redirect(w, r, strings.TrimSuffix(elsewhere.url, "/remote.git")+r.URL.RequestURI(), http.StatusFound)
	}
	forge.trouble.Store(new(http.HandlerFunc(redirect)))
	// The other server refuses any request that has a token, which would be logged.
	f, session := followWithMCP(t, forge.env(), "--from", forge.url)
	awaitHead(t, session, d)
	eventually(t, func() bool { return redirects.Load() > 3 || strings.Contains(f.logged(), "warning") })
	if strings.Contains(f.logged(), "warning") {
		t.Error("the token went to the other server")
	}
}
