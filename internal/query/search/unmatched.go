package search

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"wikitool/internal/corpus"
	"wikitool/internal/page/fields"
	"wikitool/internal/text/near"
	"wikitool/internal/text/plain"
)

// Unmatched names each type, tag, path and field of a filter that no page has.
// A mistyped one would otherwise look like a true answer.
func (f Filter) Unmatched(s *corpus.Snapshot) []string {
	notes := []string{}
	check := func(what, name string, alone Filter, known func(i int) []string) {
		compiled, err := alone.Compile()
		if err != nil || len(notes) == 5 {
			return
		}
		names := map[string]bool{}
		for i := range s.Len() {
			if compiled.AcceptsPage(s, i) {
				return
			}
			for _, name := range known(i) {
				names[name] = true
			}
		}
		notes = append(notes, fmt.Sprintf("no page has the %s %q%s", what, plain.Clip(name, 100), near.Hint(name, slices.Collect(maps.Keys(names)))))
	}
	for _, name := range f.Types {
		check("type", name, Filter{Types: []string{name}}, func(i int) []string { return []string{s.Head(i).Type} })
	}
	for _, name := range f.Tags {
		check("tag", name, Filter{Tags: []string{name}}, func(i int) []string { return s.Head(i).Tags })
	}
	for _, name := range f.Paths {
		check("path", name, Filter{Paths: []string{name}}, func(i int) []string { return []string{string(s.Path(i).Dir())} })
	}
	for _, text := range f.Where {
		c, err := parseCondition(text, time.Now())
		if err != nil {
			continue
		}
		check("field", c.field, Filter{Where: []string{c.field}}, func(i int) (keys []string) {
			for _, field := range s.Head(i).Fields.Items {
				keys = append(keys, field.Key)
			}
			return keys
		})
		if c.missesDates(s) {
			notes = append(notes, fmt.Sprintf("the field %q holds dates, and %q is none; write 2030-01-31, today, or a span with a sign such as -60d",
				plain.Clip(c.field, 100), plain.Clip(c.value, 100)))
		}
	}
	return notes
}

// missesDates reports whether the field has dates, with which the condition's value cannot be compared.
func (c condition) missesDates(s *corpus.Snapshot) bool {
	if !c.isOrder() {
		return false
	}
	for i := range s.Len() {
		for _, have := range values(s.Head(i), c.field) {
			if _, isDate := fields.ParseTime(have); isDate {
				_, comparable := c.compareWith(have)
				return !comparable
			}
		}
	}
	return false
}
