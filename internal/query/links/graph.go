package links

import (
	"cmp"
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
	listings  func() []Referrer
	// includedBy holds what includers has returned for each page.
	includedBy sync.Map
	// asciiDoc lists the pages that can include others outside a site.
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
	targets := LinkTargets{Config: &s.Config, Files: s.Files, Ignored: s.Ignored, Names: g.Names(), Sites: s.Sites, AddressesOf: g.AddressesOf}
	if s.Repo != nil {
		targets.Prefix = s.Repo.Prefix
		targets.RepoFiles = s.RepoFiles
	}
	g.Resolver = NewResolver(targets)
	g.guesser = sync.OnceValue(func() *guesser { return newGuesser(targets) })
	g.listings = sync.OnceValue(g.resolveListings)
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
		return PageNames{Path: p.Path, Title: p.Title, Aliases: p.Aliases, Addresses: p.Addresses}
	}
	p := g.Page(i)
	return PageNames{Path: p.Path, Title: p.Title, Aliases: p.Aliases, Addresses: p.Addresses}
}

// AddressesOf returns the names by which its site knows a page. Any other file has none.
func (g *Graph) AddressesOf(file relpath.Wiki) []string {
	if i, isPage := g.numbers[file]; isPage {
		return g.namesOf(i).Addresses
	}
	return nil
}

// Referrer is a file with references: a page, or a listing such as a site's navigation.
type Referrer struct {
	*page.Page
	Edges []Edge
}

// Listings returns those of the snapshot. The result must not be changed.
func (g *Graph) Listings() []Referrer { return g.listings() }

func (g *Graph) resolveListings() []Referrer {
	var listings []Referrer
	for _, p := range g.Snapshot.Listings() {
		listings = append(listings, Referrer{Page: p, Edges: g.followAll(g.Resolver, p)})
	}
	return listings
}

// Referrer returns the page or the listing at a path.
func (g *Graph) Referrer(file relpath.Wiki) (Referrer, bool) {
	if i, isPage := g.numbers[file]; isPage {
		return Referrer{Page: g.Page(i), Edges: g.Edges(i)}, true
	}
	i, found := slices.BinarySearchFunc(g.Listings(), file, func(r Referrer, file relpath.Wiki) int { return cmp.Compare(r.Path, file) })
	if !found {
		return Referrer{}, false
	}
	return g.Listings()[i], true
}

// Referrers yields every page, and then every listing.
func (g *Graph) Referrers() iter.Seq[Referrer] {
	return func(yield func(Referrer) bool) {
		for i, p := range g.Pages() {
			if !yield(Referrer{Page: p, Edges: g.Edges(i)}) {
				return
			}
		}
		slices.Values(g.Listings())(yield)
	}
}

// Edges returns the target of each of the references of page i.
func (g *Graph) Edges(i int) []Edge {
	if edges := g.edges[i].Load(); edges != nil {
		return *edges
	}
	return g.resolvePage(g.Resolver, i)
}

func (g *Graph) resolvePage(r *Resolver, i int) []Edge {
	edges := g.followAll(r, g.Page(i))
	g.edges[i].Store(&edges)
	return edges
}

func (g *Graph) followAll(r *Resolver, p *page.Page) []Edge {
	edges := make([]Edge, len(p.Refs))
	for n, ref := range p.Refs {
		edges[n] = g.follow(r, p.Path, ref)
	}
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
