package wiki

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"sort"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/query/code"
	"wikitool/internal/query/links"
	"wikitool/internal/text/plain"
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
	// Since starts an impact from all that has changed since a git revision.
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
		return nil, fault.Usage(fault.CodeUsage, "there is no operation %q", plain.Clip(req.Op, 50)).Then("Choose search, show, callers, callees, impact or explore.")
	case (req.Symbol == "") == (req.Since == "") || req.Since != "" && req.Op != OpImpact || req.Depth < 0:
		return nil, fault.Usage(fault.CodeUsage, "name one symbol or, for an impact, one revision, with a depth of 1 or more").Then("A symbol is Name, Type.Method or path#Type.Method.")
	}
	if err := req.check(); err != nil {
		return nil, err
	}
	return withSnapshot(ctx, w, corpus.Pages, "", func(s *corpus.Snapshot) (*CodeResult, error) {
		g, err := code.Load(ctx, s, w.loader.MayWriteCache())
		if err != nil {
			return nil, err
		}
		q := &codeQuery{Wiki: w, snapshot: s, graph: g, req: req, res: &CodeResult{Results: []Symbol{}, Notes: []string{}, Stamp: stampOf(s)}}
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

func (q *codeQuery) run(ctx context.Context) (err error) {
	g, res, op := q.graph, q.res, q.req.Op
	changes := &code.Changes{}
	switch {
	case op == OpSearch:
		changes.Symbols = g.Search(q.req.Symbol)
	case q.req.Since == "":
		changes.Symbols, err = g.Find(q.req.Symbol, q.snapshot.WikiPath)
	case q.snapshot.Repo == nil:
		err = git.NotRepository(q.Root())
	default:
		var commit string
		if commit, err = q.snapshot.Repo.Commit(ctx, q.req.Since); err == nil {
			changes, err = g.Since(ctx, q.snapshot, commit)
		}
	}
	if err != nil {
		return err
	}
	start := changes.Symbols
	found := asReached(start)
	switch op {
	case OpCallers, OpCallees:
		found = g.Walk(start, op == OpCallers, cmp.Or(q.req.Depth, 1))
	case OpImpact, OpExplore:
		callers := slices.DeleteFunc(g.Walk(start, true, cmp.Or(q.req.Depth, 3)), func(r code.Reached) bool { return slices.Contains(start, r.Symbol) })
		if err := q.cite(ctx, changes, slices.Concat(found, callers)); err != nil {
			return err
		}
		if op == OpExplore {
			res.Callers, res.Callees = q.describe(firstOf(res, "callers", g.Walk(start, true, 1), mostInExplore)), q.describe(firstOf(res, "callees", g.Walk(start, false, 1), mostInExplore))
			res.Pages = firstOf(res, "pages", res.Pages, mostInExplore)
		} else if found = append(found, callers...); q.req.Since == "" {
			found = callers
		}
	}
	if op == OpShow || op == OpExplore {
		q.detail(ctx, start)
	}
	if q.req.MaxBytes > 0 {
		res.Pages = firstOf(res, "pages", res.Pages, 3*mostInExplore)
	}
	res.Total, res.Results = len(found), q.describe(applyWindow(q.req.Window, found))
	// A call may have come or gone in any such file, so each of them weakens any answer.
	if stale := slices.Sorted(maps.Keys(g.Outdated)); len(stale) > 0 {
		res.Notes = append(res.Notes, "changed since the index was made, so this may be out of date: "+plain.List(stale, 5)+"; run `wikitool code index`")
	}
	fitWindow(q.req.Window, res, &res.Results, &res.NextOffset, res.Total)
	return nil
}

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
		list[i] = Symbol{s.Name, s.Kind, q.snapshot.WikiPath(s.Path), s.Line, r.Depth, r.Dynamic}
	}
	return list
}

func (q *codeQuery) detail(ctx context.Context, numbers []int) {
	s := q.graph.Symbols[numbers[0]]
	data, _ := q.snapshot.ReadRepoFile(ctx, s.Path) // a file that has gone has no source
	lines, parts := textfile.NewLines(string(data)), []string{}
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
	q.res.Symbol = &SymbolDetail{q.describe(asReached(numbers))[0], s.Signature, s.Comment, plain.Clip(source, limit)}
}

// cite lists the sections that cite any of the symbols, or code that has changed or gone.
func (q *codeQuery) cite(ctx context.Context, changes *code.Changes, symbols []code.Reached) error {
	g, err := links.Build(ctx, q.snapshot)
	if err != nil {
		return err
	}
	byFile := map[string][]code.Symbol{}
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
			cited, ok := code.CitationOf(p.Path, ref, g.Edges[i][n])
			if !g.Edges[i][n].Found() {
				// The file itself may be what has gone.
				cited.File = path.Join(path.Dir(p.Path), ref.Target)
				ok = changes.Files[q.snapshot.RepoPath(cited.File)]
			}
			file := q.snapshot.RepoPath(cited.File)
			first, last, isRange := code.LineRange(cited.Fragment)
			touches := func(s code.Symbol) bool {
				return cited.Fragment == "" || isRange && s.First <= last && s.Last >= first || s.Name == cited.Fragment || strings.HasSuffix(s.Name, "."+cited.Fragment)
			}
			if !ok || !slices.ContainsFunc(byFile[file], touches) && (!changes.Files[file] || cited.Fragment != "" && !isRange) {
				continue
			}
			c := Citation{Path: p.Path}
			if k := sort.Search(len(p.Sections), func(k int) bool { return p.Sections[k].Line > ref.Line }); k > 0 {
				c.Anchor = p.Sections[k-1].Anchor
			}
			q.res.Pages = append(q.res.Pages, c)
		}
	}
	q.res.Pages = slices.Compact(q.res.Pages)
	return nil
}
