//go:build unix

package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
)

// linePattern matches the lines that the model's actors write. Each has a number of its own.
var linePattern = regexp.MustCompile(`Line \d+\.`)

// lineSet is a set of such lines.
type lineSet map[string]bool

func linesIn(text string) lineSet {
	set := lineSet{}
	for _, line := range linePattern.FindAllString(text, -1) {
		set[line] = true
	}
	return set
}

// oracle checks the model's promises. It asks only git and the disk, never wikitool.
type oracle struct {
	t      *testing.T
	remote sandbox.Dir
	clones []sandbox.Dir
	// lines counts the lines that have been made up, and savedLines those whose save or command succeeded.
	lines, savedLines int
	// pending has the saved lines that are not in the remote's history yet, where they are safe for good.
	pending lineSet
	// received has every line in that history, and kept those in a place that a message has named.
	received, kept lineSet
	// refused has the lines of the edits that have failed, and expendable those that may be taken off a branch.
	refused, expendable lineSet
	runs                []*run
	// pushes counts the entries of the remote's log that have been checked.
	pushes int
	events []string
}

// run is one wikitool command.
type run struct {
	id    int
	dir   sandbox.Dir
	args  []string
	given *approval
	// branch is the one that the command is meant for, and edits are the lines in the files as it began.
	branch string
	edits  lineSet
}

func (r *run) env() []string { return []string{fmt.Sprint("MODEL_RUN=", r.id)} }

func (r *run) pin(branch string) {
	r.branch = branch
	r.edits = linesInFiles(r.dir)
}

// linesInFiles leaves out wikitool's temporary files, in which nobody would look.
func linesInFiles(d sandbox.Dir) lineSet {
	files := d.All(false)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, ".") })
	return linesIn(fmt.Sprint(files))
}

func newOracle(t *testing.T, clones ...sandbox.Dir) *oracle {
	remote := clones[0].In("../remote.git")
	const logPushes = "#!/bin/sh\nwhile read -r update; do echo \"$MODEL_RUN $update\"; done >>pushes\n"
	remote.Must(os.WriteFile(remote.Join("hooks/post-receive"), []byte(logPushes), 0o777))
	return &oracle{
		t: t, remote: remote, clones: clones,
		pending: lineSet{}, received: lineSet{}, kept: lineSet{}, refused: lineSet{}, expendable: lineSet{},
	}
}

func (o *oracle) trace(c *checkout, words ...any) {
	o.events = append(o.events, filepath.Base(c.Path)+": "+strings.TrimSpace(fmt.Sprintln(words...)))
}

func (o *oracle) fatalf(format string, args ...any) {
	o.t.Helper()
	const shown = 60
	o.t.Fatalf("%s\nThe last events:\n%s", fmt.Sprintf(format, args...), strings.Join(o.events[max(0, len(o.events)-shown):], "\n"))
}

func (o *oracle) newLine() string {
	o.lines++
	return fmt.Sprintf("Line %d.", o.lines)
}

func (o *oracle) saved(line string) {
	o.events = append(o.events, "  saved "+line)
	o.savedLines++
	o.pending[line] = true
}

// failed notes the line of an edit that has reported an error. A commit at the wrong moment may have it, and the next one not.
func (o *oracle) failed(line string) {
	o.refused[line] = true
	o.expendable[line] = true
}

// deleted notes a line that an actor has removed on purpose.
func (o *oracle) deleted(line string) {
	o.expendable[line] = true
	delete(o.pending, line)
}

// staged follows a `git add`. In the middle of a change, that takes a version which may be put back, so
// the user's own commits go there and back again. Its lines must still not be lost, but may leave a branch.
func (o *oracle) staged(d sandbox.Dir) {
	journal := d.Read(journalPath)
	if !strings.Contains(journal, `"swapping"`) {
		return
	}
	for name := range strings.FieldsSeq(d.Git("diff", "--cached", "--name-only", "--no-renames")) {
		if strings.Contains(journal, `"path": "`+name+`"`) {
			maps.Copy(o.expendable, linesIn(d.Git("diff", "--cached", "--unified=0", "--", name)))
		}
	}
}

func (o *oracle) begin(d sandbox.Dir, args []string, given *approval) *run {
	r := &run{id: len(o.runs), dir: d, args: args, given: given}
	o.runs = append(o.runs, r)
	o.events = append(o.events, fmt.Sprintf("%s: run %d begins: %s", filepath.Base(d.Path), r.id, strings.Join(args, " ")))
	return r
}

// end checks what a command has said against what has happened.
func (o *oracle) end(r *run, said reply, result sandbox.Result, disturbed bool) {
	o.events = append(o.events, strings.TrimSpace(fmt.Sprintf("run %d ends with %d %s %s", r.id, said.code, said.Status, result.Stderr)))
	maps.Copy(o.kept, linesIn(keptText(result.Stderr)))
	o.checkPushes()
	pushed := regexp.MustCompile(fmt.Sprintf(`(?m)^%d `, r.id)).MatchString(o.remote.Read("pushes"))
	if pushed && said.Status != "published" && said.code != killed {
		o.fatalf("run %d has pushed, and does not say so", r.id)
	}
	// Another command in the same checkout may have been the one to push that commit.
	if said.Status == "published" && o.remote.Run("git", "merge-base", "--is-ancestor", said.Commit, r.branch).Code != 0 {
		o.fatalf("run %d says that it has published, but %s lacks its commit", r.id, r.branch)
	}
	if disturbed {
		return
	}
	// These come from the state of the wiki. Any other error needs a disturbance.
	expected := []string{"", "conflict", "nothing-to-undo", "behind"}
	if r.given != nil {
		expected = append(expected, "no-such-page") // it may have been moved since the token was shown
	}
	if !slices.Contains(expected, said.Error.Code) {
		o.fatalf("run %d has failed without a cause", r.id)
	}
	publishesAll := r.args[0] == "publish" && (len(r.args) == 1 || r.args[1] == "--confirm")
	if !publishesAll || said.code != 0 {
		return
	}
	for line := range r.edits {
		if !o.received[line] {
			o.fatalf("run %d has succeeded, but the remote lacks %q", r.id, line)
		}
	}
}

