package lint

import (
	"slices"

	"wikitool/internal/text/relpath"
)

// wikiIndex is the front index, and the pages that it lists itself or through other indexes.
type wikiIndex struct {
	path   relpath.Wiki
	listed []bool
}

func unindexed(c *pageCheck) {
	if index := c.index(); index != nil && !index.listed[c.number] && c.isContent(c.page) {
		c.report(1, 1, "", "the page is not in the index; add it to "+string(index.path))
	}
}

// findIndex returns nil unless an index lists at least half of the pages. One
// that lists fewer is a front page, and promises nothing.
func (r *run) findIndex() *wikiIndex {
	index := &wikiIndex{listed: make([]bool, r.Snapshot.Len())}
	var queue []int
	for i, p := range r.Pages() {
		if dir := p.Path.Dir(); IsIndex(p.Path) && (dir == "." || dir == "wiki" || slices.Contains(r.cfg.Pages, dir)) {
			index.path = p.Path
			queue = append(queue, i)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, to := range r.Outgoing(queue[0]) {
			if !index.listed[to] && IsIndex(r.Page(to).Path) {
				queue = append(queue, to)
			}
			index.listed[to] = true
		}
	}
	if index.path == "" {
		return nil
	}
	listed := 0
	content := 0
	for i, p := range r.Pages() {
		if r.isContent(p) {
			content++
			if index.listed[i] {
				listed++
			}
		}
	}
	if 2*listed < content {
		return nil
	}
	return index
}
