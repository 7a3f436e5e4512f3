package cli

import (
	"fmt"
	"slices"

	"wikitool/internal/config"
	"wikitool/internal/git"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textdiff"
	"wikitool/wiki"
)

type historyOptions struct{ request wiki.HistoryRequest }

func historyCommand() command {
	o := &historyOptions{}
	req := &o.request
	flags := []flag{
		stringFlag(&req.Since, "since", "WHEN", "only changes after a revision, or since a date or a span such as 7d"),
		stringFlag(&req.Author, "author", "NAME", "only changes whose author has this in the name or the address"),
		stringFlag(&req.Find, "find", "TEXT", "only changes that added or removed this text"),
		boolFlag(&req.Diff, "diff", "show the changed words"),
	}
	return command{
		name: "history", group: groupRead, brief: "List what has changed", summary: "List the changes to the wiki, a page or a section", args: "[PAGE[#SECTION]]", maxArgs: 1,
		about:   "It follows renamed pages and moved headings, and also knows those that were deleted. The counts are of words.",
		flags:   slices.Concat(flags, windowFlags(&req.Window, "20 by default")),
		example: "wikitool history --since 7d\nwikitool history 'Kale#problems' --diff",
		run:     o.run,
	}
}

func (o *historyOptions) run(c *call) error {
	w, err := c.wiki()
	if err != nil {
		return err
	}
	o.request.Page = c.page(c.arg(0))
	if !c.json && !o.request.Diff && o.request.Find == "" {
		o.request.MaxPages = 20
	}
	res, err := w.History(c.ctx, o.request)
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, res *wiki.HistoryResult) {
		for i, change := range res.Changes {
			if i > 0 {
				p.line("")
			}
			printChange(p, change)
		}
		if len(res.Changes) == 0 && o.request.Offset > 0 {
			p.line("No more changes.")
		} else if len(res.Changes) == 0 {
			p.line("No changes.")
		}
		if res.NextOffset != nil {
			p.line("\n%s", p.style(dim, fmt.Sprintf("There is more; go on with --offset %d", *res.NextOffset)))
		}
		for _, note := range res.Notes {
			p.line("%s", p.style(yellow, "Note: "+note))
		}
	})
}

func printChange(p *printer, change wiki.Change) {
	date := change.Date.Local().Format("2006-01-02 15:04")
	p.line("%s  %s  %s  %s", p.style(yellow, git.Short(change.Commit)), date, change.Author, p.style(bold, change.Subject))
	if consent := change.Consent(); consent != "" {
		colour := yellow
		if len(change.Approvals) > 0 && change.Approvals[0].Verified {
			colour = green
		}
		p.line("  %s", p.style(colour, consent))
	}
	if change.Settings {
		p.line("  %s", config.FileName)
	}
	for _, page := range change.Pages {
		words := fmt.Sprintf("+%s -%s words", plain.Number(page.Added), plain.Number(page.Removed))
		p.line("  %s  %s  %s", page.Path, p.style(dim, words), page.Summary())
		for _, hunk := range page.Diff {
			spans := make([]textdiff.Span, len(hunk.Spans))
			for i, span := range hunk.Spans {
				spans[i] = textdiff.Span{Op: textdiff.Op(span.Op), Text: span.Text}
			}
			printHunks(p, []textdiff.Hunk{{Line: hunk.Line, Spans: spans}})
		}
	}
	if change.MorePages > 0 {
		p.line("  %s", p.style(dim, "and "+plain.Count(change.MorePages, "more page")+", which --json lists"))
	}
}
