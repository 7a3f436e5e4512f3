package cli

import (
	"context"
	"strings"

	"wikitool/internal/config"
	"wikitool/internal/git"
	"wikitool/internal/write/remotes"
)

func remotesCommand() command {
	noChange := func(context.Context, *git.Repo, string) error { return nil }
	disarm := func(_ context.Context, repo *git.Repo, _ string) error { return remotes.Disarm(repo) }
	return command{
		name: "remotes", group: groupGuard, brief: "Say which URLs may be pushed to", summary: "Say which URLs may be pushed to",
		subs: []command{
			{
				name: "list", summary: "Show the allow-list, and how each remote fares",
				example: "wikitool remotes list",
				run:     changeAndListRemotes(noChange),
			},
			{
				name: "allow", summary: "Allow a remote's push URLs, and arm the gate", args: "REMOTE|URL", minArgs: 1, maxArgs: 1,
				example: "wikitool remotes allow origin",
				run:     changeAndListRemotes(remotes.Allow),
			},
			{
				name: "remove", summary: "Take a remote's push URLs off the list", args: "REMOTE|URL", minArgs: 1, maxArgs: 1,
				example: "wikitool remotes remove origin",
				run:     changeAndListRemotes(remotes.Disallow),
			},
			{
				name: "disarm", summary: "Remove the list, so that every URL passes",
				example: "wikitool remotes disarm",
				run:     changeAndListRemotes(disarm),
			},
		},
	}
}

// changeAndListRemotes returns a command's run function, which hands the argument to change and then prints the list.
func changeAndListRemotes(change func(ctx context.Context, repo *git.Repo, arg string) error) func(*call) error {
	return func(c *call) error {
		repo, err := git.Open(c.ctx, c.root())
		if err != nil {
			return err
		}
		if err := change(c.ctx, repo, c.arg(0)); err != nil {
			return err
		}
		res, err := remotes.ListRemotes(c.ctx, repo)
		if err != nil {
			return err
		}
		return show(c, res, printRemotes)
	}
}

func printRemotes(p *printer, r *remotes.Remotes) {
	switch {
	case !r.Armed:
		p.line("Gate not armed: every URL passes.")
	case len(r.URLs) == 0:
		p.line("Gate armed: the list is empty, so no URL passes.")
	case r.InFile:
		p.line("Gate armed: pushes may go only to")
	default:
		p.line("Gate armed: %s is not here, but the list is remembered. Pushes may go only to", config.AllowListFile)
	}
	for _, url := range r.URLs {
		p.line("  %s", url)
	}
	for _, remote := range r.Remotes {
		outcome := p.style(green, "passes")
		if !remote.Allowed {
			outcome = p.style(red, "is refused")
		}
		p.line("%s (%s) %s", remote.Name, strings.Join(remote.URLs, ", "), outcome)
	}
}
