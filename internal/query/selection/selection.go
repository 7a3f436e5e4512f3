// Package selection chooses pages by every filter of list and search, and makes lists and tables of them.
//
// Package search has the filters that look at one page. This one adds the relations, which are about
// a page and others: what links to it, what names it, and what is like it. [Select] turns them into a
// part of a search's request, and [List] gives the rows of a list.
package selection

import (
	"context"
	"slices"

	"wikitool/internal/corpus"
	"wikitool/internal/query/links"
	"wikitool/internal/query/search"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// Filter has the fields of wiki.Filter, which describes them.
type Filter struct {
	Types, Tags, Paths, Where     []string
	LinksTo, LinkedFrom, Mentions []string
	Unlinked                      bool
	Similar                       string
}

// IsEmpty reports whether the filter lets every page pass.
func (f Filter) IsEmpty() bool {
	return len(f.Types)+len(f.Tags)+len(f.Paths)+len(f.Where)+len(f.relations()) == 0
}

// MayNeedLinks reports whether Select may ask for the graph.
func (f Filter) MayNeedLinks() bool {
	return len(f.relations()) > 0 || slices.ContainsFunc(f.Where, func(text string) bool {
		_, isFlag := parseFlagTest(text)
		return isFlag
	})
}

// Wiki is what a selection is made from.
type Wiki struct {
	// Snapshot has the pages to choose among.
	Snapshot *corpus.Snapshot
	// Scope is the part of the wiki that was asked for.
	Scope corpus.Scope
	// Graph returns the links of the wiki's pages. With sources in the scope, that is of another snapshot.
	Graph func() (*links.Graph, error)
	// Host is set for a list block, and is the page that holds it. That page is left out, and so are
	// the links of every list block, since lists that count each other might never settle.
	Host relpath.Wiki
}

// Selection is a filter whose relations have been worked out.
type Selection struct {
	// Filter and Among go into a search.Request.
	Filter search.Filter
	Among  map[int]float64
	// Names are those that a page had to mention.
	Names []string
	// HasSimilarity is true if the scores in Among say how similar each page is.
	HasSimilarity bool

	compiled *search.CompiledFilter
	folder   relpath.Wiki
	// tests are the relations that need only a file's path.
	tests []func(relpath.Wiki) bool
	// coversOtherFiles is true if the relations are such that a file which is no text can pass them.
	coversOtherFiles bool
}

// Select works a filter out.
func Select(ctx context.Context, w Wiki, f Filter) (*Selection, error) {
	q := Query{Filter: f}
	relations, err := q.takeFlagTests(ctx, w.Snapshot)
	if err != nil {
		return nil, err
	}
	if len(q.Fields) > 0 || q.CountBy != "" {
		return nil, invalidFilter("fields and count-by are not for a search").Then("Use list.")
	}
	return selectIn(ctx, w, q, relations)
}

func selectIn(ctx context.Context, w Wiki, q Query, relations []relation) (*Selection, error) {
	sel := &Selection{Filter: search.Filter{Types: q.Types, Tags: q.Tags, Paths: q.Paths, Where: q.Where}, folder: q.Folder}
	var err error
	sel.compiled, err = sel.Filter.Compile()
	if err != nil || len(relations) == 0 {
		return sel, err
	}
	g, err := w.Graph()
	if err != nil {
		return nil, err
	}
	// Those that read pages come last, and so read fewer.
	slices.SortStableFunc(relations, func(a, b relation) int { return int(a.kind) - int(b.kind) })
	r := &relater{Wiki: w, graph: g, sel: sel}
	sel.coversOtherFiles = true
	for _, rel := range relations {
		if err := r.add(ctx, rel); err != nil {
			return nil, err
		}
		sel.coversOtherFiles = sel.coversOtherFiles && (rel.kind == unlinked || rel.kind == linkedFrom)
	}
	scores := sel.Among
	sel.Among = map[int]float64{}
	for i := range w.Snapshot.Len() {
		if sel.passesTests(w.Snapshot.Path(i)) {
			sel.Among[i] = scores[i]
		}
	}
	return sel, nil
}

func (sel *Selection) passesTests(file relpath.Wiki) bool {
	fails := func(test func(relpath.Wiki) bool) bool { return !test(file) }
	return (sel.folder == "" || glob.Under(file, sel.folder)) && !slices.ContainsFunc(sel.tests, fails)
}

// Notes say why a selection may be empty, other than that nothing fits.
func (sel *Selection) Notes(w Wiki) []string {
	s := w.Snapshot
	if w.Scope != corpus.Sources || s.Len() > 0 {
		return sel.Filter.Unmatched(s)
	}
	switch {
	case len(s.OtherSources()) > 0:
		return []string{"no file under `sources` is text"}
	case len(s.Ignored().Sources) > 0:
		return []string{"git ignores the files under `sources`, and only the command line reads those, as they are now"}
	}
	return []string{"the wiki has no files under `sources`, a setting that names their folders"}
}
