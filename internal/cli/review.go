package cli

import (
	"math"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/outgoing/digest"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/review"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/disguise"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textdiff"
	"wikitool/internal/write/publish"
)

type reviewOptions struct {
	remote  string
	offline bool
	except  []string
}

func reviewCommand() command {
	o := &reviewOptions{}
	return command{
		name:    "review",
		group:   groupPublish,
		brief:   "Show all that a publish would send",
		summary: "Show all that a publish would send, with what needs eyes first",
		args:    "[PATH...]",
		maxArgs: many,
		about:   "Without colour, [-this-] is removed and {+this+} is added. It exits with 0 whatever the gates say.",
		flags:   []flag{remoteFlag(&o.remote), boolFlag(&o.offline, "offline", "take the remote as it was last fetched"), exceptFlag(&o.except)},
		example: "wikitool review\nwikitool review --except drafts",
		run:     o.run,
	}
}

// reviewOutput is a review with the command that publishes exactly what it shows.
type reviewOutput struct {
	*review.Review
	Confirm string `json:"confirm_command,omitempty"`
}

func (o *reviewOptions) run(c *call) error {
	scope, err := c.scope(o.except)
	if err != nil {
		return err
	}
	res, err := publish.Review(c.ctx, publish.ReviewOptions{Location: c.location(o.remote), Scope: scope, Offline: o.offline})
	if err != nil {
		return err
	}
	out := reviewOutput{Review: res}
	if res.Token != "" {
		out.Confirm = c.suggest("publish", sharedFlags(o.remote, o.except), "--confirm", res.Token)
	}
	return show(c, out, func(p *printer, out reviewOutput) {
		if out.Offline {
			c.warn("note: the remote was not asked; this is against what was last fetched")
		}
		printLeftOut(p, scope)
		if out.Status == review.Nothing {
			p.line("Nothing to publish.")
			return
		}
		printReviewed(p, out.Review)
		printVerdict(p, out)
	})
}

func printReviewed(p *printer, r *review.Review) {
	p.block(r.Report.Heading(math.MaxInt32))
	printAttention(p, r.Attention)
	printGroups(p, r.Groups)
	printMoves(p, r.Moves)
	printCommits(p, r.Commits)
	for _, folder := range r.Rest() {
		for _, f := range folder.Files {
			printDiff(p, f)
		}
	}
	for _, d := range r.Merges {
		p.line("\n%s %s", p.style(bold, "=== "+d.Path), p.style(dim, "(merged as prose; this is the change to their version)"))
		printHunks(p, d.Hunks)
	}
	printFindingList(p, "New findings", r.New)
	printFindingList(p, "Fixed findings", r.Fixed)
}

func printVerdict(p *printer, out reviewOutput) {
	// A terminal is left showing the end of a long review.
	if count := len(out.Attention); count > 0 {
		p.line("\nUnder %q, at the top: %s.", report.AttentionTitle, plain.Count(count, "item"))
	}
	if len(out.Gates) > 0 {
		p.line("\n%s", p.style(bold, "Held back by"))
		p.block(out.Report.Objections())
	}
	if out.Report.LintSettingsDiffer {
		p.line("%s", report.OtherLintSettings)
	}
	if out.Obstacle != nil {
		p.line("\n%s %s", p.style(red, "This cannot be published yet:"), out.Obstacle.Message)
		p.block(out.ConflictText() + "\n" + out.Obstacle.Hint)
	}
	switch {
	case out.Confirm == "" && out.Obstacle != nil:
	case out.Confirm == "":
		p.line("\nNo token clears this. `wikitool publish --dry-run` says what to do.")
	case out.Status == review.Ready:
		p.line("\nNo gate holds this back. This publishes these files as shown, and no later edit to them:\n\n  %s", out.Confirm)
	default:
		p.line("\nOnce a person approves this very change, this confirms it:\n\n  %s", out.Confirm)
	}
}

func printAttention(p *printer, items []digest.Item) {
	if len(items) > 0 {
		p.line("\n%s", p.style(bold, report.AttentionTitle))
	}
	for _, item := range items {
		p.line("  %s: %s: %s", item.Place(), p.style(yellow, string(item.Kind)), item.Message)
	}
}

func printGroups(p *printer, groups []digest.Group) {
	const width = 100
	for _, g := range groups {
		first := "(" + plain.Count(g.Places, "place") + "; this is the first, and `wikitool review PATH` shows those of a file)"
		p.line("\n%s %s", p.style(bold, "The same edit in "+plain.Count(len(g.Paths), "file")), p.style(dim, first))
		p.spans(g.Example)
		line := " "
		for i, path := range g.Paths {
			if i > 0 && len(line)+len(path) > width {
				p.line("%s", p.style(dim, line))
				line = " "
			}
			line += " " + path + ","
		}
		p.line("%s", p.style(dim, strings.TrimSuffix(line, ",")))
	}
}

func printMoves(p *printer, moves []*textdiff.Move) {
	for _, move := range moves {
		p.line("\n%s", p.style(bold, "Moved "+report.MoveTitle(move)))
		p.spans(move.Spans)
	}
}

func printCommits(p *printer, commits []report.Commit) {
	if len(commits) > 0 {
		p.line("\n%s", p.style(bold, plain.Count(len(commits), "commit")+" made earlier"))
	}
	for _, c := range commits {
		subject, body, _ := strings.Cut(disguise.Reveal(c.Message), "\n")
		p.line("  %s %s %s", git.Short(c.ID), subject, p.style(dim, "("+c.Author+")"))
		for line := range strings.Lines(strings.TrimSpace(body)) {
			p.block("    " + line)
		}
	}
}

func printDiff(p *printer, f review.File) {
	size := " " + f.Size()
	if f.Outside() {
		size = " outside the wiki"
	}
	p.line("\n%s %s", p.style(bold, "=== "+disguise.Reveal(f.Path)), p.style(dim, "("+f.Label()+")"+size))
	if f.Diff.Note != "" {
		p.line("%s", p.style(dim, f.Diff.Note))
	}
	printHunks(p, f.Diff.OwnHunks)
	if note := f.Diff.SharedNote(); note != "" {
		p.line("%s", p.style(dim, note))
	}
	for _, earlier := range f.Diff.Earlier {
		p.line("%s", p.style(yellow, strings.TrimSpace("Only in commit "+git.Short(earlier.Commit)+": "+earlier.Note)))
		printHunks(p, earlier.Hunks)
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
