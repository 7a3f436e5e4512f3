package cli

import (
	"slices"
	"strings"

	"wikitool/internal/query/skills"
	"wikitool/internal/text/plain"
	"wikitool/wiki"
)

func skillsCommand() command {
	install := &skillsInstallOptions{}
	return command{
		name: "skills", group: groupAgents, summary: "Find agent skills, and install them safely",
		subs: slices.Concat(skillsQueryCommands(), install.commands(), skillsSourceCommands()),
	}
}

type skillsQueryOptions struct {
	kind  string
	limit int
}

func skillsQueryCommands() []command {
	o := &skillsQueryOptions{}
	return []command{
		{
			name: wiki.OpSearch, summary: "Rank components for a task in plain words", args: "TASK...", minArgs: 1, maxArgs: many,
			flags: []flag{
				stringFlag(&o.kind, "kind", "KIND", strings.Join(skills.Kinds(), ", ")).withChoices(skills.Kinds()...),
				intFlag(&o.limit, "limit", "show at most N (10 by default, and with 0)"),
			},
			example: "wikitool skills search my tests fail at random",
			run:     o.run,
		},
		{
			name: wiki.OpShow, summary: "Print a component", args: "ID", minArgs: 1, maxArgs: 1,
			example: "wikitool skills show writing-plans",
			run:     o.run,
		},
		{
			name: wiki.OpCheck, summary: "List requirements, suggestions and conflicts", args: "ID...", minArgs: 1, maxArgs: many,
			example: "wikitool skills check writing-plans",
			run:     o.run,
		},
	}
}

func (o *skillsQueryOptions) run(c *call) error {
	w, err := c.wiki()
	if err != nil {
		return err
	}
	req := wiki.SkillsRequest{Op: c.line.command().name, Task: strings.Join(c.args, " "), IDs: c.args, Kind: o.kind, Limit: o.limit}
	res, err := w.Skills(c.ctx, req)
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, res *wiki.SkillsResult) { printSkills(c, p, res) })
}

func printSkills(c *call, p *printer, res *wiki.SkillsResult) {
	for _, r := range res.Results {
		p.line("%s  %s", p.style(bold, r.ID), p.style(dim, plain.Count(r.Tokens, "token")))
		if r.Description != "" {
			p.line("    %s", r.Description)
		}
		p.line("    %s", p.style(dim, r.Rationale))
	}
	p.line("%s, about %s in all", plain.Count(len(res.Results), "component"), plain.Count(res.Tokens, "token"))
	for _, s := range res.Suggestions {
		p.line("Suggested: %s: %s", s.ID, s.Rationale)
	}
	for _, missing := range res.Missing {
		p.line("%s %s", p.style(red, "Missing:"), missing)
	}
	for _, conflict := range res.Conflicts {
		p.line("%s %s: %s", p.style(red, "Conflict:"), strings.Join(conflict.IDs, " and "), conflict.Reason)
	}
	if d := res.Detail; d != nil {
		p.line("\n%s in %s %s\n", d.Path, d.Source, p.style(red, d.Fault))
		p.block(d.Text)
	}
	c.notes(res.Notes)
}
