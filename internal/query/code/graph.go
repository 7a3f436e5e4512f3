// Package code knows a repository's symbols and calls, by static analysis alone, and what pages cite
// of them.
//
// [Load] returns the call [Graph], from Go source and from stored SCIP indexes. [NewCitations] checks
// a page's links into the code, for lint. A symbol's path is from the top of the repository, and a
// citation's from the wiki's root.
package code

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/corpus/cache"
	"wikitool/internal/fault"
	"wikitool/internal/parallel"
	"wikitool/internal/text/near"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// Symbol is a declaration.
type Symbol struct {
	// Name is "Name" or "Type.Method".
	Name string       `json:"name"`
	Kind string       `json:"kind"`
	Path relpath.Repo `json:"path"`
	// Line has the name, and First to Last the whole declaration.
	Line      int    `json:"line"`
	First     int    `json:"first"`
	Last      int    `json:"last"`
	Signature string `json:"signature"`
	Comment   string `json:"comment"`
	// Hash covers its tokens, and neither layout nor comments.
	Hash string `json:"hash"`
}

// Call is an edge between two symbols, by their numbers.
type Call struct {
	From int `json:"from"`
	To   int `json:"to"`
	// Dynamic marks a call through an interface, which may reach this implementation.
	Dynamic bool `json:"dynamic,omitempty"`
}

// Graph is symbols and the calls between them.
type Graph struct {
	Symbols []Symbol `json:"symbols"`
	Calls   []Call   `json:"calls"`
	// Outdated holds the files that have changed since the index that describes them was made.
	Outdated map[relpath.Repo]bool `json:"-"`
}

// add joins another graph to g.
func (g *Graph) add(other *Graph) {
	for _, c := range other.Calls {
		g.Calls = append(g.Calls, Call{From: c.From + len(g.Symbols), To: c.To + len(g.Symbols), Dynamic: c.Dynamic})
	}
	g.Symbols = append(g.Symbols, other.Symbols...)
}

// dedupeCalls sorts the calls and keeps one for each pair, a direct one if there is any.
func (g *Graph) dedupeCalls() {
	weight := func(c Call) int {
		if c.Dynamic {
			return 1
		}
		return 0
	}
	slices.SortFunc(g.Calls, func(a, b Call) int { return cmp.Or(a.From-b.From, a.To-b.To, weight(a)-weight(b)) })
	g.Calls = slices.CompactFunc(g.Calls, func(a, b Call) bool { return a.From == b.From && a.To == b.To })
}

func isGo(file relpath.Repo) bool {
	skipped := func(dir string) bool { return dir == "vendor" || dir == "testdata" || dir[0] == '_' || dir[0] == '.' }
	return (file.Ext() == ".go" || file.Base() == "go.mod") && !slices.ContainsFunc(strings.Split(string(file), "/"), skipped)
}

// Load returns the graph of the working tree. With save, it keeps the Go half in the cache.
func Load(ctx context.Context, s *corpus.Snapshot, save bool) (*Graph, error) {
	files := slices.DeleteFunc(slices.Clone(s.RepoFiles()), func(file relpath.Repo) bool { return !isGo(file) })
	sources := make([]Source, len(files))
	// A file that cannot be read is empty, and costs only its own edges.
	if err := parallel.For(ctx, len(files), func(_, i int) {
		sources[i].Path = files[i]
		sources[i].Text, _ = s.ReadRepoFile(ctx, files[i])
	}); err != nil {
		return nil, err
	}
	h := sha256.New()
	for _, src := range sources {
		h.Write(fmt.Appendf(nil, "%q %s\n", src.Path, digest(src.Text)))
	}
	key := fmt.Sprintf("%s %x", corpus.Signature(&s.Config), h.Sum(nil))
	file := ""
	if s.Repo != nil {
		file = filepath.Join(corpus.CacheDir(s.Repo), "code")
	}
	g := readCached(file, key)
	if g == nil {
		var err error
		g, err = analyzeGo(ctx, sources)
		if err != nil {
			return nil, err
		}
		if data, err := json.Marshal(g); err == nil && save && file != "" {
			cache.Save(file, append(fmt.Appendf(nil, "%s %s\n", key, digest(data)), data...))
		}
	}
	indexes, err := readIndexes(s)
	g.Outdated = map[relpath.Repo]bool{}
	for _, ix := range indexes {
		g.add(&ix.Graph)
		for name, hash := range ix.Files {
			if data, err := s.ReadRepoFile(ctx, name); err != nil || digest(data) != hash {
				g.Outdated[name] = true
			}
		}
	}
	return g, err
}

