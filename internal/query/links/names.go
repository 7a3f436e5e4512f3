package links

import (
	"cmp"
	"path"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

func (r *Resolver) wikilink(from relpath.Wiki, ref page.Ref) Target {
	target := ref.Target
	if ref.Dir != "" {
		if t := r.atPath(ref.Dir.Join(path.Base(target))); t.Found() && t.Match != Folder {
			return Target{Match: Name, File: t.File}
		}
	}
	if isRelative(target) {
		if t := r.atPath(from.Dir().Join(target)); t.Match != Folder {
			return t
		}
		return Target{Match: Broken}
	}
	if found := r.byNameOrSuffix(from, target, true); found.Found() {
		return found.asWikilink()
	}
	if owners := r.ownersOf(target); len(owners) > 0 {
		t := Target{Match: Alias, File: owners[0]}
		if len(owners) > 1 {
			t.AmbiguousMatch = owners[1]
			t.IsGuess = true
		}
		return t
	}
	return Target{Match: Broken}
}

// misplacedPath looks across the wiki for a path that does not lead to a file from its page.
func (r *Resolver) misplacedPath(from relpath.Wiki, target string) Target {
	found := r.byNameOrSuffix(from, target, false)
	t := found.asWikilink()
	t.IsGuess = found.AmbiguousMatch != ""
	if t.AmbiguousMatch == "" {
		return t
	}
	// A site's paths start in some folder above the page, so the nearest is likelier than the shortest path.
	for dir := from.Dir(); dir != "."; dir = dir.Dir() {
		if near := dir.Join(target); near == t.File {
			break
		} else if r.hasFile(near) {
			t.AmbiguousMatch = t.File
			t.File = near
			break
		}
	}
	return t
}

// nameMatch is the file that a name most likely means, and where that stands. If any other fits, that is the AmbiguousMatch.
type nameMatch struct {
	Target
	place int
}

// asWikilink applies Obsidian's rules: a path from the root wins, and then one beside the link.
func (m nameMatch) asWikilink() Target {
	t := m.Target
	t.IsGuess = t.AmbiguousMatch != "" && m.place == elsewhere
	if m.place == fromRoot {
		t.AmbiguousMatch = "" // a path from the root cannot be made more exact
	}
	return t
}

// byNameOrSuffix looks a name or the end of a path up across the wiki. With loose, a
// space also matches a hyphen, if nothing matches without that.
func (r *Resolver) byNameOrSuffix(from relpath.Wiki, target string, loose bool) nameMatch {
	namesakes := r.namesakesOf(target)
	if len(namesakes.files) == 0 {
		return nameMatch{}
	}
	q := newNameQuery(target, false)
	found := q.best(namesakes.candidates(q, from), from)
	if !found.Found() && loose {
		q = newNameQuery(target, true)
		found = q.best(namesakes.candidates(q, from), from)
	}
	return found
}

// nameQuery is a name, or the end of a path, as a link gives it.
type nameQuery struct {
	// written is the last part as it was written, and want the whole, folded.
	written, want string
	rooted, loose bool
}

func newNameQuery(target string, loose bool) nameQuery {
	q := nameQuery{written: path.Base(target), loose: loose}
	q.want, q.rooted = strings.CutPrefix(q.fold(path.Clean(target)), "/")
	return q
}

func (q nameQuery) fold(name string) string {
	if q.loose {
		return looseFold(name)
	}
	return page.Fold(name)
}

func (q nameQuery) best(candidates []relpath.Wiki, from relpath.Wiki) nameMatch {
	beside := q.fold(string(from.Dir().Join(q.want)))
	var best Target
	var bestRank nameRank
	for _, file := range candidates {
		rank, fits := q.rank(file, beside)
		if !fits {
			continue
		}
		if !best.Found() || rank.isBetter(bestRank) {
			best = Target{Match: Name, File: file, AmbiguousMatch: best.File}
			bestRank = rank
		} else if best.AmbiguousMatch == "" {
			best.AmbiguousMatch = file
		}
	}
	return nameMatch{Target: best, place: bestRank.place}
}

// rank says how well a file fits. Beside is the folded path that the name would have from the link's own folder.
func (q nameQuery) rank(file relpath.Wiki, beside string) (rank nameRank, fits bool) {
	name := q.fold(string(file))
	rank = nameRank{place: elsewhere, depth: file.Depth(), length: len(file)}
	if name != q.want && !strings.HasSuffix(name, "/"+q.want) {
		name = page.TrimExt(name)
	} else if path.Ext(name) == "" {
		rank.misspelling = 2 // [[LICENSE]] means LICENSE.md before LICENSE
	}
	switch {
	case name == q.want:
		rank.place = fromRoot
	case q.rooted, file.IsHidden(), !strings.HasSuffix(name, "/"+q.want):
		return rank, false
	case name == beside:
		rank.place = besideLink
	}
	if !strings.Contains(string(file), q.written) {
		rank.misspelling++
	}
	return rank, true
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
