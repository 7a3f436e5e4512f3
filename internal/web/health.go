package web

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"wikitool/internal/corpus"
	"wikitool/internal/links"
	"wikitool/internal/lint"
	"wikitool/internal/page"
)

type healthView struct {
	Pages, Errors, Warnings int
	Wanted                  []*wanted
	Rules                   []*ruleFindings
}

// wanted is a missing page, and how many pages link to it.
type wanted struct {
	Name, From string
	Pages      int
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
		v := &healthView{Pages: snapshot.Len(), Wanted: mostWanted(report.Graph)}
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

func mostWanted(g *links.Graph) []*wanted {
	byName := map[string]*wanted{}
	for i, p := range g.Pages {
		for n, ref := range p.Refs {
			if g.Edges[i][n].Match != links.Broken || ref.Has(page.Embed) {
				continue
			}
			name := page.Name(ref.Target)
			w := cmp.Or(byName[page.Fold(name)], &wanted{Name: name})
			if byName[page.Fold(name)] = w; w.From != p.Path {
				w.From, w.Pages = p.Path, w.Pages+1
			}
		}
	}
	all := slices.SortedFunc(maps.Values(byName), func(a, b *wanted) int { return cmp.Or(b.Pages-a.Pages, cmp.Compare(a.Name, b.Name)) })
	return all[:min(len(all), 10)]
}
