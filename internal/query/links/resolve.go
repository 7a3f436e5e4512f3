// Package links owns the one resolver, and the graph of links between pages.
//
// [Build] resolves every reference of a snapshot into a [Graph], and [Update] only those that may lead
// elsewhere than in an earlier one. The [Resolver] in it accepts all that Obsidian, GitHub or a docs
// site would, and records which rule matched, so that lint can warn of what works only in some.
// In a site, it follows the route that the site's dialect gives instead.
// [Resolver.Spell] and [Resolver.Retarget] go the other way, and write a link anew after a move.
package links

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/page/dialect"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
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
	File relpath.Wiki
	// AmbiguousMatch is another file that fits equally well.
	AmbiguousMatch relpath.Wiki
	// IsGuess is true if several files fit, and no rule of the link's notation chooses among them. No write may rest on it.
	IsGuess bool
	// IsIgnored is true if git ignores the file: a build makes it, or only some checkouts have it. It is never served.
	IsIgnored bool
	// start counts from 1 the start in a site's route that found it. It is 0 if the usual rules did.
	start int
}

// Found reports whether there is a target that can be shown.
func (t Target) Found() bool { return t.Match >= Exact && !t.IsIgnored }

// IsCertain reports whether no other file could be meant.
func (t Target) IsCertain() bool { return t.AmbiguousMatch == "" && !t.IsGuess }

// LinkTargets is all that links can point at.
type LinkTargets struct {
	Config *config.Config
	// Files are sorted paths from the root.
	Files []relpath.Wiki
	// Prefix is the root's path in the repository, with a trailing slash, or "".
	Prefix relpath.Repo
	// RepoFiles lists the repository, sorted, from its top. It is nil outside git.
	RepoFiles func() []relpath.Repo
	// Ignored returns what git keeps out of Files. It may be nil.
	Ignored func() *corpus.Ignored
	// Names yields those of each page, in order. It may be nil.
	Names iter.Seq[PageNames]
	// Sites may be nil. If it is not, AddressesOf returns those of a page, and none for another file.
	Sites       *dialect.Sites
	AddressesOf func(relpath.Wiki) []string
}

// PageNames are what a page is called.
type PageNames struct {
	Path      relpath.Wiki
	Title     string
	Aliases   []string
	Addresses []string
}

// Resolver finds the targets of references. It is safe for concurrent use.
type Resolver struct {
	targets   LinkTargets
	files     map[relpath.Wiki]bool
	byName    func() map[string]namesakes
	byAlias   func() map[string][]relpath.Wiki
	byAddress func() map[string][]addressOwner
	// amongIgnored resolves to the sources that git ignores.
	amongIgnored func() *Resolver
	// trace is nil unless the look-ups are being noted.
	trace *trace
}

// NewResolver returns a resolver for those targets.
func NewResolver(targets LinkTargets) *Resolver {
	r := &Resolver{targets: targets, files: make(map[relpath.Wiki]bool, len(targets.Files))}
	for _, file := range targets.Files {
		r.files[file] = true
	}
	r.byName = sync.OnceValue(func() map[string]namesakes { return indexNames(targets.Files) })
	r.byAlias = sync.OnceValue(func() map[string][]relpath.Wiki { return indexAliases(targets) })
	r.byAddress = sync.OnceValue(func() map[string][]addressOwner { return indexAddresses(targets) })
	r.amongIgnored = sync.OnceValue(func() *Resolver {
		return NewResolver(LinkTargets{Config: targets.Config, Files: targets.Ignored().Sources, Prefix: targets.Prefix})
	})
	return r
}

// Resolve finds the target of a reference in the page at from.
func (r *Resolver) Resolve(from relpath.Wiki, ref page.Ref) Target {
	if ref.Target == "" {
		return Target{Match: Exact, File: from}
	}
	route := r.routeOf(from, ref)
	t, places := r.along(route, ref)
	switch {
	case t.Found():
		return t
	case route.Otherwise == dialect.Usual:
		t = r.byUsualRules(from, ref)
		// What another site in the repository has is no rival.
		if route.site != nil && !t.IsGuess && t.AmbiguousMatch != "" && !glob.Under(r.targets.Sites.RepoPath(t.AmbiguousMatch), route.site.Home) {
			t.AmbiguousMatch = ""
		}
	case route.Otherwise == dialect.Unknown:
		t.Match = Unchecked
	}
	if t.Match != Broken {
		return t
	}
	return r.excuse(from, ref, route, places)
}

