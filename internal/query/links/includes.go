package links

import (
	"path"
	"slices"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// Includes returns the files that page i includes, and the pages that include it, in order.
func (g *Graph) Includes(i int) (files []relpath.Wiki, by []int) {
	seen := map[relpath.Wiki]bool{}
	for n, ref := range g.Page(i).Refs {
		if e := g.Edges(i)[n]; ref.Kind == page.Include && e.Found() && !seen[e.File] {
			seen[e.File] = true
			files = append(files, e.File)
		}
	}
	return files, g.includers(i)
}

// includers returns the pages that include page i, in order. The result must not be changed.
func (g *Graph) includers(i int) []int {
	if known, ok := g.includedBy.Load(i); ok {
		return known.([]int)
	}
	candidates := g.asciiDoc()
	if g.Snapshot.Sites != nil {
		candidates = g.Backlinks(i)
	}
	var by []int
	for _, from := range candidates {
		for n, ref := range g.Page(from).Refs {
			if ref.Kind == page.Include && g.Edges(from)[n].Page == i {
				by = append(by, from)
				break
			}
		}
	}
	g.includedBy.Store(i, by)
	return by
}

// Hosts returns the pages of sites that include page i as text. Its links start from each of those.
func (g *Graph) Hosts(i int) []int {
	if g.Snapshot.Sites == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(g.includers(i)), func(n int) bool {
		site := g.Snapshot.Sites.Of(g.Snapshot.Path(n))
		return site == nil || !site.IncludesAsText
	})
}

// Anchor says what a link's fragment names.
type Anchor struct {
	// Section is its index in the target page, or page.NoSection.
	Section int
	// IsFound is false for a dead link, and IsUnknown true if only a build could tell.
	IsFound, IsUnknown bool
	// DependsOnOthers is true if pages other than the target had a say.
	DependsOnOthers bool
}

// FindAnchor looks for the fragment of a reference that leads from a file to page i.
func (g *Graph) FindAnchor(from relpath.Wiki, ref page.Ref, i int) Anchor {
	sites := g.Snapshot.Sites
	site := sites.Of(g.Snapshot.Path(i))
	// Asciidoctor forgives nothing, and nor does a browser on a built site.
	isExact := ref.Kind == page.Xref || site.IsSameAs(sites.Of(from)) && site.HasExactAnchors && ref.Kind != page.Wikilink
	lookIn := func(n int) Anchor {
		p := g.Page(n)
		section, found := g.Anchors(n).Find(ref.Fragment)
		if !found || isExact && !g.Anchors(n).Exact(ref.Fragment) {
			return Anchor{Section: page.NoSection, IsUnknown: p.HasUnknownAnchors() || p.Size == 0 && p.Unreadable != ""}
		}
		return Anchor{Section: section, IsFound: true}
	}
	own := lookIn(i)
	if own.IsFound || own.IsUnknown || site == nil || page.SyntaxOf(g.Snapshot.Path(i)) != page.Markdown {
		return own
	}
	// In a site, a page has the anchors of what it includes, and a partial those of the pages that show it.
	own.DependsOnOthers = true
	queue := []int{i}
	if from == g.Snapshot.Path(i) {
		queue = append(queue, g.includers(i)...)
	}
	for seen := map[int]bool{}; len(queue) > 0 && !own.IsFound; queue = queue[1:] {
		n := queue[0]
		if seen[n] {
			continue
		}
		seen[n] = true
		other := lookIn(n)
		included, hasUnread := g.includedPages(n)
		own.IsFound = other.IsFound
		own.IsUnknown = own.IsUnknown || other.IsUnknown || hasUnread
		queue = append(queue, included...)
	}
	return own
}

// includedPages returns those that page i includes, and whether it includes any Markdown that is no page here.
func (g *Graph) includedPages(i int) (pages []int, hasUnread bool) {
	for n, ref := range g.Page(i).Refs {
		switch e := g.Edges(i)[n]; {
		case ref.Kind != page.Include:
		case e.Page != NoPage:
			pages = append(pages, e.Page)
		case page.SyntaxOf(ref.Target) != page.NoSyntax, path.Ext(ref.Target) == ".html":
			hasUnread = true
		}
	}
	return pages, hasUnread
}
