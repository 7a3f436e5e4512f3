package links

import (
	"context"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/parallel"
	"wikitool/internal/text/relpath"
)

// Graph is a snapshot with every reference resolved. It is safe for concurrent use.
type Graph struct {
	*Resolver
	Snapshot *corpus.Snapshot
	// Edges holds, for each page, the target of each of its references.
	Edges [][]Edge

	numbers map[relpath.Wiki]int
	anchors []atomic.Pointer[page.Anchors]
	guesser func() *guesser
}

// Edge is a resolved reference.
type Edge struct {
	Target
	// Page is the number of the page that it shows, or NoPage.
	Page int
}

// NoPage marks an edge that does not lead to a page.
const NoPage = -1

// Build resolves all the references of a snapshot.
func Build(ctx context.Context, s *corpus.Snapshot) (*Graph, error) {
	g := Unresolved(s)
	return g, g.ResolveWhere(ctx, func(int) bool { return true })
}

// Unresolved returns a graph with no edges yet. It reads a page only when that is needed.
func Unresolved(s *corpus.Snapshot) *Graph {
	g := &Graph{
		Snapshot: s,
		Edges:    make([][]Edge, s.Len()),
		numbers:  make(map[relpath.Wiki]int, s.Len()),
		anchors:  make([]atomic.Pointer[page.Anchors], s.Len()),
	}
	for i := range s.Len() {
		g.numbers[s.Path(i)] = i
	}
	targets := LinkTargets{Config: &s.Config, Files: s.Files, Pages: g.Pages()}
	if s.Repo != nil {
		targets.Prefix = s.Repo.Prefix
		targets.RepoFiles = s.RepoFiles
	}
	g.Resolver = NewResolver(targets)
	g.guesser = sync.OnceValue(func() *guesser { return newGuesser(targets) })
	return g
}

// Page returns page i of the snapshot.
func (g *Graph) Page(i int) *page.Page { return g.Snapshot.Page(i) }

// Pages yields every page with its number.
func (g *Graph) Pages() iter.Seq2[int, *page.Page] {
	return func(yield func(int, *page.Page) bool) {
		for i := range g.Snapshot.Len() {
			if !yield(i, g.Page(i)) {
				return
			}
		}
	}
}

// ResolveWhere fills in the edges of the pages whose numbers want accepts. It calls want concurrently.
func (g *Graph) ResolveWhere(ctx context.Context, want func(i int) bool) error {
	return parallel.For(ctx, len(g.Edges), func(_, i int) {
		if !want(i) {
			return
		}
		p := g.Page(i)
		g.Edges[i] = make([]Edge, len(p.Refs))
		for n, ref := range p.Refs {
			g.Edges[i][n] = g.Follow(p.Path, ref)
		}
	})
}

// IsResolved reports whether the graph has the edges of the page at a path.
func (g *Graph) IsResolved(file relpath.Wiki) bool { return g.Edges[g.numbers[file]] != nil }

// Follow resolves a reference that the page at from has, or might have.
func (g *Graph) Follow(from relpath.Wiki, ref page.Ref) Edge {
	e := Edge{Target: g.Resolve(from, ref), Page: NoPage}
	file := e.File
	if e.Match == Folder {
		file = g.FolderPage(file)
	}
	if target, ok := g.Snapshot.Symlinks[file]; ok {
		file = target
	}
	if n, ok := g.numbers[file]; ok {
		e.Page = n
	}
	return e
}

// Anchors returns the places in page i.
func (g *Graph) Anchors(i int) *page.Anchors {
	a := g.anchors[i].Load()
	if a == nil {
		a = g.Page(i).Anchors()
		g.anchors[i].Store(a)
	}
	return a
}

// Outgoing returns the other pages that page i links to, each once, in the order of the links.
func (g *Graph) Outgoing(i int) []int {
	var out []int
	seen := map[int]bool{i: true, NoPage: true}
	for _, e := range g.Edges[i] {
		if !seen[e.Page] {
			seen[e.Page] = true
			out = append(out, e.Page)
		}
	}
	return out
}

// Backlinks returns the other pages that link to page i.
func (g *Graph) Backlinks(i int) []int {
	var in []int
	for from, edges := range g.Edges {
		for _, e := range edges {
			if e.Page == i && from != i {
				in = append(in, from)
				break
			}
		}
	}
	return in
}

// Includes returns the files that page i includes, and the pages that include it.
func (g *Graph) Includes(i int) (files []relpath.Wiki, by []int) {
	for from, p := range g.Pages() {
		for n, ref := range p.Refs {
			e := g.Edges[from][n]
			if ref.Kind != page.Include || !e.Found() {
				continue
			}
			if from == i && !slices.Contains(files, e.File) {
				files = append(files, e.File)
			}
			if e.Page == i && !slices.Contains(by, from) {
				by = append(by, from)
			}
		}
	}
	return files, by
}
