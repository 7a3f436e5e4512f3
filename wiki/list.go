package wiki

import (
	"context"
	"path"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/search"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// ListRequest selects pages to list.
type ListRequest struct {
	// Folder limits the list to a folder and all below it.
	Folder string
	Filter
	// Sort, In and At are as in a SearchRequest. The default order is by path.
	Sort, In, At string
	// Window has no limit by default.
	Window
}

// ListResult is a list of pages.
type ListResult struct {
	Total      int        `json:"total"`
	Pages      []PageInfo `json:"pages"`
	NextOffset *int       `json:"next_offset"`
	// Notes are as in a SearchResult.
	Notes []string `json:"notes"`
	Stamp
}

// PageInfo names a page.
type PageInfo struct {
	Path  string `json:"path"`
	Title string `json:"title"`
	Type  string `json:"type"`
}

func infoOf(p *page.Page) PageInfo {
	return PageInfo{Path: string(p.Path), Title: plain.Clip(p.Title, maxTitle), Type: plain.Clip(p.Type, maxTitle)}
}

// List returns the pages that pass a filter.
func (w *Wiki) List(ctx context.Context, req ListRequest) (*ListResult, error) {
	scope, err := scopeOf(req.In)
	if err != nil {
		return nil, err
	}
	if err := req.check(); err != nil {
		return nil, err
	}
	return withSnapshot(ctx, w, scope, req.At, func(s *corpus.Snapshot) (*ListResult, error) {
		folder := relpath.Wiki(path.Clean(strings.TrimLeft(req.Folder, "/")))
		if err := checkPaths(s, folder); err != nil {
			return nil, err
		}
		found, err := search.Run(ctx, s, search.Request{Filter: search.Filter(req.Filter), Sort: req.Sort})
		if err != nil {
			return nil, err
		}
		var pages []int
		for _, h := range found.Hits {
			if glob.Under(s.Path(h.Page), folder) {
				pages = append(pages, h.Page)
			}
		}
		res := &ListResult{Total: len(pages), Pages: []PageInfo{}, Notes: []string{}, Stamp: stampOf(s)}
		if res.Total == 0 {
			res.Notes = search.Filter(req.Filter).Unmatched(s)
		}
		for _, i := range applyWindow(req.Window, pages) {
			res.Pages = append(res.Pages, infoOf(s.Page(i)))
		}
		fitWindow(req.Window, res, &res.Pages, &res.NextOffset, res.Total)
		return res, nil
	})
}

// checkPaths reports a path that is neither a file nor a folder of the wiki.
func checkPaths(s *corpus.Snapshot, paths ...relpath.Wiki) error {
	for _, name := range paths {
		if !s.HasFileOrFolder(name) {
			return fault.Usage(fault.CodeNoSuchPage, "the wiki has no file or folder %q", plain.Clip(string(name), maxTitle)).
				Then("Give a path from the wiki's root; list shows them.")
		}
	}
	return nil
}
