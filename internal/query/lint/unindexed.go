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
	if index := c.index(); index != nil && !index.listed[c.number] && c.isContent(c.number) {
		c.report(1, 1, "", "the page is not in the index; add it to "+string(index.path))
	}
}

// findIndex returns nil unless an index lists at least half of the pages. One
// that lists fewer is a front page, and promises nothing.
func (r *run) findIndex() *wikiIndex {
	index := &wikiIndex{listed: make([]bool, r.Snapshot.Len())}
	var queue []int
	for i := range index.listed {
		file := r.Snapshot.Path(i)
		if !IsIndex(file) {
			continue
		}
		if dir := file.Dir(); dir == "." || dir == "wiki" || slices.Contains(r.cfg.Pages, dir) {
			index.path = file
			queue = append(queue, i)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, to := range r.Outgoing(queue[0]) {
			if !index.listed[to] && IsIndex(r.Snapshot.Path(to)) {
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
	for i := range index.listed {
		if r.isContent(i) {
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
