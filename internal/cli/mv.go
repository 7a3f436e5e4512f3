package cli

import (
	"os"
	"path/filepath"
	"strings"

	"wikitool/internal/text/plain"
	"wikitool/internal/write/edit"
)

type mvOptions struct{ dryRun bool }

func mvCommand() command {
	o := &mvOptions{}
	return command{
		name:    "mv",
		group:   groupWrite,
		brief:   "Create, change or move a page",
		summary: "Move a page, folder or file, or rename a heading, and fix every link",
		args:    "OLD NEW",
		minArgs: 2,
		maxArgs: 2,
		about:   "It never overwrites, and is all or nothing.",
		flags:   []flag{dryRunFlag(&o.dryRun)},
		example: "wikitool mv crops/Kale.md crops/Borecole.md\nwikitool mv 'Watering#Steps' 'Watering#How to water'",
		run:     o.run,
	}
}

func (o *mvOptions) run(c *call) error {
	from, to, err := moveArguments(c)
	if err != nil {
		return err
	}
	res, err := edit.Move(c.ctx, edit.Options{Root: c.root(), DryRun: o.dryRun}, from, to)
	if err != nil {
		return err
	}
	return show(c, res, o.print)
}

// moveArguments returns two headings as they were typed, or two paths from the root.
func moveArguments(c *call) (from, to string, err error) {
	_, statErr := os.Lstat(c.args[0])
	namesHeading := statErr != nil && strings.Contains(c.page(c.args[0]), "#")
	if namesHeading {
		return c.page(c.args[0]), c.page(c.args[1]), nil
	}
	paths, err := c.paths(c.args)
	if err != nil {
		return "", "", err
	}
	to = string(paths[1])
	// The slash says that it is a folder to move into.
	if strings.HasSuffix(filepath.ToSlash(c.args[1]), "/") {
		to += "/"
	}
	return string(paths[0]), to, nil
}

func (o *mvOptions) print(p *printer, res *edit.Moved) {
	move := "Moved"
	rewrite := "Rewrote"
	if o.dryRun {
		move = "Would move"
		rewrite = "Would rewrite"
	}
	for _, r := range res.Moves {
		p.line("%s %s to %s", move, r.From, r.To)
	}
	printChanges(p, res.Result, o.dryRun)
	p.line("%s %s.", rewrite, plain.Count(res.Links, "link"))
	printMentions(p, res)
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
