package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"wikitool/internal/text/plain"
	"wikitool/internal/write/edit"
)

type mvOptions struct{ merge, tag, dryRun bool }

func mvCommand() command {
	o := &mvOptions{}
	return command{
		name:    "mv",
		group:   groupWrite,
		brief:   "Create, change, move or merge pages",
		summary: "Move, merge or split pages, or rename a heading or a tag, and fix every link",
		args:    "OLD NEW",
		minArgs: 2,
		maxArgs: 2,
		about: "OLD is a page, a folder, a file or PAGE#SECTION. A section becomes a page if NEW is a path with its extension.\n" +
			"It never overwrites, and is all or nothing.",
		flags: []flag{
			boolFlag(&o.merge, "merge", "fold the page OLD into the page NEW, as its last section"),
			boolFlag(&o.tag, "tag", "take OLD and NEW for tags, and rename those nested under OLD too"),
			dryRunFlag(&o.dryRun),
		},
		example: "wikitool mv crops/Kale.md crops/Borecole.md\nwikitool mv 'Watering#Steps' 'Watering#How to water'\n" +
			"wikitool mv 'Tomato#Problems' 'crops/Tomato problems.md'\nwikitool mv Leek Onion --merge\nwikitool mv --tag pest pests",
		run: o.run,
	}
}

func (o *mvOptions) run(c *call) error {
	res, err := o.move(c)
	if err != nil {
		return err
	}
	return show(c, res, o.print)
}

func (o *mvOptions) move(c *call) (*edit.Moved, error) {
	options := edit.Options{Root: c.root(), DryRun: o.dryRun}
	switch {
	case o.merge && o.tag:
		return nil, c.usageError("--merge and --tag exclude each other; a tag that gets the name of another is merged with it")
	case o.tag:
		return edit.RenameTag(c.ctx, options, c.args[0], c.args[1])
	case o.merge:
		return edit.Merge(c.ctx, options, c.page(c.args[0]), c.page(c.args[1]))
	}
	from, to, err := moveArguments(c)
	if err != nil {
		return nil, err
	}
	return edit.Move(c.ctx, options, from, to)
}

// moveArguments returns headings and names as they were typed, and paths from the root.
func moveArguments(c *call) (from, to string, err error) {
	_, statErr := os.Lstat(c.args[0])
	namesHeading := statErr != nil && strings.Contains(c.page(c.args[0]), "#")
	if namesHeading {
		return c.page(c.args[0]), c.pageOrNewPath(c.args[1], true), nil
	}
	paths, err := c.paths(c.args)
	if err != nil {
		return "", "", err
	}
	typed := filepath.ToSlash(c.args[1])
	to = string(paths[1])
	switch {
	case strings.HasSuffix(typed, "/"):
		// The slash says that it is a folder to move into.
		to += "/"
	case strings.Contains(typed, "/") && !strings.Contains(to, "/"):
		// It is a path at the root, and no name.
		to = "./" + to
	}
	return string(paths[0]), to, nil
}

func (o *mvOptions) print(p *printer, res *edit.Moved) {
	move := "Moved %s to %s"
	rewrite := "Rewrote %s."
	switch {
	case o.merge && o.dryRun:
		move = "Would merge %s into %s"
	case o.merge:
		move = "Merged %s into %s"
	case o.dryRun:
		move = "Would move %s to %s"
	}
	if o.dryRun {
		rewrite = "Would rewrite %s."
	}
	for _, r := range res.Moves {
		p.line(move, r.From, r.To)
	}
	printChanges(p, res.Result, o.dryRun)
	if o.tag {
		p.line(rewrite, plain.Count(len(res.Files), "page"))
	} else {
		p.line(rewrite, plain.Count(res.Links, "link"))
	}
	printDisagreements(p, res)
	printMentions(p, res)
}

func printDisagreements(p *printer, res *edit.Moved) {
	const longest = 80
	if len(res.Disagreements) == 0 {
		return
	}
	p.line("%s", p.style(yellow, "These fields disagree. The page keeps its own, and the other values are in the merged section:"))
	for _, d := range res.Disagreements {
		p.line("  %s stays %s; the other page had %s", d.Field, cmp.Or(plain.Clip(d.Kept, longest), "unset"), plain.Clip(d.Other, longest))
	}
}

func printMentions(p *printer, res *edit.Moved) {
	const most = 50
	if res.MentionsTotal == 0 {
		return
	}
	p.line("%s", p.style(yellow, "The old name is still in "+plain.Count(res.MentionsTotal, "line")+"; change those that mean it:"))
	for _, m := range res.Mentions[:min(len(res.Mentions), most)] {
		p.line("  %s:%d: %s", m.Path, m.Line, m.Text)
	}
	if res.MentionsTotal > most {
		p.line("  and %s more; `git grep` finds them", plain.Number(res.MentionsTotal-most))
	}
}
