//go:build unix

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tiktoken-go/tokenizer"

	"wikitool/internal/dev/sandbox"
)

type object = map[string]any

func exampleWiki(t *testing.T) sandbox.Dir {
	d := sandbox.New(t, nil)
	d.OK("wikitool", "init", "--example")
	d.Write(sandbox.Files{"broken.md": "[[Nowhere]] and [[Nothing]]\n"})
	d.Commit("Start")
	return d
}

func connect(t *testing.T, transport mcp.Transport) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() }) // the server may be gone
	return session
}

func overStdio(t *testing.T, d sandbox.Dir, flags ...string) *mcp.ClientSession {
	return connect(t, &mcp.CommandTransport{Command: d.Command("wikitool", append([]string{"mcp", "serve"}, flags...)...)})
}

// serve starts a server on a free port, and returns its URL and a function that ends it cleanly.
func serve(t *testing.T, d sandbox.Dir, args ...string) (url string, stop func()) {
	t.Helper()
	cmd := d.Command("wikitool", args...)
	output, err := cmd.StdoutPipe()
	d.Must(err)
	cmd.Stderr = cmd.Stdout
	d.Must(cmd.Start())
	stop = sync.OnceFunc(func() {
		d.Must(cmd.Process.Signal(syscall.SIGTERM))
		d.Must(cmd.Wait())
	})
	t.Cleanup(stop)
	line, err := bufio.NewReader(output).ReadString('\n')
	d.Must(err)
	return strings.TrimSpace(line[strings.LastIndexByte(line, ' ')+1:]), stop
}

func serveHTTP(t *testing.T, d sandbox.Dir, flags ...string) (string, func()) {
	return serve(t, d, append([]string{"mcp", "serve", "--http", ":0"}, flags...)...)
}

func call(t *testing.T, s *mcp.ClientSession, tool string, args object) (string, *mcp.CallToolResult) {
	t.Helper()
	res, err := s.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		t.Fatalf("%s %v: %v", tool, args, err)
	}
	return res.Content[0].(*mcp.TextContent).Text, res
}

func timeless(t *testing.T, text string) object {
	t.Helper()
	var o object
	if err := json.Unmarshal([]byte(text), &o); err != nil || o["as_of"] == nil {
		t.Fatalf("not a stamped result: %s", text)
	}
	delete(o, "as_of")
	return o
}

func TestEachToolEqualsItsCommandAndWritesNothing(t *testing.T) {
	t.Parallel()
	d := exampleWiki(t)
	cases := []struct {
		tool    string
		args    object
		command string
	}{
		{"search", object{"query": "slugs"}, "search slugs --json"},
		{"search", object{"query": "water", "where": []string{"type=job"}, "limit": 1, "offset": 1}, "search water --where type=job --limit 1 --offset 1 --json"},
		{"search", object{"query": "pests", "also": []string{"slugs", "pigeons"}}, "search pests --also slugs --also pigeons --json"},
		{"search", object{"query": "pests", "also": "slugs", "sort": "-title"}, "search pests --also slugs --sort -title --json"},
		{"list", object{"sort": "-path"}, "list --sort -path --json"},
		{"list", object{"path": "crops", "where": "family=legume"}, "list crops --where family=legume --json"},
		{"lint", object{"limit": 1, "offset": 1}, "lint --limit 1 --offset 1 --json"},
		{"types", nil, "types --json"},
		{"describe_type", object{"name": "crop"}, "types crop --json"},
		{"status", nil, "status --json"},
		{"read", object{"page": "Zucchini#problems"}, "read Zucchini#problems"},
		{"read", object{"page": "Kale#L15"}, "read Kale#L15"},
		{"explore", object{"page": "Compost"}, "explore Compost"},
	}
	before := d.All(true)
	url, _ := serveHTTP(t, d)
	var texts []string
	for _, session := range []*mcp.ClientSession{overStdio(t, d), connect(t, &mcp.StreamableClientTransport{Endpoint: url})} {
		for _, c := range cases {
			text, res := call(t, session, c.tool, c.args)
			texts = append(texts, text)
			if strings.HasSuffix(c.command, "--json") {
				structured, _ := json.Marshal(res.StructuredContent)
				if !reflect.DeepEqual(timeless(t, string(structured)), timeless(t, text)) {
					t.Errorf("%s: the structure differs from the text", c.tool)
				}
			}
		}
	}
	if !maps.Equal(before, d.All(true)) {
		t.Error("the server changed the checkout or the git directory")
	}
	for i, got := range texts {
		command := cases[i%len(cases)].command
		want := d.Run("wikitool", strings.Fields(command)...).Stdout
		if got != want && !reflect.DeepEqual(timeless(t, got), timeless(t, want)) {
			t.Errorf("%s:\n got %s\nwant %s", command, got, want)
		}
	}
}

