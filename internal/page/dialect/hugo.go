package dialect

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"wikitool/internal/page"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// hugo has the rules of one folder of content.
type hugo struct {
	content, assets relpath.Repo
	base            string
	// language is that of the folder. A file's name may give another of languages.
	language, defaultLanguage string
	languages                 []string
	defaultHasPrefix          bool
	keepsCase, hasUglyURLs    bool
	termsAreAnchors           bool
	hasTypographer            bool
	// hasTheme is true if files that the repository lacks may be served.
	hasTheme bool
	// mayHaveHooks is true if a template may look a Markdown link's page or file up by its path. Otherwise it is a URL.
	mayHaveHooks bool
}

var (
	hugoRef       = page.NewPattern("ref", `\{\{[<%]\s*(?:rel)?ref\s+(?:path=)?(?:"([^"\n]*)"|`+"`([^`\\n]*)`"+`|([^\s"=>%]+))\s*[>%]\}\}`)
	hugoFigure    = page.NewPattern("figure", `\{\{[<%]\s*figure\s(?:[^}]*\s)?src="([^"\n]+)"`)
	hugoHighlight = page.NewPattern("highlight", `(?s)\{\{<\s*highlight\s.*?\{\{<\s*/highlight`)
	hugoShortcode = page.NewPattern("{{", `\{\{([<%])\s*(/?)([\w/-]+)`)
)

// hasIncludes reports whether a shortcode may put other text into the page. Hugo has no include
// of its own, so sites write one: it is named so, or it gives Markdown and has no inner text.
func hasIncludes(scan *page.Scan) bool {
	unclosed := map[string]bool{}
	for m := range scan.Anywhere(hugoShortcode) {
		name := m.Text(3)
		if slices.ContainsFunc([]string{"include", "import", "insert", "readfile", "snippet"}, func(word string) bool { return strings.Contains(name, word) }) {
			return true
		}
		if m.Text(1) == "%" && !plain.Among(name, "ref relref param") {
			unclosed[name] = m.Text(2) == ""
		}
	}
	return slices.Contains(slices.Collect(maps.Values(unclosed)), true)
}

// hugoPaths are the logical paths by which ref and a render hook find a page. Each starts with its language.
func hugoPaths() *Space {
	return &Space{name: "path", endings: []string{"/_index.md", "/index.md", "/_index", "/index", ".md", ".adoc"}, anyCase: true, spaceIsHyphen: true, slash: slashIsIgnored}
}

// hugoNames are the last parts of those, which ref also takes.
func hugoNames() *Space {
	return &Space{name: "name", endings: []string{".md", ".adoc"}, anyCase: true, spaceIsHyphen: true, MustBeUnique: true}
}

// identify returns a file's language, and its path in the content without that or an extension.
func (h hugo) identify(file relpath.Repo) (language, stem string) {
	stem = "/" + page.TrimExt(within(h.content, file))
	if suffix := path.Ext(stem); slices.Contains(h.languages, strings.ToLower(strings.TrimPrefix(suffix, "."))) {
		return strings.ToLower(suffix[1:]), strings.TrimSuffix(stem, suffix)
	}
	return h.language, stem
}

func (h hugo) options(file relpath.Repo) page.Options {
	extend := func(scan *page.Scan) {
		h.addAddresses(scan, file)
		scan.DropRefsIn(hugoHighlight)
		for m := range scan.Anywhere(hugoRef) {
			switch {
			case m.Start(1) >= 0:
				scan.AddTag(0, m, 1)
			case m.Start(2) >= 0:
				scan.AddTag(0, m, 2)
			default:
				scan.AddTag(page.BareWord, m, 3)
			}
		}
		for m := range scan.Anywhere(hugoFigure) {
			scan.AddRef(page.Link, page.Embed, m, 1)
		}
		scan.MayHaveMoreAnchors = hasIncludes(scan)
		addAttributeIDs(scan)
		if h.termsAreAnchors {
			addTermIDs(scan)
		}
	}
	return page.Options{Wikilinks: page.NoWikilinks, Slugs: page.SlugStyle{DropsDashes: h.hasTypographer}, HeadingAttributes: true, Extend: extend}
}

