// Package links owns the one resolver, and the graph of links between pages.
//
// [Build] resolves every reference of a snapshot into a [Graph]. The [Resolver] in it accepts all that
// Obsidian, GitHub or a docs site would, and records which rule matched, so that lint can warn of what
// works only in some. [Resolver.Spell] and [Resolver.Retarget] go the other way, and write a link anew
// after a move.
package links

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"wikitool/internal/config"
	"wikitool/internal/page"
	"wikitool/internal/text/glob"
)

// Match is the rule by which a reference found its target.
type Match uint8

// The rules. Those from Exact on have a target.
const (
	// Broken has no target, and should have one.
	Broken Match = iota
	// Unchecked points where the wiki cannot see, or may not be a link at all.
	Unchecked
	// Exact is a path from the page, or a site-absolute one, just as it is on disk.
	Exact
	// Folder is such a path to a folder.
	Folder
	// SiteURL is a path as a docs site serves the page: no extension, ".html" or a trailing slash.
	SiteURL
	// Case differs from the path in case or Unicode form.
	Case
	// Name is a look-up across the wiki, as Obsidian does it.
	Name
	// Alias is a name that only the target's frontmatter gives.
	Alias
)

// Target is where a reference leads.
type Target struct {
	Match Match
	// File is a path from the root. It starts with "../" elsewhere in the repository.
	File string
	// AmbiguousMatch is another file that fits equally well.
	AmbiguousMatch string
}

// Found reports whether there is a target.
func (t Target) Found() bool { return t.Match >= Exact }

// LinkTargets is all that links can point at.
type LinkTargets struct {
	Config *config.Config
	// Files are sorted paths from the root.
	Files []string
	// Prefix is the root's path in the repository, with a trailing slash, or "".
	Prefix string
	// RepoFiles lists the repository, sorted, from its top. It is nil outside git.
	RepoFiles func() []string
	// Pages yields the pages, for their aliases and titles. It may be nil.
	Pages iter.Seq2[int, *page.Page]
}

// Resolver finds the targets of references. It is safe for concurrent use.
type Resolver struct {
	targets LinkTargets
	files   map[string]bool
	byName  func() map[string][]string
	byAlias func() map[string][]string
}

// NewResolver indexes a world.
func NewResolver(targets LinkTargets) *Resolver {
	r := &Resolver{targets: targets, files: make(map[string]bool, len(targets.Files))}
	for _, file := range targets.Files {
		r.files[file] = true
	}
	r.byName = sync.OnceValue(func() map[string][]string {
		names := make(map[string][]string, len(targets.Files))
		for _, file := range targets.Files {
			key := nameKey(file)
			names[key] = append(names[key], file)
		}
		return names
	})
	r.byAlias = sync.OnceValue(func() map[string][]string {
		aliases := map[string][]string{}
		if targets.Pages == nil {
			return aliases
		}
		for _, p := range targets.Pages {
			for _, alias := range p.Aliases {
				if key := page.Fold(alias); !slices.Contains(aliases[key], p.Path) {
					aliases[key] = append(aliases[key], p.Path)
				}
			}
		}
		return aliases
	})
	return r
}

// nameKey is the same for every way of writing a file's name.
func nameKey(file string) string { return hyphens(page.Fold(page.Name(file))) }

// hyphens writes a name as a GitHub wiki stores it.
func hyphens(name string) string { return strings.ReplaceAll(name, " ", "-") }

// Resolve finds the target of a reference in the page at from.
func (r *Resolver) Resolve(from string, ref page.Ref) Target {
	switch {
	case ref.Target == "":
		return Target{Match: Exact, File: from}
	case ref.Kind == page.Wikilink:
		return r.wikilink(from, ref.Target)
	case ref.Kind == page.Source:
		return r.source(from, ref.Target)
	case ref.Kind == page.Include:
		if file := path.Join(path.Dir(from), ref.Target); r.files[file] {
			return Target{Match: Exact, File: file}
		}
		return Target{Match: Unchecked} // the parser reports it, knowing whether it is optional
	case strings.HasPrefix(ref.Target, "/"):
		return r.absolute(ref.Target)
	case ref.Dir != "":
		if t := r.atPath(path.Join(ref.Dir, ref.Target)); t.Found() {
			return t
		}
	}
	joined := path.Join(path.Dir(from), ref.Target)
	if t := r.atPath(joined); t.Match != Broken {
		return t
	}
	if isRelative(ref.Target) {
		// A site that serves a/b.md at a/b/ has links that start one level deeper.
		if t := r.atPath(path.Join(page.TrimExt(from), ref.Target)); t.Found() && path.Ext(ref.Target) == "" {
			return Target{Match: SiteURL, File: t.File}
		}
		return Target{}
	}
	return r.byNameOrSuffix(from, ref.Target, false)
}

