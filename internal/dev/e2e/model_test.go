//go:build unix

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/write/failpoint"
)

var (
	modelSteps = flag.Int("model-steps", 250, "the number of steps in the model test")
	modelSeed  = flag.Uint64("model-seed", 1, "the seed of the model test")
)

// actor is a writer, and the heading under which it writes in every page.
type actor string

const (
	firstAgent   actor = "first"
	secondAgent  actor = "second"
	theEditor    actor = "editor"
	theColleague actor = "colleague"
)

// fileLimit is the number of files at which the model's wiki needs a token.
const fileLimit = 4

var modelBranches = []string{"main", "draft"}

// checkout is a clone in which the model's actors work.
type checkout struct {
	sandbox.Dir
	// unpinned counts the running commands that have yet to fix their branch. Which branch they mean is
	// not known until then, so nobody switches.
	unpinned int
	// approval is the last one that a refusal here has offered.
	approval *approval
}

// approval is a token, and what had been written when it was shown.
type approval struct {
	token, branch string
	command       []string
	lines         int
}

// model plays actors that get in each other's way. It runs one step at a time, and
// may stop a command at any of its points to run other steps, fail it or kill it.
// So the seed alone decides what happens between which two steps.
type model struct {
	*oracle
	random       *rand.Rand
	shared, away *checkout
	// calm lets every command run to its end undisturbed.
	calm bool
	// depth is the number of commands that are stopped at a point.
	depth, steps int
	// tally counts what has happened, which shows that the test has not been idle.
	tally map[string]int
}

func newModel(t *testing.T, seed uint64) *model {
	files := sandbox.Files{
		".wikitool.yml": fmt.Sprintf("publish: {append_only: [log.md], immutable: [source.txt], confirm_at: {files: %d, files_per_hour: 99999}}\n", fileLimit),
		"log.md":        "# Log\n", "source.txt": "A source.\n", "only-main.txt": "main\n",
	}
	const pages = 6
	for i := range pages {
		text := fmt.Sprintf("# Page %d\n\n[next](page%d.md)\n", i, (i+1)%pages)
		for _, who := range []actor{firstAgent, secondAgent, theEditor, theColleague} {
			text += fmt.Sprintf("\n## %s\n\nOn page %d, this is where the %[1]s writes.\n", who, i)
		}
		files[fmt.Sprintf("page%d.md", i)] = text
	}
	d := sandbox.Repo(t, files)
	d.Git("switch", "-qc", "draft")
	d.Git("mv", "only-main.txt", "only-draft.txt")
	d.Commit("Draft")
	d.Git("push", "-qu", "origin", "draft")
	d.Git("switch", "-q", "main")
	other := d.Clone("other")
	return &model{
		oracle: newOracle(t, d, other), random: rand.New(rand.NewPCG(seed, 1)),
		shared: &checkout{Dir: d}, away: &checkout{Dir: other}, tally: map[string]int{},
	}
}

func (m *model) oneIn(n int) bool { return m.random.IntN(n) == 0 }

// step has one actor do one thing.
func (m *model) step() {
	steps := []struct {
		weight int
		// usesLock is true if the step would wait for a command that is stopped with the lock.
		usesLock bool
		in       *checkout
		do       func(*checkout)
	}{
		{weight: 20, in: m.shared, do: func(c *checkout) { m.save(c, theEditor) }},
		{weight: 1, in: m.shared, do: m.harmProtectedFile},
		{weight: 8, in: m.shared, do: m.commit},
		{weight: 8, in: m.shared, do: m.switchBranch},
		{weight: 16, in: m.shared, usesLock: true, do: m.edit},
		{weight: 4, in: m.shared, usesLock: true, do: m.move},
		{weight: 14, in: m.shared, usesLock: true, do: m.publish},
		{weight: 8, in: m.shared, usesLock: true, do: m.sync},
		{weight: 4, in: m.shared, usesLock: true, do: m.undo},
		{weight: 8, in: m.away, usesLock: true, do: func(c *checkout) { m.save(c, theColleague); m.publish(c) }},
		{weight: 2, in: m.away, usesLock: true, do: m.sync},
		{weight: 2, in: m.away, do: m.switchBranch},
	}
	const heaviest = 20
	for {
		s := steps[m.random.IntN(len(steps))]
		if m.random.IntN(heaviest) < s.weight && (!s.usesLock || lockIsFree(s.in.Dir)) {
			m.steps++
			s.do(s.in)
			return
		}
	}
}

// page returns one of the pages that the checkout has now.
func (m *model) page(c *checkout) string {
	names, err := filepath.Glob(c.Join("page*.md"))
	c.Must(err)
	return filepath.Base(names[m.random.IntN(len(names))])
}

