package lint

import (
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/query/pagetype"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

func orphan(c *pageCheck) {
	if site := c.Snapshot.Sites.Of(c.page.Path); site != nil && site.ListsEveryPage {
		return
	}
	if !c.linked()[c.number] && c.isContent(c.number) {
		c.report(1, 1, "", "no page links here; link to it from a related page")
	}
}

func (r *run) findLinked() []bool {
	linked := make([]bool, r.Snapshot.Len())
	for from := range linked {
		// An index or a log links to nearly everything, which says nothing.
		if name := r.Snapshot.Path(from); IsIndex(name) || strings.EqualFold(page.Name(name), "log") {
			continue
		}
		for _, to := range r.Written(from) {
			linked[to] = true
		}
	}
	for _, listing := range r.Listings() {
		for _, e := range listing.Edges {
			if e.Page != links.NoPage {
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

// isContent reports whether page i is one that readers should be led to, rather
// than an entrance, a template or a file that tools look for by name.
func (r *run) isContent(i int) bool {
	file := r.Snapshot.Path(i)
	name := strings.ToLower(page.Name(file))
	fixtures := []string{"readme", "log", "agents", "claude", "gemini", "skill", "_sidebar", "_footer"}
	if site := r.Snapshot.Sites.Of(file); file.Dir() == "." || site != nil && r.Snapshot.Sites.WikiPath(site.Folder) == file.Dir() {
		fixtures = append(fixtures, "home", "summary", "changelog", "license", "contributing")
	}
	isSpec := glob.Under(file, r.cfg.Types) && pagetype.IsSpec(r.cfg, r.Page(i))
	return !IsIndex(file) && !slices.Contains(fixtures, name) && !r.isTemplate(file) && !isSpec
}

// isTemplate tells from a page's path alone, so that no page need be read.
func (r *run) isTemplate(file relpath.Wiki) bool {
	site := r.Snapshot.Sites.Of(file)
	return page.InTemplateFolder(file) || site != nil && site.IsAuxiliary
}
