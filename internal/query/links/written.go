package links

import (
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// A list block links to whatever passes its filters. That says nothing of whether a page is used, so
// this file has the links that a writer chose.

// Written is Outgoing without the pages that only a list block links to. The result must not be changed.
func (g *Graph) Written(i int) []int {
	var listed []int
	if g.kept != nil {
		listed = g.kept.Pages[i].OnlyListed
	} else {
		listed = onlyListed(g.Page(i), g.Edges(i))
	}
	if len(listed) == 0 {
		return g.Outgoing(i)
	}
	return slices.DeleteFunc(slices.Clone(g.Outgoing(i)), func(to int) bool {
		_, isListed := slices.BinarySearch(listed, to)
		return isListed
	})
}

// OtherFiles returns the files other than pages that page i links to or cites outside its list blocks, sorted.
// The result must not be changed.
func (g *Graph) OtherFiles(i int) []relpath.Wiki {
	if g.kept != nil {
		return g.kept.Pages[i].OtherFiles
	}
	return otherFiles(g.Page(i), g.Edges(i))
}

func onlyListed(p *page.Page, edges []Edge) []int {
	if len(p.ListBlocks) == 0 {
		return nil
	}
	isWritten := map[int]bool{NoPage: true}
	for k, ref := range p.Refs {
		if !ref.Has(page.InListBlock) {
			isWritten[edges[k].Page] = true
		}
	}
	var listed []int
	for _, e := range edges {
		if !isWritten[e.Page] && e.File != p.Path {
			listed = append(listed, e.Page)
		}
	}
	slices.Sort(listed)
	return slices.Compact(listed)
}

func otherFiles(p *page.Page, edges []Edge) []relpath.Wiki {
	var files []relpath.Wiki
	for k, e := range edges {
		if e.Page == NoPage && e.File != "" && !p.Refs[k].Has(page.InListBlock) {
			// A kept graph outlives the snapshot, of whose listing the path may be a part.
			files = append(files, relpath.Wiki(strings.Clone(string(e.File))))
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