// checkPushes goes through the remote's own log of what it has taken.
func (o *oracle) checkPushes() {
	entries := slices.Collect(strings.Lines(o.remote.Read("pushes")))
	for _, entry := range entries[o.pushes:] {
		var id int
		var old, new, ref string
		_, err := fmt.Sscan(entry, &id, &old, &new, &ref)
		o.remote.Must(err)
		o.checkPush(o.runs[id], old, new, strings.TrimPrefix(ref, "refs/heads/"))
	}
	o.pushes = len(entries)
}

func (o *oracle) checkPush(r *run, old, new, branch string) {
	if branch != r.branch {
		o.fatalf("run %d began on %s, and has pushed to %s", r.id, r.branch, branch)
	}
	// No actor merges one branch into the other, so each has only its own marker.
	markers := o.remote.Git("ls-tree", "--name-only", new, "only-main.txt", "only-draft.txt")
	if markers != "only-"+branch+".txt" || o.remote.Git("merge-base", old, new) != old {
		o.fatalf("run %d has put a foreign history on %s", r.id, branch)
	}
	history := o.remote.Git("log", "-p", "--unified=0", "--diff-merges=combined", "--format=%x00%s", old+".."+new)
	sent := linesIn(history)
	if r.given == nil {
		o.checkNeedsNoToken(r, old, new)
	} else {
		o.checkApproved(r, branch, sent)
	}
	maps.Copy(o.received, sent)
	for commit := range strings.SplitSeq(history, "\x00") {
		if strings.HasPrefix(commit, "Undo ") {
			maps.Copy(o.expendable, linesIn(commit))
		}
	}
	// Being in an old commit is not enough: a push must not quietly revert anyone's line.
	for line := range o.dropped(old, new, ".") {
		if !o.expendable[line] && !o.kept[line] {
			o.fatalf("run %d has taken %q off %s", r.id, line, branch)
		}
	}
}

// dropped returns the lines that one commit has under a path, and a later one lacks there.
func (o *oracle) dropped(old, new, path string) lineSet {
	linesAt := func(commit string) lineSet {
		return linesIn(o.remote.Run("git", "grep", "-h", "Line", commit, "--", path).Stdout)
	}
	lines := linesAt(old)
	remaining := linesAt(new)
	maps.DeleteFunc(lines, func(line string, _ bool) bool { return remaining[line] })
	return lines
}

func (o *oracle) checkNeedsNoToken(r *run, old, new string) {
	files := strings.Fields(o.remote.Git("diff", "--name-only", "--find-renames", old, new))
	if len(files) >= fileLimit || slices.Contains(files, "source.txt") {
		o.fatalf("run %d has changed %v without a token", r.id, files)
	}
	if lost := o.dropped(old, new, "log.md"); len(lost) > 0 {
		o.fatalf("run %d has dropped %v from the log without a token", r.id, lost)
	}
}

func (o *oracle) checkApproved(r *run, branch string, sent lineSet) {
	if branch != r.given.branch {
		o.fatalf("run %d has used a token for %s on %s", r.id, r.given.branch, branch)
	}
	for line := range sent {
		number, _ := strconv.Atoi(strings.Trim(line, "Line ."))
		if number > r.given.lines && !o.received[line] {
			o.fatalf("run %d has sent %q, which is newer than its token", r.id, line)
		}
	}
}

// check runs between two steps, while no command is running.
func (o *oracle) check() {
	inFiles := lineSet{}
	for _, d := range o.clones {
		// A killed command's change is half made until the next command, and that one is checked.
		if hasJournal(d) {
			return
		}
		maps.Copy(inFiles, linesInFiles(d))
	}
	maps.DeleteFunc(o.pending, func(line string, _ bool) bool { return o.received[line] || o.kept[line] })
	var inCommits lineSet
	isCommitted := func(line string) bool {
		if inCommits == nil {
			inCommits = o.linesInLocalCommits()
		}
		return inCommits[line] || o.received[line]
	}
	for line := range o.pending {
		if !inFiles[line] && !isCommitted(line) {
			o.fatalf("%q is lost", line)
		}
	}
	for line := range o.refused {
		if inFiles[line] && !isCommitted(line) {
			o.fatalf("the edit with %q has failed, and yet it has happened", line)
		}
		if inFiles[line] {
			delete(o.refused, line) // someone else has committed it
		}
	}
}

// linesInLocalCommits looks only at branches. A commit that takes the reflog to find does not count.
func (o *oracle) linesInLocalCommits() lineSet {
	lines := lineSet{}
	for _, d := range o.clones {
		maps.Copy(lines, linesIn(d.Git("log", "-p", "--unified=0", "--diff-merges=combined", "--format=", "--branches", "--not", "--remotes")))
	}
	return lines
}
