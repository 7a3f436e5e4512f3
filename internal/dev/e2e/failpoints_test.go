//go:build unix

package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/write/failpoint"
)

var everyStep = flag.Bool("every-step", false, "interrupt a command each time that it reaches a point, not only the first time")

// writeJob is a command, in a checkout in which it has work to do.
type writeJob struct {
	name    string
	prepare func(d sandbox.Dir)
	command invocation
	// busy lists the files that an editor saves, if they exist at that moment. The command changes them all.
	busy []string
	// pushes is true if the command has happened once the remote has it. Until then, a local commit may stay.
	pushes bool
	// endsOn, if set, is the branch that the command switches to. Only the steps of that are interrupted, since other jobs have the rest.
	endsOn string
	// lateSave, if set, runs just before the command's last step, which then fails. That leads to the steps that take it back.
	lateSave func(tr *trial)
}

func filler(title string) string {
	return "# " + title + "\n\n## First\n\none\ntwo\nthree\n\n## Second\n\nfour\nfive\nsix\n\n## Third\n\nseven\neight\nnine\n"
}

// colleaguePushes changes one page, deletes one and adds one in a new folder.
func colleaguePushes(d sandbox.Dir) {
	other := d.Clone("other")
	other.Write(sandbox.Files{"a.md": strings.Replace(other.Read("a.md"), "five", "five, says a colleague", 1), "new/c.md": filler("C")})
	other.Git("rm", "-q", "gone.md")
	other.Commit("Theirs")
	other.Git("push", "-q")
	d.Must(os.RemoveAll(other.Path))
}

func writeJobs() []writeJob {
	mv := command("mv", "hub.md", "deep/down/centre.md")
	return []writeJob{
		{name: "edit", command: invocation{args: []string{"edit", "a#second", "--append"}, stdin: "An entry.\n"}, busy: []string{"a.md"}},
		{name: "new", command: command("new", "note", "fresh")},
		{name: "lint --fix", command: command("lint", "--fix", "typo.md"), busy: []string{"typo.md"}},
		{name: "mv", command: mv, busy: []string{"a.md", "hub.md", "deep/down/centre.md"}},
		{name: "mv --merge", command: command("mv", "hub.md", "quiet.md", "--merge"), busy: []string{"a.md", "hub.md", "quiet.md"}},
		{name: "a mv that fails", command: mv, busy: []string{"a.md"}, lateSave: (*trial).editorSaves},
		{
			name: "a mv that fails after its line was edited", command: mv, busy: []string{"a.md"},
			lateSave: func(tr *trial) {
				tr.Write(sandbox.Files{"a.md": strings.Replace(tr.Read("a.md"), "[hub]", "[the hub]", 1)})
			},
		},
		{
			name: "skills install", command: command("skills", "install", "water", "--force"),
			prepare: func(d sandbox.Dir) { d.Write(sandbox.Files{".claude/skills/water/SKILL.md": "Mine\n"}) },
			busy:    []string{".claude/skills/water/SKILL.md"},
		},
		{
			name: "sync", command: command("sync"), busy: []string{"a.md", "new/c.md"},
			prepare: func(d sandbox.Dir) {
				colleaguePushes(d)
				d.Write(sandbox.Files{"a.md": strings.Replace(d.Read("a.md"), "two", "two, staged", 1)})
				d.Git("add", "a.md")
				d.Write(sandbox.Files{"a.md": strings.Replace(d.Read("a.md"), "eight", "eight, not staged", 1)})
			},
		},
		{
			name: "publish", command: command("publish"), busy: []string{"a.md"}, pushes: true,
			prepare: func(d sandbox.Dir) {
				colleaguePushes(d)
				d.Write(sandbox.Files{"a.md": strings.Replace(d.Read("a.md"), "two", "two, mine", 1)})
			},
		},
		{
			name: "undo", command: command("undo"), busy: []string{"a.md"}, pushes: true,
			prepare: func(d sandbox.Dir) {
				d.Write(sandbox.Files{"a.md": strings.Replace(d.Read("a.md"), "two", "two, by mistake", 1)})
				d.OK("wikitool", "publish")
			},
		},
		{
			name: "publish --branch", command: command("publish", "--branch", "side"), busy: []string{"a.md"}, pushes: true, endsOn: "side",
			prepare: func(d sandbox.Dir) {
				colleaguePushes(d)
				d.Write(sandbox.Files{"a.md": strings.Replace(d.Read("a.md"), "two", "two, stranded", 1)})
				d.Commit("Stranded")
			},
		},
		{
			name: "sync after a merge", command: command("sync"), busy: []string{"a.md", "new/c.md"}, endsOn: "main",
			prepare: func(d sandbox.Dir) {
				d.Write(sandbox.Files{"hub.md": d.Read("hub.md") + "Proposed.\n"})
				d.OK("wikitool", "publish", "--branch", "side")
				d.Git("push", "-q", "origin", "side:main", ":side")
				colleaguePushes(d)
				d.Write(sandbox.Files{"a.md": strings.Replace(d.Read("a.md"), "two", "two, committed", 1)})
				d.Commit("Later")
				d.Write(sandbox.Files{"a.md": strings.Replace(d.Read("a.md"), "eight", "eight, not staged", 1)})
			},
		},
	}
}