func TestToolsAreReadOnlyAndCheap(t *testing.T) {
	t.Parallel()
	d := sandbox.New(t, nil)
	listed, err := overStdio(t, d).ListTools(t.Context(), nil)
	d.Must(err)
	codec, err := tokenizer.Get(tokenizer.O200kBase)
	d.Must(err)
	var names []string
	five := 0
	all := 0
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
		if !tool.Annotations.ReadOnlyHint || *tool.Annotations.OpenWorldHint {
			t.Errorf("%s is not marked read-only", tool.Name)
		}
		data, _ := json.Marshal(object{"name": tool.Name, "description": tool.Description, "inputSchema": tool.InputSchema})
		n, err := codec.Count(string(data))
		d.Must(err)
		all += n
		if !strings.Contains("read explore list", tool.Name) {
			five += n
		}
	}
	if got := strings.Join(names, " "); got != "describe_type explore lint list read search status types" {
		t.Errorf("the tools are %s", got)
	}
	t.Logf("five tools cost %d tokens, and all %d", five, all)
	if five > 300 || all > 500 {
		t.Error("that is over 300 and 500")
	}
}

func TestDefaultRepliesFit(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("très long ", 20)
	files := sandbox.Files{
		"hub.md": "# Hub\n", "line.md": strings.Repeat("é", 500000),
		"log.md":       strings.Repeat("## An entry about the hub\n\n"+strings.Repeat("Some words. ", 15)+"\n\n", 5000),
		"types/big.md": "---\nschema: {}\n---\n" + strings.Repeat("Guidance.\n", 2000),
	}
	for i := range 5000 {
		files[fmt.Sprintf("%s/%s%d.md", long, long, i)] = fmt.Sprintf("---\ntype: %s%d\n---\n[[hub]] [[gone %s]]\n", long[:60], i, long)
	}
	session := overStdio(t, sandbox.New(t, files))
	for _, c := range []struct {
		tool string
		args object
	}{
		{"search", object{"query": "hub"}}, {"search", object{"query": "long"}}, {"list", nil}, {"lint", nil}, {"types", nil}, {"status", nil},
		{"search", object{"query": "words", "also": []string{"très", "é*"}}}, {"read", object{"page": "line#L1"}}, {"read", object{"page": "log#L1-L9999"}},
		{"describe_type", object{"name": "big"}}, {"explore", object{"page": "hub"}}, {"explore", object{"page": "log"}},
		{"read", object{"page": "log"}}, {"read", object{"page": "log", "full": true}}, {"read", object{"page": "line", "full": true}},
	} {
		if text, res := call(t, session, c.tool, c.args); res.IsError || len(text) > 8000 {
			t.Errorf("%s %v: %d bytes: %.200s", c.tool, c.args, len(text), text)
		}
	}
	if text, _ := call(t, session, "explore", object{"page": "hub"}); !strings.Contains(text, "+4990 more") {
		t.Errorf("the backlinks are miscounted:\n%s", text)
	}
}

