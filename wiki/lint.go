package wiki

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/page/fields"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// LintRequest selects the findings to report. Links always resolve against the whole wiki.
type LintRequest struct {
	// Paths are files or folders, from the root. With none, all pages are checked.
	Paths []string
	// Rules, if set, are the only rules to report. One that is off runs as a warning.
	Rules []string
	// Since is a git revision, a date, or a span such as "7d". Findings that the wiki had then are left out.
	Since string
	// Window has no limit by default.
	Window
}

// LintResult lists findings, errors first. The counts cover all of them, also outside the window.
type LintResult struct {
	Errors     int       `json:"errors"`
	Warnings   int       `json:"warnings"`
	Findings   []Finding `json:"findings"`
	NextOffset *int      `json:"next_offset"`
	// Rules counts the findings of each rule that has any.
	Rules []RuleCount `json:"rules"`
	// Notes say what could not be checked.
	Notes []string `json:"notes"`
	// Hint is set if many of the errors look like the wiki's way of working, which a setting would allow.
	Hint string `json:"hint,omitempty"`
	Stamp
}

// Finding is one problem in one place.
type Finding struct {
	Rule string `json:"rule"`
	// Severity is "error" or "warning".
	Severity string `json:"severity"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	// Column counts characters from 1.
	Column  int    `json:"column"`
	Message string `json:"message"`
	// Fixable is true if `wikitool lint --fix` can repair it.
	Fixable bool `json:"fixable"`
}

// RuleCount is the number of findings that a rule has at one severity.
type RuleCount struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Count    int    `json:"count"`
}

// maxMessage is the most bytes of a finding's message.
const maxMessage = 600

// Lint checks the wiki.
func (w *Wiki) Lint(ctx context.Context, req LintRequest) (*LintResult, error) {
	if err := req.check(); err != nil {
		return nil, err
	}
	if err := lint.CheckNames(req.Rules); err != nil {
		return nil, err
	}
	paths := make([]relpath.Wiki, len(req.Paths))
	for i, name := range req.Paths {
		paths[i] = relpath.Wiki(path.Clean(strings.TrimLeft(name, "/")))
	}
	w, err := w.Pin(ctx)
	if err != nil {
		return nil, err
	}
	return withSnapshot(ctx, w, corpus.Pages, "", func(s *corpus.Snapshot) (*LintResult, error) {
		if err := checkPaths(s, paths...); err != nil {
			return nil, err
		}
		opts := lint.Options{Advice: true, Enable: req.Rules}
		if len(paths) > 0 {
			opts.Only = func(file relpath.Wiki) bool {
				return slices.ContainsFunc(paths, func(name relpath.Wiki) bool { return glob.Under(file, name) })
			}
		}
		report, err := w.lint(ctx, s, opts)
		if err != nil {
			return nil, err
		}
		findings := report.Findings
		if req.Since != "" {
			then := func() (*corpus.Snapshot, error) { return w.snapshotBefore(ctx, req.Since, s.Config) }
			before, err := corpus.RetryIfCacheCorrupt(then, func(old *corpus.Snapshot) (*lint.Report, error) {
				return lint.Run(ctx, old, lint.Options{Enable: req.Rules})
			})
			if err != nil {
				return nil, err
			}
			findings = lint.Added(report, before)
		}
		if len(req.Rules) > 0 {
			findings = slices.DeleteFunc(findings, func(f lint.Finding) bool { return !slices.Contains(req.Rules, f.Rule) })
		}
		res := &LintResult{
			Findings: findingsOf(applyWindow(req.Window, findings)),
			Notes:    append([]string{}, report.Notes...),
			Stamp:    stampOf(s),
		}
		res.count(findings)
		if res.Errors > 0 {
			res.Hint = cmp.Or(ignoringHint(findings), tuningHint(report.Habits()))
		}
		fitWindow(req.Window, res, &res.Findings, &res.NextOffset, len(findings))
		return res, nil
	})
}

func ignoringHint(findings []lint.Finding) string {
	shape, found := lint.CommonShape(findings)
	if !found {
		return ""
	}
	return fmt.Sprintf("%s fit %s. If a site's own code makes those targets, add that to links.ignore in %s.",
		plain.Count(shape.Links, "broken link"), fields.Quote(shape.Pattern), config.FileName)
}

func tuningHint(habits lint.Habits) string {
	const advice = "`wikitool init --tune --dry-run` shows the settings that would make those warnings."
	switch {
	case habits.WantsPages():
		return plain.Count(habits.WantingPages, "page") + " link to unwritten pages. If that is meant, " + advice
	case habits.DeadInLogs > 0:
		return "A log has " + plain.Count(habits.DeadInLogs, "dead link") + ". " + advice
	}
	return ""
}

// findingsOf turns the linter's findings into the public type, which has no function in it.
func findingsOf(found []lint.Finding) []Finding {
	findings := make([]Finding, len(found))
	for i, f := range found {
		findings[i] = Finding{
			Rule: f.Rule, Severity: f.Severity, Path: string(f.Path), Line: f.Line, Column: f.Column,
			Message: plain.Clip(secrets.Mask(f.Message), maxMessage), Fixable: f.Fix != nil,
		}
	}
	return findings
}

func (r *LintResult) count(findings []lint.Finding) {
	r.Rules = []RuleCount{}
	for _, f := range findings {
		if f.Severity == lint.Error {
			r.Errors++
		} else {
			r.Warnings++
		}
		i := slices.IndexFunc(r.Rules, func(c RuleCount) bool { return c.Rule == f.Rule && c.Severity == f.Severity })
		if i < 0 {
			i = len(r.Rules)
			r.Rules = append(r.Rules, RuleCount{Rule: f.Rule, Severity: f.Severity})
		}
		r.Rules[i].Count++
	}
}
