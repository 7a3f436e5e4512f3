package lint

import (
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/query/pagetype"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

func orphan(c *pageCheck) {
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
		for _, to := range r.Outgoing(from) {
			linked[to] = true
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
	if file.Dir() == "." {
		fixtures = append(fixtures, "home", "summary", "changelog", "license", "contributing")
	}
	isSpec := glob.Under(file, r.cfg.Types) && pagetype.IsSpec(r.cfg, r.Page(i))
	return !IsIndex(file) && !slices.Contains(fixtures, name) && !page.IsTemplate(file) && !isSpec
}
