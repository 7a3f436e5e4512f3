package wiki

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/query/code"
	"wikitool/internal/query/links"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// CodeRequest is a question about the repository's code.
type CodeRequest struct {
	// Op is [OpSearch], [OpShow], [OpCallers], [OpCallees], [OpImpact] or [OpExplore].
	Op string
	// Symbol is Name, Type.Method or path#Type.Method, or for a search, a part of a name.
	Symbol string
	// Depth is how many calls are followed. The default is 1, and 3 for an impact.
	Depth int
	// Since starts an impact from all that has changed since a git revision, a date, or a span such as "7d".
	Since string
	// Window has no limit by default.
	Window
}

// CodeResult is the answer. Paths are from the wiki's root.
type CodeResult struct {
	// Symbol is set by show and explore.
	Symbol     *SymbolDetail `json:"symbol,omitempty"`
	Total      int           `json:"total"`
	Results    []Symbol      `json:"results"`
	NextOffset *int          `json:"next_offset"`
	// Callers and Callees are set by explore, and Pages by impact and explore.
	Callers []Symbol   `json:"callers,omitzero"`
	Callees []Symbol   `json:"callees,omitzero"`
	Pages   []Citation `json:"pages,omitzero"`
	// Notes say what was left out, and what may be out of date.
	Notes []string `json:"notes"`
	Stamp
}

// Symbol is a declaration.
type Symbol struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	Path string `json:"path"`
	Line int    `json:"line"`
	// Depth counts the calls between it and the start.
	Depth int `json:"depth,omitempty"`
	// Dynamic is true if one of those calls goes through an interface.
	Dynamic bool `json:"dynamic,omitempty"`
}

// SymbolDetail is a declaration with its text.
type SymbolDetail struct {
	Symbol
	Signature string `json:"signature"`
	Comment   string `json:"comment"`
	Source    string `json:"source"`
}

// Citation is a section of a page that cites code.
type Citation struct {
	Path   string `json:"path"`
	Anchor string `json:"anchor"`
}

// Code answers from the call graph. It gives source only from files of the repository that git does not ignore.
func (w *Wiki) Code(ctx context.Context, req CodeRequest) (*CodeResult, error) {
	switch {
	case !slices.Contains([]string{OpSearch, OpShow, OpCallers, OpCallees, OpImpact, OpExplore}, req.Op):
		return nil, fault.Usage(fault.CodeUsage, "there is no operation %q", plain.Clip(req.Op, 50)).
			Then("Choose search, show, callers, callees, impact or explore.")
	case (req.Symbol == "") == (req.Since == "") || req.Since != "" && req.Op != OpImpact || req.Depth < 0:
		return nil, fault.Usage(fault.CodeUsage, "name one symbol or, for an impact, one revision, with a depth of 1 or more").
			Then("A symbol is Name, Type.Method or path#Type.Method.")
	}
	if err := req.check(); err != nil {
		return nil, err
	}
	if err := w.needCheckout("the call graph"); err != nil {
		return nil, err
	}
	return withSnapshot(ctx, w, corpus.Pages, "", func(s *corpus.Snapshot) (*CodeResult, error) {
		g, err := code.Load(ctx, s, w.loader.MayWriteCache())
		if err != nil {
			return nil, err
		}
		q := &codeQuery{
			Wiki:     w,
			snapshot: s,
			graph:    g,
			req:      req,
			res:      &CodeResult{Results: []Symbol{}, Notes: []string{}, Stamp: stampOf(s)},
		}
		return q.res, q.run(ctx)
	})
}

type codeQuery struct {
	*Wiki
	snapshot *corpus.Snapshot
	graph    *code.Graph
	req      CodeRequest
	res      *CodeResult
}

// mostInExplore is how many of each list an explore shows.
const mostInExplore = 10

func asReached(symbols []int) []code.Reached {
	list := make([]code.Reached, len(symbols))
	for i, n := range symbols {
		list[i].Symbol = n
	}
	return list
}

func (q *codeQuery) run(ctx context.Context) error {
	start, err := q.findStart(ctx)
	if err != nil {
		return err
	}
	found, err := q.follow(ctx, start)
	if err != nil {
		return err
	}
	res := q.res
	if q.req.Op == OpShow || q.req.Op == OpExplore {
		q.detail(ctx, start.Symbols)
	}
	if q.req.MaxBytes > 0 {
		res.Pages = firstOf(res, "pages", res.Pages, 3*mostInExplore)
	}
	res.Total = len(found)
	res.Results = q.describe(applyWindow(q.req.Window, found))
	// A call may have come or gone in any such file, so each of them weakens any answer.
	if stale := slices.Sorted(maps.Keys(q.graph.Outdated)); len(stale) > 0 {
		note := "changed since the index was made, so this may be out of date: " + plain.List(stale, 5) + "; run `wikitool code index`"
		res.Notes = append(res.Notes, note)
	}
	fitWindow(q.req.Window, res, &res.Results, &res.NextOffset, res.Total)
	return nil
}

// findStart returns the symbols that the request names, or all that has changed since its revision.
func (q *codeQuery) findStart(ctx context.Context) (*code.Changes, error) {
	switch {
	case q.req.Op == OpSearch:
		return &code.Changes{Symbols: q.graph.Search(q.req.Symbol)}, nil
	case q.req.Since == "":
		symbols, err := q.graph.Find(q.req.Symbol, q.snapshot.WikiPath)
		return &code.Changes{Symbols: symbols}, err
	case q.snapshot.Repo == nil:
		return nil, git.NotRepository(q.Root())
	}
	commit, err := q.snapshot.Repo.CommitBefore(ctx, q.req.Since)
	if err != nil {
		return nil, err
	}
	return q.graph.Since(ctx, q.snapshot, commit)
}

