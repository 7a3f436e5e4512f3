package selection

import (
	"cmp"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/query/search"
)

// FieldOf returns the value at a dotted path. The tags include those in the text, and every page has a title and a path.
func FieldOf(p *page.Page, name string) fields.Value {
	found := p.Fields.Find(name)
	switch {
	case name == "tags":
		tags := fields.Value{Kind: fields.List}
		for _, tag := range p.Tags {
			tags.Items = append(tags.Items, fields.Value{Kind: fields.String, Text: tag})
		}
		return tags
	case name == "title":
		return fields.Value{Kind: fields.String, Text: p.Title}
	case name == "path" && len(found) == 0:
		return fields.Value{Kind: fields.String, Text: string(p.Path)}
	case len(found) == 0:
		return fields.Value{}
	case len(found) == 1:
		return found[0]
	}
	return fields.Value{Kind: fields.List, Items: found}
}

// TextOf returns a value as a cell of a table shows it.
func TextOf(v fields.Value) string {
	if v.Kind != fields.List && v.Kind != fields.Map {
		return v.Text
	}
	var parts []string
	for _, item := range v.Items {
		if v.Kind == fields.Map {
			parts = append(parts, item.Key+": "+TextOf(item))
		} else if text := TextOf(item); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, ", ")
}

// Count is the number of pages that have a value.
type Count struct {
	Value string
	Pages int
}

// Counts returns the values of the field CountBy, the commonest first, and the number of rows that have none.
// Values that a filter takes for the same are counted as one, under the spelling that comes first.
func (res *Result) Counts() (counts []Count, without int) {
	places := map[string]int{}
	for _, row := range res.Rows {
		seen := map[string]bool{}
		for _, value := range FieldOf(row.Page(), res.CountBy).Strings() {
			key := search.ValueKey(value)
			if key == "" || seen[key] {
				continue
			}
			seen[key] = true
			if _, isKnown := places[key]; !isKnown {
				places[key] = len(counts)
				counts = append(counts, Count{Value: value})
			}
			counts[places[key]].Pages++
		}
		if len(seen) == 0 {
			without++
		}
	}
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(b.Pages-a.Pages, strings.Compare(a.Value, b.Value)) })
	return counts, without
}
