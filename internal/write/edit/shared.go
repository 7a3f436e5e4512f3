package edit

import (
	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/text/relpath"
)

// listSharedXrefs names the cross-references of included files that a move breaks in only some documents.
// Each starts from the document that includes it, and can be rewritten for one alone.
func (m *mover) listSharedXrefs(after *links.Graph) {
	includes := map[int][]int{}
	isIncluded := map[int]bool{}
	for i, p := range m.before.Pages() {
		for k, ref := range p.Refs {
			if edge := m.before.Edges(i)[k]; ref.Kind == page.Include && edge.Page != links.NoPage {
				includes[i] = append(includes[i], edge.Page)
				isIncluded[edge.Page] = true
			}
		}
	}
	for i, document := range m.before.Pages() {
		if isIncluded[i] || page.SyntaxOf(document.Path) != page.AsciiDoc {
			continue
		}
		seen := map[int]bool{}
		for queue := includes[i]; len(queue) > 0; queue = queue[1:] {
			if n := queue[0]; !seen[n] {
				seen[n] = true
				m.listXrefsIn(document.Path, m.before.Page(n), after)
				queue = append(queue, includes[n]...)
			}
		}
	}
}

// listXrefsIn names those of one included file that no longer lead where they did from a document.
func (m *mover) listXrefsIn(document relpath.Wiki, included *page.Page, after *links.Graph) {
	file := m.moved(included.Path)
	n, isPage := after.Snapshot.Find(file)
	if !isPage || len(after.Page(n).Refs) != len(included.Refs) {
		return
	}
	for k, oldRef := range included.Refs {
		newRef := after.Page(n).Refs[k]
		// The move has looked after it for the document from which it was read.
		isChecked := oldRef.Dir == document.Dir() && newRef.Dir == m.moved(document).Dir()
		if oldRef.Kind != page.Xref || oldRef.Target == "" || isChecked {
			continue
		}
		oldRef.Dir = document.Dir()
		newRef.Dir = m.moved(document).Dir()
		old := m.before.Resolve(included.Path, oldRef)
		now := after.Resolve(file, newRef)
		if old.Found() && (now.File != m.moved(old.File) || now.Match > old.Match) {
			m.res.skip(file, "%s:%d: %s no longer leads to %s where %s includes it; change it by hand",
				file, newRef.Line, newRef, m.moved(old.File), m.moved(document))
		}
	}
}
