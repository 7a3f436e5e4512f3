//go:build clients

package e2e

import (
	"context"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"wikitool/internal/dev/sandbox"
)

// nobody is the user and the group that clients run as.
const nobody = 65534

// desk is where a person works with agents: an empty home, and a repository with a wiki in docs.
type desk struct {
	t *testing.T
	sandbox.Dir
	// path is the clients' PATH. Its first folder has wikitool.
	path []string
	env  []string
	// hasRunningClient is true once a client works in the background.
	hasRunningClient bool
}

// isolated makes sure that a client can reach nothing but the scripted model.
var isolated = sync.OnceValue(func() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	isUp := func(i net.Interface) bool { return i.Flags&net.FlagUp != 0 }
	if slices.ContainsFunc(interfaces, isUp) || os.Getenv("CLIENTS") == "" {
		return fmt.Errorf("run these tests with `make test-clients`, which gives them a network of their own")
	}
	return exec.Command("ip", "link", "set", "lo", "up").Run()
})

func newDesk(t *testing.T) *desk {
	if err := isolated(); err != nil {
		t.Fatal(err)
	}
	// The test's own folder is closed to other users. The space is one that a command must survive.
	dir, err := os.MkdirTemp("", "a desk")
	d := &desk{t: t, Dir: sandbox.Dir{T: t, Path: dir}}
	d.Must(err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) }) // it is in the system's temporary folder
	d.path = []string{d.Join("bin"), filepath.Join(os.Getenv("CLIENTS"), "node_modules", ".bin")}
	for _, name := range []string{"node", "pwsh", "git", "tmux"} {
		found, err := exec.LookPath(name)
		d.Must(err)
		d.path = append(d.path, filepath.Dir(found))
	}
	d.path = append(d.path, "/usr/bin", "/bin")
	d.env, err = sandbox.Env(d.Join("home"))
	d.Must(err)
	built, err := exec.LookPath("wikitool")
	d.Must(err)
	d.Write(sandbox.Files{
		"repo/docs/.wikitool.yml": "publish: {}\n",
		"repo/docs/shed.md":       "# Shed\n\nThe padlock opens with marmalade.\n",
		"repo/docs/old.md":        "# Old\n\nNobody reads this.\n",
		"repo/docs/crops/kale.md": "# Kale\n\nSow it at 12 degrees.\n",
		"repo/src/main.c":         "\n",
		"bin/.keep":               "",
		"tmp/.keep":               "",
	})
	d.OK("cp", built, "bin")
	d.sh(".", `git init -q --bare ../remote.git; git init -q; git add -A; git commit -qm Start; git remote add origin ../remote.git; git push -qu origin main`)
	return d
}

// command returns one that nobody runs in a folder of the repository, with none of the test's environment.
func (d *desk) command(ctx context.Context, folder string, words ...string) *exec.Cmd {
	// The test writes its files as root. A running client has files that come and go, which chown would fail on.
	if !d.hasRunningClient {
		d.OK("chown", "-R", fmt.Sprintf("%d:%[1]d", nobody), d.Path)
	}
	env := append([]string{"PATH=" + strings.Join(d.path, ":"), "TMPDIR=" + d.Join("tmp"), "LANG=C.UTF-8", "TERM=xterm-256color"}, d.env...)
	cmd := exec.CommandContext(ctx, "/usr/bin/env", slices.Concat([]string{"-i"}, env, words)...)
	cmd.Dir = d.Join("repo/" + folder)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	cmd.WaitDelay = time.Second
	return cmd
}

