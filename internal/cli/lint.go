package cli

import (
	"slices"

	"wikitool/internal/query/lint"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/edit"
	"wikitool/wiki"
)

// The values of --format.
const (
	formatText   = "text"
	formatJSON   = "json"
	formatSARIF  = "sarif"
	formatGitHub = "github"
)

func lintFormats() []string { return []string{formatText, formatJSON, formatSARIF, formatGitHub} }

type lintOptions struct {
	request wiki.LintRequest
	fix     bool
	dryRun  bool
	format  string
}

func lintCommand() command {
	o := &lintOptions{}
	flags := []flag{
		stringFlag(&o.request.Since, "since", "REV", "report only what is new since a revision, a date or a span such as 7d"),
		listFlag(&o.request.Rules, "rule", "NAME", "report only this rule, and all of its findings").withChoices(ruleNames()...),
		boolFlag(&o.fix, "fix", "repair what has one right answer"),
		dryRunFlag(&o.dryRun),
		stringFlag(&o.format, "format", "FORMAT", "text, json, sarif or github").withChoices(lintFormats()...),
	}
	return command{
		name:    "lint",
		group:   groupWrite,
		brief:   "Check links, anchors and frontmatter",
		summary: "Check links, anchors, frontmatter and types",
		args:    "[PATH...]",
		maxArgs: many,
		flags:   append(flags, windowFlags(&o.request.Window, "all by default")...),
		exits:   []int{exitFindings},
		example: "wikitool lint crops\nwikitool lint --fix --dry-run",
		run:     o.run,
	}
}

// lintOutput is a lint result with what --fix did first.
type lintOutput struct {
	*wiki.LintResult
	Fixed *edit.Fixed `json:"fixed,omitempty"`
}

func (o *lintOptions) validate(c *call) error {
	switch {
	case o.format != "" && !slices.Contains(lintFormats(), o.format):
		return c.usageError("there is no format %q", o.format)
	case c.json && o.format != "" && o.format != formatJSON:
		return c.usageError("--json and --format %s exclude each other", o.format)
	case o.dryRun && !o.fix:
		return c.usageError("--dry-run goes with --fix")
	case o.fix && o.request.Since != "":
		return c.usageError("--fix and --since exclude each other; name the paths to repair")
	}
	return nil
}

func (o *lintOptions) run(c *call) error {
	if err := o.validate(c); err != nil {
		return err
	}
	c.json = c.json || o.format == formatJSON
	w, err := c.wiki()
	if err != nil {
		return err
	}
	paths, err := c.paths(c.args)
	if err != nil {
		return err
	}
	o.request.Paths = relpath.Strings(paths)
	var out lintOutput
	if o.fix {
		// A request that lint refuses must be refused before any file is written.
		if _, err := w.Lint(c.ctx, o.request); err != nil {
			return err
		}
		out.Fixed, err = edit.Fix(c.ctx, edit.Options{Root: c.root(), DryRun: o.dryRun}, paths, o.request.Rules)
		if err != nil {
			return err
		}
	}
	out.LintResult, err = w.Lint(c.ctx, o.request)
	if err != nil {
		return err
	}
	err = o.print(c, out)
	c.notes(out.Notes)
	if err == nil && out.Errors > 0 {
		return errFindings
	}
	return err
}

func (o *lintOptions) print(c *call, out lintOutput) error {
	if o.format == formatSARIF {
		return c.printJSON(sarifLog(out.Findings, c.root(), c.repoPrefix()))
	}
	return show(c, out, func(p *printer, out lintOutput) {
		if o.format == formatGitHub {
			printAnnotations(p, out.Findings, c.repoPrefix())
			return
		}
		if !o.dryRun {
			printFindings(p, out.LintResult, len(o.request.Rules) > 0 || o.request.Limit > 0)
		}
		// What was changed comes last, where a long report does not push it off the screen.
		if out.Fixed != nil {
			o.printFixed(c, p, out.Fixed)
		}
	})
}

func (o *lintOptions) printFixed(c *call, p *printer, fixed *edit.Fixed) {
	for _, file := range fixed.Files {
		p.diff(file.Diff)
		if !o.dryRun {
			p.line("Changed %s", file.Path)
		}
	}
	for _, skip := range fixed.Skipped {
		c.warn("not repaired: %s", skip.Reason)
	}
	verb := "Repaired"
	if o.dryRun {
		verb = "Would repair"
	}
	p.line("%s %s in %s.", verb, plain.Count(fixed.Findings, "finding"), plain.Count(len(fixed.Files), "file"))
}

// printFindings groups by rule, errors first. Unless all is set, it shows only the start of a long group.
func printFindings(p *printer, res *wiki.LintResult, all bool) {
	fixable := 0
	for _, rule := range res.Rules {
		colour := yellow
		most := 5
		if rule.Severity == lint.Error {
			colour = red
			most = 50
		}
		shown := 0
		for _, f := range res.Findings {
			if f.Rule != rule.Rule || f.Severity != rule.Severity {
				continue
			}
			if f.Fixable {
				fixable++
			}
			if all || shown < most {
				shown++
				p.line("%s:%d:%d: %s: %s %s", f.Path, f.Line, f.Column, p.style(colour, f.Severity), f.Message, p.style(dim, "["+f.Rule+"]"))
			}
		}
		if !all && shown < rule.Count {
			p.line("%s", p.style(dim, "and "+plain.Number(rule.Count-shown)+" more: wikitool lint --rule "+rule.Rule))
		}
		if shown > 0 {
			p.line("")
		}
	}
	for _, rule := range res.Rules {
		p.line("%7s  %-7s  %s", plain.Number(rule.Count), rule.Severity, rule.Rule)
	}
	p.line("%s, %s", plain.Count(res.Errors, "error"), plain.Count(res.Warnings, "warning"))
	if fixable > 0 {
		p.line("`wikitool lint --fix` repairs %s.", plain.Number(fixable))
	}
	if res.Hint != "" {
		p.line("%s", res.Hint)
	}
	p.more(res.NextOffset, res.Errors+res.Warnings)
}

func ruleNames() (names []string) {
	for _, rule := range lint.Rules() {
		names = append(names, rule.Name)
	}
	return names
}
