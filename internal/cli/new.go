package cli

import (
	"strings"

	"wikitool/internal/write/edit"
)

func newCommand() command {
	return command{
		name: "new", group: groupWrite, summary: "Create a page from its type's spec", args: "TYPE TITLE", least: 2, most: many,
		flags: []flag{dryRunFlag()}, example: "wikitool new crop 'Swiss Chard'",
		run: func(c *call) error {
			res, err := edit.New(c.ctx, c.editOptions(), c.args[0], strings.Join(c.args[1:], " "))
			return show(c, res, err, func(p *printer, res *edit.Created) {
				if c.is("dry-run") {
					p.line("Would create %s:\n", res.Path)
					p.block(res.Text)
				} else {
					p.line("Created %s", res.Path)
				}
				if len(res.Missing) > 0 {
					p.line("Required fields left to fill in: %s", strings.Join(res.Missing, ", "))
				}
			})
		},
	}
}
