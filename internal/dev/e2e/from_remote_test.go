//go:build unix

package e2e

import (
	"bufio"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wikitool/internal/dev/sandbox"
	"wikitool/wiki"
)

// gitServer is real `git http-backend` behind TLS and a token.
type gitServer struct {
	url string
	// rootFile holds its certificate.
	rootFile string
	token    atomic.Pointer[string]
	// trouble, if set, answers in its place.
	trouble atomic.Pointer[http.HandlerFunc]
}

const forgeToken = "tern-s3cret"

// serveGit serves the wiki's remote.
func serveGit(t *testing.T, d sandbox.Dir) *gitServer {
	backend := &cgi.Handler{
		Path: filepath.Join(d.Git("--exec-path"), "git-http-backend"), InheritEnv: []string{"PATH", "HOME"},
		Env: []string{"GIT_PROJECT_ROOT=" + d.Join(".."), "GIT_HTTP_EXPORT_ALL=1"}, Stderr: io.Discard,
	}
	g := &gitServer{rootFile: d.Join("../root.pem")}
	g.token.Store(new(forgeToken))
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		if trouble := g.trouble.Load(); trouble != nil {
			(*trouble)(w, r)
		} else if password != *g.token.Load() {
			// A careless server repeats what it was sent.
			http.Error(w, fmt.Sprintf("%s (%s) is no good", password, r.Header.Get("Authorization")), http.StatusUnauthorized)
		} else {
			backend.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	g.url = server.URL + "/remote.git"
	d.Must(os.WriteFile(g.rootFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o666))
	return g
}

func (g *gitServer) env() []string {
	return []string{"SSL_CERT_FILE=" + g.rootFile, "WIKITOOL_FROM_TOKEN=" + forgeToken}
}

// dropConnections makes every request fail as it would on a dead link.
func dropConnections(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// follower is a server that was started with --from.
type follower struct {
	t       *testing.T
	url     string
	process *os.Process
	// folder is its working, home and temporary folder.
	folder sandbox.Dir

	mu  sync.Mutex
	log strings.Builder
}

// withoutGit returns a command that has only some variables, and nothing on its PATH.
func withoutGit(folder sandbox.Dir, env []string, args ...string) *exec.Cmd {
	cmd := folder.Command("wikitool", args...)
	cmd.Env = append([]string{"PATH=", "HOME=" + folder.Path, "TMPDIR=" + folder.Path}, env...)
	for name, from := range map[string]string{"GOCOVERDIR": "E2E_COVERDIR", "GORACE": "GORACE", "TZ": "TZ"} {
		if value := os.Getenv(from); value != "" {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	return cmd
}

func follow(t *testing.T, env []string, args ...string) *follower {
	t.Helper()
	f := &follower{t: t, folder: sandbox.New(t, nil)}
	cmd := withoutGit(f.folder, env, args...)
	output, err := cmd.StdoutPipe()
	f.folder.Must(err)
	cmd.Stderr = cmd.Stdout
	f.folder.Must(cmd.Start())
	f.process = cmd.Process
	lines := bufio.NewScanner(output)
	lines.Scan()
	f.log.WriteString(lines.Text() + "\n")
	f.url = lines.Text()[strings.LastIndexByte(lines.Text(), ' ')+1:]
	var logging sync.WaitGroup
	logging.Go(func() {
		for lines.Scan() {
			f.mu.Lock()
			f.log.WriteString(lines.Text() + "\n")
			f.mu.Unlock()
		}
	})
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM) // if it has ended, Wait says how
		logging.Wait()
		if err := cmd.Wait(); err != nil || t.Failed() || strings.Contains(f.logged(), forgeToken) {
			t.Errorf("the server ended with %v, and said:\n%.1000s", err, f.logged())
		}
		if written, _ := os.ReadDir(f.folder.Path); len(written) > 0 {
			t.Errorf("the server has written %v", written)
		}
	})
	return f
}

func followWithMCP(t *testing.T, env []string, flags ...string) (*follower, *mcp.ClientSession) {
	t.Helper()
	f := follow(t, env, append([]string{"mcp", "serve", "--http", ":0", "--every", "20ms", "--tools", "history"}, flags...)...)
	return f, connect(t, &mcp.StreamableClientTransport{Endpoint: f.url})
}

func (f *follower) logged() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.log.String()
}

// get returns the status and the body at a path of the server.
func (f *follower) get(path string) (int, string) {
	f.t.Helper()
	res, err := http.Get(strings.TrimSuffix(f.url, "mcp") + path)
	f.folder.Must(err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	f.folder.Must(err)
	return res.StatusCode, string(body)
}

// awaitStatus returns the first status of which something holds.
func awaitStatus(t *testing.T, session *mcp.ClientSession, holds func(*wiki.RemoteStatus) bool) *wiki.RemoteStatus {
	t.Helper()
	var status wiki.StatusResult
	eventually(t, func() bool {
		text, res := call(t, session, "status", nil)
		if strings.Contains(text, forgeToken) {
			t.Fatalf("the token is in: %s", text)
		}
		status = wiki.StatusResult{}
		return !res.IsError && json.Unmarshal([]byte(text), &status) == nil && holds(status.Remote)
	})
	return status.Remote
}

// awaitHead waits until the server is up with a checkout's commit.
func awaitHead(t *testing.T, session *mcp.ClientSession, d sandbox.Dir) {
	t.Helper()
	head := d.Git("rev-parse", "HEAD")
	awaitStatus(t, session, func(s *wiki.RemoteStatus) bool { return s.Commit == head && s.StaleSince == nil })
}

func isStale(s *wiki.RemoteStatus) bool { return s.StaleSince != nil }
