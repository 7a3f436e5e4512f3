package cli

import (
	"cmp"
	"slices"

	"wikitool/internal/query/lint"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/edit"
	"wikitool/wiki"
)

func dryRunFlag() flag { return option("dry-run", "show what would happen, and change nothing") }

func lintCommand() command {
	return command{
		name: "lint", group: groupWrite, brief: "Check links, anchors and frontmatter", summary: "Check links, anchors, frontmatter and types", args: "[PATH...]", most: many, exits: []int{exitFindings},
		flags: slices.Concat([]flag{
			text("since", "REV", "report only what is new since a git revision"), several("rule", "NAME", "report only this rule, and all of its findings").among(ruleNames()...),
			option("fix", "repair what has one right answer"), dryRunFlag(), text("format", "FORMAT", "text, json, sarif or github").among("text", "json", "sarif", "github"),
		}, windowFlags("all by default")),
		example: "wikitool lint crops\nwikitool lint --fix --dry-run",
		run:     runLint,
	}
}

// lintOutput is a lint result with what --fix did first.
type lintOutput struct {
	*wiki.LintResult
	Fixed *edit.Fixed `json:"fixed,omitempty"`
}

func runLint(c *call) error {
	format := cmp.Or(c.text("format"), "text")
	switch {
	case !slices.Contains([]string{"text", "json", "sarif", "github"}, format):
		return c.typed.mistake("there is no format %q", format)
	case c.json && c.text("format") != "" && format != "json":
		return c.typed.mistake("--json and --format %s exclude each other", format)
	case c.is("dry-run") && !c.is("fix"):
		return c.typed.mistake("--dry-run goes with --fix")
	case c.is("fix") && c.text("since") != "":
		return c.typed.mistake("--fix and --since exclude each other; name the paths to repair")
	}
	c.json = c.json || format == "json"
	w, err := c.wiki()
	if err != nil {
		return err
	}
	req := wiki.LintRequest{Rules: c.list("rule"), Since: c.text("since"), Window: c.window()}
	if req.Paths, err = c.paths(c.args); err != nil {
		return err
	}
	var out lintOutput
	if c.is("fix") {
		// A request that lint refuses must be refused before any file is written.
		if _, err := w.Lint(c.ctx, req); err != nil {
			return err
		}
		if out.Fixed, err = edit.Fix(c.ctx, c.editOptions(), req.Paths, req.Rules); err != nil {
			return err
		}
	}
	if out.LintResult, err = w.Lint(c.ctx, req); err != nil {
		return err
	}
	if format == "sarif" {
		err = c.printJSON(sarifLog(out.Findings, c.repoPrefix()))
	} else {
		err = show(c, out, nil, func(p *printer, out lintOutput) {
			if format == "github" {
				printAnnotations(p, out.Findings, c.repoPrefix())
				return
			}
			if out.Fixed != nil {
				printFixed(c, p, out.Fixed)
			}
			if !c.is("dry-run") {
				printFindings(p, out.LintResult, len(req.Rules) > 0 || req.Limit > 0)
			}
		})
	}
	c.notes(out.Notes)
	if err == nil && out.Errors > 0 {
		return errFindings
	}
	return err
}

func (c *call) editOptions() edit.Options {
	return edit.Options{Root: c.root(), DryRun: c.is("dry-run")}
}

func printFixed(c *call, p *printer, fixed *edit.Fixed) {
	for _, file := range fixed.Files {
		p.diff(file.Diff)
	}
	for _, skip := range fixed.Skipped {
		c.warn("not repaired: %s", skip.Reason)
	}
	verb := "Repaired"
	if c.is("dry-run") {
		verb = "Would repair"
	}
	p.line("%s %s in %s.", verb, plain.Count(fixed.Findings, "finding"), plain.Count(len(fixed.Files), "file"))
}

// printFindings groups by rule, errors first. Unless all is set, it shows only the start of a long group.
func printFindings(p *printer, res *wiki.LintResult, all bool) {
	fixable := 0
	for _, rule := range res.Rules {
		colour, most := yellow, 5
		if rule.Severity == lint.Error {
			colour, most = red, 50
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
	p.more(res.NextOffset, res.Errors+res.Warnings)
}

func ruleNames() (names []string) {
	for _, rule := range lint.Rules() {
		names = append(names, rule.Name)
	}
	return names
}
