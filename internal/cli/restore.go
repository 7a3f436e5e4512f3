package cli

import (
	"wikitool/internal/git"
	"wikitool/internal/write/edit"
)

type restoreOptions struct {
	at     optionalString
	dryRun bool
}

func restoreCommand() command {
	o := &restoreOptions{}
	return command{
		name: "restore", group: groupWrite, brief: "Bring back a page or a section", summary: "Put back a page or a section as it was", args: "PAGE[#SECTION]", minArgs: 1, maxArgs: 1,
		about: "By default that is before it was last changed or deleted. With --at, it also takes the path of any other file.\n" +
			"It is an ordinary edit, which goes out with the next publish. It never overwrites text that is not committed.",
		flags:   []flag{optionalFlag(&o.at, "at", "WHEN", "as it was at a revision, a date, or a span ago such as 7d"), dryRunFlag(&o.dryRun)},
		example: "wikitool restore Kale --at HEAD --dry-run",
		run:     o.run,
	}
}

func (o *restoreOptions) run(c *call) error {
	if o.at.given && o.at.value == "" {
		return c.usageError("--at needs a revision, a date or a span")
	}
	res, err := edit.Restore(c.ctx, edit.Options{Root: c.root(), DryRun: o.dryRun}, c.page(c.args[0]), o.at.value)
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, res *edit.Restored) {
		printChanges(p, res.Result, o.dryRun)
		source := "at " + git.Short(res.Commit)
		if res.Before {
			source = "before " + git.Short(res.Commit)
		}
		switch {
		case len(res.Files) == 0:
			p.line("Nothing to change: it is as it was %s.", source)
		case o.dryRun:
			p.line("That is how it was %s. Nothing was changed.", source)
		default:
			p.line("It is as it was %s, and not yet published.", source)
		}
	})
}