func TestNothingOutsideTheWikiIsRead(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"a b%.md": "Public\n", ".gitignore": "private*\n", "moved/x.md": "Public\n"})
	d.Write(sandbox.Files{"../out/x.md": "SECRET", "private.md": "SECRET", ".git/x.md": "SECRET", "raw/private.txt": "SECRET"})
	d.Must(os.RemoveAll(d.Join("moved")))
	for link, target := range map[string]string{"l1.md": "../out/x.md", "l2.md": "private.md", "l3.md": ".git/x.md", "moved": ".git", "dir": "../out"} {
		d.Must(os.Symlink(target, d.Join(link)))
	}
	session := overStdio(t, d)
	for _, name := range []string{"../out/x.md", d.Join("../out/x.md"), "private.md", ".git/x.md", "raw/private.txt", "raw/../private.md", "l1.md", "l2", "l3.md", "moved/x.md", "dir/x.md", "%2e%2e/out/x.md"} {
		for _, tool := range []string{"read", "explore"} {
			if text, res := call(t, session, tool, object{"page": name}); !res.IsError {
				t.Errorf("%s %s gave %s", tool, name, text)
			}
		}
		if res, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "wiki:///" + name}); err == nil {
			t.Errorf("the resource %s gave %s", name, res.Contents[0].Text)
		}
	}
	if text, _ := call(t, session, "search", object{"query": "secret", "in": "all"}); !strings.Contains(text, `"total":0`) {
		t.Errorf("search gave %s", text)
	}
	listed, err := session.ListResources(t.Context(), nil)
	d.Must(err)
	if res, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: listed.Resources[0].URI}); err != nil || res.Contents[0].Text != "Public\n" {
		t.Errorf("a real page: %v, %v", res, err)
	}
}

func TestAConversation(t *testing.T) {
	t.Parallel()
	d := exampleWiki(t)
	for i := range 120 {
		d.Write(sandbox.Files{fmt.Sprintf("many/%d.md", i): ""})
	}
	session := overStdio(t, d, "--dedup")
	expect := func(tool string, args object, want string) string {
		t.Helper()
		text, _ := call(t, session, tool, args)
		if !strings.Contains(text, want) {
			t.Errorf("%s %v lacks %q:\n%s", tool, args, want, text)
		}
		return text
	}
	_, rest, _ := strings.Cut(expect("read", object{"page": "Kale"}, "Pigeons"), "etag ")
	expect("read", object{"page": "crops/Kale.md"}, "[unchanged: crops/Kale.md")
	expect("read", object{"page": "Kale", "full": true}, "Pigeons")
	d.Write(sandbox.Files{"crops/Kale.md": "Gone to seed.\n"})
	expect("read", object{"page": "Kale", "etag": rest[:12]}, "changed since your etag")
	d.Git("checkout", "-q", "crops")
	expect("search", object{"query": "pigeons"}, "crops/Kale.md")

	expect("read", object{"pag": "Kale"}, `did you mean "page"`)
	expect("read", nil, "page is required")
	expect("read", object{"page": "Kael"}, "crops/Kale.md")
	expect("read", object{"page": "Kale#nope"}, "kale, growing, problems")
	expect("search", object{"query": "x", "limit": "ten"}, "limit must be of type integer")

	seen := map[string]bool{}
	for resource, err := range session.Resources(t.Context(), nil) {
		d.Must(err)
		seen[resource.URI] = true
	}
	if len(seen) != 139 {
		t.Errorf("%d resources, want 139", len(seen))
	}
	prompt, err := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "ask", Arguments: map[string]string{"question": "When?"}})
	if err != nil || !strings.Contains(prompt.Messages[0].Content.(*mcp.TextContent).Text, "When?") {
		t.Errorf("the prompt: %v, %v", prompt, err)
	}
	if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "search", Arguments: object{"query": strings.Repeat("x", 1<<20)}}); err == nil || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("a huge request: %v", err)
	}
	expect("status", nil, `"pages":139`)
}

// headers adds to every request, and can set its Host.
type headers map[string]string

func (h headers) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for name, value := range h {
		r.Header.Set(name, value)
		if name == "Host" {
			r.Host = value
		}
	}
	return http.DefaultTransport.RoundTrip(r)
}

