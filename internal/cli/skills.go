package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"wikitool/internal/query/skills"
	"wikitool/internal/text/plain"
	skillswrite "wikitool/internal/write/skills"
	"wikitool/wiki"
)

func skillsCommand() command {
	query := func(c *call) error {
		w, err := c.wiki()
		if err != nil {
			return err
		}
		res, err := w.Skills(c.ctx, wiki.SkillsRequest{Op: c.typed.command().name, Task: strings.Join(c.args, " "), IDs: c.args, Kind: c.text("kind"), Limit: c.window().Limit})
		return show(c, res, err, func(p *printer, res *wiki.SkillsResult) { printSkills(c, p, res) })
	}
	manage := func(change func(c *call, in skillswrite.Collections) error) func(*call) error {
		return func(c *call) error {
			collections := skillswrite.Collections{Root: c.root(), Attended: c.where().Attended}
			if err := change(c, collections); err != nil {
				return err
			}
			res, err := collections.List(c.ctx)
			return show(c, res, err, func(p *printer, res *skillswrite.Listed) { printSources(c, p, res) })
		}
	}
	target := text("target", "DIR", "the project's folder (the wiki's root by default)")
	return command{name: "skills", group: groupAgents, summary: "Find agent skills, and install them safely", subs: []command{
		{
			name: "search", summary: "Rank components for a task in plain words", args: "TASK...", least: 1, most: many, run: query,
			flags:   []flag{text("kind", "KIND", strings.Join(skills.Kinds(), ", ")).among(skills.Kinds()...), number("limit", "show at most N (10 by default)")},
			example: "wikitool skills search my tests fail at random",
		},
		{name: "show", summary: "Print a component", args: "ID", least: 1, most: 1, run: query, example: "wikitool skills show writing-plans"},
		{name: "check", summary: "List requirements, suggestions and conflicts", args: "ID...", least: 1, most: many, run: query, example: "wikitool skills check writing-plans"},
		{
			name: "install", summary: "Install components with their requirements, all or nothing", args: "ID...", least: 1, most: many, exits: []int{exitRefused},
			flags: []flag{
				target, option("agents-dir", "put skills in .agents/skills"), option("force", "overwrite what differs, and go without what is missing"),
				dryRunFlag(), text("confirm", "TOKEN", "go ahead with what a person approved"),
			},
			example: "wikitool skills install writing-plans --dry-run", run: func(c *call) error { return runInstall(c, skillswrite.Components) },
		},
		{
			name: "remove", summary: "Take out what was installed", args: "ID...", least: 1, most: many, flags: []flag{target, dryRunFlag()},
			example: "wikitool skills remove writing-plans", run: func(c *call) error { return runInstall(c, skillswrite.Remove) },
		},
		{
			name: "add", summary: "Add a collection: a folder or a git URL", args: "SOURCE", least: 1, most: 1, example: "wikitool skills add ../team-skills",
			flags: []flag{text("name", "NAME", "its name in ids")},
			run:   manage(func(c *call, in skillswrite.Collections) error { return in.Add(c.ctx, c.args[0], c.text("name")) }),
		},
		{name: "sources", summary: "List the collections", example: "wikitool skills sources", run: manage(func(*call, skillswrite.Collections) error { return nil })},
		{
			name: "update", summary: "Fetch collections again", args: "[NAME]", most: 1, example: "wikitool skills update",
			run: manage(func(c *call, in skillswrite.Collections) error { return in.Update(c.ctx, c.arg(0)) }),
		},
		{
			name: "drop", summary: "Forget a collection", args: "NAME", least: 1, most: 1, example: "wikitool skills drop team-skills",
			run: manage(func(c *call, in skillswrite.Collections) error { return in.Drop(c.ctx, c.args[0]) }),
		},
	}}
}

func printSources(c *call, p *printer, res *skillswrite.Listed) {
	for _, s := range res.Sources {
		var counts []string
		for _, kind := range skills.Kinds() {
			if n := s.Components[kind]; n > 0 {
				counts = append(counts, plain.Count(n, kind))
			}
		}
		p.line("%s  %s  %s", p.style(bold, s.Name), s.Location, cmp.Or(strings.Join(counts, ", "), "no components"))
	}
	c.notes(res.Notes)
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

func runInstall(c *call, do func(context.Context, skillswrite.Options) (*skillswrite.Result, error)) error {
	res, err := do(c.ctx, skillswrite.Options{
		Root: c.root(), Target: cmp.Or(c.text("target"), c.root()), IDs: c.args,
		AgentsDir: c.is("agents-dir"), Force: c.is("force"), DryRun: c.is("dry-run"), Token: c.text("confirm"),
	})
	err = show(c, res, err, func(p *printer, res *skillswrite.Result) {
		for _, choice := range res.Components {
			p.line("%s: %s", p.style(bold, choice.ID), choice.Why)
		}
		for _, own := range res.Replaced {
			p.line("%s %s; a removal puts it back", p.style(yellow, "Overwrites your own"), own)
		}
		if c.notes(res.Notes); res.Status != skillswrite.Refused {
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
		more := slices.DeleteFunc([]string{"--agents-dir", "--force"}, func(name string) bool { return !c.is(name[2:]) })
		p.line("\nRefused; nothing was installed. If you are an agent: show all of this to the person you work for, and stop.")
		p.line("Once that person approves it, this confirms it:\n\n  %s", c.again("skills install", []string{"root", "target"}, append(more, "--confirm", res.Token)...))
	})
	if err == nil && res.Status == skillswrite.Refused {
		return errRefused
	}
	return err
}
