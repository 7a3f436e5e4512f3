package web

import (
	"net/http"

	"wikitool/internal/corpus"
	"wikitool/internal/query/links"
	"wikitool/internal/query/lint"
)

type healthView struct {
	Pages, Errors, Warnings int
	Wanted                  []*links.Wanted
	Rules                   []*ruleFindings
}

type ruleFindings struct {
	lint.Rule
	Count, More int
	Findings    []lint.Finding
}

func (s *site) health(r *http.Request) (string, *healthView, error) {
	v, err := look(r.Context(), s, func(snapshot *corpus.Snapshot) (*healthView, error) {
		report, err := lint.Run(r.Context(), snapshot, lint.Options{Advice: true})
		if err != nil {
			return nil, err
		}
		wanted := report.Graph.Wanted()
		v := &healthView{Pages: snapshot.Len(), Wanted: wanted[:min(len(wanted), 10)]}
		for _, rule := range lint.Rules() {
			group := &ruleFindings{Rule: rule}
			for _, f := range report.Findings {
				if f.Rule != rule.Name {
					continue
				}
				if group.Count, group.Severity = group.Count+1, f.Severity; len(group.Findings) < 100 {
					group.Findings = append(group.Findings, f)
				}
				if f.Severity == lint.Error {
					v.Errors++
				}
			}
			if group.More = group.Count - len(group.Findings); group.Count > 0 {
				v.Rules = append(v.Rules, group)
			}
		}
		v.Warnings = len(report.Findings) - v.Errors
		return v, nil
	})
	return "Health", v, err
}