func post(url string, h headers) int {
	res, err := (&http.Client{Transport: h}).Post(url, "application/json", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`))
	if err != nil {
		return 0
	}
	defer res.Body.Close()
	_, _ = io.Copy(io.Discard, res.Body)
	return res.StatusCode
}

func TestHTTPLetsNoStrangerIn(t *testing.T) {
	t.Parallel()
	d := sandbox.New(t, sandbox.Files{"../token": "sesame\r\n"})
	url, _ := serveHTTP(t, d, "--token-file", "../token", "--allow-host", "wiki.example.org")
	const good = "Bearer sesame"
	for _, c := range []struct {
		headers
		want int
	}{
		{headers{}, 401},
		{headers{"Authorization": "Bearer sesam"}, 401},
		{headers{"Authorization": good}, 200},
		{headers{"Authorization": good, "Host": "wiki.example.org"}, 200},
		{headers{"Authorization": good, "Host": "other.example.org"}, 403},
		{headers{"Authorization": good, "Origin": "https://other.example.org"}, 403},
		{headers{"Authorization": good, "Origin": "http://127.0.0.1:1"}, 403},
		{headers{"Authorization": good, "Origin": "null"}, 403},
	} {
		if got := post(url, c.headers); got != c.want {
			t.Errorf("%v: status %d, want %d", c.headers, got, c.want)
		}
	}
	if got := post(strings.TrimSuffix(url, "mcp")+"healthz", nil); got != 200 {
		t.Errorf("/healthz: status %d", got)
	}
}

// startTraefik runs the real proxy with a dynamic configuration, and returns the URL of /mcp on it.
func startTraefik(t *testing.T, d sandbox.Dir, config string) string {
	d.Write(sandbox.Files{"../wiki.yml": config})
	free, err := net.Listen("tcp", "127.0.0.1:0")
	d.Must(err)
	d.Must(free.Close())
	proxy := d.Command("traefik", "--global.checknewversion=false", "--global.sendanonymoususage=false",
		"--entrypoints.web.address="+free.Addr().String(), "--providers.file.filename="+d.Join("../wiki.yml"))
	d.Must(proxy.Start())
	t.Cleanup(func() {
		d.Must(proxy.Process.Kill())
		_ = proxy.Wait() // it was killed
	})
	return "http://" + free.Addr().String() + "/mcp"
}

func TestReplicasBehindTraefik(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("traefik"); err != nil {
		t.Skip("needs traefik")
	}
	d := exampleWiki(t)
	auth := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer sesame" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer auth.Close()
	a, stopA := serveHTTP(t, d, "--behind-proxy", "--allow-host", "wiki.example.org", "--trace-dir", "../a")
	b, _ := serveHTTP(t, d, "--behind-proxy", "--allow-host", "wiki.example.org", "--trace-dir", "../b")
	manual, err := os.ReadFile("../../../INSTALL-MCP.md")
	d.Must(err)
	_, config, _ := strings.Cut(string(manual), "```yaml\n")
	config, _, _ = strings.Cut(config, "```")
	url := startTraefik(t, d, strings.NewReplacer(
		"http://127.0.0.1:4181", auth.URL, "http://127.0.0.1:8701", strings.TrimSuffix(a, "/mcp"), "http://127.0.0.1:8702", strings.TrimSuffix(b, "/mcp"),
	).Replace(config))
	eventually(t, func() bool { return post(url, headers{"Host": "wiki.example.org"}) == 401 })

	client := &http.Client{Transport: headers{"Host": "wiki.example.org", "Authorization": "Bearer sesame"}}
	session := connect(t, &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: client})
	for i := range 12 {
		if i == 6 {
			stopA()
		}
		if text, _ := call(t, session, "search", object{"query": "slugs"}); !strings.Contains(text, "jobs/Slugs.md") {
			t.Fatalf("call %d: %s", i, text)
		}
	}
	for _, replica := range []string{"../a", "../b"} {
		if !strings.Contains(fmt.Sprint(d.In(replica).All(true)), "search") {
			t.Errorf("replica %s got no call", replica)
		}
	}
}
