package cli

import (
	"math"

	"wikitool/internal/outgoing/review"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textdiff"
	"wikitool/internal/write/publish"
)

type reviewOptions struct {
	remote  string
	offline bool
}

func reviewCommand() command {
	o := &reviewOptions{}
	return command{
		name:    "review",
		group:   groupPublish,
		brief:   "Show all that a publish would send",
		summary: "Show all that a publish would send, word by word",
		args:    "[PATH...]",
		maxArgs: many,
		about:   "Without colour, [-this-] is removed and {+this+} is added. It exits with 0 whatever the gates say.",
		flags:   []flag{remoteFlag(&o.remote), boolFlag(&o.offline, "offline", "take the remote as it was last fetched")},
		example: "wikitool review",
		run:     o.run,
	}
}

func (o *reviewOptions) run(c *call) error {
	paths, err := c.paths(c.args)
	if err != nil {
		return err
	}
	res, err := publish.Review(c.ctx, c.location(o.remote), paths, o.offline)
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, r *review.Review) { o.print(c, p, r) })
}

func (o *reviewOptions) print(c *call, p *printer, r *review.Review) {
	if r.Offline {
		c.warn("note: the remote was not asked; this is against what was last fetched")
	}
	if len(r.Changes)+len(r.Commits)+len(r.Gates)+r.Known == 0 {
		p.line("Nothing to publish.")
		return
	}
	p.block(r.Report.Text(math.MaxInt32))
	printDiffs(p, r)
	for _, d := range r.Merges {
		p.line("\n%s %s", p.style(bold, "=== "+d.Path), p.style(dim, "(merged as prose; this is the change to their version)"))
		printHunks(p, d.Hunks)
	}
	printFindingList(p, "New findings", r.New)
	printFindingList(p, "Fixed findings", r.Fixed)
	if r.Conflict != nil {
		p.line("\n%s %s", p.style(red, "This cannot be published yet:"), r.Conflict.Message)
		p.block(r.ConflictText() + "\n" + r.Conflict.Hint)
		return
	}
	if len(r.Gates) == 0 {
		p.line("\nNo gate holds this back.")
		return
	}
	p.line("\n%s", p.style(bold, "Held back by"))
	p.block(r.Report.Objections())
	if r.Token == "" {
		p.line("\nNo token clears this. `wikitool publish --dry-run` says what to do.")
	} else {
		confirm := c.suggest("publish", []flagValue{{name: "remote", value: o.remote}}, "--confirm", r.Token)
		p.line("\nOnce a person approves this very change, this confirms it:\n\n  %s", confirm)
	}
}

func printDiffs(p *printer, r *review.Review) {
	byPath := map[string]review.Diff{}
	for _, d := range r.Diffs {
		byPath[d.Path] = d
	}
	for _, group := range r.Groups() {
		for _, f := range group.Files {
			p.line("\n%s %s", p.style(bold, "=== "+f.Path), p.style(dim, "("+string(f.Status)+")"))
			d := byPath[f.Path]
			if d.Note != "" {
				p.line("%s", p.style(dim, d.Note))
			}
			printHunks(p, d.Hunks)
		}
	}
}

func printHunks(p *printer, hunks []textdiff.Hunk) {
	for _, hunk := range hunks {
		p.line("%s", p.style(dim, "@ line "+plain.Number(hunk.Line)))
		p.spans(hunk.Spans)
	}
}

func printFindingList(p *printer, title string, findings []lint.Finding) {
	if len(findings) > 0 {
		p.line("\n%s", p.style(bold, title))
	}
	for _, f := range findings {
		p.line("  %s:%d: %s: %s [%s]", f.Path, f.Line, f.Severity, f.Message, f.Rule)
	}
}
