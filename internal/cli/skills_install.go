package cli

import (
	"cmp"
	"context"

	"wikitool/internal/text/plain"
	skillswrite "wikitool/internal/write/skills"
)

// skillsInstallOptions are the flags of `skills install` and `skills remove`.
type skillsInstallOptions struct {
	target    string
	agentsDir bool
	force     bool
	dryRun    bool
	confirm   string
}

func (o *skillsInstallOptions) commands() []command {
	target := stringFlag(&o.target, "target", "DIR", "the project's folder (the wiki's root by default)")
	return []command{
		{
			name:    "install",
			summary: "Install components with their requirements, all or nothing",
			args:    "ID...",
			minArgs: 1,
			maxArgs: many,
			flags: []flag{
				target,
				boolFlag(&o.agentsDir, "agents-dir", "put skills in .agents/skills"),
				boolFlag(&o.force, "force", "overwrite what differs, and go without what is missing"),
				dryRunFlag(&o.dryRun),
				stringFlag(&o.confirm, "confirm", "TOKEN", "go ahead with what a person approved"),
			},
			exits:   []int{exitRefused},
			example: "wikitool skills install writing-plans --dry-run",
			run:     func(c *call) error { return o.run(c, skillswrite.Components) },
		},
		{
			name: "remove", summary: "Take out what was installed", args: "ID...", minArgs: 1, maxArgs: many,
			flags:   []flag{target, dryRunFlag(&o.dryRun)},
			example: "wikitool skills remove writing-plans",
			run:     func(c *call) error { return o.run(c, skillswrite.Remove) },
		},
	}
}

// run carries out an install or a removal, whichever do is.
func (o *skillsInstallOptions) run(c *call, do func(context.Context, skillswrite.Options) (*skillswrite.Result, error)) error {
	res, err := do(c.ctx, skillswrite.Options{
		Root: c.root(), Target: cmp.Or(o.target, c.root()), IDs: c.args,
		AgentsDir: o.agentsDir, Force: o.force, DryRun: o.dryRun, Token: o.confirm,
	})
	if err != nil {
		return err
	}
	err = show(c, res, func(p *printer, res *skillswrite.Result) { o.print(c, p, res) })
	if err == nil && res.Status == skillswrite.Refused {
		return errRefused
	}
	return err
}

func (o *skillsInstallOptions) print(c *call, p *printer, res *skillswrite.Result) {
	for _, choice := range res.Components {
		p.line("%s: %s", p.style(bold, choice.ID), choice.Why)
	}
	for _, own := range res.Replaced {
		p.line("%s %s; a removal puts it back", p.style(yellow, "Overwrites your own"), own)
	}
	c.notes(res.Notes)
	if res.Status != skillswrite.Refused {
		for _, file := range res.Files {
			p.line("  %s", file)
		}
		p.line("%s: %s in %s", res.Status, plain.Count(len(res.Files), "file"), res.Target)
		return
	}
	for _, risk := range res.Risks {
		p.line("\n%s", p.style(yellow, "=== "+risk.ID+": "+risk.Reason))
		p.block(risk.Text)
	}
	p.line("\nRefused; nothing was installed. If you are an agent: show all of this to the person you work for, and stop.")
	p.line("Once that person approves it, this confirms it:\n\n  %s", o.confirmCommand(c, res.Token))
}

func (o *skillsInstallOptions) confirmCommand(c *call, token string) string {
	var words []string
	if o.agentsDir {
		words = append(words, "--agents-dir")
	}
	if o.force {
		words = append(words, "--force")
	}
	words = append(words, "--confirm", token)
	return c.suggest("skills install", []flagValue{{name: "target", value: o.target}}, words...)
}
