//go:build forge && unix

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"wikitool/internal/dev/sandbox"
)

const (
	giteaUser     = "keeper"
	giteaPassword = "only-for-this-test"
)

const giteaConfig = `RUN_MODE = prod
WORK_PATH = %[1]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[picture]
DISABLE_GRAVATAR = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
`

// gitea is a real server on loopback, with one user.
type gitea struct{ address string }

func unusedPort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }() // nobody has connected
	return listener.Addr().(*net.TCPAddr).Port
}

// needProgram fails rather than skips, since the target that runs these tests exists for that program.
func needProgram(t *testing.T, name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%s is not on PATH; .ci/run shows how to install it", name)
	}
	return path
}

// waitFor waits for something that a server does in its own time.
func waitFor(t *testing.T, what string, hasHappened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !hasHappened(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// runServer starts a server, and ends it with the test.
func runServer(t *testing.T, cmd *exec.Cmd, port int) {
	var log bytes.Buffer
	cmd.Stdout = &log
	cmd.Stderr = &log
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have ended by itself
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("%s:\n%s", cmd.Path, &log)
		}
	})
	waitFor(t, cmd.Path, func() bool {
		conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
		return err == nil && conn.Close() == nil
	})
}

func startGitea(t *testing.T) gitea {
	// The folders that testing makes are closed to other users.
	path, err := os.MkdirTemp("", "wikitool-gitea-")
	home := sandbox.Dir{T: t, Path: path}
	home.Must(err)
	t.Cleanup(func() { _ = os.RemoveAll(path) })
	port := unusedPort(t)
	home.Write(sandbox.Files{"app.ini": fmt.Sprintf(giteaConfig, path, port)})
	home.OK("cp", needProgram(t, "gitea"), "gitea")
	attributes := &syscall.SysProcAttr{}
	// Gitea refuses to run as root.
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		home.Must(err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		attributes.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		home.OK("chown", "-R", nobody.Uid, ".")
	}
	command := func(args ...string) *exec.Cmd {
		cmd := home.Command(home.Join("gitea"), append([]string{"--config", home.Join("app.ini")}, args...)...)
		cmd.Env = []string{"HOME=" + path, "USER=gitea", "PATH=" + os.Getenv("PATH")}
		cmd.SysProcAttr = attributes
		return cmd
	}
	createUser := []string{"admin", "user", "create", "--username", giteaUser, "--password", giteaPassword, "--email", "keeper@example.invalid", "--must-change-password=false"}
	for _, args := range [][]string{{"migrate"}, createUser} {
		if out, err := command(args...).CombinedOutput(); err != nil {
			t.Fatalf("gitea %s: %v\n%s", args[0], err, out)
		}
	}
	runServer(t, command("web"), port)
	return gitea{address: fmt.Sprint("127.0.0.1:", port)}
}

// call sends a request to the API, and returns the answer's status and body.
func (g gitea) call(t *testing.T, method, path, body string) (int, string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, "http://"+g.address+"/api/v1"+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	req.SetBasicAuth(giteaUser, giteaPassword)
	req.Header.Set("Content-Type", "application/json")
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	answer, err := io.ReadAll(res.Body)
	if err != nil {
		t.Fatal(err)
	}
	return res.StatusCode, string(answer)
}

func (g gitea) post(t *testing.T, path, body string) string {
	t.Helper()
	status, answer := g.call(t, http.MethodPost, path, body)
	if status >= 300 {
		t.Fatalf("POST %s: %d %s", path, status, answer)
	}
	return answer
}

// hostedWiki is a repository on the server, whose main is protected.
type hostedWiki struct {
	gitea
	t *testing.T
	// api is its path in the API, and url the one to clone.
	api, url string
}

func (g gitea) host(t *testing.T, name string, files sandbox.Files) hostedWiki {
	w := hostedWiki{gitea: g, t: t, api: "/repos/" + giteaUser + "/" + name}
	w.url = fmt.Sprintf("http://%s:%s@%s/%s/%s.git", giteaUser, giteaPassword, g.address, giteaUser, name)
	g.post(t, "/user/repos", fmt.Sprintf(`{"name": %q, "default_branch": "main"}`, name))
	first := sandbox.Repo(t, files)
	first.Git("push", "-q", w.url, "main")
	g.post(t, w.api+"/branch_protections", `{"rule_name": "main"}`)
	// The server notes the first push from a queue, a second or two later. Until then it offers no pull request.
	waitFor(t, "the first push", func() bool {
		_, answer := g.call(t, http.MethodGet, w.api, "")
		return strings.Contains(answer, `"empty":false`)
	})
	return w
}

// clone returns a checkout with the pre-push hook.
func (w hostedWiki) clone() sandbox.Dir {
	d := sandbox.New(w.t, nil)
	d.Git("clone", "-q", w.url, ".")
	d.OK("wikitool", "hooks", "install")
	return d
}

type pullRequest struct {
	Number    int  `json:"number"`
	Mergeable bool `json:"mergeable"`
	Head      struct {
		SHA string `json:"sha"`
	} `json:"head"`
}

func (w hostedWiki) decode(answer string) pullRequest {
	var pr pullRequest
	if err := json.Unmarshal([]byte(answer), &pr); err != nil {
		w.t.Fatalf("%v\n%s", err, answer)
	}
	return pr
}

// open opens a pull request for the branch that a checkout is on.
func (w hostedWiki) open(d sandbox.Dir) pullRequest {
	request := fmt.Sprintf(`{"title": "From the wiki", "base": "main", "head": %q}`, d.Git("branch", "--show-current"))
	var answer string
	// The server notes a new branch only some time after its push.
	waitFor(w.t, "the pull request", func() bool {
		var status int
		status, answer = w.call(w.t, http.MethodPost, w.api+"/pulls", request)
		return status == http.StatusCreated
	})
	return w.decode(answer)
}

func (w hostedWiki) reload(pr pullRequest) pullRequest {
	_, answer := w.call(w.t, http.MethodGet, fmt.Sprint(w.api, "/pulls/", pr.Number), "")
	return w.decode(answer)
}

// merge merges a pull request in one of the styles merge, squash and rebase.
func (w hostedWiki) merge(pr pullRequest, style string, deletesBranch bool) {
	w.t.Helper()
	request := fmt.Sprintf(`{"Do": %q, "delete_branch_after_merge": %t}`, style, deletesBranch)
	waitFor(w.t, "the merge", func() bool {
		status, answer := w.call(w.t, http.MethodPost, fmt.Sprint(w.api, "/pulls/", pr.Number, "/merge"), request)
		// That status stands for a check that is still running.
		if status != http.StatusOK && status != http.StatusMethodNotAllowed {
			w.t.Fatalf("%s: %d %s", style, status, answer)
		}
		return status == http.StatusOK
	})
}
