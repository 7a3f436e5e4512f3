package hooks

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"strings"

	"wikitool/internal/git"
	gitwrite "wikitool/internal/write/git"
)

// probeEnv makes a hook prove that it ran. The hook then refuses, so this is no way round it.
const probeEnv = "WIKITOOL_PROBE"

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
