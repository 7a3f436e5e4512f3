// Package listblock works out what a page's list block should hold.
//
// The block's comment has flags of the list command. [Content] gives the Markdown for them, and
// [Arguments] their places, for a move that must keep them right.
//
// Anyone who can edit a page can write such a comment. So it may only select among files that are in
// the wiki, and only in ways that give the same list in every checkout.
package listblock

import (
	"context"
	"strconv"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/query/links"
	"wikitool/internal/query/selection"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// request is what a block's flags ask for.
type request struct {
	selection.Query
	scope   corpus.Scope
	limit   int
	isTable bool
}

// Content returns the Markdown, with Unix line ends, for a block of the page at host.
func Content(ctx context.Context, g *links.Graph, host relpath.Wiki, flags string) (string, error) {
	req, err := parse(flags)
	if err != nil {
		return "", err
	}
	if req.Folder != "" && !g.Snapshot.HasFileOrFolder(req.Folder) {
		return "", invalid("the wiki has no folder %q", plain.Clip(string(req.Folder), 200))
	}
	w := selection.Wiki{Snapshot: g.Snapshot, Scope: req.scope, Graph: func() (*links.Graph, error) { return g, nil }, Host: host}
	found, err := selection.List(ctx, w, req.Query)
	if err != nil {
		return "", err
	}
	url := func(file relpath.Wiki) string { return g.MarkdownURL(host, file) }
	if found.CountBy != "" {
		counts, _ := found.Counts()
		return selection.TableOfCounts(first(counts, req.limit)).Markdown(url), nil
	}
	rows := first(found.Rows, req.limit)
	switch {
	case len(found.Fields) > 0:
		return selection.TableOfPages(rows, found.Fields).Markdown(url), nil
	case req.isTable:
		return selection.TableOfPages(rows, []string{"type"}).Markdown(url), nil
	}
	return selection.TableOfPages(rows, nil).MarkdownList(url), nil
}

func first[T any](items []T, limit int) []T {
	if limit == 0 {
		return items
	}
	return items[:min(len(items), limit)]
}

func parse(flags string) (*request, error) {
	arguments, err := Arguments(flags)
	if err != nil {
		return nil, err
	}
	req := &request{scope: corpus.Pages}
	for _, a := range arguments {
		if err := req.take(a); err != nil {
			return nil, err
		}
	}
	needsText := len(req.Types)+len(req.Tags)+len(req.Where)+len(req.LinksTo)+len(req.Mentions)+len(req.Fields) > 0 ||
		req.Similar+req.CountBy != ""
	if req.scope == corpus.Sources && (needsText || req.Sort != "" && strings.TrimPrefix(req.Sort, "-") != "path") {
		return nil, invalid("here, --in sources goes only with a folder, --path, --unlinked, --linked-from and --limit")
	}
	return req, nil
}

func (req *request) take(a Argument) error {
	lists := map[string]*[]string{
		"type": &req.Types, "tag": &req.Tags, "path": &req.Paths, "where": &req.Where,
		"links-to": &req.LinksTo, "linked-from": &req.LinkedFrom, "mentions": &req.Mentions, "fields": &req.Fields,
	}
	if list := lists[a.Flag]; list != nil {
		*list = append(*list, a.Value)
		return nil
	}
	switch a.Flag {
	case Folder:
		if req.Folder != "" {
			return invalid("%q is a second folder; put quotes around a value with spaces", plain.Clip(a.Value, 200))
		}
		req.Folder = relpath.Wiki(".").Join(a.Value)
	case unlinkedFlag:
		req.Unlinked = true
	case "similar":
		req.Similar = a.Value
	case "count-by":
		req.CountBy = a.Value
	default:
		return req.takeSetting(a)
	}
	return nil
}

// takeSetting takes a flag of which only some values are allowed.
func (req *request) takeSetting(a Argument) error {
	switch a.Flag {
	case "sort":
		if strings.TrimPrefix(a.Value, "-") == "modified" {
			return invalid("--sort modified may go by the files' times, which differ between checkouts; sort by a field, as in --sort=-updated")
		}
		req.Sort = a.Value
	case "limit":
		limit, err := strconv.Atoi(a.Value)
		if err != nil || limit < 0 {
			return invalid("--limit needs a whole number, not %q", plain.Clip(a.Value, 200))
		}
		req.limit = limit
	case "in":
		req.scope = corpus.Scope(a.Value)
		if req.scope != corpus.Pages && req.scope != corpus.Sources {
			return invalid("here, --in takes pages or sources")
		}
	case "format":
		if a.Value != "markdown" {
			return invalid("here, --format takes only markdown")
		}
		req.isTable = true
	}
	return nil
}

func invalid(format string, args ...any) error {
	return fault.Usage(fault.CodeFilter, format, args...)
}
