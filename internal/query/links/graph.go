package links

import (
	"context"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"wikitool/internal/corpus"
	"wikitool/internal/corpus/cache"
	"wikitool/internal/page"
	"wikitool/internal/parallel"
	"wikitool/internal/text/relpath"
)

// Graph is the links between a snapshot's pages. It resolves a page's on first use. It is safe for concurrent use.
type Graph struct {
	*Resolver
	Snapshot *corpus.Snapshot

	// kept is nil unless the graph is from Update. It answers for all pages without reading any.
	kept      *cache.Links
	numbers   map[relpath.Wiki]int
	edges     []atomic.Pointer[[]Edge]
	anchors   []atomic.Pointer[page.Anchors]
	guesser   func() *guesser
	backlinks func() [][]int
	// asciiDoc lists the pages that can include others.
	asciiDoc func() []int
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
	return g, parallel.For(ctx, s.Len(), func(_, i int) { g.Edges(i) })
}

// Unresolved returns a graph with no edges yet. It reads a page only when that is needed.
func Unresolved(s *corpus.Snapshot) *Graph {
	g := &Graph{
		Snapshot: s,
		edges:    make([]atomic.Pointer[[]Edge], s.Len()),
		numbers:  make(map[relpath.Wiki]int, s.Len()),
		anchors:  make([]atomic.Pointer[page.Anchors], s.Len()),
	}
	for i := range s.Len() {
		g.numbers[s.Path(i)] = i
	}
	targets := LinkTargets{Config: &s.Config, Files: s.Files, Ignored: s.Ignored, Names: g.Names()}
	if s.Repo != nil {
		targets.Prefix = s.Repo.Prefix
		targets.RepoFiles = s.RepoFiles
	}
	g.Resolver = NewResolver(targets)
	g.guesser = sync.OnceValue(func() *guesser { return newGuesser(targets) })
	g.backlinks = sync.OnceValue(g.findBacklinks)
	g.asciiDoc = sync.OnceValue(func() (pages []int) {
		for i := range s.Len() {
			if page.SyntaxOf(s.Path(i)) == page.AsciiDoc {
				pages = append(pages, i)
			}
		}
		return pages
	})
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

// Names yields what each page is called.
func (g *Graph) Names() iter.Seq[PageNames] {
	return func(yield func(PageNames) bool) {
		for i := range g.Snapshot.Len() {
			if !yield(g.namesOf(i)) {
				return
			}
		}
	}
}

func (g *Graph) namesOf(i int) PageNames {
	if g.kept != nil {
		p := &g.kept.Pages[i]
		return PageNames{Path: p.Path, Title: p.Title, Aliases: p.Aliases}
	}
	p := g.Page(i)
	return PageNames{Path: p.Path, Title: p.Title, Aliases: p.Aliases}
}

// Edges returns the target of each of the references of page i.
func (g *Graph) Edges(i int) []Edge {
	if edges := g.edges[i].Load(); edges != nil {
		return *edges
	}
	return g.resolvePage(g.Resolver, i)
}

func (g *Graph) resolvePage(r *Resolver, i int) []Edge {
	p := g.Page(i)
	edges := make([]Edge, len(p.Refs))
	for n, ref := range p.Refs {
		edges[n] = g.follow(r, p.Path, ref)
	}
	g.edges[i].Store(&edges)
	return edges
}

// Follow resolves a reference that the page at from has, or might have.
func (g *Graph) Follow(from relpath.Wiki, ref page.Ref) Edge { return g.follow(g.Resolver, from, ref) }

func (g *Graph) follow(r *Resolver, from relpath.Wiki, ref page.Ref) Edge {
	e := Edge{Target: r.Resolve(from, ref), Page: NoPage}
	file := e.File
	if e.Match == Folder {
		file = r.FolderPage(file)
	}
	if target, ok := g.Snapshot.Symlinks[file]; ok {
		file = target
		r.noteFile(file)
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

// Outgoing returns the other pages that page i links to, each once, in the order of the links. The result must not be changed.
func (g *Graph) Outgoing(i int) []int {
	if g.kept != nil {
		return g.kept.Pages[i].Linked
	}
	return linkedPages(i, g.Edges(i))
}

func linkedPages(from int, edges []Edge) []int {
	var out []int
	seen := map[int]bool{from: true, NoPage: true}
	for _, e := range edges {
		if !seen[e.Page] {
			seen[e.Page] = true
			out = append(out, e.Page)
		}
	}
	return out
}

// Backlinks returns the other pages that link to page i, in order. The result must not be changed.
func (g *Graph) Backlinks(i int) []int { return g.backlinks()[i] }

func (g *Graph) findBacklinks() [][]int {
	counts := make([]int, g.Snapshot.Len())
	total := 0
	for from := range counts {
		for _, to := range g.Outgoing(from) {
			counts[to]++
			total++
		}
	}
	// One allocation holds all the lists.
	room := make([]int, total)
	backlinks := make([][]int, len(counts))
	for to, count := range counts {
		backlinks[to] = room[:0:count]
		room = room[count:]
	}
	for from := range counts {
		for _, to := range g.Outgoing(from) {
			backlinks[to] = append(backlinks[to], from)
		}
	}
	return backlinks
}

// Includes returns the files that page i includes, and the pages that include it, in order.
func (g *Graph) Includes(i int) (files []relpath.Wiki, by []int) {
	seen := map[relpath.Wiki]bool{}
	for _, from := range g.asciiDoc() {
		edges := g.Edges(from)
		for n, ref := range g.Page(from).Refs {
			e := edges[n]
			if ref.Kind != page.Include || !e.Found() {
				continue
			}
			if from == i && !seen[e.File] {
				seen[e.File] = true
				files = append(files, e.File)
			}
			if e.Page == i {
				by = append(by, from)
			}
		}
	}
	return files, slices.Compact(by)
}
