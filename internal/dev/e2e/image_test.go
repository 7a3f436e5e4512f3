//go:build image && unix

package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wikitool/internal/dev/sandbox"
)

// userEnv is from before the tests got a private home, and so lets the go command find its modules.
var userEnv = os.Environ()

// podman is the real one, with storage of its own.
type podman struct {
	sandbox.Dir
	flags []string
}

func (p podman) ok(args ...string) string {
	p.T.Helper()
	return strings.TrimSpace(p.OK("podman", append(p.flags, args...)...))
}

// buildImage runs `make image`.
func buildImage(t *testing.T) podman {
	// podman refuses a long path for its state, as those of package testing are.
	dir, err := os.MkdirTemp("", "podman")
	p := podman{Dir: sandbox.Dir{T: t, Path: dir}}
	p.Must(err)
	// These work inside another container too, where there is no systemd and no overlay.
	p.flags = []string{
		"--root", p.Join("root"), "--runroot", p.Join("run"), "--tmpdir", p.Join("tmp"), "--storage-driver", "vfs",
		"--cgroup-manager", "cgroupfs", "--events-backend", "none", "--runtime", "runc",
	}
	t.Cleanup(func() {
		p.ok("rm", "--all", "--force", "--time", "0")
		p.ok("rmi", "--all", "--force")
		p.Must(os.RemoveAll(dir))
	})
	build := exec.Command("make", "-C", projectTop, "image", "ENGINE=podman "+strings.Join(p.flags, " "), "IMAGE_DIR="+p.Join("context"), "VERSION=v0.test")
	build.Env = userEnv
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("make image: %v\n%s", err, out)
	}
	return p
}

func TestImage(t *testing.T) {
	p := buildImage(t)
	t.Run("is what it says", func(t *testing.T) {
		var config struct {
			User   string
			Labels map[string]string
		}
		p.Must(json.Unmarshal([]byte(p.ok("inspect", "--format", "{{json .Config}}", "wikitool")), &config))
		if config.User != "65532:65532" || config.Labels["org.opencontainers.image.version"] != "v0.test" {
			t.Errorf("%+v", config)
		}
		p.ok("export", "--output", "files.tar", p.ok("create", "--pull", "never", "wikitool"))
		const roots = "etc/ssl/certs/ca-certificates.crt"
		if files := strings.Fields(p.OK("tar", "tf", "files.tar")); strings.Join(files, " ") != "etc/ etc/ssl/ etc/ssl/certs/ "+roots+" wikitool" {
			t.Errorf("it has the files %q", files)
		}
		if count := strings.Count(p.OK("tar", "xOf", "files.tar", roots), "BEGIN CERTIFICATE"); count < 50 {
			t.Errorf("it has %d root certificates", count)
		}
	})
	t.Run("serves a client while read-only", func(t *testing.T) { serveFromImage(t, p) })
}

func serveFromImage(t *testing.T, p podman) {
	d := variedWiki(t)
	forge := serveGit(t, d)
	forge.trouble.Store(new(http.HandlerFunc(dropConnections)))
	p.Must(os.Chmod(forge.rootFile, 0o644))
	// The port is the one that the health check asks. The certificate is one more among the image's own.
	container := p.ok("run", "--detach", "--pull", "never", "--network", "host", "--read-only", "--read-only-tmpfs=false",
		"--cap-drop", "all", "--security-opt", "no-new-privileges", "--ulimit", "nofile=1024:1024", "--ulimit", "nproc=1024:1024",
		"--volume", forge.rootFile+":/etc/ssl/certs/forge.pem:ro", "--env", "WIKITOOL_FROM_TOKEN="+forgeToken, "--env", "WIKITOOL_MCP_TOKEN=sesame",
		"wikitool", "mcp", "serve", "--from", forge.url, "--root", "docs", "--every", "100ms", "--tools", "history", "--http", "127.0.0.1:8765")
	logs := func() string { return p.Run("podman", append(p.flags, "logs", container)...).Stderr }
	eventually(t, func() bool { return strings.Contains(logs(), "cannot fetch") })
	isHealthy := func() bool {
		p.Run("podman", append(p.flags, "healthcheck", "run", container)...)
		return p.ok("inspect", "--format", "{{.State.Health.Status}}", container) == "healthy"
	}
	if isHealthy() {
		t.Error("it is healthy before it has a commit")
	}
	forge.trouble.Store(nil)
	eventually(t, isHealthy)

	client := &http.Client{Transport: headers{"Authorization": "Bearer sesame"}}
	session := connect(t, &mcp.StreamableClientTransport{Endpoint: "http://127.0.0.1:8765/mcp", HTTPClient: client})
	followsEveryChange(t, session, d)

	p.ok("stop", container)
	if exit := p.ok("inspect", "--format", "{{.State.ExitCode}}", container); exit != "0" || strings.Contains(logs(), forgeToken) {
		t.Errorf("it ended with %s, and said:\n%s", exit, logs())
	}
}

// The replicas here are plain processes with the command line that Compose would give a container.
func TestImageComposeFile(t *testing.T) {
	d := sandbox.Repo(t, sandbox.Files{"a.md": "# Slugs\n"})
	forge := serveGit(t, d)
	file, err := filepath.Abs(filepath.Join(projectTop, "deploy", "compose.yml"))
	d.Must(err)
	var project struct {
		Services map[string]struct {
			Command     []string
			Environment map[string]string
		}
	}
	variables := append(forge.env(), "WIKI_URL="+forge.url, "WIKITOOL_MCP_TOKEN=sesame")
	d.Must(json.Unmarshal([]byte(d.OK("env", append(variables, "docker-compose", "--file", file, "config", "--format", "json")...)), &project))
	config := sandbox.Dir{T: t, Path: filepath.Dir(file)}.Read("traefik.yml")
	for _, name := range []string{"wiki-a", "wiki-b"} {
		service := project.Services[name]
		env := []string{"SSL_CERT_FILE=" + forge.rootFile}
		for variable, value := range service.Environment {
			env = append(env, variable+"="+value)
		}
		replica := follow(t, env, append(service.Command, "--http=:0")...)
		config = strings.Replace(config, "http://"+name+":8765", strings.TrimSuffix(replica.url, "/mcp"), 1)
	}
	url := startTraefik(t, d, config)
	eventually(t, func() bool { return post(url, nil) == 401 })
	client := &http.Client{Transport: headers{"Authorization": "Bearer sesame"}}
	if text, _ := call(t, connect(t, &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: client}), "search", object{"query": "slugs"}); !strings.Contains(text, "a.md") {
		t.Error(text)
	}
}
