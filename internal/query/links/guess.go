package links

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"wikitool/internal/page"
	"wikitool/internal/text/near"
	"wikitool/internal/text/relpath"
)

// Guess returns the file that a broken link's target probably means, or "".
func (g *Graph) Guess(from relpath.Wiki, target string) relpath.Wiki {
	guesser := g.guesser()
	name := guesser.nearestName(target)
	if files := guesser.files[name]; len(files) == 1 {
		return files[0]
	}
	// Many files may be called README.md, so the folder must agree too.
	best := guesser.firstByFolderName[nameIn{name: name, folder: path.Base(path.Dir(target))}]
	for _, file := range guesser.byFolder[nameIn{name: name, folder: string(from.Dir())}] {
		if file != from && (best == "" || file < best) {
			best = file
		}
	}
	return best
}

// WithoutDialect returns the file that a reference would certainly lead to in a wiki that has no dialect, or "".
func (r *Resolver) WithoutDialect(from relpath.Wiki, ref page.Ref) relpath.Wiki {
	if r.targets.Sites.Of(from) == nil || ref.Kind == page.Entry || ref.Kind == page.Tag {
		return ""
	}
	if t := r.byUsualRules(from, ref); t.Found() && t.IsCertain() && t.Match != Folder {
		return t.File
	}
	return ""
}

type guesser struct {
	files map[string][]relpath.Wiki
	// These two have the files that share a name, by their folder's path and by its last part.
	byFolder          map[nameIn][]relpath.Wiki
	firstByFolderName map[nameIn]relpath.Wiki
	// names are those of the files. The index of them is built once enough have been searched for.
	names    []string
	index    func() *near.Index
	searches atomic.Int64
	// nearest holds the result of each search.
	nearest sync.Map
}

type nameIn struct{ name, folder string }

// lettersAndDigits keeps what survives any way of spelling a name.
func lettersAndDigits(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, page.Fold(name))
}

func newGuesser(targets LinkTargets) *guesser {
	g := &guesser{
		files:             make(map[string][]relpath.Wiki, len(targets.Files)),
		byFolder:          map[nameIn][]relpath.Wiki{},
		firstByFolderName: map[nameIn]relpath.Wiki{},
	}
	for _, file := range targets.Files {
		if name := lettersAndDigits(page.Name(file)); name != "" && !strings.HasPrefix(string(file), ".") {
			g.files[name] = append(g.files[name], file)
		}
	}
	g.names = slices.Collect(maps.Keys(g.files))
	g.index = sync.OnceValue(func() *near.Index { return near.New(g.names) })
	for name, files := range g.files {
		if len(files) == 1 {
			continue
		}
		for _, file := range slices.Backward(files) {
			place := nameIn{name: name, folder: string(file.Dir())}
			g.byFolder[place] = append(g.byFolder[place], file)
			g.firstByFolderName[nameIn{name: name, folder: file.Dir().Base()}] = file
		}
	}
	for p := range targets.Names {
		if title := lettersAndDigits(p.Title); title != "" && g.files[title] == nil {
			g.files[title] = []relpath.Wiki{p.Path}
		}
	}
	return g
}

// nearestName returns the key of files that a target is closest to, or "".
func (g *guesser) nearestName(target string) string {
	name := lettersAndDigits(page.Name(path.Clean(target)))
	if g.files[name] != nil {
		return name
	}
	best, ok := g.nearest.Load(name)
	if !ok {
		best = g.search(name)
		g.nearest.Store(name, best)
	}
	return best.(string)
}

func (g *guesser) search(name string) string {
	// Building the index takes as long as about this many searches without it.
	const worthAnIndex = 30
	if g.searches.Add(1) <= worthAnIndex {
		return near.Best(name, g.names)
	}
	return g.index().Best(name)
}