// byUsualRules is the resolver of a wiki that has no dialect.
func (r *Resolver) byUsualRules(from relpath.Wiki, ref page.Ref) Target {
	switch {
	case ref.Kind == page.Wikilink:
		return r.wikilink(from, ref)
	case ref.Kind == page.Source:
		return r.source(from, ref.Target)
	case ref.Kind == page.Include:
		if file := from.Dir().Join(ref.Target); r.hasFile(file) {
			return Target{Match: Exact, File: file}
		}
		return Target{Match: Unchecked} // the parser reports it, knowing whether it is optional
	case strings.HasPrefix(ref.Target, "/"):
		return r.absolute(ref.Target)
	case ref.Dir != "":
		if t := r.atPath(ref.Dir.Join(ref.Target)); t.Found() {
			return t
		}
	}
	joined := from.Dir().Join(ref.Target)
	if t := r.atPath(joined); t.Match != Broken {
		return t
	}
	if isRelative(ref.Target) {
		// A site that serves a/b.md at a/b/ has links that start one level deeper.
		if t := r.atPath(page.TrimExt(from).Join(ref.Target)); t.Found() && path.Ext(ref.Target) == "" {
			return Target{Match: SiteURL, File: t.File}
		}
		return Target{Match: Broken}
	}
	return r.misplacedPath(from, ref.Target)
}

func isRelative(target string) bool {
	return strings.HasPrefix(target, "./") || strings.HasPrefix(target, "../")
}

// atPath looks for a clean path from the root.
func (r *Resolver) atPath(file relpath.Wiki) Target {
	if file.IsOutside() {
		return r.outside(file)
	}
	if r.hasFile(file) {
		return Target{Match: Exact, File: file}
	}
	stem := relpath.Wiki(strings.TrimSuffix(string(file), ".html"))
	candidates := r.namesakesOf(string(stem)).in(stem.Dir())
	for _, candidate := range candidates {
		if page.TrimExt(candidate) == stem && candidate != stem {
			return Target{Match: SiteURL, File: candidate}
		}
	}
	if file == "." || r.hasFolder(file) {
		return Target{Match: Folder, File: file}
	}
	folded := page.Fold(stem)
	for _, candidate := range candidates {
		if name := page.Fold(candidate); name == folded || page.TrimExt(name) == folded {
			return Target{Match: Case, File: candidate}
		}
	}
	// A site serves a folder's page as index.html, whatever its file is called.
	dir := relpath.Wiki(strings.TrimSuffix(strings.TrimSuffix(string(stem), "index"), "/"))
	if stem != file && r.FolderPage(dir) != "" {
		return Target{Match: SiteURL, File: r.FolderPage(dir)}
	}
	return Target{Match: Broken}
}

// FolderPage returns the page that is shown for a folder, or "".
func (r *Resolver) FolderPage(dir relpath.Wiki) relpath.Wiki {
	for _, name := range [...]string{"README.md", "index.md", "readme.md", "Readme.md", "_index.md"} {
		if file := dir.Join(name); r.hasFile(file) {
			return file
		}
	}
	return ""
}

// outside resolves a path that climbs out of the root. It goes by the repository's list of files, and never looks on disk.
func (r *Resolver) outside(file relpath.Wiki) Target {
	fromTop := r.targets.Prefix.Join(string(file))
	switch {
	case r.targets.RepoFiles == nil:
		return Target{Match: Unchecked}
	case glob.Under(fromTop, ".."):
		// "../../issues/3" is a forge's own page, but no clone has a page up there.
		if page.SyntaxOf(file) == page.NoSyntax {
			return Target{Match: Unchecked}
		}
		return Target{Match: Broken}
	}
	if inside, ok := strings.CutPrefix(string(fromTop)+"/", string(r.targets.Prefix)); ok {
		return r.atPath(relpath.Wiki(path.Clean(inside)))
	}
	files := r.repoFiles()
	if _, ok := slices.BinarySearch(files, fromTop); ok {
		return Target{Match: Exact, File: file}
	}
	if fromTop == "." || hasFolder(files, fromTop) {
		return Target{Match: Folder, File: file}
	}
	return Target{Match: Broken}
}

// fromTop looks for a path from the top of the repository.
func (r *Resolver) fromTop(file string) Target {
	top := relpath.Wiki(strings.Repeat("../", strings.Count(string(r.targets.Prefix), "/")))
	return r.atPath(top.Join(strings.TrimPrefix(file, "/")))
}

func (r *Resolver) absolute(target string) Target {
	target = path.Clean(target)
	if settings := r.targets.Config.Links; settings.SiteRoot != "" {
		if settings.SitePrefix != "/" && !glob.Under(target, settings.SitePrefix) {
			return Target{Match: Unchecked}
		}
		return r.atPath(settings.SiteRoot.Join(target[len(settings.SitePrefix):]))
	}
	if t := r.atPath(relpath.Wiki(path.Join(".", target))); t.Found() {
		return t
	}
	if r.targets.Prefix != "" {
		if t := r.fromTop(target); t.Found() {
			return t
		}
	}
	// Unless it plainly means a file here, it may be any page of the site.
	first, _, nested := strings.Cut(target[1:], "/")
	if page.SyntaxOf(target) != page.NoSyntax || nested && r.hasFolder(relpath.Wiki(first)) && path.Ext(target) != "" {
		return Target{Match: Broken}
	}
	return Target{Match: Unchecked}
}
