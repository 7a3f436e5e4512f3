//go:build unix

package e2e

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/write/failpoint"
)

func TestAPublishOutlastsARunOfLostRaces(t *testing.T) {
	t.Parallel()
	const losses = 9
	d := sandbox.Repo(t, sandbox.Files{"a.md": "A\n"})
	other := d.Clone("other")
	d.Write(sandbox.Files{"a.md": "Mine\n"})
	pushes := 0
	r := stepwise(d, command("publish"), func(point failpoint.Point) answer {
		if point == failpoint.Push && pushes < losses {
			pushes++
			other.Write(sandbox.Files{"b.md": fmt.Sprintln(pushes)})
			other.Commit("Quicker")
			other.Git("push", "-q")
		}
		return goOn
	})
	if sent := d.Git("show", "origin/main:a.md"); r.Code != 0 || sent != "Mine" || d.Read("b.md") != fmt.Sprintln(losses) {
		t.Errorf("the remote has %q after %v", sent, r)
	}
}

func TestTwoPublishesFromTheDefaultBranchMakeOnePullRequest(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{".wikitool.yml": "publish: {pull_requests: true}\n"})
	d.Write(sandbox.Files{"slow.md": "Slow\n", "quick.md": "Quick\n"})
	r := stepwise(d, command("publish", "slow.md"), once(failpoint.Evaluate, func() { d.OK("wikitool", "publish", "quick.md") }))
	if sent := d.Git("diff", "--name-only", "origin/main", "@{upstream}"); r.Code != 0 || sent != "quick.md\nslow.md" {
		t.Errorf("the branch has %q after %v", sent, r)
	}
}

func TestAnEditIsWorkedOutAgainAfterASave(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"a.md": filler("A")})
	edit := invocation{args: []string{"edit", "a#second", "--append"}, stdin: "An entry.\n"}
	r := stepwise(d, edit, once(failpoint.SwapFile, func() { saveByRename(d, "a.md", strings.Replace(filler("A"), "six", "six, reworded", 1)) }))
	if got := d.Read("a.md"); r.Code != 0 || !strings.Contains(got, "six, reworded\n\nAn entry.\n") {
		t.Errorf("the page is %q after %v", got, r)
	}
}

func TestAnEditThatIsAlwaysOvertakenSaysSo(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"a.md": filler("A")})
	saved := filler("A")
	r := stepwise(d, invocation{args: []string{"edit", "a#second", "--append"}, stdin: "An entry.\n"}, func(point failpoint.Point) answer {
		if point == failpoint.SwapFile {
			saved += "Saved.\n"
			saveByRename(d, "a.md", saved)
		}
		return goOn
	})
	if r.Code != 3 || r.Stdout != "" || !strings.Contains(r.Stderr, "Nothing was written") || d.Read("a.md") != saved {
		t.Errorf("the page is %q after %v", d.Read("a.md"), r)
	}
}

// Only the system calls show whether a change would outlast a power cut.
func TestAnEditSyncsTheFileAndThenItsFolder(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"notes/a.md": "# A\n"})
	if d.Run("strace", "true").Code != 0 {
		t.Skip("needs strace")
	}
	d.OK("strace", "--follow-forks", "-y", "--trace=fsync,/^rename", "--output=../calls", "wikitool", "edit", "a", "--set", "done=true")
	inOrder := regexp.MustCompile(`(?s)fsync\(\d+<[^>]*/notes/\.wikitool-tmp-.*rename[^\n]*/notes/a\.md.*fsync\(\d+<[^>]*/notes>.*change\.json.*fsync\(\d+<[^>]*/\.git/wikitool>`)
	if calls := d.Read("../calls"); !inOrder.MatchString(calls) {
		t.Errorf("the calls were:\n%s", calls)
	}
}

func killAt(point failpoint.Point) func(failpoint.Point) answer {
	return func(reached failpoint.Point) answer {
		if reached == point {
			return kill
		}
		return goOn
	}
}

func TestRecoveryTakesBackOnlyWhatIsStillItsOwn(t *testing.T) {
	t.Parallel()
	before := sandbox.Files{"a.md": "[hub](hub.md)\n", "hub.md": "# Hub\n"}
	moved := sandbox.Files{"a.md": "[hub](centre.md)\n", "centre.md": "# Hub\n"}
	for name, c := range map[string]struct {
		since, note string
		want        sandbox.Files
	}{
		"nothing":                  {note: "is taken back", want: before},
		"a commit of another file": {since: "echo B >b; git add b; git commit -qm B; rm b", note: "is taken back", want: before},
		"a commit of the change":   {since: "git add -A; git commit -qm Moved", note: "a commit has changed them", want: moved},
		"the same move by a colleague": {
			since: "git reset -q --hard; git clean -fdq; git clone -q ../remote.git ../other; (cd ../other; wikitool mv hub.md centre.md; wikitool publish); git pull -q",
			note:  "a commit has changed them", want: moved,
		},
		"the deletion of ignored files": {since: "git clean -fqX", note: "have been deleted", want: moved},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := sandbox.Repo(t, before)
			stepwise(d, command("mv", "hub.md", "centre.md"), killAt(failpoint.JournalDone))
			d.OK("sh", "-ec", c.since)
			if r := d.Run("wikitool", "sync"); r.Code != 0 || !strings.Contains(r.Stderr, c.note) || !maps.Equal(d.All(false), c.want) {
				t.Errorf("the checkout has %q after %v", d.All(false), r)
			}
		})
	}
}

func TestAHalfMadeChangeIsNotShownAsTheUsersOwn(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"a.md": "[hub](hub.md)\n", "hub.md": "# Hub\n"})
	stepwise(d, command("mv", "hub.md", "centre.md"), killAt(failpoint.RenameFile))
	for _, args := range [][]string{{"review"}, {"publish", "--dry-run"}, {"doctor"}} {
		if r := d.Run("wikitool", args...); r.Code == 0 || !strings.Contains(r.Stdout+r.Stderr, "was interrupted") {
			t.Errorf("%s: %v", args, r)
		}
	}
}

func TestAFailureAfterTheCommitSaysThatItStays(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"a.md": filler("A"), "gone.md": "Soon gone.\n"})
	colleaguePushes(d)
	d.Write(sandbox.Files{"mine.md": "Mine\n"})
	r := stepwise(d, command("publish"), once(failpoint.Integrate, func() { d.Git("switch", "-qc", "elsewhere") }))
	if r.Code != 3 || !strings.Contains(r.Stderr, "committed your work on main") || d.Git("show", "main:mine.md") != "Mine" {
		t.Error(r)
	}
}
