package wiki

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/query/skills"
	"wikitool/internal/text/plain"
)

// SkillsRequest is a question about the catalogue of components for coding agents.
type SkillsRequest struct {
	// Op is [OpSearch], which needs a Task, [OpShow], which needs one of IDs, or [OpCheck], which needs some.
	Op   string
	Task string
	IDs  []string
	// Kind limits a search to skill, command, agent, hook, mcp or setting.
	Kind string
	// Limit is the most matches of a search. The default is 10.
	Limit int
	// MaxBytes, if not zero, shortens a component's text to half of it.
	MaxBytes int
}

// SkillsResult lists components: the matches of a search, or those asked for with all that they require.
type SkillsResult struct {
	Results []Component `json:"results"`
	// Tokens is the cost of all the results.
	Tokens      int              `json:"tokens"`
	Conflicts   []Conflict       `json:"conflicts"`
	Suggestions []Component      `json:"suggestions,omitzero"`
	Missing     []string         `json:"missing,omitzero"`
	Detail      *ComponentDetail `json:"detail,omitempty"`
	// Notes say what could not be read.
	Notes []string `json:"notes"`
	Stamp
}

// Component is a skill, a command, an agent, a hook, an MCP server or a setting.
type Component struct {
	ID          string  `json:"id"`
	Name        string  `json:"name"`
	Kind        string  `json:"kind"`
	Description string  `json:"description"`
	Score       float64 `json:"score"`
	Rationale   string  `json:"rationale"`
	// Tokens estimates its cost, at four bytes a token.
	Tokens int `json:"tokens"`
}

// ComponentDetail says where a component comes from, and has its text.
type ComponentDetail struct {
	Source string  `json:"source"`
	Commit *string `json:"commit"`
	Path   string  `json:"path"`
	Text   string  `json:"text"`
	Fault  string  `json:"fault,omitempty"`
}

// Conflict is two components that cannot both be installed.
type Conflict struct {
	IDs    []string `json:"ids"`
	Reason string   `json:"reason"`
}

func componentOf(c *skills.Component, score float64, rationale string) Component {
	return Component{
		ID:          c.ID,
		Name:        c.Name,
		Kind:        c.Kind,
		Description: plain.Clip(c.Description, maxTitle),
		Score:       math.Round(score*1000) / 1000,
		Rationale:   rationale,
		Tokens:      c.Tokens(),
	}
}

// Skills searches, shows or checks components.
func (w *Wiki) Skills(ctx context.Context, req SkillsRequest) (*SkillsResult, error) {
	if req.Kind != "" && !slices.Contains(skills.Kinds(), req.Kind) {
		return nil, fault.Usage(fault.CodeUsage, "there is no kind %q", req.Kind).
			Then("Choose one of: %s", strings.Join(skills.Kinds(), ", "))
	}
	if !req.isComplete() {
		return nil, fault.Usage(fault.CodeUsage, "that is no complete request").
			Then("Choose search with a task, show with one id, or check with some.")
	}
	if err := w.needCheckout("the catalogue of skills"); err != nil {
		return nil, err
	}
	return withSnapshot(ctx, w, corpus.Pages, "", func(s *corpus.Snapshot) (*SkillsResult, error) {
		catalogue, err := skills.Load(ctx, w.loader, s)
		if err != nil {
			return nil, err
		}
		notes := append([]string{}, applyWindow(Window{Limit: 5}, catalogue.Notes)...)
		res := &SkillsResult{Results: []Component{}, Conflicts: []Conflict{}, Notes: notes, Stamp: stampOf(s)}
		var listed []*skills.Component
		if req.Op == OpSearch {
			listed, err = res.search(ctx, catalogue, s, req)
		} else {
			listed, err = res.check(catalogue, req)
		}
		if err != nil {
			return nil, err
		}
		for _, c := range listed {
			res.Tokens += c.Tokens()
		}
		for _, c := range skills.Conflicts(listed) {
			res.Conflicts = append(res.Conflicts, Conflict(c))
		}
		return res, nil
	})
}

func (req SkillsRequest) isComplete() bool {
	switch req.Op {
	case OpSearch:
		return strings.TrimSpace(req.Task) != "" && req.Limit >= 0
	case OpShow:
		return len(req.IDs) == 1
	case OpCheck:
		return len(req.IDs) > 0
	}
	return false
}

// search fills in the matches for a task, and returns their components.
func (r *SkillsResult) search(ctx context.Context, catalogue *skills.Catalogue, s *corpus.Snapshot, req SkillsRequest) ([]*skills.Component, error) {
	matches, err := catalogue.Search(ctx, s.Config, req.Task, req.Kind, cmp.Or(req.Limit, 10))
	var listed []*skills.Component
	for _, m := range matches {
		listed = append(listed, m.Component)
		r.Results = append(r.Results, componentOf(m.Component, m.Score, m.Rationale))
	}
	return listed, err
}

// check fills in the named components with all that they require, and returns them.
func (r *SkillsResult) check(catalogue *skills.Catalogue, req SkillsRequest) ([]*skills.Component, error) {
	selection, err := catalogue.WithDependencies(req.IDs)
	if err != nil {
		return nil, err
	}
	for _, c := range selection.Components {
		r.Results = append(r.Results, componentOf(c, 0, selection.Reason(c)))
	}
	r.Suggestions = []Component{}
	r.Missing = []string{}
	for _, t := range selection.Missing {
		r.Missing = append(r.Missing, t.String())
	}
	if req.Op == OpCheck {
		for _, t := range selection.Suggestions {
			r.Suggestions = append(r.Suggestions, componentOf(t.To, 0, t.String()))
		}
		return selection.Components, nil
	}
	c := selection.Components[0]
	r.Detail = &ComponentDetail{
		Source: c.Source.Location,
		Commit: c.Source.Revision(),
		Path:   c.Path,
		Text:   plain.Clip(c.Text, cmp.Or(req.MaxBytes/2, len(c.Text))),
		Fault:  c.Problem,
	}
	return selection.Components, nil
}
