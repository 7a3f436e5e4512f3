package cli

import (
	"strings"

	"wikitool/internal/text/plain"
	"wikitool/internal/write/edit"
)

type newOptions struct{ dryRun bool }

func newCommand() command {
	o := &newOptions{}
	return command{
		name: "new", group: groupWrite, summary: "Create a page from its type's spec", args: "TYPE TITLE", minArgs: 2, maxArgs: many,
		flags:   []flag{dryRunFlag(&o.dryRun)},
		example: "wikitool new crop 'Swiss Chard'",
		run:     o.run,
	}
}

func (o *newOptions) run(c *call) error {
	title := strings.Join(c.args[1:], " ")
	res, err := edit.New(c.ctx, edit.Options{Root: c.root(), DryRun: o.dryRun}, c.args[0], title)
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, res *edit.Created) {
		if o.dryRun {
			p.line("Would create %s:\n", res.Path)
			p.block(res.Text)
		} else {
			p.line("Created %s", res.Path)
		}
		if len(res.Missing) > 0 {
			p.line("Required fields left to fill in: %s", strings.Join(res.Missing, ", "))
		}
		if len(res.Similar) > 0 {
			c.warn("warning: the wiki has a page of nearly this name: %s; if it is on the same thing, add to that, or use mv --merge", plain.List(res.Similar, 5))
		}
	})
}