func readCached(file, key string) *Graph {
	data, _ := os.ReadFile(file)
	header, body, _ := bytes.Cut(data, []byte("\n"))
	var g Graph
	if string(header) != key+" "+digest(body) || json.Unmarshal(body, &g) != nil {
		return nil
	}
	return &g
}

// Named returns the numbers of the symbols with that name or, failing that, of the methods with it.
func Named(symbols []Symbol, name string, in func(Symbol) bool) []int {
	var exact, methods []int
	for i, s := range symbols {
		if s.Name == name && in(s) {
			exact = append(exact, i)
		} else if strings.HasSuffix(s.Name, "."+name) && in(s) {
			methods = append(methods, i)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return methods
}

// Find returns the symbol that Name, Type.Method or path#Type.Method means: several only where one file declares it again, as Go's init.
// The path may be a file or its folder, and show writes one as the user would.
func (g *Graph) Find(address string, show func(path relpath.Repo) relpath.Wiki) ([]int, error) {
	where, name, placed := strings.Cut(address, "#")
	if !placed {
		where = ""
		name = address
	}
	found := Named(g.Symbols, name, func(s Symbol) bool {
		if !placed {
			return true
		}
		// The user may give the file or its folder, from the root or from the top.
		fromRoot := show(s.Path)
		spellings := []string{string(fromRoot), string(fromRoot.Dir()), string(s.Path), string(s.Path.Dir())}
		return slices.Contains(spellings, path.Clean(where)) || strings.HasSuffix(string(s.Path), "/"+where)
	})
	var names []string
	for _, i := range found {
		names = append(names, string(show(g.Symbols[i].Path))+"#"+g.Symbols[i].Name)
	}
	switch {
	case len(slices.Compact(slices.Clone(names))) == 1:
		return found, nil
	case len(found) > 1:
		return nil, fault.Usage(fault.CodeAmbiguousSymbol, "%q names %d symbols: %s", address, len(found), plain.List(slices.Compact(names), 20)).
			Then("Give one of those.")
	}
	for _, s := range g.Symbols {
		names = append(names, s.Name)
	}
	return nil, fault.Usage(fault.CodeNoSuchSymbol, "there is no symbol %q%s", plain.Clip(address, 200), near.Hint(name, names)).
		Then("Try `wikitool code search`. A language other than Go needs `wikitool code index` first.")
}

// Search returns the symbols whose names hold every word of a query, the closest first.
func (g *Graph) Search(query string) []int {
	query = strings.ToLower(query)
	words := strings.Fields(query)
	var found []int
	for i, s := range g.Symbols {
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(strings.ToLower(s.Name), word) }) {
			found = append(found, i)
		}
	}
	distance := func(i int) int {
		if name := strings.ToLower(g.Symbols[i].Name); name != query && !strings.HasSuffix(name, "."+query) {
			return len(name)
		}
		return 0
	}
	slices.SortStableFunc(found, func(a, b int) int { return distance(a) - distance(b) })
	return found
}

// Reached is a symbol at the end of a chain of calls.
type Reached struct {
	Symbol, Depth int
	Dynamic       bool
}

// Callers returns what calls the start symbols through at most depth calls, the nearest first.
func (g *Graph) Callers(start []int, depth int) []Reached { return g.walk(start, true, depth) }

// Callees returns what the start symbols call through at most depth calls, the nearest first.
func (g *Graph) Callees(start []int, depth int) []Reached { return g.walk(start, false, depth) }

func (g *Graph) walk(start []int, toCallers bool, depth int) []Reached {
	next := map[int][]Reached{}
	for _, c := range g.Calls {
		if toCallers {
			c.From, c.To = c.To, c.From
		}
		next[c.From] = append(next[c.From], Reached{Symbol: c.To, Dynamic: c.Dynamic})
	}
	var queue []Reached
	for _, i := range start {
		queue = append(queue, Reached{Symbol: i})
	}
	seen := map[int]bool{}
	for n := 0; n < len(queue) && queue[n].Depth < depth; n++ {
		for _, r := range next[queue[n].Symbol] {
			if !seen[r.Symbol] {
				seen[r.Symbol] = true
				queue = append(queue, Reached{Symbol: r.Symbol, Depth: queue[n].Depth + 1, Dynamic: r.Dynamic || queue[n].Dynamic})
			}
		}
	}
	return queue[len(start):]
}
