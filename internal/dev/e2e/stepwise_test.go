//go:build unix

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/write/failpoint"
)

// answer is what becomes of a command that has stopped at a point.
type answer string

const (
	goOn answer = "go"
	fail answer = "fail"
	kill answer = "kill"
)

// killed is the exit code of a command that was killed.
const killed = -1

// invocation is a command line of wikitool's.
type invocation struct {
	args  []string
	stdin string
	env   []string
}

func command(args ...string) invocation { return invocation{args: args} }

// stepwise runs a command, and calls at whenever it stops at a point. Whatever at does happens between two steps.
func stepwise(d sandbox.Dir, c invocation, at func(failpoint.Point) answer) sandbox.Result {
	d.T.Helper()
	points, pointsOut, err := os.Pipe()
	d.Must(err)
	defer points.Close()
	answersIn, answers, err := os.Pipe()
	d.Must(err)
	defer answers.Close()
	var stdout, stderr strings.Builder
	cmd := d.Command("stepwise", c.args...)
	cmd.Env = append(append(cmd.Environ(), c.env...), "TMPDIR="+d.Join(".."))
	cmd.Stdin = strings.NewReader(c.stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.ExtraFiles = []*os.File{pointsOut, answersIn}
	d.Must(cmd.Start())
	pointsOut.Close()
	answersIn.Close()
	for reached := bufio.NewScanner(points); reached.Scan(); {
		if decision := at(failpoint.Point(reached.Text())); decision == kill {
			d.Must(cmd.Process.Kill())
		} else {
			fmt.Fprintln(answers, decision)
		}
	}
	_ = cmd.Wait() // the exit code tells
	return sandbox.Result{Code: cmd.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String()}
}

func straightThrough(failpoint.Point) answer { return goOn }

// once returns a handler that acts the first time that a point is reached.
func once(point failpoint.Point, act func()) func(failpoint.Point) answer {
	acted := false
	return func(reached failpoint.Point) answer {
		if reached == point && !acted {
			acted = true
			act()
		}
		return goOn
	}
}

// lockIsFree reports whether another wikitool command could write in the checkout now.
func lockIsFree(d sandbox.Dir) bool {
	lock := flock.New(d.Join(".git/wikitool/edit.lock"))
	free, err := lock.TryLock()
	d.Must(lock.Close())
	return free || err != nil // nobody has made the lock's folder yet
}

const journalPath = ".git/wikitool/change.json"

// hasJournal reports whether a change is under way, or was left half made.
func hasJournal(d sandbox.Dir) bool { return d.Read(journalPath) != "" }

// saveByRename saves a file as many editors do: under another name, which then replaces the old.
func saveByRename(d sandbox.Dir, name, text string) {
	d.T.Helper()
	temp := d.Join("../editor-save")
	d.Must(os.WriteFile(temp, []byte(text), 0o666))
	d.Must(os.Rename(temp, d.Join(name)))
}

var keptPattern = regexp.MustCompile(`is kept in (.+)`)

// keptText returns the content of the files that messages have named as places where text is kept.
func keptText(messages string) string {
	var text strings.Builder
	for _, match := range keptPattern.FindAllStringSubmatch(messages, -1) {
		data, _ := os.ReadFile(filepath.Clean(match[1])) // if it is not there, the text is found missing
		text.Write(data)
	}
	return text.String()
}
