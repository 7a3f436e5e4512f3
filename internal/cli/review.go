package cli

import (
	"math"
	"slices"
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
	branch  optionalString
	except  []string
	since   optionalString
	format  string
}

const formatMarkdown = "markdown"

func reviewFormats() []string { return []string{formatText, formatJSON, formatMarkdown} }

func reviewCommand() command {
	o := &reviewOptions{}
	return command{
		name:    "review",
		group:   groupPublish,
		summary: "Show all that a publish would send, with what needs eyes first",
		args:    "[PATH...]",
		maxArgs: many,
		about:   "Without colour, [-this-] is removed and {+this+} is added. It exits with 0 whatever the gates say.",
		flags: []flag{
			remoteFlag(&o.remote),
			optionalFlag(&o.branch, "branch", "NAME", "review a publish to this branch"),
			boolFlag(&o.offline, "offline", "take the remote as it was last fetched"),
			exceptFlag(&o.except),
			optionalFlag(&o.since, "since", "BASE", "show instead the commits that BASE lacks, pushed or not, as a pull request has them"),
			stringFlag(&o.format, "format", "FORMAT", "text, json, or markdown for a job's summary or a comment").withChoices(reviewFormats()...),
		},
		example: "wikitool review\nwikitool review --except drafts\nwikitool review --since origin/main --format markdown",
		run:     o.run,
	}
}

// reviewOutput is a review with the command that publishes exactly what it shows.
type reviewOutput struct {
	*review.Review
	Confirm string `json:"confirm_command,omitempty"`
}

func (o *reviewOptions) check(c *call) error {
	switch {
	case o.format != "" && !slices.Contains(reviewFormats(), o.format):
		return c.usageError("there is no format %q", o.format)
	case c.json && o.format != "" && o.format != formatJSON:
		return c.usageError("--json and --format %s exclude each other", o.format)
	case o.since.given && o.since.value == "":
		return c.usageError("the base is empty")
	case o.since.given && (o.remote != "" || o.branch.given):
		return c.usageError("--since compares commits that are here, so it takes neither --remote nor --branch")
	}
	return nil
}

func (o *reviewOptions) run(c *call) error {
	if err := o.check(c); err != nil {
		return err
	}
	c.json = c.json || o.format == formatJSON
	scope, err := c.scope(o.except)
	if err != nil {
		return err
	}
	location, err := c.destination(o.remote, o.branch)
	if err != nil {
		return err
	}
	res, err := publish.Review(c.ctx, publish.ReviewOptions{Location: location, Scope: scope, Offline: o.offline, Since: o.since.value})
	if err != nil {
		return err
	}
	out := reviewOutput{Review: res}
	switch {
	case res.Token == "":
	case res.Approval.CanBeGivenHere():
		same := approveOptions{remote: o.remote, branch: o.branch, only: c.args, except: o.except}
		out.Confirm = same.suggest(c, nil, "--confirm", res.Token)
	case !res.Approval.IsNeeded():
		out.Confirm = c.suggest("publish", sharedFlags(o.remote, o.branch.value, o.except), "--confirm", res.Token)
	}
	return show(c, out, func(p *printer, out reviewOutput) {
		if out.Offline {
			c.warn("note: the remote was not asked; this is against what was last fetched")
		}
		if o.format == formatMarkdown {
			p.block(out.Markdown())
			return
		}
		printLeftOut(p, scope)
		if out.Status == review.Nothing {
			p.line("%s", strings.TrimSpace(out.Headline()+". "+out.Hint))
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

func printObjections(p *printer, r *review.Review) {
	// A terminal is left showing the end of a long review.
	if count := len(r.Attention); count > 0 {
		p.line("\nUnder %q, at the top: %s.", report.AttentionTitle, plain.Count(count, "item"))
	}
	if len(r.Gates) > 0 {
		p.line("\n%s", p.style(bold, r.GatesTitle()))
		p.block(r.Report.Objections())
	}
	if r.Report.LintSettingsDiffer {
		p.line("%s", report.OtherLintSettings)
	}
}

func printVerdict(p *printer, out reviewOutput) {
	printObjections(p, out.Review)
	printApproval(p, out.Summary)
	if out.Obstacle != nil {
		p.line("\n%s %s", p.style(red, "This cannot be published yet:"), out.Obstacle.Message)
		p.block(out.ConflictText() + "\n" + out.Obstacle.Hint)
	}
	printForecast(p, out.Forecast)
	switch {
	case out.Report.Since != "" && out.Status == review.Ready && !out.Approval.IsGiven():
		p.line("\nNo gate objects.")
	case out.Report.Since != "":
	case out.Confirm == "" && out.Obstacle != nil:
	case out.Approval.IsNeeded() && out.Confirm != "":
		p.line("An approver who has read all of the above signs it with:\n\n  %s", out.Confirm)
	case out.Approval.IsNeeded() && out.Token != "":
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