func (j writeJob) checkout(t *testing.T) sandbox.Dir {
	d := sandbox.Repo(t, sandbox.Files{
		"a.md": filler("A") + "[hub](hub.md)\n", "hub.md": filler("Hub") + "[a](a.md)\n", "gone.md": "Soon gone.\n", "quiet.md": filler("Quiet"),
		"typo.md": filler("Typo") + "[[Hub]] and [[Centre piece]]\n", "named.md": "---\naliases: [Centre piece]\n---\n# Named\n",
		"types/note.md": "---\ndescription: A note.\nschema: {type: object}\n---\n", "kit/water/SKILL.md": "---\nname: water\ndescription: Water the beds.\n---\n",
	})
	d.Git("remote", "set-url", "origin", "../remote.git")
	if j.prepare != nil {
		j.prepare(d)
	}
	d.Must(os.RemoveAll(d.Join(".git/hooks"))) // only samples, which are slow to copy
	d.Must(os.RemoveAll(d.Join("../remote.git/hooks")))
	return d
}

// trial is one run of a job, in a copy of its checkout.
type trial struct {
	writeJob
	sandbox.Dir
	t *testing.T
	// saved has the lines that other writers have saved, and messages all that wikitool has said.
	saved    []string
	messages string
}

func (j writeJob) newTrial(t *testing.T, original sandbox.Dir) *trial {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	original.Must(err)
	original.OK("cp", "-pR", ".", folder+"/wiki")
	original.OK("cp", "-pR", "../remote.git", folder)
	return &trial{writeJob: j, Dir: sandbox.Dir{T: t, Path: folder + "/wiki"}, t: t}
}

func (tr *trial) run(c invocation, at func(failpoint.Point) answer) sandbox.Result {
	r := stepwise(tr.Dir, c, at)
	tr.messages += r.String()
	return r
}

// runJob runs the command, and calls at with the number of each point that it reaches.
func (tr *trial) runJob(at func(n int, point failpoint.Point) answer) sandbox.Result {
	n := -1
	doomed := tr.lateSave != nil
	return tr.run(tr.command, func(point failpoint.Point) answer {
		if doomed {
			if point != failpoint.JournalDone {
				return goOn
			}
			doomed = false
			tr.lateSave(tr)
			return fail
		}
		n++
		return at(n, point)
	})
}

var savedLine = regexp.MustCompile(`(?m)^Saved \d+\.\n`)

func (tr *trial) newLine() string {
	tr.saved = append(tr.saved, fmt.Sprintf("Saved %d.\n", len(tr.saved)))
	return tr.saved[len(tr.saved)-1]
}

// editorSaves saves each busy file twice: in place, and by a rename.
func (tr *trial) editorSaves() {
	for _, name := range tr.busy {
		if tr.Read(name) != "" {
			tr.Write(sandbox.Files{name: tr.Read(name) + tr.newLine()})
			saveByRename(tr.Dir, name, tr.newLine()+tr.Read(name))
		}
	}
}

