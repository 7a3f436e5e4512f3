package cli

import (
	"cmp"

	"wikitool/internal/git"
	"wikitool/internal/text/plain"
	"wikitool/wiki"
)

func statusCommand() command {
	return command{
		name:    "status",
		group:   groupRead,
		brief:   "Show the pages; their types; the totals",
		summary: "Count pages, findings and unpublished commits",
		example: "wikitool status",
		run:     runStatus,
	}
}

func runStatus(c *call) error {
	w, err := c.wiki()
	if err != nil {
		return err
	}
	res, err := w.Status(c.ctx)
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, s *wiki.StatusResult) {
		p.line("%s, %s, in %s", plain.Count(s.Pages, "page"), plain.Count(s.Types, "type"), w.Root())
		p.line("%s, %s", plain.Count(s.Errors, "lint error"), plain.Count(s.Warnings, "warning"))
		if s.Commit == nil {
			p.line("No commit yet, or not in git")
			return
		}
		edits := "no page edited"
		if s.Dirty {
			edits = "pages edited since"
		}
		p.line("%s at %s, %s; %d ahead, %d behind", cmp.Or(s.Branch, "Detached"), git.Short(*s.Commit), edits, s.Ahead, s.Behind)
		if len(s.Conflicts) > 0 {
			p.line("%s %s. `%s` shows each place.", p.style(red, "In conflict with the remote:"), plain.List(s.Conflicts, 10), c.suggest("sync", nil))
		}
	})
}
