package links

import (
	"cmp"
	"maps"
	"slices"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// Wanted is a missing page.
type Wanted struct {
	// From is the path of one page that links to it.
	Name string
	From relpath.Wiki
	// Pages counts the pages that do.
	Pages int
}

// Wanted returns the missing pages, those that most pages link to first.
func (g *Graph) Wanted() []*Wanted {
	byName := map[string]*Wanted{}
	for i, p := range g.Pages() {
		for n, ref := range p.Refs {
			if g.Edges(i)[n].Match != Broken || ref.Has(page.Embed|page.FragmentOnly) || ref.Kind == page.Include {
				continue
			}
			name := page.Name(ref.Target)
			w := cmp.Or(byName[page.Fold(name)], &Wanted{Name: name})
			byName[page.Fold(name)] = w
			if w.From != p.Path {
				w.From = p.Path
				w.Pages++
			}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *Wanted) int { return cmp.Or(b.Pages-a.Pages, cmp.Compare(a.Name, b.Name)) })
}