// follow returns the symbols that the operation lists. For an impact or an explore, it fills in the other lists too.
func (q *codeQuery) follow(ctx context.Context, start *code.Changes) ([]code.Reached, error) {
	own := asReached(start.Symbols)
	switch q.req.Op {
	case OpSearch, OpShow:
		return own, nil
	case OpCallers:
		return q.graph.Callers(start.Symbols, cmp.Or(q.req.Depth, 1)), nil
	case OpCallees:
		return q.graph.Callees(start.Symbols, cmp.Or(q.req.Depth, 1)), nil
	}
	callers := q.graph.Callers(start.Symbols, cmp.Or(q.req.Depth, 3))
	callers = slices.DeleteFunc(callers, func(r code.Reached) bool { return slices.Contains(start.Symbols, r.Symbol) })
	affected := slices.Concat(own, callers)
	if err := q.findCitations(ctx, start, affected); err != nil {
		return nil, err
	}
	switch {
	case q.req.Op == OpExplore:
		res := q.res
		res.Callers = q.describe(firstOf(res, "callers", q.graph.Callers(start.Symbols, 1), mostInExplore))
		res.Callees = q.describe(firstOf(res, "callees", q.graph.Callees(start.Symbols, 1), mostInExplore))
		res.Pages = firstOf(res, "pages", res.Pages, mostInExplore)
		return own, nil
	case q.req.Since == "":
		return callers, nil
	}
	return affected, nil
}

// firstOf returns the start of a list, and notes in the result how many of what it leaves out.
func firstOf[T any](res *CodeResult, what string, list []T, most int) []T {
	if len(list) > most {
		res.Notes = append(res.Notes, "+"+plain.Number(len(list)-most)+" more "+what)
	}
	return list[:min(len(list), most)]
}

func (q *codeQuery) describe(found []code.Reached) []Symbol {
	list := make([]Symbol, len(found))
	for i, r := range found {
		s := q.graph.Symbols[r.Symbol]
		list[i] = Symbol{Name: s.Name, Kind: s.Kind, Path: string(q.snapshot.WikiPath(s.Path)), Line: s.Line, Depth: r.Depth, Dynamic: r.Dynamic}
	}
	return list
}

func (q *codeQuery) detail(ctx context.Context, numbers []int) {
	s := q.graph.Symbols[numbers[0]]
	data, _ := q.snapshot.ReadRepoFile(ctx, s.Path) // a file that has gone has no source
	lines := textfile.NewLines(string(data))
	parts := []string{}
	for _, n := range numbers {
		s.Last = q.graph.Symbols[n].Last
		parts = append(parts, lines.Range(q.graph.Symbols[n].First, s.Last))
	}
	source := strings.ToValidUTF8(textfile.LF(strings.Join(parts, "\n")), "\uFFFD")
	limit := len(source)
	if q.req.Op == OpExplore {
		limit = ReplySize / 5
	} else if q.req.MaxBytes > 0 {
		limit = q.req.MaxBytes / 2
	}
	if len(source) > limit {
		q.res.Notes = append(q.res.Notes, "the source is cut short; it runs to line "+plain.Number(s.Last))
	}
	q.res.Symbol = &SymbolDetail{
		Symbol:    q.describe(asReached(numbers))[0],
		Signature: s.Signature,
		Comment:   s.Comment,
		Source:    plain.Clip(source, limit),
	}
}

// findCitations lists the sections that cite any of the symbols, or code that has changed or gone.
func (q *codeQuery) findCitations(ctx context.Context, changes *code.Changes, symbols []code.Reached) error {
	g, err := links.Build(ctx, q.snapshot)
	if err != nil {
		return err
	}
	byFile := map[relpath.Repo][]code.Symbol{}
	for _, r := range symbols {
		s := q.graph.Symbols[r.Symbol]
		byFile[s.Path] = append(byFile[s.Path], s)
	}
	for _, s := range changes.Gone {
		byFile[s.Path] = append(byFile[s.Path], s)
	}
	q.res.Pages = []Citation{}
	for i, p := range g.Pages() {
		for n, ref := range p.Refs {
			cited, ok := code.CitationOf(p.Path, ref, g.Edges(i)[n])
			if !g.Edges(i)[n].Found() {
				// The file itself may be what has gone.
				cited.File = p.Path.Dir().Join(ref.Target)
				ok = changes.Files[q.snapshot.RepoPath(cited.File)]
			}
			file := q.snapshot.RepoPath(cited.File)
			if !ok || !isAffected(cited.Fragment, byFile[file], changes.Files[file]) {
				continue
			}
			c := Citation{Path: string(p.Path)}
			if k := p.SectionAt(ref.Line); k != page.NoSection {
				c.Anchor = p.Sections[k].Anchor
			}
			q.res.Pages = append(q.res.Pages, c)
		}
	}
	q.res.Pages = slices.Compact(q.res.Pages)
	return nil
}

// isAffected reports whether the fragment of a citation covers any of a file's symbols.
// One that cites lines, or the whole file, is also affected by any change to the file.
func isAffected(fragment string, symbols []code.Symbol, fileChanged bool) bool {
	first, last, isRange := code.LineRange(fragment)
	if fileChanged && (fragment == "" || isRange) {
		return true
	}
	return slices.ContainsFunc(symbols, func(s code.Symbol) bool {
		inRange := isRange && s.First <= last && s.Last >= first
		return fragment == "" || inRange || s.Name == fragment || strings.HasSuffix(s.Name, "."+fragment)
	})
}
