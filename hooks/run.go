package hooks

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/write/publish"
)

// ErrRefused means that a gate refused. The reason has been written to Stderr.
var ErrRefused = errors.New("a gate refused")

// Call is a hook being called, by git or by an agent's client.
type Call struct {
	Hook string
	// Args are those that git passed.
	Args []string
	// Dir is the folder in which the hook was started.
	Dir string
	// Wikis are the folders, from the top of the repository, of the wikis to
	// guard. The default is the top itself.
	Wikis          []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// probeEnv makes a hook prove that it ran. The hook then refuses, so this is no way round it.
const probeEnv = "WIKITOOL_PROBE"

// Run does a hook's work. Any error must stop git.
func Run(ctx context.Context, c Call) error {
	var judge func(context.Context, *guard, []refLine) error
	switch c.Hook {
	case Claude:
		return runClaude(ctx, c)
	case PrePush:
		judge = prePush
	case PreReceive:
		judge = preReceive
	case PreCommit:
		judge, c.Stdin = preCommitCheck, strings.NewReader("")
	default:
		return unknownHook(c.Hook)
	}
	if nonce := os.Getenv(probeEnv); nonce != "" {
		fmt.Fprintln(c.Stderr, "wikitool probe "+nonce)
		return ErrRefused
	}
	lines, err := parseInput(c.Stdin, c.Hook)
	if err != nil {
		return err
	}
	if len(c.Wikis) == 0 {
		c.Wikis = []string{"."}
	}
	for _, root := range c.Wikis {
		repo, err := git.OpenFromHook(ctx, c.Dir, root)
		if err != nil {
			return err
		}
		d, err := draft.New(repo)
		if err != nil {
			return err
		}
		err = judge(ctx, &guard{c, repo, outgoing.Meter{Draft: d, Loader: corpus.NewLoader(repo.Root(), repo, corpus.Options{})}}, lines)
		if d.Close(); err != nil {
			return err
		}
	}
	return nil
}

// Probe has git run its pre-push hook in the repository that holds dir, with no
// remote involved, and reports an error unless wikitool's gate ran and git heeded it.
func Probe(ctx context.Context, dir string) error {
	s, err := openSite(ctx, dir)
	if err != nil {
		return err
	}
	nonce := rand.Text()
	out, err := s.repo.Run(ctx, git.Command{Args: []string{"hook", "run", PrePush, "--", "wikitool-probe", os.DevNull}, Env: []string{probeEnv + "=" + nonce}})
	failure, failed := errors.AsType[*git.Error](err)
	switch {
	case err == nil:
		return errors.New("git ran its pre-push hook, and wikitool's gate had no say")
	case !failed:
		return err
	case !strings.Contains(out+failure.Stderr, "wikitool probe "+nonce):
		first, _, _ := strings.Cut(failure.Stderr, "\n")
		return errors.New("the hook ended before wikitool's gate ran: " + first)
	}
	return nil
}

// guard is a hook's work for one wiki.
type guard struct {
	Call
	repo *git.Repo
	outgoing.Meter
}

func (g *guard) refuse(measured *report.Report, a report.Advice) error {
	fmt.Fprint(g.Stderr, measured.Refusal(a))
	return ErrRefused
}

// token returns the token that was given for a verdict. There may be one for each wiki.
func (g *guard) token(measured *report.Report) string {
	given := strings.Split(strings.TrimSpace(os.Getenv(publish.ConfirmEnv)), ",")
	if slices.Contains(given, measured.Verdict.Token) {
		return measured.Verdict.Token
	}
	if len(g.Wikis) > 1 && len(measured.Verdict.Trips) == 0 {
		return ""
	}
	return given[0]
}

// confirmEnv returns the assignment that confirms a verdict.
func (g *guard) confirmEnv(measured *report.Report) string {
	tokens := measured.Verdict.Token
	if given := os.Getenv(publish.ConfirmEnv); len(g.Wikis) > 1 && given != "" && strings.Trim(given, "0123456789abcdef,") == "" {
		tokens = given + "," + tokens
	}
	return publish.ConfirmEnv + "=" + tokens
}

// refLine is one line of a hook's input.
type refLine struct {
	outgoing.Update
	// local is what was pushed, as the user wrote it.
	local string
}

func updatesOf(lines []refLine) []outgoing.Update {
	updates := make([]outgoing.Update, len(lines))
	for i, line := range lines {
		updates[i] = line.Update
	}
	return updates
}

// parseInput reads "<local ref> <local id> <remote ref> <remote id>" for
// pre-push, where the local ref may hold spaces, and "<old> <new> <ref>" for pre-receive.
func parseInput(in io.Reader, hook string) ([]refLine, error) {
	var lines []refLine
	scanner := bufio.NewScanner(in)
	for scanner.Scan() {
		f := strings.Split(strings.TrimSpace(scanner.Text()), " ")
		var line refLine
		switch n := len(f); {
		case n == 1 && f[0] == "":
			continue
		case hook == PreReceive && n == 3:
			line.Update = outgoing.Update{Old: f[0], New: f[1], Ref: f[2]}
		case hook == PrePush && n >= 4:
			line = refLine{outgoing.Update{New: f[n-3], Ref: f[n-2], Old: f[n-1]}, strings.Join(f[:n-3], " ")}
		}
		for _, id := range [...]*string{&line.Old, &line.New} {
			if len(*id) != 40 && len(*id) != 64 || strings.Trim(*id, "0123456789abcdef") != "" {
				return nil, fault.Failed("hook-input", "the %s hook got a line that git does not write: %q", hook, scanner.Text()).
					Then("Whatever calls the hook must pass git's input on unchanged.")
			}
			if git.IsZero(*id) {
				*id = ""
			}
		}
		if line.Old != line.New {
			lines = append(lines, line)
		}
	}
	return lines, scanner.Err()
}
