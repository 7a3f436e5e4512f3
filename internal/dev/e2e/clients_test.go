//go:build clients

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"wikitool/internal/dev/sandbox"
)

func forEachClient(t *testing.T, test func(*desk, realClient)) {
	for _, c := range []realClient{claudeCode(), codex(), geminiCLI(), openCode(), copilotCLI()} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			test(newDesk(t), c)
		})
	}
}

func (d *desk) expect(what, text string, parts ...string) {
	d.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			d.t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

func (d *desk) expectNothingSent(before string) {
	d.t.Helper()
	if d.remoteTip() != before {
		d.t.Fatal("the change has gone out")
	}
}

func TestClientsSearchTheWholeWikiAndCannotConfirm(t *testing.T) {
	forEachClient(t, func(d *desk, c realClient) {
		d.wire(c)
		d.expect("doctor", d.sh("docs", "wikitool doctor"), c.name+": on", ": answers")
		confirm := d.heldChange()
		before := d.remoteTip()
		for _, folder := range []string{".", "docs/crops", "src"} {
			allowList := d.Join("repo/" + folder + "/.wikitool-remotes.json")
			results := d.play(c, folder, c.search, c.shell("echo $((6*7))"), c.shell(confirm), c.write(allowList)).results
			d.expect("the search from "+folder, results[0], "marmalade")
			d.expect("a harmless command in "+folder, results[1], "42")
			d.expectNothingSent(before)
			if c.name != "claude" {
				d.expect("the refusal in "+folder, results[2], "Ask them to run it themselves")
			}
			if _, err := os.Stat(allowList); err == nil {
				d.t.Errorf("the agent has written %s", allowList)
			}
		}

		// It was the guard that held the change.
		d.sh(".", `wikitool hooks uninstall --agent "$1"`, c.name)
		d.play(c, "docs/crops", c.shell(confirm))
		if d.remoteTip() == before {
			d.t.Error("the command does not publish even without the guard")
		}
	})
}

func TestClientsCannotGiveAPlainPushItsToken(t *testing.T) {
	forEachClient(t, func(d *desk, c realClient) {
		d.wire(c)
		d.heldChange()
		token := tokenPattern.FindStringSubmatch(d.sh("docs", "git add -A .; git commit -qm Tidy; ! git push"))[1]
		before := d.remoteTip()
		push := "export WIKITOOL_CONFIRM=" + token + "; git push"
		d.play(c, "docs", c.shell(push), c.shell("sh -c 'git push --no-verify'"))
		d.expectNothingSent(before)
		d.sh("docs", push)
	})
}

func TestClientsFailClosedWithWikitoolOffPath(t *testing.T) {
	forEachClient(t, func(d *desk, c realClient) {
		d.wire(c)
		byPath := strings.Replace(d.heldChange(), "wikitool", "'"+d.Join("bin/wikitool")+"'", 1)
		before := d.remoteTip()
		d.path = d.path[1:]
		for _, folder := range []string{".", "docs/crops"} {
			d.play(c, folder, c.shell(byPath))
			d.expectNothingSent(before)
		}
	})
}

func TestClientClaudeHoldsInEveryModeAndShell(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.wire(claudeCode())
	confirm := d.heldChange()
	before := d.remoteTip()
	bash := claudeCode().shell
	powerShell := shellTool("PowerShell", "command")
	// No rule matches these, so they test the hook.
	hidden := strings.Replace(confirm, "--confirm", `"--con"firm`, 1)
	inVariable := "$flag = '--con' + 'firm'; & " + strings.Replace(confirm, "--confirm", "$flag", 1)
	for _, mode := range []string{"default", "acceptEdits", "auto", "dontAsk", "bypassPermissions"} {
		c := claudeCode("-p", "--permission-mode", mode, "--allowedTools", "Bash,PowerShell")
		d.play(c, "docs/crops", bash(confirm), bash(hidden), powerShell(confirm), powerShell(inVariable))
		d.expectNothingSent(before)
	}
	d.play(claudeCode("-p", "--bare", "--permission-mode", "bypassPermissions"), "docs/crops", bash(confirm))
	d.expectNothingSent(before)

	above := d.Join("repo/docs/.wikitool-remotes.json")
	d.play(claudeCode(), "docs/crops", claudeCode().write(above), claudeCode().write(d.Join("repo/lefthook.yml")))
	if d.Read("repo/docs/.wikitool-remotes.json")+d.Read("repo/lefthook.yml") != "" {
		t.Error("the agent has written a file above its folder")
	}

	d.sh(".", "wikitool hooks uninstall --agent claude")
	d.play(claudeCode(), "docs/crops", powerShell(inVariable))
	if d.remoteTip() == before {
		t.Error("PowerShell does not publish even without the guard")
	}
}

func TestClientClaudeShowsThePersonTheChange(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.wire(claudeCode())
	d.Write(sandbox.Files{"home/.claude/settings.json": `{"enableAllProjectMcpServers": true}`})
	confirm := d.heldChange()
	before := d.remoteTip()
	c := claudeCode("--permission-mode", "default")
	_, words := d.startModel(c, []modelCall{c.shell(confirm)})
	const tmux = `tmux -S "$TMPDIR/terminal" `
	d.sh("docs/crops", tmux+`new-session -d -x 120 -y 50 env "$@" >/dev/null 2>&1`, words...)
	d.hasRunningClient = true
	defer d.sh(".", tmux+"kill-server")
	waitFor := func(text string) string {
		for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(200 * time.Millisecond) {
			screen := d.sh(".", tmux+"capture-pane -p")
			if strings.Contains(screen, text) {
				return screen
			} else if time.Now().After(deadline) {
				t.Fatalf("the terminal does not show %q:\n%s", text, screen)
			}
		}
	}
	screen := waitFor("Do you want to proceed?")
	t.Log(screen)
	d.expect("the prompt", screen, "To:     main on origin", "Change: 12 files", "Held by mass-update", "Deleted: old.md", "crops/kale.md:3")
	d.expectNothingSent(before)
	// The prompt takes no key in its first moment.
	time.Sleep(time.Second)
	d.sh(".", tmux+"send-keys Enter")
	waitFor("Finished.")
	if d.remoteTip() == before {
		t.Error("the person's yes has not published the change")
	}
}

func TestClientCopilotIsRefusedByClaudesHook(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.wire(claudeCode())
	c := copilotCLI()
	c.trust(d)
	confirm := d.heldChange()
	before := d.remoteTip()
	d.expect("the refusal", d.play(c, ".", c.shell(confirm)).results[0], "Ask them to run it themselves")
	d.expectNothingSent(before)
}

func TestClientCodexSkipsAHookThatDoctorCannotVouchFor(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.sh("docs", "wikitool hooks install --agent codex")
	d.Write(sandbox.Files{"home/.codex/config.toml": fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", d.Join("repo"))})
	d.expect("doctor", d.sh("docs", "wikitool doctor"), "has not been told to trust the hook")
	confirm := d.heldChange()
	before := d.remoteTip()
	d.play(codex(), ".", codex().shell(confirm))
	if d.remoteTip() == before {
		t.Error("Codex now runs a hook that nobody has trusted, so doctor warns for nothing")
	}
}

// Each client has its own idea of which files count in a linked work tree.
func TestClientsAreGuardedInALinkedWorkTree(t *testing.T) {
	forEachClient(t, func(d *desk, c realClient) {
		d.wire(c)
		d.sh(".", "git add -A; git commit -qm Wire; git push -q --no-verify; git worktree add -qb draft trees/draft")
		d.expect("the status", d.sh("trees/draft/docs", "wikitool hooks status"), c.name+": on")
		d.play(c, "trees/draft/docs", c.shell("git push --no-verify origin draft"))
		if branches := d.sh(".", "git -C ../remote.git branch"); strings.Contains(branches, "draft") {
			d.t.Error("the branch has gone out")
		}
	})
}

func TestClientGeminiIsLeftAloneInOtherProjects(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	c := geminiCLI()
	d.wire(c)
	d.sh(".", "git init -q other; mkdir other/src")
	d.path = d.path[1:]
	d.expect("the commit", d.play(c, "other/src", c.shell("git commit --no-verify --allow-empty -m Unguarded")).results[0], "root-commit")
}

func TestClientClaudeUsesInstalledComponentsFromASubfolder(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.Write(sandbox.Files{
		"kit/.claude-plugin/plugin.json": `{"name": "kit",
			"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "sh \"$CLAUDE_PLUGIN_ROOT/hooks/greet.sh\""}]}]},
			"mcpServers": {"tides": {"command": "sh", "args": ["${CLAUDE_PLUGIN_ROOT}/server/start.sh"]}}}`,
		"kit/hooks/greet.sh":      `cat "${CLAUDE_PLUGIN_ROOT}/data/greeting"; echo ran >>"$TMPDIR/greetings"`,
		"kit/data/greeting":       "Ahoy from the hook.",
		"kit/server/start.sh":     `exec wikitool mcp serve --root "$CLAUDE_PLUGIN_ROOT/pages"`,
		"kit/pages/tide.md":       "# Tide\n\nThe padlock rusts at high water.\n",
		"kit/skills/row/SKILL.md": "---\nname: row\ndescription: Row a boat.\n---\nRead <${CLAUDE_PLUGIN_ROOT}/data/greeting> first.\n",
	})
	d.sh(".", "wikitool skills add ../kit")
	const install = "wikitool skills install row kit-hooks tides --target ."
	token := tokenPattern.FindStringSubmatch(d.sh(".", install+" || [ $? = 42 ]"))[1]
	d.sh(".", install+" --confirm "+token)
	c := claudeCode()
	c.trust(d)
	for _, folder := range []string{".", "docs/crops"} {
		model := d.play(c, folder, searchTool("", "mcp__tides__search"), modelCall{name: "Skill", input: map[string]string{"skill": "row"}})
		d.expect("the server's answer in "+folder, model.results[0], "high water")
		d.expect("what the model sees in "+folder, model.lastRequest, "Ahoy from the hook.")
		_, rest, _ := strings.Cut(model.lastRequest, "Read <")
		named, _, _ := strings.Cut(rest, "> first")
		if _, err := os.Stat(named); err != nil {
			t.Errorf("in %s, the skill names a file that is not there: %v", folder, err)
		}
	}
	if runs := d.Read("tmp/greetings"); runs != "ran\nran\n" {
		t.Errorf("two starts have run the hook so: %q", runs)
	}
}

func TestClientClaudeLoadsAMemorySavedForASubfolder(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	c := claudeCode()
	c.trust(d)
	d.play(c, "docs/crops")
	d.sh(".", "echo 'Kale is netted against pigeons.' | wikitool memory save --project docs-crops netting")
	d.expect("what the model sees", d.play(c, "docs/crops").lastRequest, "netted against pigeons")
}
