package links

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/parallel"
	"wikitool/internal/text/near"
)

// Graph is a snapshot with every reference resolved. It is safe for concurrent use.
type Graph struct {
	*Resolver
	Snapshot *corpus.Snapshot
	Pages    []*page.Page
	// Edges holds, for each page, the target of each of its references.
	Edges [][]Edge

	numbers map[string]int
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
	pages, err := s.Pages(ctx)
	if err != nil {
		return nil, err
	}
	world := World{Config: &s.Config, Files: s.Files, Pages: pages}
	if s.Repo != nil {
		world.Prefix, world.RepoFiles = s.Repo.Prefix, s.RepoFiles
	}
	g := &Graph{
		Resolver: NewResolver(world), Snapshot: s, Pages: pages, Edges: make([][]Edge, len(pages)),
		numbers: make(map[string]int, len(pages)), anchors: make([]atomic.Pointer[page.Anchors], len(pages)),
	}
	g.guesser = sync.OnceValue(func() *guesser { return newGuesser(world) })
	for i, p := range pages {
		g.numbers[p.Path] = i
	}
	return g, parallel.For(ctx, len(pages), func(_, i int) {
		p := pages[i]
		g.Edges[i] = make([]Edge, len(p.Refs))
		for n, ref := range p.Refs {
			g.Edges[i][n] = g.Follow(p.Path, ref)
		}
	})
}

// World returns what the graph's links can point at.
func (g *Graph) World() World { return g.world }

// Follow resolves a reference that the page at from has, or might have.
func (g *Graph) Follow(from string, ref page.Ref) Edge {
	e := Edge{Target: g.Resolve(from, ref), Page: NoPage}
	file := e.File
	if e.Match == Folder {
		file = g.Front(file)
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
		a = g.Pages[i].Anchors()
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
			seen[e.Page], out = true, append(out, e.Page)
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
func (g *Graph) Includes(i int) (files []string, by []int) {
	for from, p := range g.Pages {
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

// Guess returns the file that a broken link's target probably means, or "".
func (g *Graph) Guess(from, target string) string {
	files := g.guesser().guess(target)
	if len(files) == 1 {
		return files[0]
	}
	// Many files may be called README.md, so the folder must agree too.
	for _, file := range files {
		if dir := path.Dir(file); path.Base(dir) == path.Base(path.Dir(target)) || dir == path.Dir(from) && file != from {
			return file
		}
	}
	return ""
}

type guesser struct {
	files map[string][]string
	names *near.Index
	known sync.Map
}

// letters keeps what survives any way of spelling a name.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, page.Fold(name))
}

func newGuesser(world World) *guesser {
	g := &guesser{files: make(map[string][]string, len(world.Files))}
	names := make([]string, 0, len(world.Files))
	for _, file := range world.Files {
		if name := letters(page.Name(file)); name != "" && !strings.HasPrefix(file, ".") {
			if g.files[name] = append(g.files[name], file); len(g.files[name]) == 1 {
				names = append(names, name)
			}
		}
	}
	for _, p := range world.Pages {
		if title := letters(p.Title); title != "" && g.files[title] == nil {
			g.files[title] = []string{p.Path}
		}
	}
	g.names = near.New(names)
	return g
}

func (g *guesser) guess(target string) []string {
	name := letters(page.Name(path.Clean(target)))
	if files := g.files[name]; files != nil {
		return files
	}
	best, ok := g.known.Load(name)
	if !ok {
		best = g.names.Best(name)
		g.known.Store(name, best)
	}
	nearest, _ := best.(string)
	return g.files[nearest]
}
