package links

import (
	"cmp"
	"path"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// nameKey is the same for every way of writing a file's name.
func nameKey(file string) string { return hyphens(page.Fold(page.Name(file))) }

// hyphens writes a name as a GitHub wiki stores it.
func hyphens(name string) string { return strings.ReplaceAll(name, " ", "-") }

func (r *Resolver) wikilink(from relpath.Wiki, target string) Target {
	if isRelative(target) {
		if t := r.atPath(from.Dir().Join(target)); t.Match != Folder {
			return t
		}
		return Target{Match: Broken}
	}
	if t := r.byNameOrSuffix(from, target, true); t.Found() {
		return t
	}
	if owners := r.byAlias()[page.Fold(target)]; len(owners) > 0 {
		t := Target{Match: Alias, File: owners[0]}
		if len(owners) > 1 {
			t.AmbiguousMatch = owners[1]
		}
		return t
	}
	return Target{Match: Broken}
}

// byNameOrSuffix looks a name or the end of a path up across the wiki. With loose, a
// space also matches a hyphen, if nothing matches without that.
func (r *Resolver) byNameOrSuffix(from relpath.Wiki, target string, loose bool) Target {
	candidates := r.byName()[nameKey(target)]
	if len(candidates) == 0 {
		return Target{Match: Broken}
	}
	t := bestCandidate(candidates, from, target, page.Fold)
	if !t.Found() && loose {
		t = bestCandidate(candidates, from, target, func(s string) string { return hyphens(page.Fold(s)) })
	}
	return t
}

// bestCandidate returns the file that a name most likely means. If another fits too, that is its AmbiguousMatch.
func bestCandidate(candidates []relpath.Wiki, from relpath.Wiki, target string, fold func(string) string) Target {
	want, rooted := strings.CutPrefix(fold(path.Clean(target)), "/")
	beside := fold(string(from.Dir().Join(want)))
	var best Target
	var bestRank nameRank
	for _, file := range candidates {
		name := fold(string(file))
		rank := nameRank{place: elsewhere, depth: file.Depth(), length: len(file)}
		if name != want && !strings.HasSuffix(name, "/"+want) {
			name = page.TrimExt(name)
		} else if path.Ext(name) == "" {
			rank.misspelling = 2 // [[LICENSE]] means LICENSE.md before LICENSE
		}
		isHidden := file.IsHidden()
		switch {
		case name == want:
			rank.place = fromRoot
		case rooted, isHidden, !strings.HasSuffix(name, "/"+want):
			continue
		case name == beside:
			rank.place = besideLink
		}
		if !strings.Contains(string(file), path.Base(target)) {
			rank.misspelling++
		}
		if !best.Found() || rank.isBetter(bestRank) {
			best = Target{Match: Name, File: file, AmbiguousMatch: best.File}
			bestRank = rank
		} else if best.AmbiguousMatch == "" {
			best.AmbiguousMatch = file
		}
	}
	if bestRank.place == fromRoot {
		best.AmbiguousMatch = "" // a path from the root cannot be made more exact
	}
	return best
}

// nameRank orders the files that fit a name. The fields count in this order, and less is better.
type nameRank struct {
	place int
	// misspelling is 0 if the link has the file's name letter for letter.
	misspelling   int
	depth, length int
}

// The places in which a name is looked for, the best first.
const (
	fromRoot = iota
	besideLink
	elsewhere
)

func (a nameRank) isBetter(b nameRank) bool {
	return cmp.Or(a.place-b.place, a.misspelling-b.misspelling, a.depth-b.depth, a.length-b.length) < 0
}
