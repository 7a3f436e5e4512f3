package wiki

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/pagetype"
	"wikitool/internal/text/near"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textfile"
)

// TypesRequest selects a part of the list of types. It has no limit by default.
type TypesRequest struct{ Window }

// TypesResult lists the types that have a spec or a page, the most used first.
type TypesResult struct {
	Types      []TypeInfo `json:"types"`
	NextOffset *int       `json:"next_offset"`
	FieldList
	Stamp
}

// TypeInfo names a type.
type TypeInfo struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Pages       int    `json:"pages"`
	// Spec is the path of the type's spec, or empty if the type is only observed.
	Spec string `json:"spec"`
}

// FieldList holds the 30 frontmatter fields that some pages use most, and counts all that they use.
type FieldList struct {
	Fields      []Field `json:"fields"`
	FieldsTotal int     `json:"fields_total"`
}

// Field is a frontmatter field as pages use it.
type Field struct {
	Name  string `json:"name"`
	Pages int    `json:"pages"`
	// Kinds are the JSON types of its values.
	Kinds []string `json:"kinds"`
}

// TypeRequest names a type.
type TypeRequest struct {
	Name string
	// Infer also writes a starting spec that the type's pages satisfy.
	Infer bool
	// MaxBytes, if not zero, shortens the guidance, and drops the schema if it
	// must, until the result's JSON fits. Truncated then says so.
	MaxBytes int
}

// TypeResult says how to write a page of one type.
type TypeResult struct {
	TypeInfo
	// Schema is a JSON Schema for the frontmatter, or null without a spec.
	Schema json.RawMessage `json:"schema"`
	Folder string          `json:"folder"`
	// Sections are the headings that a page must have.
	Sections []string `json:"sections"`
	Guidance string   `json:"guidance"`
	FieldList
	Inferred string `json:"inferred,omitempty"`
	// Truncated is true if something was left out; the page at Spec has all of it.
	Truncated bool `json:"truncated,omitempty"`
	Stamp
}

type typeGroup struct {
	TypeInfo
	spec  *pagetype.Spec
	pages []*page.Page
}

func groupByType(s *corpus.Snapshot, pages []*page.Page) []*typeGroup {
	byName := map[string]*typeGroup{}
	for key, spec := range pagetype.Find(s) {
		byName[key] = &typeGroup{
			TypeInfo: TypeInfo{Name: spec.Name, Description: plain.Clip(spec.Description, maxMessage), Spec: string(s.Path(spec.Page))},
			spec:     spec,
		}
	}
	for _, p := range pages {
		if p.Type == "" || p.IsTemplate || pagetype.IsSpec(&s.Config, p) {
			continue
		}
		g := byName[page.Fold(p.Type)]
		if g == nil {
			g = &typeGroup{TypeInfo: TypeInfo{Name: plain.Clip(p.Type, maxTitle)}}
			byName[page.Fold(p.Type)] = g
		}
		g.Pages++
		g.pages = append(g.pages, p)
	}
	groups := make([]*typeGroup, 0, len(byName))
	for _, g := range byName {
		groups = append(groups, g)
	}
	slices.SortFunc(groups, func(a, b *typeGroup) int { return cmp.Or(b.Pages-a.Pages, cmp.Compare(a.Name, b.Name)) })
	return groups
}

func observedFields(pages []*page.Page) FieldList {
	const most, longest = 30, 60
	all := pagetype.Observe(pages)
	list := FieldList{Fields: []Field{}, FieldsTotal: len(all)}
	for _, o := range applyWindow(Window{Limit: most}, all) {
		list.Fields = append(list.Fields, Field{Name: plain.Clip(o.Name, longest), Pages: o.Pages, Kinds: o.Kinds})
	}
	return list
}

// Types lists the wiki's types, and the fields that its pages use.
func (w *Wiki) Types(ctx context.Context, req TypesRequest) (*TypesResult, error) {
	if err := req.check(); err != nil {
		return nil, err
	}
	return withSnapshot(ctx, w, corpus.Pages, "", func(s *corpus.Snapshot) (*TypesResult, error) {
		pages, err := s.Pages(ctx)
		if err != nil {
			return nil, err
		}
		groups := groupByType(s, pages)
		content := slices.DeleteFunc(slices.Clone(pages), func(p *page.Page) bool { return pagetype.IsSpec(&s.Config, p) })
		res := &TypesResult{Types: []TypeInfo{}, FieldList: observedFields(content), Stamp: stampOf(s)}
		for _, g := range applyWindow(req.Window, groups) {
			res.Types = append(res.Types, g.TypeInfo)
		}
		fitWindow(req.Window, res, &res.Types, &res.NextOffset, len(groups))
		return res, nil
	})
}

// DescribeType returns a type's spec, or what can be observed of a type that has none.
func (w *Wiki) DescribeType(ctx context.Context, req TypeRequest) (*TypeResult, error) {
	return withSnapshot(ctx, w, corpus.Pages, "", func(s *corpus.Snapshot) (*TypeResult, error) {
		pages, err := s.Pages(ctx)
		if err != nil {
			return nil, err
		}
		g, err := findType(groupByType(s, pages), req.Name)
		if err != nil {
			return nil, err
		}
		res := &TypeResult{TypeInfo: g.TypeInfo, Sections: []string{}, FieldList: observedFields(g.pages), Stamp: stampOf(s)}
		if req.Infer {
			if len(g.pages) == 0 {
				return nil, fault.Usage(fault.CodeNoSuchType, "no page has the type %q, so there is nothing to infer from", g.Name).
					Then("Write one first.")
			}
			res.Inferred = pagetype.Infer(g.Name, g.pages)
		}
		if g.spec != nil {
			reader := s.Reader(ctx)
			defer reader.Close()
			p, text := reader.Read(g.spec.Page)
			res.Guidance = strings.TrimSpace(textfile.LF(text[p.Body:]))
			res.Folder = g.spec.Folder
			res.Sections = append(res.Sections, g.spec.Sections...)
			res.Schema, err = plain.JSON(g.spec.Schema.Data())
			if err != nil {
				return nil, err
			}
		}
		res.shrink(req.MaxBytes)
		return res, nil
	})
}

func findType(groups []*typeGroup, name string) (*typeGroup, error) {
	var names []string
	for _, g := range groups {
		if page.Fold(g.Name) == page.Fold(name) {
			return g, nil
		}
		names = append(names, g.Name)
	}
	missing := fault.Usage(fault.CodeNoSuchType, "there is no type %q%s", plain.Clip(name, maxTitle), near.Hint(name, names))
	if len(names) == 0 {
		return nil, missing.Then("No page has a `type` field, and there are no specs.")
	}
	return nil, missing.Then("The types are: %s", plain.List(names, 30))
}

// shrink cuts the guidance, and then drops the spec's other parts, until the result fits.
func (r *TypeResult) shrink(maxBytes int) {
	if maxBytes <= 0 || fitsAsJSON(r, maxBytes) {
		return
	}
	r.Truncated = true
	guidance := r.Guidance
	fits := showMostThatFit(0, min(len(guidance), maxBytes), func(size int) bool {
		r.Guidance = plain.Prefix(guidance, size)
		return fitsAsJSON(r, maxBytes)
	})
	if !fits {
		r.Schema = nil
		r.Sections = []string{}
		r.Folder = plain.Clip(r.Folder, maxTitle)
	}
}