func (h hugo) addAddresses(scan *page.Scan, file relpath.Repo) {
	language, stem := h.identify(file)
	isIndex := path.Base(stem) == "index" || path.Base(stem) == "_index"
	if isIndex {
		stem = path.Dir(stem)
	}
	url := stem
	if slug := field(scan, "slug"); slug != "" && path.Base(string(page.TrimExt(file))) != "_index" {
		url = path.Join(path.Dir(stem), slug)
	}
	url = h.urlOf(url)
	if isIndex || !h.hasUglyURLs {
		url = withSlash(url)
	}
	prefix := "/" + language
	if language == h.defaultLanguage && !h.defaultHasPrefix {
		prefix = "/"
	}
	switch own := field(scan, "url"); {
	case own == "":
		url = joinURL(prefix, url)
	case isAbsolute(own):
		url = own
	default:
		url = joinURL(prefix, own)
	}
	if path.Ext(url) == "" && !h.hasUglyURLs {
		url = withSlash(url)
	}
	addAddresses(scan, htmlURLs(), url)
	for _, alias := range scan.Fields.Get("aliases").Strings() {
		if !isAbsolute(alias) {
			alias = joinURL(path.Dir(strings.TrimSuffix(url, "/")), alias)
		}
		if path.Ext(alias) != ".html" {
			alias = withSlash(alias)
		}
		addAddresses(scan, htmlURLs(), alias)
	}
	logical := path.Join("/", language, stem)
	if isIndex {
		logical = withSlash(logical)
	}
	addAddresses(scan, hugoPaths(), logical)
	addAddresses(scan, hugoNames(), path.Join("/", language, path.Base(stem)))
}

// urlOf returns what a page's path becomes in its URL.
func (h hugo) urlOf(name string) string {
	if !h.keepsCase {
		name = strings.ToLower(name)
	}
	return strings.Map(inHugoURL, name)
}

// inHugoURL returns what a character of a page's path becomes in its URL, or -1.
func inHugoURL(r rune) rune {
	switch {
	case r == ' ':
		return '-'
	case unicode.In(r, unicode.L, unicode.Nd, unicode.M), strings.ContainsRune("/._-+~@#", r):
		return r
	}
	return -1
}

// hugoPathStart returns the folder in which a page's relative path to another starts. A leaf bundle
// counts as a page of the folder above it, unless the target is plainly a path between files.
func hugoPathStart(stem, target string) string {
	dir := path.Dir(stem)
	isFilePath := strings.HasPrefix(target, "../") && path.Ext(target) != ""
	if path.Base(stem) == "index" && !isFilePath {
		return path.Dir(dir)
	}
	return dir
}

func (h hugo) route(from Source, ref page.Ref) Route {
	if ref.Kind == page.Wikilink {
		return Route{Otherwise: Usual}
	}
	language, stem := h.identify(from.Path)
	top := "/" + language
	byPath := []Start{{Prefix: "/", Space: hugoPaths(), Base: top}}
	if !isAbsolute(ref.Target) {
		byPath = []Start{{Space: hugoPaths(), Base: path.Join(top, hugoPathStart(stem, ref.Target))}}
	}
	if !isAbsolute(ref.Target) && !hasDots(ref.Target) {
		byPath = append(byPath, Start{Space: hugoPaths(), Base: top}, Start{Space: hugoNames(), Base: top})
	}
	if ref.Kind == page.Tag {
		// A section needs no file of its own.
		sections := Start{Prefix: ref.Target[:len(ref.Target)-len(strings.TrimPrefix(ref.Target, "/"))], Folder: h.content, Endings: []string{".html"}, TakesFolders: true}
		if hasDots(ref.Target) {
			sections.Folder = h.content.Join(hugoPathStart(stem, ref.Target))
		}
		fromTop := func(file relpath.Repo) string { return "/" + within(h.content, file) }
		return Route{Starts: append(byPath, sections), Spell: fromTop}
	}
	if !h.mayHaveHooks {
		byPath = nil
	}
	route := Route{Starts: urlStarts(htmlURLs(), from, ref.Target, h.base, "/")}
	switch {
	case ref.Has(page.InHTML):
	case isPageURL(ref.Target) && language == h.defaultLanguage:
		route.Starts = append(route.Starts, byPath...)
	case isPageURL(ref.Target), page.SyntaxOf(ref.Target) != page.NoSyntax:
		route.Starts = append(byPath, route.Starts...)
	case isAbsolute(ref.Target) && h.mayHaveHooks:
		route.Starts = append(route.Starts, Start{Prefix: "/", Folder: h.assets})
	case h.mayHaveHooks:
		route.Starts = append(route.Starts, beside(from), Start{Folder: h.assets})
	case !isAbsolute(ref.Target) && strings.HasSuffix(stem, "index"):
		// A bundle's files are served at its page's URL, whatever that is.
		route.Starts = append(route.Starts, Start{Folder: from.Path.Dir(), Within: from.Path.Dir()})
	}
	isFile := !isPageURL(ref.Target) && page.SyntaxOf(ref.Target) == page.NoSyntax
	isOutput := plain.Among(path.Ext(ref.Target), ".xml .json .txt") || strings.Contains(ref.Target, "/page/")
	if isOutput || isFile && isAbsolute(ref.Target) && h.hasTheme {
		route.Otherwise = Unknown
	}
	return route
}
