package dialect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// docusaurus has the rules of one folder of content: a version of the docs, a translation, the blog, or the standalone pages.
type docusaurus struct {
	home, content relpath.Repo
	// original is the folder that a translation falls back on, or "".
	original relpath.Repo
	static   []relpath.Repo
	base     string
	// routes are the paths at which the folder is served. There are none if its pages' URLs are not known.
	routes []string
	// isDocs is false for standalone pages, whose URLs are just their paths.
	isDocs                         bool
	keepsNumbers, hasTrailingSlash bool
}

var (
	mdxRequire = page.NewPattern("require(", `require\(['"](?:[^'"\n]*!)?((?:\.\.?|@site)/[^'"\n?]+)`)
	mdxLink    = page.NewPattern("<Link", `<Link\s(?:[^>]*\s)?(?:to|href)=["']([^"'\n]+)`)
	// MDX 3 has a heading's id in a comment.
	mdxHeadingID = page.NewPattern(" #", `(?m)^#{1,6} .*(?:\{/\*|<!--) #([^\s*]+) (?:\*/\}|-->)`)
	numberPrefix = page.NewPattern("", `^\d+\s*[-_.]+\s*([^-_.\s\d].*)$`)
)

func docusaurusRoutes() *Space {
	return &Space{name: urlSpace, endings: htmlURLs().endings, slash: slashIsIgnored}
}

func docusaurusIDs() *Space { return &Space{name: "id"} }

func (d docusaurus) options(file relpath.Repo) page.Options {
	extend := func(scan *page.Scan) {
		d.addAddresses(scan, file)
		for _, pattern := range [...]page.Pattern{scriptImport, mdxRequire} {
			for m := range scan.OutsideCode(pattern) {
				scan.AddRef(page.Include, 0, m, 1)
			}
		}
		for m := range scan.OutsideCode(mdxLink) {
			scan.AddRef(page.Link, page.InHTML, m, 1)
		}
		for m := range scan.Anywhere(mdxHeadingID) {
			scan.IDs = append(scan.IDs, m.Text(1))
		}
	}
	return page.Options{Indented: page.IndentedIsText, MarkdownInHTML: page.InAllHTML, Extend: extend}
}

func (d docusaurus) addAddresses(scan *page.Scan, file relpath.Repo) {
	name := within(d.content, file)
	if isPartial := strings.Contains("/"+name, "/_"); isPartial {
		return
	}
	url := stemURL(d.content, file, "index")
	if d.isDocs {
		var id string
		id, url = d.identify(scan, name)
		addAddresses(scan, docusaurusIDs(), path.Join("/", string(d.content), id))
	} else if slug := field(scan, "slug"); slug != "" {
		url = slug
	}
	if d.hasTrailingSlash {
		url = withSlash(url)
	}
	for _, route := range d.routes {
		addAddresses(scan, docusaurusRoutes(), joinURL(route, url))
	}
}

// identify returns a doc's id, and its URL within its version.
func (d docusaurus) identify(scan *page.Scan, name string) (id, url string) {
	parts := strings.Split(page.TrimExt(name), "/")
	last := len(parts) - 1
	isIndex := plain.Among(strings.ToLower(parts[last]), "index readme") || last > 0 && strings.EqualFold(parts[last], parts[last-1])
	for i, part := range parts {
		if m, ok := numberPrefix.First(part); ok && !d.keepsNumbers && field(scan, "parse_number_prefixes") != "false" {
			parts[i] = m.Text(1)
		}
	}
	dir := path.Join(parts[:last]...)
	id = path.Join(dir, cmp.Or(field(scan, "id"), parts[last]))
	switch slug := field(scan, "slug"); {
	case isAbsolute(slug):
		return id, slug
	case slug != "":
		return id, joinURL(dir, slug)
	case isIndex:
		return id, withSlash(joinURL(dir, ""))
	}
	return id, "/" + id
}

func (d docusaurus) route(from Source, ref page.Ref) Route {
	switch {
	case ref.Kind == page.Wikilink:
		return Route{Otherwise: Usual}
	case ref.Kind == page.Entry:
		return Route{Starts: []Start{{Space: docusaurusIDs(), Base: "/" + string(d.content)}}}
	case ref.Kind == page.Include:
		route := importRoute(from, ref)
		if strings.HasPrefix(ref.Target, "@site/") {
			route.Starts[0].Prefix = "@site/"
			route.Starts[0].Folder = d.home
		}
		return route
	case strings.HasPrefix(ref.Target, "@site/"):
		return Route{Starts: []Start{{Prefix: "@site/", Folder: d.home}}}
	case ref.Has(page.InHTML):
	case page.SyntaxOf(ref.Target) != page.NoSyntax:
		return Route{Starts: d.pageStarts(from, ref.Target)}
	case ref.Has(page.Embed) && !isAbsolute(ref.Target):
		return Route{Starts: []Start{beside(from)}}
	case ref.Has(page.Embed):
		var route Route
		for _, folder := range d.static {
			route.Starts = append(route.Starts, Start{Prefix: "/", Folder: folder})
		}
		return route
	}
	route := Route{Starts: urlStarts(docusaurusRoutes(), from, ref.Target, d.base, "/")}
	if d.original != "" {
		route.Starts = nil // the page that is meant may or may not be translated
	}
	if len(route.Starts) == 0 {
		route.Otherwise = Unknown
	}
	if !isAbsolute(ref.Target) && !ref.Has(page.InHTML) && !isPageURL(ref.Target) {
		route.Starts = slices.Insert(route.Starts, 0, beside(from))
	}
	return route
}

// pageStarts returns where a link to a Markdown file starts.
func (d docusaurus) pageStarts(from Source, target string) []Start {
	prefix := ""
	var starts []Start
	if isAbsolute(target) {
		prefix = "/"
	} else {
		starts = append(starts, beside(from))
		if d.original != "" {
			starts = append(starts, Start{Folder: d.original.Join(within(d.content, from.Path.Dir()))})
		}
	}
	for _, folder := range [...]relpath.Repo{d.content, d.original, d.home} {
		if folder != "" && !hasDots(target) {
			starts = append(starts, Start{Prefix: prefix, Folder: folder})
		}
	}
	return starts
}
