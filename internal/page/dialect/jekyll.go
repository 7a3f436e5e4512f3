package dialect

import (
	"cmp"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

type jekyll struct {
	source        relpath.Repo
	base          string
	hasPrettyURLs bool
}

var (
	jekyllTag = page.NewPattern("{%", `\{%-?\s*(?:link|post_url)\s+([^\s{}%][^{}%\n]*?)\s*-?%\}`)
	// A link's path follows the variable, or is the string that a filter takes.
	jekyllBase     = page.NewPattern("site.baseurl", `(?:\{\{-?\s*site\.url\s*-?\}\})?\{\{-?\s*site\.baseurl\s*-?\}\}(/[^\s)"'<>]*)?`)
	jekyllFilter   = page.NewPattern("_url", `\{\{-?\s*["'](/[^"'\n]*)["']\s*\|\s*(?:relative|absolute)_url\s*-?\}\}`)
	jekyllRelative = page.NewPattern("include_relative", `\{%-?\s*include_relative\s+([^\s{}%]+)`)
	jekyllInclude  = page.NewPattern("include", `\{%-?\s*include\s`)
	jekyllNoText   = page.NewPattern("end", `(?s)\{%-?\s*(?:highlight\s.*?\{%-?\s*endhighlight|comment\s*-?%\}.*?\{%-?\s*endcomment)`)
	jekyllPostName = page.NewPattern("-", `^\d{2,4}-\d\d?-\d\d?-`)
	// jekyllIncludable matches the only paths that an include may have.
	jekyllIncludable = page.NewPattern("", `^[\w/.()+~#@-]+$`)
	jekyllRaw        = page.NewPattern("end", `(?s)\{%-?\s*raw\s*-?%\}.*?\{%-?\s*endraw`)
)

func openJekyll(s *setup) []*Site {
	settings := s.load(s.marker)
	style := settings.get("permalink").text()
	rules := jekyll{
		source:        s.home.Join(settings.get("source").text()),
		base:          basePath(settings.get("baseurl").text()),
		hasPrettyURLs: style == "pretty" || strings.HasSuffix(style, "/"),
	}
	urls := URLs{Mounts: []Mount{{URL: "/", Folder: rules.source, Endings: []string{".md", ".html", "/index.md", "/index.html"}}}, HasNeighbours: true}
	// Posts and collections get their URLs from patterns.
	hasPatterns := settings.get("collections").exists()
	for _, rule := range settings.get("defaults").members() {
		hasPatterns = hasPatterns || rule.get("values", "permalink").exists()
	}
	for file := range s.filesUnder(rules.source) {
		hasPatterns = hasPatterns || strings.Contains(string(file), "_posts/")
	}
	if hasPatterns {
		urls.Owned = []string{}
	}
	site := &Site{Folder: rules.source, IncludesAsText: true, URLs: urls, rules: rules}
	readAnyway := append(settings.get("include").texts(), "_posts", settings.get("collections_dir").text())
	for name, item := range settings.get("collections").members() {
		readAnyway = append(readAnyway, "_"+cmp.Or(name, item.text()))
	}
	site.Unpublished = s.filesWhere(rules.source, func(file relpath.Repo) bool {
		name := "/" + within(rules.source, file)
		if strings.Contains(name, "/_posts/") && isPage(file) {
			_, hasDate := jekyllPostName.First(file.Base())
			return !hasDate
		}
		isRead := func(folder string) bool { return folder != "" && strings.Contains(name+"/", "/"+folder+"/") }
		return strings.Contains(name, "/_") && !slices.ContainsFunc(readAnyway, isRead)
	})
	return append(templateFolders(rules.source, "_includes", "_layouts"), site)
}

func jekyllPosts() *Space { return &Space{name: "post"} }

func (j jekyll) options(file relpath.Repo) page.Options {
	extend := func(scan *page.Scan) {
		j.addAddresses(scan, file)
		addAttributeIDs(scan)
		addFootnoteIDs(scan, "fn:", "fnref:")
		// Tags are read apart from the page's own links, which stay links where Liquid is switched off.
		links := scan.Refs
		scan.Refs = nil
		if field(scan, "render_with_liquid") != "false" {
			addLiquidRefs(scan)
		}
		scan.DropRefsIn(jekyllRaw)
		scan.Refs = append(scan.Refs, links...)
		scan.DropRefsIn(jekyllNoText)
	}
	return page.Options{Extend: extend}
}

func (j jekyll) addAddresses(scan *page.Scan, file relpath.Repo) {
	if before, name, isPost := strings.Cut("/"+within(j.source, file), "/_posts/"); isPost {
		addAddresses(scan, jekyllPosts(), "/"+page.TrimExt(name), before+"/"+page.TrimExt(name), "/"+page.Name(name))
		return
	}
	url := stemURL(j.source, file, "index")
	if j.hasPrettyURLs {
		url = withSlash(url)
	}
	if own := field(scan, "permalink"); own != "" {
		url = joinURL("/", own)
	}
	addAddresses(scan, htmlURLs(), url)
	addAddresses(scan, htmlURLs(), scan.Fields.Get("redirect_from").Strings()...)
	if file.Base() == "README.md" {
		addAddresses(scan, htmlURLs(), stemURL(j.source, file, "README"))
	}
}

func addLiquidRefs(scan *page.Scan) {
	// Only GitHub Pages runs Liquid in a page with no frontmatter, so a tag in its code is most likely an example.
	matches := scan.Anywhere
	if scan.Body == 0 {
		matches = scan.OutsideCode
	}
	for m := range matches(jekyllTag) {
		scan.AddTag(0, m, 1)
	}
	for _, pattern := range [...]page.Pattern{jekyllBase, jekyllFilter} {
		for m := range scan.OutsideCode(pattern) {
			scan.Show(m.Start(0), m.End(0), m.Text(1))
			if m.Text(1) != "" {
				scan.AddRef(page.Link, page.AfterBase, m, 1)
			}
		}
	}
	for m := range matches(jekyllRelative) {
		scan.AddInclude(m.Start(1), m.End(1))
	}
	for range matches(jekyllInclude) {
		scan.MayHaveMoreAnchors = true
	}
}

func (j jekyll) route(from Source, ref page.Ref) Route {
	switch {
	case ref.Kind == page.Tag && isAbsolute(ref.Target):
		return Route{Starts: []Start{{Prefix: "/", Folder: j.source}, {Prefix: "/", Space: jekyllPosts(), Base: "/"}}}
	case ref.Kind == page.Tag:
		return Route{Starts: []Start{{Folder: j.source}, {Space: jekyllPosts(), Base: "/"}}}
	case ref.Kind == page.Include:
		if _, isAllowed := jekyllIncludable.First(ref.Target); !isAllowed {
			return Route{}
		}
		return Route{Starts: []Start{{Folder: from.Path.Dir(), Within: from.Path.Dir()}}} // it may not climb
	case ref.Has(page.AfterBase) && (isPageURL(ref.Target) || page.MediaType(ref.Target) != ""):
		return Route{Starts: urlStarts(htmlURLs(), from, ref.Target, "/")}
	case ref.Has(page.AfterBase):
		// A theme or a plugin makes style sheets and feeds.
		return Route{Starts: urlStarts(htmlURLs(), from, ref.Target, "/"), Otherwise: Unknown}
	case ref.Kind == page.Link && !isAbsolute(ref.Target) && !isPageURL(ref.Target):
		return Route{Starts: append(urlStarts(htmlURLs(), from, ref.Target), beside(from)), Otherwise: Usual}
	case ref.Kind == page.Link:
		// Many a wiki has a _config.yml only to choose a theme, and is read on its forge too.
		return Route{Starts: urlStarts(htmlURLs(), from, ref.Target, j.base, "/"), Otherwise: Usual}
	}
	return Route{Otherwise: Usual}
}
