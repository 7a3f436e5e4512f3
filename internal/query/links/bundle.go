package links

import (
	"path"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/dialect"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// A bundle is a folder with an index page. Hugo serves its other files below that page's URL, which
// may differ from the folder's path in case, in spaces, or by a slug.

// bundledURL returns the URL of a file in a bundle, or "" for any other file and for a page.
func (r *Resolver) bundledURL(site *dialect.Site, file relpath.Wiki) string {
	if page.SyntaxOf(file) != page.NoSyntax || file.Ext() == ".html" {
		return ""
	}
	sites := r.targets.Sites
	i := slices.IndexFunc(site.URLs.Mounts, func(m dialect.Mount) bool { return m.HasBundles && glob.Under(sites.RepoPath(file), m.Folder) })
	if i < 0 {
		return ""
	}
	top := site.URLs.Mounts[i].Folder
	for dir := sites.RepoPath(file).Dir(); dir != "." && glob.Under(dir, top); dir = dir.Dir() {
		for _, index := range [...]string{"index.md", "_index.md"} {
			if url := r.urlOfPage(sites.WikiPath(dir.Join(index))); strings.HasSuffix(url, "/") {
				return url + relpath.Relative(string(dir), string(sites.RepoPath(file)))
			}
		}
	}
	return ""
}

// bundledAt returns the file of a bundle that is served at a URL, or "".
func (s *routeSearch) bundledAt(space *dialect.Space, url string) relpath.Wiki {
	if !slices.ContainsFunc(s.site.URLs.Mounts, func(m dialect.Mount) bool { return m.HasBundles }) {
		return ""
	}
	for dir := path.Dir(url); dir != "/" && dir != "."; dir = path.Dir(dir) {
		index := s.pageNamed(space, dir+"/")
		if !index.Found() {
			continue
		}
		if file := index.File.Dir().Join(url[len(dir):]); s.exists(file) && s.bundledURL(s.site, file) == url {
			return file
		}
	}
	return ""
}
