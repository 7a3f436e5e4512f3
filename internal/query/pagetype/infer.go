package pagetype

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/fields"
)

// Observed is a field as some pages use it.
type Observed struct {
	Name  string
	Pages int
	// Kinds are the JSON types of its values, sorted.
	Kinds []string

	values   map[string]bool
	notDates bool
}

// Observe returns the fields of pages, the most used first.
func Observe(pages []*page.Page) []Observed {
	kinds := [...]string{
		fields.Null: "null", fields.String: "string", fields.Number: "number", fields.Bool: "boolean", fields.List: "array", fields.Map: "object",
	}
	byName := map[string]*Observed{}
	for _, p := range pages {
		for _, v := range p.Fields.Items {
			o := byName[v.Key]
			if o == nil {
				o = &Observed{Name: v.Key, values: map[string]bool{}}
				byName[v.Key] = o
			}
			o.Pages++
			o.values[v.Text] = true
			if _, isDate := fields.ParseTime(v.Text); !isDate || len(v.Text) != len("2006-01-02") || v.Text[4] != '-' {
				o.notDates = true
			}
			if !slices.Contains(o.Kinds, kinds[v.Kind]) {
				o.Kinds = append(o.Kinds, kinds[v.Kind])
			}
		}
	}
	all := make([]Observed, 0, len(byName))
	for _, o := range byName {
		slices.Sort(o.Kinds)
		all = append(all, *o)
	}
	slices.SortFunc(all, func(a, b Observed) int { return cmp.Or(b.Pages-a.Pages, cmp.Compare(a.Name, b.Name)) })
	return all
}

// Infer writes a starting spec that all of pages, which are of one type, satisfy.
func Infer(name string, pages []*page.Page) string {
	var b strings.Builder
	fmt.Fprintf(&b, "---\ndescription: %s\n", fields.Scalar("A page of type "+name+"."))
	folders := map[string]int{}
	headings := map[string]int{}
	for _, p := range pages {
		folders[string(p.Path.Dir())]++
		for _, title := range slices.Compact(slices.Sorted(slices.Values(subheadings(p)))) {
			headings[title]++
		}
	}
	folder := slices.MaxFunc(slices.Sorted(maps.Keys(folders)), func(a, b string) int { return folders[a] - folders[b] })
	// Pages in a subfolder have mostly been moved there later, as finished ones are.
	isLaterPlace := func(dir string) bool {
		return folders[path.Dir(dir)] > 0 || slices.Contains([]string{"done", "archive", "archived", "closed"}, path.Base(dir))
	}
	for path.Dir(folder) != "." && isLaterPlace(folder) {
		folder = path.Dir(folder)
	}
	if folder != "." {
		fmt.Fprintf(&b, "folder: %s\n", fields.Scalar(folder))
	}
	shared := slices.DeleteFunc(subheadings(pages[0]), func(title string) bool { return headings[title] < max(len(pages), 2) })
	if len(shared) > 0 {
		fmt.Fprintf(&b, "sections: %s\n", flowList(shared))
	}
	observed := Observe(pages)
	var required []string
	for _, o := range observed {
		if o.Pages == len(pages) {
			required = append(required, o.Name)
		}
	}
	fmt.Fprintf(&b, "schema:\n  type: object\n  required: %s\n  properties:\n", flowList(required))
	for _, o := range observed {
		fmt.Fprintf(&b, "    %s: {%s}\n", fields.Scalar(o.Name), o.constraint())
	}
	fmt.Fprintf(&b, "---\n\n# %s\n\nSay here when to write such a page, and what a good one holds.\n", name)
	return b.String()
}

func subheadings(p *page.Page) []string {
	var titles []string
	for _, s := range p.Sections {
		if s.Level == 2 {
			titles = append(titles, s.Title)
		}
	}
	return titles
}

func (o Observed) constraint() string {
	switch {
	case len(o.Kinds) > 1 || o.Kinds[0] == "null":
		return "type: " + flowList(o.Kinds)
	case o.Kinds[0] != "string":
	case !o.notDates:
		return "type: string, format: date"
	case o.Name != "type" && len(o.values) > 1 && len(o.values) <= 8 && o.Pages >= 4*len(o.values):
		return "enum: " + flowList(slices.Sorted(maps.Keys(o.values)))
	}
	return "type: " + o.Kinds[0]
}

func flowList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = fields.Scalar(item)
		if strings.ContainsAny(item, ",[]{}:?") {
			quoted[i] = fields.Quote(item)
		}
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
