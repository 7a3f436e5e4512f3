package lint

import (
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/query/pagetype"
	"wikitool/internal/text/relpath"
)

func orphan(c *pageCheck) {
	if !c.linked()[c.number] && c.isContent(c.page) {
		c.report(1, 1, "", "no page links here; link to it from a related page")
	}
}

func (r *run) findLinked() []bool {
	linked := make([]bool, r.Snapshot.Len())
	for from, edges := range r.Edges {
		// An index or a log links to nearly everything, which says nothing.
		if name := r.Page(from).Path; IsIndex(name) || strings.EqualFold(page.Name(name), "log") {
			continue
		}
		for _, e := range edges {
			if e.Page != links.NoPage && e.Page != from {
				linked[e.Page] = true
			}
		}
	}
	return linked
}

// IsIndex reports whether a page is one that lists others.
func IsIndex(file relpath.Wiki) bool {
	return strings.EqualFold(strings.TrimPrefix(page.Name(file), "_"), "index")
}

// isContent reports whether p is a page that readers should be led to, rather
// than an entrance, a template or a file that tools look for by name.
func (r *run) isContent(p *page.Page) bool {
	name := strings.ToLower(page.Name(p.Path))
	fixtures := []string{"readme", "log", "agents", "claude", "gemini", "skill", "_sidebar", "_footer"}
	if p.Path.Dir() == "." {
		fixtures = append(fixtures, "home", "summary", "changelog", "license", "contributing")
	}
	return !IsIndex(p.Path) && !slices.Contains(fixtures, name) && !page.IsTemplate(p.Path) && !pagetype.IsSpec(r.cfg, p)
}