// agentWrites has a second agent edit another page if it can get the lock, and commit that page if git lets it.
func (tr *trial) agentWrites() {
	if lockIsFree(tr.Dir) {
		line := tr.newLine()
		if r := tr.run(invocation{args: []string{"edit", "quiet#first", "--append"}, stdin: line}, straightThrough); r.Code != 0 {
			tr.t.Fatalf("the second agent's edit: %v", r)
		}
	} else {
		tr.Write(sandbox.Files{"quiet.md": tr.Read("quiet.md") + tr.newLine()})
	}
	tr.Run("git", "commit", "-qm", "Second agent", "quiet.md")
}

// outcome is the state of the checkout, without what other writers have added.
type outcome struct {
	files        sandbox.Files
	staged, sent string
}

func (tr *trial) outcome() outcome {
	clean := func(text string) string {
		return strings.ReplaceAll(savedLine.ReplaceAllString(text, ""), "\n\n\n", "\n\n")
	}
	o := outcome{files: sandbox.Files{}}
	for name, text := range tr.All(false) {
		// The record and the copy that was set aside are named by the content that an editor has changed.
		if !strings.HasPrefix(name, ".claude/wikitool-") {
			o.files[name] = clean(text)
		}
	}
	delete(o.files, "quiet.md")
	o.staged = clean(tr.Run("git", "show", ":a.md").Stdout)
	o.sent = clean(tr.Run("git", "-C", "../remote.git", "show", cmp.Or(tr.endsOn, "main")+":a.md").Stdout)
	return o
}

func (o outcome) equals(other outcome) bool {
	return maps.Equal(o.files, other.files) && o.staged == other.staged && o.sent == other.sent
}

// checkNothingLost looks for every saved line in the checkout's files, and in the places that a message has named.
func (tr *trial) checkNothingLost() {
	tr.t.Helper()
	everywhere := fmt.Sprint(tr.All(false)) + keptText(tr.messages)
	for _, line := range tr.saved {
		if !strings.Contains(everywhere, line) {
			tr.t.Fatalf("%q is lost\n%s", line, tr.messages)
		}
	}
}

// interruption is one of the three things that can happen at a point.
type interruption string

const (
	killIt      interruption = "kill"
	failIt      interruption = "fail"
	otherWriter interruption = "another writer"
)

// expectation is what a job's checkout looks like before the command, and after a run that nothing disturbs.
type expectation struct{ before, after outcome }

func (tr *trial) interruptAt(target int, how interruption, want expectation) {
	r := tr.runJob(func(n int, _ failpoint.Point) answer {
		switch {
		case n != target:
			return goOn
		case how == killIt:
			return kill
		case how == failIt:
			return fail
		}
		tr.editorSaves()
		tr.agentWrites()
		return goOn
	})
	if how == killIt {
		tr.editorSaves() // on whatever the crash has left
	}
	if r.Code == 0 && !tr.hasHappened(want) {
		tr.t.Fatalf("exit 0, but it has not happened\n%s", tr.messages)
	}
	if how == failIt && !tr.pushes && strings.Contains(r.Stderr, "as it was") && !tr.outcome().equals(want.before) {
		tr.t.Fatalf("the message hides that the change was not taken back\n%s", tr.messages)
	}
	// Any command that writes settles what is left.
	if settled := tr.run(command("lint", "--fix", "named.md"), straightThrough); settled.Code > 1 {
		tr.t.Fatalf("the next command failed\n%s", tr.messages)
	}
	tr.checkNothingLost()
	happened := tr.hasHappened(want)
	if r.Code > 0 && happened || !happened && !tr.isUntouched(want) {
		tr.t.Fatalf("after exit %d the checkout is %+v\n%s", r.Code, tr.outcome(), tr.messages)
	}
	if !happened {
		tr.rerun()
	}
	tr.checkNothingLost()
	if got := tr.outcome(); !got.equals(want.after) {
		tr.t.Fatalf("in the end:\n%+v\nwant:\n%+v\n%s", got, want.after, tr.messages)
	}
	if branch := tr.Git("branch", "--show-current"); branch != cmp.Or(tr.endsOn, "main") {
		tr.t.Errorf("it ends on the branch %s\n%s", branch, tr.messages)
	}
	for _, name := range []string{".git/index.lock", journalPath} {
		if _, err := os.Lstat(tr.Join(name)); err == nil {
			tr.t.Errorf("%s is left", name)
		}
	}
}

