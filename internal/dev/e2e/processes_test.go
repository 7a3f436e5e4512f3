package e2e

import (
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
)

// gitCommands runs wikitool, and returns the git commands that it and its hooks start. Those that git
// starts for itself, such as pack-objects, are left out.
func gitCommands(d sandbox.Dir, args ...string) []string {
	cmd := d.Command("wikitool", args...)
	cmd.Env = append(cmd.Environ(), "GIT_TRACE2="+d.Join("../trace.log"))
	if out, err := cmd.CombinedOutput(); err != nil {
		d.T.Fatalf("%v\n%s", err, out)
	}
	var commands []string
	for line := range strings.Lines(d.Read("../trace.log")) {
		_, command, _ := strings.Cut(line, " start git ")
		// The binary gives this option to every git that it starts. The hook script calls git only to find the binary.
		fromBinary := strings.HasPrefix(command, "--no-replace-objects ")
		fromHookScript := strings.HasPrefix(command, "rev-parse ")
		if fromBinary || fromHookScript {
			commands = append(commands, strings.TrimSpace(command))
		}
	}
	return commands
}

// Starting git is most of the time of a small publish.
func TestAOnePagePublishStartsFewGitProcesses(t *testing.T) {
	t.Parallel()
	const most = 25
	d := sandbox.Repo(t, sandbox.Files{"a.md": "# A\n\n[[b]]\n", "notes/b.md": "# B\n"})
	d.OK("wikitool", "init")
	d.OK("wikitool", "hooks", "install")
	d.Commit("Set up")
	d.Git("push", "-q", "--no-verify")
	d.Write(sandbox.Files{"notes/b.md": "# B\n\nMore.\n"})
	commands := gitCommands(d, "publish")
	if d.Git("-C", "../remote.git", "show", "main:notes/b.md") != "# B\n\nMore." {
		t.Error("the page did not arrive")
	}
	// Publish and the hook each start by finding the repository.
	if strings.Count(strings.Join(commands, "\n"), "--show-toplevel") < 2 {
		t.Error("the trace lacks publish or its hook")
	}
	if len(commands) > most {
		t.Errorf("%d git processes, want at most %d:\n%s", len(commands), most, strings.Join(commands, "\n"))
	}
	t.Logf("%d git processes:\n%s", len(commands), strings.Join(commands, "\n"))
}