func isRelative(target string) bool {
	return strings.HasPrefix(target, "./") || strings.HasPrefix(target, "../")
}

// atPath looks for a clean path from the root.
func (r *Resolver) atPath(file string) Target {
	if glob.Under(file, "..") {
		return r.outside(file)
	}
	if r.files[file] {
		return Target{Match: Exact, File: file}
	}
	stem := strings.TrimSuffix(file, ".html")
	candidates := r.byName()[nameKey(stem)]
	for _, candidate := range candidates {
		if page.TrimExt(candidate) == stem && candidate != stem {
			return Target{Match: SiteURL, File: candidate}
		}
	}
	if file == "." || hasFolder(r.targets.Files, file) {
		return Target{Match: Folder, File: file}
	}
	folded := page.Fold(stem)
	for _, candidate := range candidates {
		if name := page.Fold(candidate); name == folded || page.TrimExt(name) == folded {
			return Target{Match: Case, File: candidate}
		}
	}
	if dir := strings.TrimSuffix(strings.TrimSuffix(stem, "index"), "/"); stem != file && r.FolderPage(dir) != "" {
		return Target{Match: SiteURL, File: r.FolderPage(dir)}
	}
	return Target{}
}

func hasFolder(sorted []string, dir string) bool {
	i, _ := slices.BinarySearch(sorted, dir+"/")
	return i < len(sorted) && strings.HasPrefix(sorted[i], dir+"/")
}

// FolderPage returns the page that is shown for a folder, or "".
func (r *Resolver) FolderPage(dir string) string {
	for _, name := range [...]string{"README.md", "index.md", "readme.md", "Readme.md", "_index.md"} {
		if file := path.Join(dir, name); r.files[file] {
			return file
		}
	}
	return ""
}

// outside resolves a path that climbs out of the root. It goes by the repository's list of files, and never looks on disk.
func (r *Resolver) outside(file string) Target {
	fromTop := path.Join(r.targets.Prefix, file)
	switch {
	case r.targets.RepoFiles == nil:
		return Target{Match: Unchecked}
	case glob.Under(fromTop, ".."):
		// "../../issues/3" is a forge's own page, but no clone has a page up there.
		if page.SyntaxOf(file) == page.NoSyntax {
			return Target{Match: Unchecked}
		}
		return Target{}
	}
	if inside, ok := strings.CutPrefix(fromTop+"/", r.targets.Prefix); ok {
		return r.atPath(path.Clean(inside))
	}
	files := r.targets.RepoFiles()
	if _, ok := slices.BinarySearch(files, fromTop); ok {
		return Target{Match: Exact, File: file}
	}
	if fromTop == "." || hasFolder(files, fromTop) {
		return Target{Match: Folder, File: file}
	}
	return Target{}
}

// fromTop looks for a path from the top of the repository.
func (r *Resolver) fromTop(file string) Target {
	return r.atPath(path.Join(strings.Repeat("../", strings.Count(r.targets.Prefix, "/")), strings.TrimPrefix(file, "/")))
}

func (r *Resolver) absolute(target string) Target {
	target = path.Clean(target)
	if settings := r.targets.Config.Links; settings.SiteRoot != "" {
		if settings.SitePrefix != "/" && !glob.Under(target, settings.SitePrefix) {
			return Target{Match: Unchecked}
		}
		return r.atPath(path.Join(settings.SiteRoot, target[len(settings.SitePrefix):]))
	}
	if t := r.atPath(path.Join(".", target)); t.Found() {
		return t
	}
	if r.targets.Prefix != "" {
		if t := r.fromTop(target); t.Found() {
			return t
		}
	}
	// Unless it plainly means a file here, it may be any page of the site.
	first, _, nested := strings.Cut(target[1:], "/")
	if page.SyntaxOf(target) != page.NoSyntax || nested && hasFolder(r.targets.Files, first) && path.Ext(target) != "" {
		return Target{}
	}
	return Target{Match: Unchecked}
}

