package wiki

import (
	"context"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/query/lint"
)

// HealthResult is the wiki's findings by rule, and the pages that it lacks most.
type HealthResult struct {
	Pages    int `json:"pages"`
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	// Wanted has the ten missing pages that most pages link to.
	Wanted []WantedPage `json:"wanted"`
	// Rules has those with any finding, errors first.
	Rules []RuleFindings `json:"rules"`
	Stamp
}

// WantedPage is a page that is linked to, and does not exist.
type WantedPage struct {
	Name string `json:"name"`
	// Pages counts the pages that link to it, and From is one of them.
	Pages int    `json:"pages"`
	From  string `json:"from"`
}

// RuleFindings is what one rule has found.
type RuleFindings struct {
	RuleCount
	Description string `json:"description"`
	// Findings are the first hundred, and More counts the rest.
	Findings []Finding `json:"findings"`
	More     int       `json:"more"`
}

// Health lints the whole wiki, and sums the findings up.
func (w *Wiki) Health(ctx context.Context) (*HealthResult, error) {
	const mostWanted = 10
	w, err := w.Pin(ctx)
	if err != nil {
		return nil, err
	}
	return withSnapshot(ctx, w, corpus.Pages, "", func(s *corpus.Snapshot) (*HealthResult, error) {
		report, err := w.lint(ctx, s, lint.Options{Advice: true})
		if err != nil {
			return nil, err
		}
		var counts LintResult
		counts.count(report.Findings)
		res := &HealthResult{
			Pages:    s.Len(),
			Errors:   counts.Errors,
			Warnings: counts.Warnings,
			Rules:    groupByRule(report.Findings),
			Stamp:    stampOf(s),
		}
		for _, wanted := range applyWindow(Window{Limit: mostWanted}, report.Graph.Wanted()) {
			res.Wanted = append(res.Wanted, WantedPage{Name: secrets.Mask(wanted.Name), Pages: wanted.Pages, From: string(wanted.From)})
		}
		return res, nil
	})
}

func groupByRule(findings []lint.Finding) []RuleFindings {
	const mostShown = 100
	byRule := map[string][]lint.Finding{}
	for _, f := range findings {
		byRule[f.Rule] = append(byRule[f.Rule], f)
	}
	var groups []RuleFindings
	for _, rule := range lint.Rules() {
		all := byRule[rule.Name]
		if len(all) == 0 {
			continue
		}
		shown := applyWindow(Window{Limit: mostShown}, all)
		groups = append(groups, RuleFindings{
			RuleCount:   RuleCount{Rule: rule.Name, Severity: all[len(all)-1].Severity, Count: len(all)},
			Description: rule.Description,
			Findings:    findingsOf(shown),
			More:        len(all) - len(shown),
		})
	}
	slices.SortStableFunc(groups, func(a, b RuleFindings) int { return strings.Compare(a.Severity, b.Severity) }) // "error" is before "warning"
	return groups
}
