package hooks

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	gitwrite "wikitool/internal/write/git"
	"wikitool/internal/write/publish"
)

// probeEnv makes a hook prove that it ran. The hook then refuses, so this is no way round it.
const probeEnv = "WIKITOOL_PROBE"

// answerProbe shows that the hook ran. A server's hook also says whose approvers it would heed.
func answerProbe(c Call, nonce string) {
	fmt.Fprintln(c.Stderr, "wikitool probe "+nonce)
	if c.Hook != PreReceive {
		return
	}
	for _, wiki := range c.Wikis {
		fmt.Fprintln(c.Stderr, publish.EnforcedLine(relpath.Repo(wiki)))
	}
}

// ProbeServer has git run the pre-receive hook of the bare repository in dir, with nothing pushed. It reports an error
// unless that hook enforces approvals for the wiki in a folder, which is from the top.
func ProbeServer(ctx context.Context, dir, wiki string) error {
	s, err := openInstallation(ctx, dir)
	if err != nil {
		return err
	}
	// A hook of someone else's is not run.
	h, err := s.describe(ctx, PreReceive)
	if err != nil {
		return err
	}
	if h.State == Off {
		return errors.New("its pre-receive hook is not installed")
	}
	if h.State != On && h.State != Outdated {
		return errors.New("git does not run its pre-receive hook")
	}
	if !slices.Contains(h.Wikis, wiki) {
		return errors.New("its pre-receive hook guards only " + plain.List(h.Wikis, 10))
	}
	_, err = gitwrite.TryHook(ctx, s.repo.WithEnv(probeEnv+"="+rand.Text()), PreReceive)
	failure, failed := errors.AsType[*git.Error](err)
	if !failed || !slices.Contains(strings.Split(failure.Stderr, "\n"), publish.EnforcedLine(relpath.Repo(wiki))) {
		return errors.New("its pre-receive hook does not run a wikitool that knows approvals")
	}
	return nil
}

// Probe has git run its pre-push hook in the repository that holds dir, with no
// remote involved, and reports an error unless wikitool's gate ran and git heeded it.
func Probe(ctx context.Context, dir string) error {
	s, err := openInstallation(ctx, dir)
	if err != nil {
		return err
	}
	nonce := rand.Text()
	out, err := gitwrite.TryHook(ctx, s.repo.WithEnv(probeEnv+"="+nonce), PrePush, "wikitool-probe", os.DevNull)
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