func (tr *trial) hasHappened(want expectation) bool {
	got := tr.outcome()
	// Files that a change has displaced may wait for the next command.
	maps.DeleteFunc(got.files, func(name, _ string) bool { return strings.Contains(name, ".wikitool-tmp-") })
	return got.equals(want.after)
}

func (tr *trial) isUntouched(want expectation) bool {
	got := tr.outcome()
	if tr.pushes {
		return got.sent == want.before.sent
	}
	if got.files["new/c.md"] == want.after.files["new/c.md"] {
		delete(got.files, "new/c.md") // a new file stays once someone has written in it
	}
	return got.equals(want.before)
}

func (tr *trial) rerun() {
	if tr.name == "undo" {
		tr.Run("git", "commit", "-qam", "Saved meanwhile") // an undo merges into no uncommitted edit
	}
	if r := tr.run(tr.command, straightThrough); r.Code != 0 {
		tr.t.Fatalf("the rerun failed\n%s", tr.messages)
	}
}

func TestEveryPointSurvivesAKillAFailureAndAnotherWriter(t *testing.T) {
	t.Parallel()
	tried := map[failpoint.Point]bool{}
	for _, job := range writeJobs() {
		original := job.checkout(t)
		var points []failpoint.Point
		undisturbed := job.newTrial(t, original)
		want := expectation{before: undisturbed.outcome()}
		undisturbed.runJob(func(_ int, point failpoint.Point) answer {
			points = append(points, point)
			if mayWait(point) && !lockIsFree(undisturbed.Dir) {
				t.Errorf("%s holds the lock at %s", job.name, point)
			}
			return goOn
		})
		if job.lateSave != nil {
			want.before = undisturbed.outcome()
			undisturbed.rerun()
		}
		want.after = undisturbed.outcome()
		if want.after.equals(want.before) {
			t.Fatalf("%s changes nothing\n%s", job.name, undisturbed.messages)
		}
		for n, point := range points {
			repeatsInJob := slices.Index(points, point) < n
			isCoveredElsewhere := job.endsOn != "" && !isStepOfSwitch(point)
			if (repeatsInJob || isCoveredElsewhere) && !*everyStep || testing.Short() && tried[point] {
				continue
			}
			tried[point] = true
			for _, how := range []interruption{killIt, failIt, otherWriter} {
				t.Run(fmt.Sprintf("%s/%d %s/%s", job.name, n, point, how), func(t *testing.T) {
					t.Parallel()
					job.newTrial(t, original).interruptAt(n, how, want)
				})
			}
		}
	}
	source, err := os.ReadFile("../../write/failpoint/failpoint.go")
	if err != nil {
		t.Fatal(err)
	}
	declared := regexp.MustCompile(`Point = "(.+)"`).FindAllStringSubmatch(string(source), -1)
	for _, match := range declared {
		if !tried[failpoint.Point(match[1])] {
			t.Errorf("no job reaches %s", match[1])
		}
	}
	if len(declared) != len(tried) {
		t.Errorf("%d points are declared, and %d reached", len(declared), len(tried))
	}
}

func isStepOfSwitch(point failpoint.Point) bool {
	return slices.Contains([]failpoint.Point{failpoint.MoveBranch, failpoint.SwitchBranch, failpoint.RemoveJournal, failpoint.ReleaseDefault}, point)
}

// mayWait reports whether the step after a point may wait for the network or for a hook.
func mayWait(point failpoint.Point) bool {
	return slices.Contains([]failpoint.Point{
		failpoint.ListRemote, failpoint.Fetch, failpoint.Evaluate, failpoint.RunCommitHooks, failpoint.WriteCommit,
		failpoint.RunPostCommit, failpoint.Integrate, failpoint.RenderFiles, failpoint.Push,
	}, point)
}

func TestTheShippedBinaryCannotTriggerAFailpoint(t *testing.T) {
	t.Parallel()
	callers := 0
	err := filepath.WalkDir("../../..", func(name string, entry os.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := os.ReadFile(name)
		if strings.Contains(string(source), "failpoint.With(") {
			callers++
			if filepath.ToSlash(name) != "../../../internal/dev/tools/stepwise/main.go" {
				t.Errorf("%s installs a handler", name)
			}
		}
		return err
	})
	if err != nil || callers != 1 {
		t.Errorf("%d files install a handler: %v", callers, err)
	}
}
