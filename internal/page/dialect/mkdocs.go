package dialect

import (
	"cmp"
	"path"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

type mkDocs struct {
	docs relpath.Repo
	// base is the path at which the site is served.
	base             string
	hasDirectoryURLs bool
	// isVersioned is true if each version is served in a folder of its own below base, as mike does it.
	isVersioned bool
	// hasOwnLookUp is true if a plugin finds or makes pages where their paths do not lead.
	hasOwnLookUp bool
	// blog is the folder of pages whose URLs a plugin makes, or "".
	blog   relpath.Repo
	markup mkDocsMarkup
}

func openMkDocs(s *setup) []*Site {
	own := s.load(s.marker)
	var inherited setting
	if parent := own.get("INHERIT").text(); parent != "" {
		inherited = s.load(s.home.Join(parent))
	}
	get := func(key string) setting { return cmp.Or(own.get(key), inherited.get(key)) }
	plugins := namedSettings(inherited.get("plugins"), own.get("plugins"))
	rules := mkDocs{
		docs:             s.contentFolder(cmp.Or(get("docs_dir").text(), "docs")),
		base:             basePath(get("site_url").text()),
		hasDirectoryURLs: !get("use_directory_urls").isFalse(),
		markup:           readMkDocsMarkup(s.home, namedSettings(inherited.get("markdown_extensions"), own.get("markdown_extensions")), plugins),
	}
	_, hasMike := plugins["mike"]
	rules.isVersioned = hasMike || get("extra").get("version", "provider").text() == "mike"
	for name := range plugins {
		rules.hasOwnLookUp = rules.hasOwnLookUp || plain.Among(name, "autolinks ezlinks gen-files i18n monorepo multirepo obsidian-bridge roamlinks same-dir")
	}
	site := &Site{Folder: rules.docs, HasExactAnchors: rules.markup.slugs != unknownSlugs, ListsEveryPage: !own.get("nav").exists()}
	site.IncludesAsText = true
	exclusions := get("exclude_docs").text()
	site.Unpublished = s.filesWhere(rules.docs, func(file relpath.Repo) bool {
		name := "/" + within(rules.docs, file)
		// The setting may take back what is left out by default.
		isExcluded := (strings.Contains(name, "/.") || strings.HasPrefix(name, "/templates/")) && !strings.Contains(exclusions, "!")
		return isExcluded || strings.HasSuffix(name, "/README.md") && s.hasFile(file.Dir().Join("index.md"))
	})
	site.URLs = URLs{
		Mounts:        []Mount{{URL: "/", Folder: rules.docs, Endings: []string{".md", "/index.md", "/index.html"}}},
		HasNeighbours: rules.base != "/" || rules.isVersioned,
	}
	if theme := get("theme").get("custom_dir").text(); theme != "" {
		site.URLs.Mounts = append(site.URLs.Mounts, Mount{URL: "/", Folder: s.home.Join(theme)})
	}
	if blog, hasBlog := plugins["blog"]; hasBlog {
		folder := cmp.Or(blog.get("blog_dir").text(), "blog")
		rules.blog = rules.docs.Join(folder).Join("posts")
		site.URLs.Generated = append(site.URLs.Generated, path.Join("/", folder))
	}
	for old := range plugins["redirects"].get("redirect_maps").members() {
		site.URLs.Generated = append(site.URLs.Generated, path.Join("/", page.TrimExt(old)))
	}
	if s.marker != "" {
		site.Listings = []Listing{{Path: s.marker, Read: rules.readNav}}
	}
	site.rules = rules
	return []*Site{site}
}

// namedSettings reads lists of plugins or extensions, in which an item is a name or a name with its settings.
func namedSettings(lists ...setting) map[string]setting {
	named := map[string]setting{}
	add := func(name string, settings setting) {
		named[strings.TrimPrefix(strings.TrimPrefix(name, "markdown.extensions."), "material/")] = settings
	}
	for _, list := range lists {
		for name, item := range list.members() {
			if name != "" {
				add(name, item)
				continue
			}
			add(item.text(), setting{})
			for name, settings := range item.members() {
				add(name, settings)
			}
		}
	}
	return named
}

// readNav records the pages in nav, and those that a redirect leads to.
func (m mkDocs) readNav(scan *page.Scan) {
	settings, _ := parseSettings(".yml", scan.Text) // doctor names a file that cannot be read
	add := func(entry setting) {
		file, _, _ := strings.Cut(entry.text(), "#")
		// Plugins have entries such as "!include x.md" and "... | *.md".
		if page.SyntaxOf(file) == page.Markdown && !page.IsExternal(file) && !isAbsolute(file) && !strings.ContainsAny(file, "!*|") {
			entry.addEntry(scan, 0)
		}
	}
	settings.get("nav").eachScalar(add)
	namedSettings(settings.get("plugins"))["redirects"].get("redirect_maps").eachScalar(add)
}

func (m mkDocs) options(file relpath.Repo) page.Options {
	opts := m.markup.options()
	opts.Extend = func(scan *page.Scan) {
		m.markup.extend(scan)
		if m.blog != "" && glob.Under(file, m.blog) {
			return
		}
		url := stemURL(m.docs, file, "index", "README")
		if m.hasDirectoryURLs {
			url = withSlash(url)
		}
		addAddresses(scan, htmlURLs(), url)
	}
	return opts
}

func (m mkDocs) route(from Source, ref page.Ref) Route {
	var route Route
	switch {
	case ref.Kind == page.Wikilink:
		return Route{Otherwise: Usual}
	case ref.Kind == page.Include:
		for _, folder := range m.markup.snippetFolders {
			route.Starts = append(route.Starts, Start{Folder: folder})
		}
		return route
	case ref.Kind == page.Entry:
		route.Starts = []Start{{Folder: m.docs, Within: m.docs}}
	case ref.Has(page.InHTML), isPageURL(ref.Target):
		// MkDocs leaves these as they are, so they start at the page's URL.
		route.Starts = urlStarts(htmlURLs(), from, ref.Target, m.base)
		if !ref.Has(page.InHTML) && !isAbsolute(ref.Target) {
			route.Starts = append(route.Starts, Start{Folder: from.Path.Dir(), Within: m.docs})
		}
	case isAbsolute(ref.Target):
		route.Starts = append([]Start{{Prefix: "/", Folder: m.docs, Within: m.docs}}, urlStarts(htmlURLs(), from, ref.Target, m.base)...)
	default:
		route.Starts = []Start{{Folder: from.Path.Dir(), Within: m.docs}}
	}
	isAbsoluteURL := isAbsolute(ref.Target) && page.SyntaxOf(ref.Target) == page.NoSyntax
	isElsewhere := isAbsoluteURL && (m.isVersioned || !strings.HasPrefix(ref.Target, m.base))
	hasUnknownBase := from.URL == "" && (ref.Has(page.InHTML) || isPageURL(ref.Target))
	switch {
	case isElsewhere, hasUnknownBase, m.hasOwnLookUp && ref.Kind == page.Entry:
		route.Otherwise = Unknown
	case m.hasOwnLookUp:
		route.Otherwise = Usual
	}
	return route
}
