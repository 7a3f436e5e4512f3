package cli

import (
	"slices"

	"wikitool/hooks"
	"wikitool/internal/text/plain"
)

func hooksCommand() command {
	which := []flag{
		option("pre-commit", "the pre-commit hook: secrets and new lint errors in what is staged"),
		option("server", "the pre-receive hook, in a bare repository"),
		text("agent", "NAME", "the hook of a coding agent: claude").among(hooks.Claude),
	}
	return command{name: "hooks", group: groupGuard, brief: "Hold git and agents to the same gates", summary: "Hold plain git, servers and agents to the same gates", subs: []command{
		{
			name: "install", summary: "Install or repair hooks, and keep those that are there",
			about:   "It installs the pre-push hook, and any other that a flag names. With --server it installs only that one.\nIt exits with 3 if you must add lines by hand before the gate is on.",
			flags:   append(which, several("wiki", "FOLDER", "with --server, a wiki's folder in the repository")),
			example: "wikitool hooks install\nwikitool hooks install --agent claude", run: runHooksInstall,
		},
		{
			name: "uninstall", summary: "Remove hooks, and put back what was there", about: "Without a flag it removes all of them.",
			flags: which, example: "wikitool hooks uninstall",
			run: func(c *call) error {
				names, err := c.hookNames()
				if err != nil {
					return err
				}
				all, err := hooks.Uninstall(c.ctx, c.root(), names...)
				return show(c, hooksOutput{all}, err, printHooks)
			},
		},
		{
			name: "status", summary: "Say which hooks are on", example: "wikitool hooks status",
			run: func(c *call) error {
				all, err := hooks.Status(c.ctx, c.root())
				return show(c, hooksOutput{all}, err, printHooks)
			},
		},
		{
			name: "run", summary: "Do a hook's work; the installed hooks call this", args: "HOOK [ARG...]", least: 1, most: many, silent: true,
			flags: []flag{several("wiki", "FOLDER", "a wiki's folder, from the top of the repository")}, exits: []int{exitRefused},
			example: "wikitool hooks run pre-commit",
			run: func(c *call) error {
				return hooks.Run(c.ctx, hooks.Call{Hook: c.args[0], Args: c.args[1:], Dir: workingDir(), Wikis: c.list("wiki"), Stdin: c.In, Stdout: c.Out, Stderr: c.Err})
			},
		},
	}}
}

type hooksOutput struct {
	Hooks []hooks.Hook `json:"hooks"`
}

func (c *call) hookNames() ([]string, error) {
	var names []string
	if c.is("pre-commit") {
		names = append(names, hooks.PreCommit)
	}
	if agent := c.text("agent"); agent == hooks.Claude {
		names = append(names, agent)
	} else if c.flags.IsSet("agent") {
		return nil, c.typed.mistake("there is no hook for the agent %q; there is one for claude", agent)
	}
	if c.is("server") {
		if len(names) > 0 {
			return nil, c.typed.mistake("--server goes with no other hook")
		}
		names = append(names, hooks.PreReceive)
	}
	return names, nil
}

func runHooksInstall(c *call) error {
	names, err := c.hookNames()
	if err != nil {
		return err
	}
	if !c.is("server") {
		if c.flags.IsSet("wiki") {
			return c.typed.mistake("--wiki goes with --server; in a checkout, name the wiki with --root")
		}
		names = append([]string{hooks.PrePush}, names...)
	}
	var out hooksOutput
	var outcome error
	// The agent's settings, which come last, are what may turn out to be invalid. Then nothing must have been installed.
	for _, name := range slices.Backward(names) {
		h, err := hooks.Install(c.ctx, hooks.Options{Dir: c.root(), Hook: name, Wikis: c.list("wiki")})
		if err != nil {
			return err
		}
		out.Hooks = slices.Insert(out.Hooks, 0, h)
		if h.State != hooks.On {
			outcome = errNotDone
		}
	}
	if err := show(c, out, nil, printHooks); err != nil {
		return err
	}
	return outcome
}

func printHooks(p *printer, out hooksOutput) {
	for _, h := range out.Hooks {
		switch h.State {
		case hooks.On:
			guarded := ""
			if len(h.Wikis) > 0 && !slices.Equal(h.Wikis, []string{"."}) {
				guarded = " for " + plain.List(h.Wikis, 10)
			}
			p.line("%s: %s%s, in %s", h.Name, p.style(green, "on"), guarded, h.Path)
		case hooks.Outdated:
			p.line("%s: %s, in %s", h.Name, p.style(yellow, "on but outdated"), h.Path)
		case hooks.Off:
			if h.Changed {
				p.line("%s: removed", h.Name)
			} else {
				p.line("%s: off", h.Name)
			}
		default:
			p.line("%s: %s (%s)", h.Name, p.style(red, "off"), string(h.State))
		}
		if h.Fix != "" {
			p.block("  " + h.Fix)
		}
	}
}
