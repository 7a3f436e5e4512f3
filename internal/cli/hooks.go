package cli

import (
	"slices"
	"strings"

	"wikitool/hooks"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/clients"
)

// hooksOptions are the flags of all the hooks commands.
type hooksOptions struct {
	preCommit bool
	server    bool
	merge     bool
	agents    []string
	wikis     []string
}

func hooksCommand() command {
	o := &hooksOptions{}
	which := []flag{
		boolFlag(&o.preCommit, "pre-commit", "the pre-commit hook: secrets and new lint errors in what is staged"),
		boolFlag(&o.server, "server", "the pre-receive hook, in a bare repository"),
		listFlag(&o.agents, "agent", "NAME", "the guard of a coding agent: "+strings.Join(hooks.Agents(), ", ")).withChoices(hooks.Agents()...),
		boolFlag(&o.merge, "merge", "the merge driver, with which a plain git pull merges pages as prose"),
	}
	return command{
		name:    "hooks",
		group:   groupGuard,
		brief:   "Hold git and agents to the same gates",
		summary: "Hold plain git, servers and agents to the same gates",
		subs: []command{
			{
				name: "install", summary: "Install or repair hooks, and keep those that are there",
				about:   "It installs the pre-push hook, and any other that a flag names. With --server it installs only that one.\nIt exits with 3 if you must add lines by hand before the gate is on.",
				flags:   append(which, listFlag(&o.wikis, "wiki", "FOLDER", "with --server, a wiki's folder in the repository")),
				example: "wikitool hooks install\nwikitool hooks install --agent claude --agent codex",
				run:     o.install,
			},
			{
				name: "uninstall", summary: "Remove hooks, and put back what was there", about: "Without a flag it removes all of them.",
				flags:   which,
				example: "wikitool hooks uninstall",
				run:     o.uninstall,
			},
			{
				name: "status", summary: "Say which hooks are on",
				example: "wikitool hooks status",
				run:     runHooksStatus,
			},
			{
				name:    "run",
				summary: "Do a hook's work; the installed hooks call this",
				args:    "HOOK [ARG...]",
				minArgs: 1,
				maxArgs: many,
				noJSON:  true,
				flags:   []flag{listFlag(&o.wikis, "wiki", "FOLDER", "a wiki's folder, from the top of the repository")},
				exits:   []int{exitRefused},
				example: "wikitool hooks run pre-commit",
				run:     o.runHook,
			},
		},
	}
}

func (o *hooksOptions) uninstall(c *call) error {
	names, err := o.hookNames(c)
	if err != nil {
		return err
	}
	all, err := hooks.Uninstall(c.ctx, c.root(), names...)
	if err != nil {
		return err
	}
	return show(c, hooksOutput{Hooks: all}, printHooks)
}

func runHooksStatus(c *call) error {
	all, err := hooks.Status(c.ctx, c.root())
	if err != nil {
		return err
	}
	return show(c, hooksOutput{Hooks: all}, printHooks)
}

func (o *hooksOptions) runHook(c *call) error {
	return hooks.Run(c.ctx, hooks.Call{
		Hook:   c.args[0],
		Args:   c.args[1:],
		Dir:    workingDir(),
		Wikis:  o.wikis,
		Stdin:  c.In,
		Stdout: c.Out,
		Stderr: c.Err,
	})
}

type hooksOutput struct {
	Hooks []hooks.Hook `json:"hooks"`
}

// hookNames returns the hooks that the flags name.
func (o *hooksOptions) hookNames(c *call) ([]string, error) {
	var names []string
	if o.preCommit {
		names = append(names, hooks.PreCommit)
	}
	if o.merge {
		names = append(names, hooks.Merge)
	}
	for _, agent := range o.agents {
		client, found := clients.Find(agent)
		if !found || client.Agent == "" {
			return nil, c.usageError("there is no hook for the agent %q; there is one for %s", agent, strings.Join(hooks.Agents(), ", "))
		}
		if !slices.Contains(names, client.Agent) {
			names = append(names, client.Agent)
		}
	}
	if o.server {
		if len(names) > 0 {
			return nil, c.usageError("--server goes with no other hook")
		}
		names = append(names, hooks.PreReceive)
	}
	return names, nil
}

func (o *hooksOptions) install(c *call) error {
	names, err := o.hookNames(c)
	if err != nil {
		return err
	}
	if !o.server {
		if len(o.wikis) > 0 {
			return c.usageError("--wiki goes with --server; in a checkout, name the wiki with --root")
		}
		names = append([]string{hooks.PrePush}, names...)
	}
	var out hooksOutput
	var outcome error
	// The agents' hooks go first, so that git's are not installed if a settings file turns out to be invalid.
	for _, name := range slices.Backward(names) {
		h, err := hooks.Install(c.ctx, hooks.Options{Dir: c.root(), Hook: name, Wikis: o.wikis})
		if err != nil {
			return err
		}
		out.Hooks = slices.Insert(out.Hooks, 0, h)
		if h.State != hooks.On && h.State != hooks.Unverified {
			outcome = errNotDone
		}
	}
	if err := show(c, out, printHooks); err != nil {
		return err
	}
	return outcome
}

func printHooks(p *printer, out hooksOutput) {
	for _, h := range out.Hooks {
		where := h.Path
		if len(h.Files) > 0 {
			where = strings.Join(h.Files, " and ")
		}
		switch {
		case h.Reason != "":
			p.line("%s: %s, in %s", h.Name, p.style(yellow, string(h.State)), where)
			p.line("  %s.", h.Reason)
		case h.State == hooks.On:
			guarded := ""
			if len(h.Wikis) > 0 && !slices.Equal(h.Wikis, []string{"."}) {
				guarded = " for " + plain.List(h.Wikis, 10)
			}
			p.line("%s: %s%s, in %s", h.Name, p.style(green, "on"), guarded, where)
		case h.State == hooks.Outdated:
			p.line("%s: %s, in %s", h.Name, p.style(yellow, "on but outdated"), h.Path)
		case h.State == hooks.Off:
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