func (r *Resolver) wikilink(from, target string) Target {
	if isRelative(target) {
		if t := r.atPath(path.Join(path.Dir(from), target)); t.Match != Folder {
			return t
		}
		return Target{}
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
	return Target{}
}

// byNameOrSuffix looks a name or the end of a path up across the wiki. With loose, a
// space also matches a hyphen, if nothing matches without that.
func (r *Resolver) byNameOrSuffix(from, target string, loose bool) Target {
	candidates := r.byName()[nameKey(target)]
	if len(candidates) == 0 {
		return Target{}
	}
	t := bestCandidate(candidates, from, target, page.Fold)
	if !t.Found() && loose {
		t = bestCandidate(candidates, from, target, func(s string) string { return hyphens(page.Fold(s)) })
	}
	return t
}

// bestCandidate prefers the path from the root, then the linking page's folder, then the shortest path.
func bestCandidate(candidates []string, from, target string, fold func(string) string) Target {
	want, rooted := strings.CutPrefix(fold(path.Clean(target)), "/")
	beside := fold(path.Join(path.Dir(from), want))
	var best Target
	var bestRank [4]int
	for _, file := range candidates {
		name := fold(file)
		rank := [4]int{2, 0, strings.Count(file, "/"), len(file)}
		if bare := page.TrimExt(name); name != want && !strings.HasSuffix(name, "/"+want) {
			name = bare
		} else if bare == name && path.Ext(name) == "" {
			rank[1] = 2 // [[LICENSE]] means LICENSE.md before LICENSE
		}
		switch {
		case name == want:
			rank[0] = 0
		case rooted, !strings.HasSuffix(name, "/"+want), strings.HasPrefix(file, "."), strings.Contains(file, "/."):
			continue
		case name == beside:
			rank[0] = 1
		}
		if !strings.Contains(file, path.Base(target)) {
			rank[1]++
		}
		if !best.Found() || slices.Compare(rank[:], bestRank[:]) < 0 {
			best = Target{Match: Name, File: file, AmbiguousMatch: best.File}
			bestRank = rank
		} else if best.AmbiguousMatch == "" {
			best.AmbiguousMatch = file
		}
	}
	if bestRank[0] == 0 {
		best.AmbiguousMatch = "" // a path from the root cannot be made more exact
	}
	return best
}

// source resolves an entry of "sources", and calls it broken only if it clearly names a file.
func (r *Resolver) source(from, target string) Target {
	places := []string{path.Join(path.Dir(from), target), path.Join(".", target)}
	for _, folder := range r.targets.Config.Sources {
		places = append(places, path.Join(folder, target))
	}
	for _, place := range places {
		if t := r.atPath(place); t.Found() {
			return t
		}
	}
	if t := r.byNameOrSuffix(from, target, true); t.Found() {
		return Target{Match: Name, File: t.File}
	}
	if t := r.fromTop(target); t.Found() {
		return t
	}
	first, rest, nested := strings.Cut(strings.TrimPrefix(target, "/"), "/")
	ext := strings.ToLower(path.Ext(target))
	isDocument := page.SyntaxOf(target) != page.NoSyntax ||
		slices.Contains([]string{".pdf", ".txt", ".docx", ".pptx", ".xlsx", ".epub", ".csv", ".png", ".jpg"}, ext)
	hasExt := len(ext) > 1 && len(ext) <= 9 && strings.Trim(ext[1:], "abcdefghijklmnopqrstuvwxyz0123456789") == ""
	inSources := slices.ContainsFunc(r.targets.Config.Sources, func(dir string) bool { return glob.Under(path.Join(".", target), dir) })
	haveSources := slices.ContainsFunc(r.targets.Config.Sources, func(dir string) bool { return hasFolder(r.targets.Files, dir) })
	switch {
	case strings.ContainsAny(target, "*,;\n"):
	case nested && (inSources || isRelative(target)) && (hasExt || !strings.Contains(rest, " ")),
		nested && hasExt && hasFolder(r.targets.Files, first),
		!nested && isDocument && (haveSources || !strings.Contains(target, " ")):
		return Target{}
	}
	return Target{Match: Unchecked}
}