// save adds a line to a page or to the log, without wikitool and its lock.
func (m *model) save(c *checkout, who actor) {
	// Now and then it writes in another's section, which leads to real conflicts.
	if m.oneIn(15) {
		who = firstAgent
	}
	name := m.page(c)
	line := m.newLine()
	mark := fmt.Sprintf("the %s writes.\n", who)
	text := strings.Replace(c.Read(name), mark, mark+line+"\n", 1)
	if m.oneIn(4) || !strings.Contains(text, line) {
		name = "log.md"
		text = c.Read("log.md") + line + "\n"
	}
	m.write(c, name, text)
	m.saved(line)
}

func (m *model) write(c *checkout, name, text string) {
	m.trace(c, "save", name)
	m.tally["save"]++
	if m.oneIn(2) {
		saveByRename(c.Dir, name, text)
	} else {
		c.Write(sandbox.Files{name: text})
	}
}

// harmProtectedFile makes a change that only a token lets out.
func (m *model) harmProtectedFile(c *checkout) {
	if entry := linePattern.FindString(c.Read("log.md")); entry != "" && m.oneIn(2) {
		m.deleted(entry)
		m.write(c, "log.md", strings.Replace(c.Read("log.md"), entry+"\n", "", 1))
		return
	}
	line := m.newLine()
	m.write(c, "source.txt", c.Read("source.txt")+line+"\n")
	m.saved(line)
}

// git runs a git command, which may well be refused.
func (m *model) git(c *checkout, args ...string) bool {
	r := c.Run("git", args...)
	m.trace(c, "git", args, "->", r)
	if r.Code == 0 {
		m.tally["git "+args[0]]++
	}
	if r.Code == 0 && args[0] == "add" {
		m.staged(c.Dir)
	}
	return r.Code == 0
}

func (m *model) commit(c *checkout) {
	switch m.random.IntN(4) {
	case 0:
		m.git(c, "add", m.page(c))
	case 1:
		m.git(c, "commit", "-qm", "What is staged")
	default:
		m.commitAll(c)
	}
}

func (m *model) commitAll(c *checkout) {
	if m.git(c, "add", "-A") {
		m.git(c, "commit", "-qm", "Everything")
	}
}

func (m *model) switchBranch(c *checkout) {
	if c.unpinned > 0 {
		return
	}
	to := "main"
	if branchOf(c.Dir) == "main" {
		to = "draft"
	}
	if !m.git(c, "switch", "-q", to) && m.oneIn(2) {
		m.commitAll(c)
		m.git(c, "switch", "-q", to)
	}
}

func branchOf(d sandbox.Dir) string { return d.Git("branch", "--show-current") }

func (m *model) edit(c *checkout) {
	who := []actor{firstAgent, secondAgent}[m.random.IntN(2)]
	target := m.page(c) + "#" + string(who)
	if m.oneIn(4) {
		target = "log.md"
	}
	line := m.newLine()
	r := m.wikitool(c, invocation{args: []string{"edit", target, "--append"}, stdin: line + "\n"}, nil)
	switch {
	case r.code == 0:
		m.saved(line)
	case r.code == killed, strings.Contains(r.Error.Message, "could not be taken back"):
		m.expendable[line] = true // the next command settles it, either way
	default:
		m.failed(line)
	}
}

func (m *model) move(c *checkout) {
	from := m.page(c)
	m.wikitool(c, command("mv", from, fmt.Sprintf("%s-%d.md", from[:len("page0")], m.steps)), nil)
}

func (m *model) sync(c *checkout) {
	if m.wikitool(c, command("sync"), nil).Error.Code == "conflict" {
		m.mergeByHand(c)
	}
}

// mergeByHand settles a conflict with git alone, and keeps both sides.
func (m *model) mergeByHand(c *checkout) {
	m.commitAll(c)
	if !m.git(c, "-c", "merge.default=union", "pull", "-q", "--no-rebase", "--no-edit") {
		m.commitAll(c)
	}
	m.tally["conflict"]++
}

func (m *model) publish(c *checkout) {
	args := []string{"publish"}
	if m.oneIn(4) {
		args = append(args, m.page(c))
	}
	m.send(c, args)
}

func (m *model) undo(c *checkout) { m.send(c, []string{"undo"}) }

// send runs a command that pushes. After a refusal it confirms at once, later, or not at all.
func (m *model) send(c *checkout, args []string) {
	var r reply
	if c.approval != nil && m.oneIn(3) {
		r = m.confirm(c)
	} else {
		r = m.wikitool(c, command(args...), nil)
		if r.Token != "" && !m.oneIn(4) {
			r = m.confirm(c)
		}
	}
	if r.Error.Code == "conflict" {
		m.sync(c)
	}
}

