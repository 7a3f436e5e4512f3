package skills

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fields"
	"wikitool/internal/search"
)

// Match is a component that suits a task, and why.
type Match struct {
	*Component
	Score     float64
	Rationale string
}

// asPage writes a component as the page that search sees. Its description is
// what says when to use it, so that counts for more than its long body.
func (c *Component) asPage() []byte {
	var b strings.Builder
	fmt.Fprintf(&b, "---\ntitle: %s\n---\n%s\n", fields.Quote(strings.ReplaceAll(c.Name, "-", " ")), strings.Repeat(c.Description+"\n", 3))
	body := c.Text
	if c.page != nil {
		body = c.Text[c.page.Body:]
		for _, s := range c.page.Sections {
			b.WriteString(s.Title + "\n")
		}
	}
	return []byte(b.String() + body)
}

// Search ranks the components of a kind, or of any, for a task. What a match requires follows it.
func (c *Catalogue) Search(ctx context.Context, cfg config.Config, task, kind string, limit int) ([]Match, error) {
	pages := map[string][]byte{}
	var candidates []*Component
	for _, component := range c.Components {
		if kind == "" || component.Kind == kind {
			pages[fmt.Sprintf("%07d.md", len(candidates))], candidates = component.asPage(), append(candidates, component)
		}
	}
	s, err := corpus.InMemory(ctx, cfg, pages)
	if err != nil {
		return nil, err
	}
	// A task is plain words, in which a dash or a quote means nothing.
	res, err := search.Run(ctx, s, search.Request{Text: strings.NewReplacer(" -", " ", `"`, " ").Replace(task)})
	if err != nil {
		return nil, err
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
			text := string(pages[s.Path(h.Page)])
			var words []string
			for _, span := range res.Matcher().Spans(text) {
				if word := strings.ToLower(text[span[0]:span[1]]); !slices.Contains(words, word) && len(words) < 8 {
					words = append(words, word)
				}
			}
			matches = append(matches, Match{component, h.Score, "matches " + strings.Join(words, ", ")})
		}
	}
	for i := 0; i < min(len(matches), 3); i++ {
		for _, t := range c.Ties(matches[i].Component) {
			if n := slices.IndexFunc(matches, func(m Match) bool { return m.Component == t.To }); n > i && t.Required {
				matches[n].Rationale += "; " + t.String()
			} else if t.Required && t.To != nil && !has(t.To) && (kind == "" || t.To.Kind == kind) {
				matches = append(matches, Match{t.To, matches[i].Score / 2, t.String()})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	return matches[:min(len(matches), limit)], nil
}
