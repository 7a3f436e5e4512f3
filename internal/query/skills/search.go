package skills

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/page/fields"
	"wikitool/internal/query/search"
	"wikitool/internal/text/relpath"
)

// Match is a component that suits a task, and why.
type Match struct {
	*Component
	Score     float64
	Rationale string
}

// summaryPage is the part of a component that says when to use it, as a page.
func (c *Component) summaryPage() []byte {
	return fmt.Appendf(nil, "---\ntitle: %s\n---\n%s\n", fields.Quote(strings.ReplaceAll(c.Name, "-", " ")), c.Description)
}

// rank searches one text of each component. The hits' pages are the components' numbers.
func rank(ctx context.Context, cfg config.Config, task string, components []*Component, ext string, text func(*Component) []byte) (*search.Result, error) {
	pages := map[relpath.Wiki][]byte{}
	for i, c := range components {
		pages[relpath.Wiki(fmt.Sprintf("%07d%s", i, ext))] = text(c)
	}
	s, err := corpus.InMemory(ctx, cfg, pages)
	if err != nil {
		return nil, err
	}
	// A task is plain words, in which a dash or a quote means nothing.
	return search.Run(ctx, s, search.Request{Text: strings.NewReplacer(" -", " ", `"`, " ").Replace(task)})
}

// Search ranks the components of a kind, or of any, for a task. What a match requires follows it.
func (c *Catalogue) Search(ctx context.Context, cfg config.Config, task, kind string, limit int) ([]Match, error) {
	candidates := slices.DeleteFunc(slices.Clone(c.Components), func(c *Component) bool { return kind != "" && c.Kind != kind })
	// The summary is scored by itself as well, since a long text has most of a task's incidental words.
	bySummary, err := rank(ctx, cfg, task, candidates, ".md", (*Component).summaryPage)
	if err != nil {
		return nil, err
	}
	res, err := rank(ctx, cfg, task, candidates, ".txt", func(c *Component) []byte { return append(c.summaryPage(), c.Text...) })
	if err != nil {
		return nil, err
	}
	summaryScores := make([]float64, len(candidates))
	for _, h := range bySummary.Hits {
		summaryScores[h.Page] = h.Score
	}
	for i := range res.Hits {
		res.Hits[i].Score += summaryScores[res.Hits[i].Page] / 2
	}
	slices.SortStableFunc(res.Hits, func(a, b search.Hit) int { return cmp.Compare(b.Score, a.Score) })
	var matches []Match
	has := func(other *Component) bool {
		// Collections repeat a component in each plugin that uses it.
		return slices.ContainsFunc(matches, func(m Match) bool {
			return m.Component == other || m.Kind == other.Kind && m.Description == other.Description && m.Description != ""
		})
	}
	for _, h := range res.Hits {
		if component := candidates[h.Page]; len(matches) < limit && !has(component) {
			text := component.Name + "\n" + component.Description + "\n" + component.Text
			var words []string
			for _, span := range res.Matcher().Spans(text) {
				if word := strings.ToLower(text[span[0]:span[1]]); !slices.Contains(words, word) && len(words) < 8 {
					words = append(words, word)
				}
			}
			matches = append(matches, Match{Component: component, Score: h.Score, Rationale: "matches " + strings.Join(words, ", ")})
		}
	}
	for i := 0; i < min(len(matches), 3); i++ {
		for _, t := range c.Dependencies(matches[i].Component) {
			if n := slices.IndexFunc(matches, func(m Match) bool { return m.Component == t.To }); n > i && t.Required {
				matches[n].Rationale += "; " + t.String()
			} else if t.Required && t.To != nil && !has(t.To) && (kind == "" || t.To.Kind == kind) {
				matches = append(matches, Match{Component: t.To, Score: matches[i].Score / 2, Rationale: t.String()})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	return matches[:min(len(matches), limit)], nil
}