func (m *model) confirm(c *checkout) reply {
	given := c.approval
	c.approval = nil
	r := m.wikitool(c, command(append(slices.Clone(given.command), "--confirm", given.token)...), given)
	if r.Status == "published" {
		m.tally["confirmed"]++
	}
	return r
}

// reply is how a command has ended.
type reply struct {
	code   int
	Status string `json:"status"`
	Token  string `json:"token"`
	Commit string `json:"commit"`
	Error  struct {
		Code    string `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
}

// wikitool runs a command, and disturbs it at some of its points.
func (m *model) wikitool(c *checkout, call invocation, given *approval) reply {
	name := call.args[0]
	run := m.begin(c.Dir, call.args, given)
	line := invocation{args: append(slices.Clone(call.args), "--json"), stdin: call.stdin, env: run.env()}
	// Some commands are disturbed much, and others not at all.
	odds := []int{0, 0, 30, 10}[m.random.IntN(4)]
	if name == "edit" || name == "mv" {
		odds /= 2 // they have fewer points
	}
	// The page that it names may be a part of a change that it must first take back.
	disturbed := hasJournal(c.Dir)
	c.unpinned++
	result := stepwise(c.Dir, line, func(point failpoint.Point) answer {
		if run.branch == "" && (point == failpoint.StageEdits || point == failpoint.ListRemote || name == "edit" || name == "mv") {
			run.pin(branchOf(c.Dir))
			c.unpinned--
		}
		if m.calm || odds == 0 || !m.oneIn(odds) {
			return goOn
		}
		disturbed = true
		return m.disturb(c, point)
	})
	if run.branch == "" {
		c.unpinned--
	}
	r := reply{code: result.Code}
	if result.Code != killed {
		c.Must(json.Unmarshal([]byte(result.Stdout), &r))
	}
	m.end(run, r, result, disturbed)
	if r.Token != "" {
		words, _, _ := strings.Cut(strings.Join(call.args, " "), " --confirm")
		c.approval = &approval{token: r.Token, branch: run.branch, command: strings.Fields(words), lines: m.lines}
	}
	m.tally[strings.TrimSpace(fmt.Sprint(name, " ", r.code, " ", r.Status, r.Error.Code))]++
	return r
}

// disturb runs other steps while a command is stopped. It may then kill the command or fail its step, which must keep their work too.
func (m *model) disturb(c *checkout, point failpoint.Point) answer {
	const maxDepth = 2
	if m.depth < maxDepth && !m.oneIn(6) {
		m.trace(c, "stopped at", point)
		m.depth++
		for range 1 + m.random.IntN(4) {
			m.step()
		}
		m.depth--
		m.tally["interleaved"]++
	}
	decision := []answer{kill, fail, goOn, goOn, goOn, goOn}[m.random.IntN(6)]
	m.trace(c, decision, "at", point)
	return decision
}

// drain publishes all that is left on both branches. It takes only the steps that the messages name.
func (m *model) drain(c *checkout) {
	for _, branch := range append([]string{branchOf(c.Dir)}, modelBranches...) {
		if branch != branchOf(c.Dir) {
			c.Git("switch", "-q", branch)
		}
		m.sync(c)
		r := m.wikitool(c, command("publish"), nil)
		if r.Token != "" {
			r = m.confirm(c)
		}
		if status := c.Git("status", "--porcelain", "--ignored"); r.code != 0 || status != "" {
			m.fatalf("the last publish on %s ended with %d, and left:\n%s", branch, r.code, status)
		}
	}
	c.Git("fsck", "--no-dangling")
}

func TestModelOfABusyCheckout(t *testing.T) {
	t.Parallel()
	m := newModel(t, *modelSeed)
	for m.steps < *modelSteps {
		m.step()
		m.check()
	}
	m.calm = true
	m.drain(m.shared)
	m.drain(m.away)
	m.check()
	for _, outcome := range slices.Sorted(maps.Keys(m.tally)) {
		t.Logf("%6d  %s", m.tally[outcome], outcome)
	}
	t.Logf("%d steps; %d lines were saved, and %d pushes judged", m.steps, m.savedLines, m.pushes)
	for _, outcome := range []string{
		"save", "git commit", "git switch", "interleaved", "confirmed",
		"edit 0", "mv 0", "sync 0 updated", "publish 0 published", "publish 42 refused", "undo 0 published",
	} {
		if m.tally[outcome] == 0 {
			t.Errorf("the run never got to %q, so it shows too little", outcome)
		}
	}
	if hasJournal(m.shared.Dir) {
		t.Error("a journal is left")
	}
}
