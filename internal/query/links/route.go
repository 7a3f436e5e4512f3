package links

import (
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/dialect"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// siteRoute is a route, with the site that has given it. That is nil if there is none.
type siteRoute struct {
	dialect.Route
	site *dialect.Site
}

func (r *Resolver) routeOf(from relpath.Wiki, ref page.Ref) siteRoute {
	site := r.targets.Sites.Of(from)
	// The settings win over a dialect.
	if site == nil || r.targets.Config.Links.SiteRoot != "" && strings.HasPrefix(ref.Target, "/") && ref.Kind == page.Link && !ref.Has(page.AfterBase) {
		return siteRoute{Route: dialect.Route{Otherwise: dialect.Usual}}
	}
	source := dialect.Source{Path: r.targets.Sites.RepoPath(from), URL: dialect.URLIn(r.targets.AddressesOf(from))}
	if ref.Kind == page.Xref && ref.Dir != "" {
		// In an included file, it counts as the including document's.
		source.Path = r.targets.Sites.RepoPath(ref.Dir.Join(from.Base()))
	}
	return siteRoute{Route: site.Route(source, ref), site: site}
}

// routeSearch is one reference's way along a route.
type routeSearch struct {
	*Resolver
	site *dialect.Site
	// places are the files that were looked for in vain.
	places []relpath.Wiki
}

// along tries each start of a route. With no target, it also returns the paths at which one would stand.
func (r *Resolver) along(route siteRoute, ref page.Ref) (Target, []relpath.Wiki) {
	s := routeSearch{Resolver: r, site: route.site}
	isUnknown := false
	triedURL := false
	for i, start := range route.Starts {
		rest, fits := start.Path(ref.Target)
		if !fits {
			continue
		}
		var t Target
		if start.Space == nil {
			t = s.inFolder(start, rest)
		} else {
			t = s.inSpace(start, rest)
		}
		if t.Found() && (ref.Kind == page.Include || r.isPublished(t.File)) {
			t.start = i + 1
			return t, nil
		}
		// A later way to read a URL is a second try, and says nothing of what the site has.
		isURL := start.Space != nil && start.Space.IsURL()
		isSecondTry := isURL && triedURL
		isUnknown = isUnknown || t.Match == Unchecked && !isSecondTry
		triedURL = triedURL || isURL
	}
	if isUnknown {
		return Target{Match: Unchecked}, nil
	}
	return Target{Match: Broken}, s.places
}

func (r *Resolver) isPublished(file relpath.Wiki) bool {
	site := r.targets.Sites.Of(file)
	return site == nil || site.Publishes(r.targets.Sites.RepoPath(file))
}

func (s *routeSearch) inFolder(start dialect.Start, rest string) Target {
	name, isAllowed := start.File(rest)
	if !isAllowed {
		return Target{Match: Broken}
	}
	for _, ending := range append([]string{""}, start.Endings...) {
		file := s.targets.Sites.WikiPath(name + relpath.Repo(ending))
		if !s.exists(file) {
			s.places = append(s.places, file)
			continue
		}
		if start.IsByName {
			return Target{Match: Name, File: file}
		}
		return Target{Match: Exact, File: file}
	}
	file := s.targets.Sites.WikiPath(name)
	if start.TakesFolders && s.isListFolder(file) {
		return Target{Match: Folder, File: file}
	}
	return s.missing(file)
}

// exists is hasFile for a path that may leave the root.
func (r *Resolver) exists(file relpath.Wiki) bool {
	if file.IsOutside() {
		return r.outside(file).Match == Exact
	}
	return r.hasFile(file)
}

// isListFolder reports whether a path is that of a folder with no page of its own, for which a site may make a list.
func (r *Resolver) isListFolder(dir relpath.Wiki) bool {
	if dir.IsOutside() {
		return r.outside(dir).Match == Folder
	}
	return (dir == "." || r.hasFolder(dir)) && r.FolderPage(dir) == ""
}

// missing returns Broken for a file that is not there, unless it would lie behind a symlink or in a submodule, or outside the repository.
func (r *Resolver) missing(file relpath.Wiki) Target {
	if file.IsOutside() && (r.targets.RepoFiles == nil || glob.Under(r.targets.Sites.RepoPath(file), "..")) && page.SyntaxOf(file) == page.NoSyntax {
		return Target{Match: Unchecked}
	}
	for dir := file.Dir(); dir != "." && dir.Base() != ".."; dir = dir.Dir() {
		if r.exists(dir) {
			return Target{Match: Unchecked}
		}
	}
	return Target{Match: Broken}
}

func (s *routeSearch) inSpace(start dialect.Start, rest string) Target {
	name, climbsOut := start.Name(rest)
	if climbsOut && start.Space.IsURL() && s.site.URLs.HasNeighbours {
		return Target{Match: Unchecked}
	}
	if t := s.pageNamed(start.Space, name); t.Found() {
		return t
	}
	if start.Space.IsURL() {
		return s.mounted(start.Space, name)
	}
	// A site that reaches above the root has pages whose names are not known here.
	if s.targets.Sites.WikiPath(s.site.Folder).IsOutside() {
		return Target{Match: Unchecked}
	}
	return Target{Match: Broken}
}

// pageNamed returns the page of this site that has a name. One that has it as its first in the space wins over one that has it as an alias.
func (s *routeSearch) pageNamed(space *dialect.Space, name string) Target {
	owners := slices.DeleteFunc(slices.Clone(s.ownersOfAddress(space.Address(name))), func(o addressOwner) bool {
		return !space.Fits(name, o.address) || !s.site.IsSameAs(s.targets.Sites.Of(o.page)) || !s.isPublished(o.page)
	})
	if slices.ContainsFunc(owners, func(o addressOwner) bool { return o.isFirst }) {
		owners = slices.DeleteFunc(owners, func(o addressOwner) bool { return !o.isFirst })
	}
	if len(owners) == 0 || len(owners) > 1 && space.MustBeUnique {
		return Target{Match: Broken}
	}
	return Target{Match: SiteURL, File: owners[0].page, IsGuess: len(owners) > 1}
}

// mounted looks for a URL among the files that the site serves as they are, and the pages that this wiki does not read.
func (s *routeSearch) mounted(space *dialect.Space, url string) Target {
	if file := s.bundledAt(space, url); file != "" {
		return Target{Match: SiteURL, File: file}
	}
	isKnown := s.site.URLs.AreKnownAt(url)
	stem, _ := space.NameIn(space.Address(url))
	for _, mount := range s.site.URLs.Mounts {
		exact, isUnder := mount.FileAt(url)
		if !isUnder {
			continue
		}
		names := []relpath.Repo{exact}
		bare, _ := mount.FileAt(stem)
		for _, ending := range mount.Endings {
			names = append(names, (bare + relpath.Repo(ending)).Join("."))
		}
		for _, name := range names {
			file := s.targets.Sites.WikiPath(name)
			// A page that has addresses is served at those, and nowhere else.
			if !s.exists(file) || len(s.targets.AddressesOf(file)) > 0 {
				continue
			}
			if own := s.bundledURL(s.site, file); own == "" || own == url {
				return Target{Match: SiteURL, File: file}
			}
		}
		dir := s.targets.Sites.WikiPath(bare)
		if mount.ListsFolders && s.isListFolder(dir) {
			return Target{Match: Folder, File: dir}
		}
		isKnown = isKnown && s.missing(dir).Match == Broken
		// A .gitignore that names the built site, as "*.html" does, says nothing of this page.
		if dir.Ext() == "" {
			dir += ".md"
		}
		if !s.exists(dir) {
			s.places = append(s.places, dir)
		}
	}
	if isKnown {
		return Target{Match: Broken}
	}
	return Target{Match: Unchecked}
}

// FellBackFrom reports whether a site found t only at a later start than that which found an earlier target, if any start did.
func (t Target) FellBackFrom(earlier Target) bool {
	return earlier.start > 0 && (t.start == 0 || t.start > earlier.start)
}

// IsBySite reports whether a dialect's rules have found the target.
func (t Target) IsBySite() bool { return t.start > 0 }
