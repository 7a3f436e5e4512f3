package links

import (
	"path"
	"strings"
	"sync"
	"unicode"

	"wikitool/internal/page"
	"wikitool/internal/text/near"
	"wikitool/internal/text/relpath"
)

// Guess returns the file that a broken link's target probably means, or "".
func (g *Graph) Guess(from relpath.Wiki, target string) relpath.Wiki {
	files := g.guesser().guess(target)
	if len(files) == 1 {
		return files[0]
	}
	// Many files may be called README.md, so the folder must agree too.
	for _, file := range files {
		if dir := file.Dir(); dir.Base() == path.Base(path.Dir(target)) || dir == from.Dir() && file != from {
			return file
		}
	}
	return ""
}

type guesser struct {
	files map[string][]relpath.Wiki
	names *near.Index
	known sync.Map
}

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
	g := &guesser{files: make(map[string][]relpath.Wiki, len(targets.Files))}
	names := make([]string, 0, len(targets.Files))
	for _, file := range targets.Files {
		if name := lettersAndDigits(page.Name(file)); name != "" && !strings.HasPrefix(string(file), ".") {
			g.files[name] = append(g.files[name], file)
			if len(g.files[name]) == 1 {
				names = append(names, name)
			}
		}
	}
	for _, p := range targets.Pages {
		if title := lettersAndDigits(p.Title); title != "" && g.files[title] == nil {
			g.files[title] = []relpath.Wiki{p.Path}
		}
	}
	g.names = near.New(names)
	return g
}

func (g *guesser) guess(target string) []relpath.Wiki {
	name := lettersAndDigits(page.Name(path.Clean(target)))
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
