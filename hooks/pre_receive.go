package hooks

import (
	"context"
	"os"
	"strconv"

	"wikitool/internal/outgoing"
	"wikitool/internal/publish"
)

// preReceive measures every push, whatever the client says. A pass does what a
// token does on the client, so it never clears a credential.
func preReceive(ctx context.Context, g *guard, lines []refLine) error {
	remote, err := outgoing.Own(ctx, g.repo)
	if err != nil {
		return err
	}
	updates := updatesOf(lines)
	report, err := g.Measure(ctx, outgoing.Request{Name: "this server", Remote: remote, Updates: updates})
	if err != nil || report.Verdict.Allows("") {
		return err
	}
	option := publish.PassOption + "=" + publish.Pass(g.repo, updates...)
	// Only push options count: over a local path the client's environment arrives too.
	count, _ := strconv.Atoi(os.Getenv("GIT_PUSH_OPTION_COUNT"))
	for i := range count {
		if os.Getenv("GIT_PUSH_OPTION_"+strconv.Itoa(i)) == option && report.Verdict.Token != "" {
			return nil
		}
	}
	return g.refuse(report, outgoing.Advice{
		Opening: "The server took nothing.",
		Confirm: "git push -o " + option + "\n\nGive it the same arguments as before. A confirmed `wikitool publish` sends this by itself.",
	})
}
