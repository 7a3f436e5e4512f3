package wiki

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"path"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/parallel"
	"wikitool/internal/query/selection"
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
	// Fields name those to give with each page. A name may be a dotted path, or several with commas between.
	Fields []string
	// CountBy, if set, asks for the values of that field, or of "tags", in place of the pages.
	CountBy string
	// Window has no limit by default. With CountBy, it selects among the values.
	Window
}

// ListResult is a list of pages, or of the values of a field.
type ListResult struct {
	// Total counts all the pages that pass.
	Total int        `json:"total"`
	Pages []PageInfo `json:"pages"`
	// Counts is set for a CountBy, with the commonest value first. Values counts all of them, and Without the pages that have none.
	Counts     []ValueCount `json:"counts,omitzero"`
	Values     int          `json:"values,omitempty"`
	Without    int          `json:"without,omitempty"`
	NextOffset *int         `json:"next_offset"`
	// Notes are as in a SearchResult.
	Notes []string `json:"notes"`
	Stamp

	table *selection.Table
}

// PageInfo names a page.
type PageInfo struct {
	Path  string `json:"path"`
	Title string `json:"title"`
	Type  string `json:"type"`
	// Fields is set if some were asked for. It is a pointer so that a PageInfo can be compared.
	Fields *Fields `json:"fields,omitempty"`
	// Similarity is set for a filter with Similar. It is 1 for a copy.
	Similarity float64 `json:"similarity,omitempty"`
}

// Fields holds the JSON of each field that was asked for, which is null if the page lacks it.
type Fields map[string]json.RawMessage

// ValueCount is the number of pages that have a value.
type ValueCount struct {
	Value string `json:"value"`
	Pages int    `json:"pages"`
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
	q := selection.Query{
		Folder: relpath.Wiki(path.Clean(strings.TrimLeft(req.Folder, "/"))),
		Filter: selection.Filter(req.Filter), Sort: req.Sort, Fields: req.Fields, CountBy: req.CountBy,
	}
	return withSelectable(ctx, w, scope, req.At, q.Filter, func(from selection.Wiki) (*ListResult, error) {
		if err := checkPaths(from.Snapshot, q.Folder); err != nil {
			return nil, err
		}
		found, err := selection.List(ctx, from, q)
		if err != nil {
			return nil, err
		}
		res := &ListResult{Total: len(found.Rows), Pages: []PageInfo{}, Notes: found.Notes, Stamp: stampOf(from.Snapshot)}
		if found.CountBy != "" {
			res.showCounts(found, req.Window)
			return res, nil
		}
		return res, res.showPages(ctx, found, req.Window)
	})
}

func (r *ListResult) showPages(ctx context.Context, found *selection.Result, window Window) error {
	rows := applyWindow(window, found.Rows)
	r.Pages = make([]PageInfo, len(rows))
	problems := make([]error, len(rows))
	err := parallel.For(ctx, len(rows), func(_, i int) { r.Pages[i], problems[i] = infoOfRow(found, rows[i]) })
	if err := cmp.Or(err, errors.Join(problems...)); err != nil {
		return err
	}
	fitWindow(window, r, &r.Pages, &r.NextOffset, r.Total)
	columns := found.Fields
	if len(columns) == 0 {
		columns = []string{"type"}
	}
	r.table = selection.TableOfPages(rows[:len(r.Pages)], columns)
	return nil
}

func infoOfRow(found *selection.Result, row selection.Row) (PageInfo, error) {
	info := infoOf(row.Page())
	if found.HasSimilarity {
		info.Similarity = math.Round(row.Similarity*100) / 100
	}
	if len(found.Fields) > 0 {
		info.Fields = &Fields{}
	}
	for _, name := range found.Fields {
		data, err := plain.JSON(selection.FieldOf(row.Page(), name).Data())
		if err != nil {
			return info, err
		}
		(*info.Fields)[name] = data
	}
	return info, nil
}

func (r *ListResult) showCounts(found *selection.Result, window Window) {
	counts, without := found.Counts()
	r.Values = len(counts)
	r.Without = without
	r.Counts = []ValueCount{}
	shown := applyWindow(window, counts)
	for _, c := range shown {
		r.Counts = append(r.Counts, ValueCount(c))
	}
	fitWindow(window, r, &r.Counts, &r.NextOffset, r.Values)
	r.table = selection.TableOfCounts(shown[:len(r.Counts)])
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
