package cli

import (
	"os"
	"strings"

	"wikitool/internal/text/plain"
	"wikitool/internal/write/edit"
)

func mvCommand() command {
	return command{
		name: "mv", group: groupWrite, brief: "Create, change or move a page", summary: "Move a page, folder or file, or rename a heading, and mend every link", args: "OLD NEW", least: 2, most: 2,
		about: "It never overwrites, and is all or nothing.", flags: []flag{dryRunFlag()},
		example: "wikitool mv crops/Kale.md crops/Borecole.md\nwikitool mv 'Watering#Steps' 'Watering#How to water'",
		run: func(c *call) error {
			from, to := c.page(c.args[0]), c.page(c.args[1])
			if _, err := os.Lstat(c.args[0]); err == nil || !strings.Contains(from, "#") {
				paths, err := c.paths(c.args)
				if err != nil {
					return err
				}
				if from, to = paths[0], paths[1]; strings.HasSuffix(c.args[1], "/") {
					to += "/"
				}
			}
			res, err := edit.Move(c.ctx, c.editOptions(), from, to)
			return show(c, res, err, func(p *printer, res *edit.Moved) {
				move, rewrite := "Moved", "Rewrote"
				if c.is("dry-run") {
					move, rewrite = "Would move", "Would rewrite"
				}
				for _, r := range res.Moves {
					p.line("%s %s to %s", move, r.From, r.To)
				}
				printChanges(c, p, res.Result)
				p.line("%s %s.", rewrite, plain.Count(res.Links, "link"))
			})
		},
	}
}
