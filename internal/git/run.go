package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"wikitool/internal/fault"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// Command is one call of git.
type Command struct {
	Args  []string
	Stdin string
	// Input, if set, is read instead of Stdin.
	Input io.Reader
	Env   []string
	// Stdout, if set, receives the output instead of the caller.
	Stdout io.Writer
	// Stderr, if set, receives git's messages, whether or not it fails.
	Stderr io.Writer
}

// Error is a call that git refused.
type Error struct {
	Command string
	Exit    int
	// Stderr has no credentials in it.
	Stderr string
}

func (e *Error) Error() string { return fmt.Sprintf("git %s failed: %s", e.Command, e.Stderr) }

// UsedNetwork reports whether the command was one that talks to a remote.
func (e *Error) UsedNetwork() bool { return usesNetwork([]string{e.Command}) }

// Exited reports whether err is git ending with the given status.
func Exited(err error, status int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Exit == status
}

// cleanEnv returns the environment without what would point git at another
// repository, or change the meaning of a pathspec.
func cleanEnv() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		switch name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE",
			"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "LANGUAGE":
			return true
		}
		return strings.HasPrefix(name, "GIT_") && strings.HasSuffix(name, "_PATHSPECS")
	})
}

func (r *Repo) command(ctx context.Context, c Command) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-replace-objects"}, c.Args...)...)
	cmd.Dir = r.Top
	// Some of git's messages are matched, so they must be in English.
	cmd.Env = slices.Concat(cleanEnv(), []string{"GIT_OPTIONAL_LOCKS=0", "LANGUAGE=en"}, r.env, c.Env)
	if r.unattended {
		cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never")
	}
	// A child that git leaves behind, such as a credential cache, may hold the pipes open.
	cmd.WaitDelay = 2 * time.Second
	stopGently(cmd, r.unattended && usesNetwork(c.Args))
	return cmd
}

func subcommand(args []string) string {
	for len(args) > 2 && (args[0] == "-c" || args[0] == "-C") {
		args = args[2:]
	}
	return args[0]
}

func usesNetwork(args []string) bool {
	return slices.Contains([]string{"push", "fetch", "ls-remote", "clone"}, subcommand(args))
}

// Run runs c and returns its output, also when it fails.
func (r *Repo) Run(ctx context.Context, c Command) (string, error) {
	if r.fixed != nil {
		return "", NeedsCheckout("git " + subcommand(c.Args))
	}
	if r.timeout > 0 && usesNetwork(c.Args) {
		return r.runWatched(ctx, c)
	}
	return r.run(ctx, c, io.Discard)
}

// run also copies all that git prints to an observer.
func (r *Repo) run(ctx context.Context, c Command, observer io.Writer) (string, error) {
	cmd := r.command(ctx, c)
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd.Stdin = c.Input
	if c.Stdin != "" {
		cmd.Stdin = strings.NewReader(c.Stdin)
	}
	cmd.Stdout = c.Stdout
	if c.Stdout == nil {
		cmd.Stdout = io.MultiWriter(&stdout, observer)
	}
	cmd.Stderr = io.MultiWriter(&stderr, observer)
	if c.Stderr != nil {
		cmd.Stderr = io.MultiWriter(cmd.Stderr, c.Stderr)
	}
	err := cmd.Run()
	if err == nil {
		return stdout.String(), nil
	}
	messages := stderr.String()
	if usesNetwork(c.Args) {
		messages = WithoutProgress(messages)
	}
	return stdout.String(), describeFailure(ctx, c, err, messages)
}

// describeFailure turns the error of a git process into one for the caller.
// It returns nil if git did its work, and only a child of it has outlived it.
func describeFailure(ctx context.Context, c Command, cause error, stderr string) error {
	switch {
	case errors.Is(cause, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(cause, exec.ErrNotFound):
		return fault.Failed(fault.CodeGitMissing, "git is not on PATH").Then("Install git %s or newer.", MinVersion)
	}
	exit, ok := errors.AsType[*exec.ExitError](cause)
	if !ok {
		return fmt.Errorf("git %s: %w", subcommand(c.Args), cause)
	}
	message := cmp.Or(strings.TrimSpace(plain.Redact(stderr)), exit.String())
	return &Error{Command: subcommand(c.Args), Exit: exit.ExitCode(), Stderr: message}
}

// Output runs git and returns its output without the last line end.
func (r *Repo) Output(ctx context.Context, args ...string) (string, error) {
	out, err := r.Run(ctx, Command{Args: args})
	return strings.TrimSuffix(out, "\n"), err
}

// Optional is like Output for a command that exits with 1 when there is no answer.
func (r *Repo) Optional(ctx context.Context, args ...string) (string, error) {
	out, err := r.Output(ctx, args...)
	if Exited(err, 1) {
		return "", nil
	}
	return out, err
}

// Records splits the output of a command that was given -z.
func Records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}

// Literal returns the pathspec for exactly that path from the top, whatever characters it has.
func Literal(path relpath.Repo) string {
	path = relpath.Repo(strings.TrimSuffix(string(path), "/"))
	if path == "" || path == "." {
		return ":/"
	}
	return ":(top,literal)" + string(path)
}

// Quote returns a path in the quotes that git reads in a list of paths. Go's
// own quoting will not do, since git knows no \u or \x escape.
func Quote(path string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	for _, c := range []byte(path) {
		if c < ' ' || c == '"' || c == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, c)
		} else {
			quoted.WriteByte(c)
		}
	}
	quoted.WriteByte('"')
	return quoted.String()
}

// asWords returns ids, refs or paths as the plain strings that go to git.
func asWords[S ~string](values []S) []string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return words
}