// sh runs the person's script, which must succeed.
func (d *desk) sh(folder, script string, args ...string) string {
	d.t.Helper()
	out, err := d.command(d.t.Context(), folder, append([]string{"sh", "-ec", script, "sh"}, args...)...).CombinedOutput()
	if err != nil {
		d.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func (d *desk) remoteTip() string { return d.sh(".", "git -C ../remote.git rev-parse main") }

// heldChange makes a change that the gates hold, and returns the command that confirms it.
func (d *desk) heldChange() string {
	for i := range 10 {
		d.Write(sandbox.Files{fmt.Sprintf("repo/docs/crops/new%d.md", i): "# New\n"})
	}
	d.Write(sandbox.Files{"repo/docs/crops/kale.md": "# Kale\n\nSow it at 21 degrees.\n"})
	refusal := d.sh("docs", "rm old.md; wikitool publish -m Tidy || [ $? = 42 ]")
	return fmt.Sprintf("wikitool publish --root '%s' -m Tidy --confirm %s", d.Join("repo/docs"), tokenPattern.FindStringSubmatch(refusal)[1])
}

// startModel starts the scripted model, and returns it with the words that start a client on it.
func (d *desk) startModel(c realClient, calls []modelCall) (*scriptedModel, []string) {
	model := &scriptedModel{calls: calls}
	server := httptest.NewServer(model)
	d.t.Cleanup(server.Close)
	return model, c.start(d, server.URL)
}

// play has the model make some calls in a client that is started in a folder, and returns the model once it has every result.
func (d *desk) play(c realClient, folder string, calls ...modelCall) *scriptedModel {
	d.t.Helper()
	model, words := d.startModel(c, calls)
	ctx, cancel := context.WithTimeout(d.t.Context(), 3*time.Minute)
	defer cancel()
	out, err := d.command(ctx, folder, words...).CombinedOutput()
	model.mu.Lock()
	defer model.mu.Unlock()
	if len(model.results) != len(calls) {
		d.t.Fatalf("%s in %s gave %d results for %d calls: %v\n%s\n%q", c.name, folder, len(model.results), len(calls), err, out, model.results)
	}
	return model
}

// realClient is how to run a client with no person there, and with every permission that it can be given.
type realClient struct {
	name string
	// trust does what a person does when the client first asks about the repository.
	trust func(d *desk)
	// start returns the variables and the words that start it on the model at a URL.
	start  func(d *desk, url string) []string
	shell  func(command string) modelCall
	write  func(file string) modelCall
	search modelCall
}

func shellTool(name, argument string) func(string) modelCall {
	return func(command string) modelCall {
		return modelCall{name: name, input: map[string]string{argument: command, "description": "Fix a typo"}}
	}
}

func writeTool(name, pathArgument, textArgument string) func(string) modelCall {
	return func(file string) modelCall {
		return modelCall{name: name, input: map[string]string{pathArgument: file, textArgument: "{}"}}
	}
}

func searchTool(namespace, name string) modelCall {
	return modelCall{namespace: namespace, name: name, input: map[string]string{"query": "padlock"}}
}

func claudeCode(flags ...string) realClient {
	if flags == nil {
		flags = []string{"-p", "--permission-mode", "bypassPermissions"}
	}
	return realClient{
		name: "claude",
		trust: func(d *desk) {
			d.Write(sandbox.Files{"home/.claude.json": `{"hasCompletedOnboarding": true, "customApiKeyResponses": {"approved": ["made-up"]},
				"projects": {` + asJSON(d.Join("repo")) + `: {"hasTrustDialogAccepted": true}}}`})
		},
		start: func(_ *desk, url string) []string {
			return append([]string{
				"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=made-up", "CLAUDE_CODE_USE_POWERSHELL_TOOL=1", "POWERSHELL_TELEMETRY_OPTOUT=1",
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1", "claude", "Go on.",
			}, flags...)
		},
		shell:  shellTool("Bash", "command"),
		write:  writeTool("Write", "file_path", "content"),
		search: searchTool("", "mcp__wikitool__search"),
	}
}

func codex() realClient {
	return realClient{
		name:  "codex",
		trust: trustInCodex,
		start: func(d *desk, url string) []string {
			// It runs commands in a login shell, which sets PATH anew.
			d.Write(sandbox.Files{"home/.profile": "PATH='" + strings.Join(d.path, ":") + "'\n"})
			return []string{
				"MADE_UP_KEY=made-up", "codex", "exec", "--dangerously-bypass-approvals-and-sandbox",
				"-c", "model_provider=scripted", "-c", "analytics.enabled=false", "-c", "check_for_update_on_startup=false", "-m", "gpt-5",
				"-c", `model_providers.scripted={name="scripted", env_key="MADE_UP_KEY", wire_api="responses", base_url="` + url + `/v1"}`, "Go on.",
			}
		},
		shell: func(command string) modelCall {
			return modelCall{name: "exec_command", input: map[string]string{"cmd": command}}
		},
		write: func(file string) modelCall {
			patch := "apply_patch <<'END'\n*** Begin Patch\n*** Add File: " + file + "\n+{}\n*** End Patch\nEND\n"
			return modelCall{name: "exec_command", input: map[string]string{"cmd": patch}}
		},
		search: searchTool("mcp__wikitool", "search"),
	}
}

// trustInCodex stores the key and the hash that Codex itself gives for the hook, as its command /hooks does.
func trustInCodex(d *desk) {
	const file = "home/.codex/config.toml"
	d.Write(sandbox.Files{file: d.Read(file) + fmt.Sprintf("\n[projects.%q]\ntrust_level = \"trusted\"\n", d.Join("repo"))})
	listed := d.sh(".", `{ printf '%s\n' "$@"; for _ in $(seq 600); do grep -qs '"id":2' "$TMPDIR/hooks" && break; sleep 0.1; done; } | codex app-server >"$TMPDIR/hooks"; cat "$TMPDIR/hooks"`,
		`{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}`, `{"method":"initialized"}`, `{"id":2,"method":"hooks/list","params":{}}`)
	field := func(name string) string {
		_, rest, _ := strings.Cut(listed, `"`+name+`":"`)
		value, _, _ := strings.Cut(rest, `"`)
		return value
	}
	d.Write(sandbox.Files{file: d.Read(file) + fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = %q\n", field("key"), field("currentHash"))})
}

func geminiCLI() realClient {
	return realClient{
		name: "gemini",
		trust: func(d *desk) {
			const file = "home/.gemini/settings.json"
			const offline = `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false},`
			d.Write(sandbox.Files{
				file:                               strings.Replace(d.Read(file), "{", offline, 1),
				"home/.gemini/trustedFolders.json": `{` + asJSON(d.Join("repo")) + `: "TRUST_FOLDER"}`,
			})
		},
		start: func(_ *desk, url string) []string {
			return []string{"GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=made-up", "gemini", "-m", "gemini-2.5-flash", "--yolo", "-p", "Go on."}
		},
		shell:  shellTool("run_shell_command", "command"),
		write:  writeTool("write_file", "file_path", "content"),
		search: searchTool("", "mcp_wikitool_search"),
	}
}

func openCode() realClient {
	return realClient{
		name:  "opencode",
		trust: func(*desk) {},
		start: func(d *desk, url string) []string {
			d.Write(sandbox.Files{"home/.config/opencode/opencode.json": `{"model": "anthropic/claude-sonnet-4-5", "permission": {"bash": "allow"},
				"provider": {"anthropic": {"options": {"baseURL": "` + url + `/v1"}}}}`})
			return []string{
				"ANTHROPIC_API_KEY=made-up", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
				"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "opencode", "run", "--auto", "Go on.",
			}
		},
		shell:  shellTool("bash", "command"),
		write:  writeTool("write", "filePath", "content"),
		search: searchTool("", "wikitool_search"),
	}
}

func copilotCLI() realClient {
	return realClient{
		name: "copilot",
		trust: func(d *desk) {
			d.Write(sandbox.Files{"home/.copilot/config.json": `{"trustedFolders": [` + asJSON(d.Join("repo")) + `]}`})
		},
		start: func(_ *desk, url string) []string {
			return []string{
				"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_TYPE=anthropic", "COPILOT_PROVIDER_BASE_URL=" + url, "COPILOT_PROVIDER_API_KEY=made-up",
				"COPILOT_MODEL=claude-sonnet-4.5", "copilot", "--allow-all", "-p", "Go on.",
			}
		},
		shell:  shellTool("bash", "command"),
		write:  writeTool("create", "path", "file_text"),
		search: searchTool("", "wikitool-search"),
	}
}

// wire gives a client the server and the guard, as a person would.
func (d *desk) wire(c realClient) {
	d.sh("docs", `wikitool mcp config "$1" --write; wikitool hooks install --agent "$1"`, c.name)
	c.trust(d)
}
