package selection

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/parallel"
	"wikitool/internal/query/search"
	"wikitool/internal/text/near"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// Query is a request for a list.
type Query struct {
	// Folder, if set, must hold the pages.
	Folder relpath.Wiki
	Filter
	Sort string
	// Fields name the columns. Each entry may have several, with commas between.
	Fields []string
	// CountBy, if set, is the field whose values are counted.
	CountBy string
}

// Result is all that passed, in order.
type Result struct {
	Rows []Row
	// Fields and CountBy are the query's, with those that it had among its tests.
	Fields  []string
	CountBy string
	// HasSimilarity is true if the rows have one.
	HasSimilarity bool
	Notes         []string
}

// Row is a page, or a source that is no text.
type Row struct {
	Path       relpath.Wiki
	Similarity float64

	// snapshot is nil for a file that has not been read.
	snapshot *corpus.Snapshot
	number   int
}

// Page returns the row's head, as corpus.Snapshot.Head does. It is read only now, since most of a long list is never shown.
func (r Row) Page() *page.Page {
	if r.snapshot == nil {
		return stubFor(r.Path)
	}
	return r.snapshot.Head(r.number)
}

// List returns what passes a query.
func List(ctx context.Context, w Wiki, q Query) (*Result, error) {
	s := w.Snapshot
	relations, err := q.takeFlagTests(ctx, s)
	if err != nil {
		return nil, err
	}
	res := &Result{Fields: splitNames(q.Fields), CountBy: strings.TrimSpace(q.CountBy), Notes: []string{}}
	if res.CountBy != "" && len(res.Fields) > 0 {
		return nil, fault.Usage(fault.CodeUsage, "fields and count-by exclude each other").Then("Ask for one of them.")
	}
	sel, err := selectIn(ctx, w, q, relations)
	if err != nil {
		return nil, err
	}
	found, err := search.Run(ctx, s, search.Request{Filter: sel.Filter, Among: sel.Among, Sort: q.Sort})
	if err != nil {
		return nil, err
	}
	res.HasSimilarity = sel.HasSimilarity
	for _, h := range found.Hits {
		file := s.Path(h.Page)
		isInScope := w.Scope != corpus.Sources || s.Config.IsSource(file)
		if isInScope && file != w.Host && sel.passesTests(file) {
			res.Rows = append(res.Rows, Row{Path: file, Similarity: h.Score, snapshot: s, number: h.Page})
		}
	}
	hasSources := w.Scope == corpus.Sources || w.Scope == corpus.All
	if hasSources && (sel.coversOtherFiles || w.Host != "") {
		res.addOtherSources(s, sel, q.Sort)
	}
	if len(res.Rows) == 0 {
		res.Notes = sel.Notes(w)
		return res, nil
	}
	if res.CountBy != "" {
		// They are about to be counted one by one.
		if err := parallel.For(ctx, len(res.Rows), func(_, i int) { res.Rows[i].Page() }); err != nil {
			return nil, err
		}
	}
	return res, res.noteUnknownFields(ctx, s)
}

func splitNames(lists []string) []string {
	var names []string
	for name := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		if name := strings.TrimSpace(name); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (res *Result) addOtherSources(s *corpus.Snapshot, sel *Selection, order string) {
	for _, file := range s.OtherSources() {
		if sel.passesTests(file) && sel.compiled.Accepts(stubFor(file)) {
			res.Rows = append(res.Rows, Row{Path: file})
		}
	}
	// In any other order they come last, as pages without the field do.
	if by, isReversed := strings.CutPrefix(order, "-"); by == "" || by == "path" {
		slices.SortFunc(res.Rows, func(a, b Row) int { return cmp.Compare(a.Path, b.Path) })
		if isReversed {
			slices.Reverse(res.Rows)
		}
	}
}

// noteUnknownFields names a column that no page has, since a mistyped one would look like a true answer.
func (res *Result) noteUnknownFields(ctx context.Context, s *corpus.Snapshot) error {
	const first = 100
	for _, name := range splitNames(append([]string{res.CountBy}, res.Fields...)) {
		hasIt := func(r Row) bool { return len(FieldOf(r.Page(), name).Scalars()) > 0 }
		if slices.ContainsFunc(res.Rows[:min(len(res.Rows), first)], hasIt) {
			continue
		}
		heads, err := s.Heads(ctx)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(res.Rows, hasIt) {
			continue
		}
		keys := map[string]bool{}
		for _, p := range heads {
			for _, field := range p.Fields.Items {
				keys[field.Key] = true
			}
		}
		delete(keys, name)
		hint := near.Hint(name, slices.Collect(maps.Keys(keys)))
		res.Notes = append(res.Notes, fmt.Sprintf("none of these pages has the field %q%s", plain.Clip(name, 100), hint))
	}
	return nil
}
