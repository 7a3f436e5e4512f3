package dialect

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

type vitePress struct {
	src relpath.Repo
	// rewrites are the pairs of paths, or of folders with a slash, that serve a page elsewhere.
	rewrites [][2]string
	// hasUnknownRewrites is true if a function or a pattern does that.
	hasUnknownRewrites bool
}

var (
	vitePressRewrites = page.NewPattern("rewrites", `rewrites\s*:\s*\{([^{}]*)\}`)
	vitePressSnippet  = page.NewPattern("<<<", `(?m)^[ \t]*<<<[ \t]*([^\s#{\[][^\r\n#{\[]*?)[ \t]*(?:[#{\[][^\r\n]*)?\r?$`)
	vitePressInclude  = page.NewPattern("@include", `<!--\s*@include:\s*([^\r\n#{]+?)\s*(?:[#{][^\r\n]*?)?-->`)
)

func openVitePress(s *setup) []*Site {
	folder := s.home.Join(".vitepress")
	config := s.firstFile(folder, slices.Concat(withEndings("config", scriptEndings), withEndings("config/index", scriptEndings))...)
	script := s.text(config)
	rules := vitePress{src: s.home.Join(valueOf(literals(script), "srcDir"))}
	rules.readRewrites(script)
	site := &Site{Folder: rules.src, HasExactAnchors: true, IncludesAsText: true, ListsEveryPage: true, rules: rules}
	site.URLs.Mounts = []Mount{
		{URL: "/", Folder: rules.src.Join("public"), Endings: []string{".html", "/index.html"}},
		{URL: "/", Folder: rules.src, Endings: []string{".md", "/index.md"}},
	}
	for file := range s.filesUnder(rules.src) {
		// A page such as "[name].md" stands for many.
		if before, _, isDynamic := strings.Cut(within(rules.src, file), "["); isDynamic && file.Ext() == ".md" {
			site.URLs.Generated = append(site.URLs.Generated, path.Dir("/"+before))
		}
	}
	if config != "" {
		site.Listings = []Listing{{Path: config, Read: readVitePressMenus}}
	}
	return []*Site{site}
}

func (v *vitePress) readRewrites(script string) {
	table, isWrittenOut := vitePressRewrites.First(script)
	v.hasUnknownRewrites = !isWrittenOut && strings.Contains(script, "rewrites")
	if !isWrittenOut {
		return
	}
	for _, rule := range literals("{" + table.Text(1) + "}") {
		from, rest, _ := strings.Cut(rule.key, ":")
		to, same, _ := strings.Cut(rule.text, ":")
		if rest != same || strings.Contains(rest, "/") {
			v.hasUnknownRewrites = true
		}
		v.rewrites = append(v.rewrites, [2]string{from, to})
	}
}

// readVitePressMenus records the links of the theme's menus. With a base in one of those, its links start elsewhere, and none is read.
func readVitePressMenus(scan *page.Scan) {
	all := literals(scan.Text)
	if slices.ContainsFunc(all, func(l literal) bool { return l.key == "base" && l.outer != "" }) || strings.Count(scan.Text, "base:") > 1 {
		return
	}
	for _, l := range all {
		if ref, isInternal := page.ParseURL(l.text); l.key == "link" && l.isWhole && isInternal && isAbsolute(l.text) {
			ref.Kind = page.Entry
			scan.AddRefAt(ref, l.start, l.end)
		}
	}
}

func vitePressURLs() *Space {
	return &Space{name: urlSpace, endings: []string{"/index.html", "/index.md", "/index", ".html", ".md"}, slash: slashCounts}
}

func vitePressSlug(title string) string {
	title = strings.Map(func(r rune) rune {
		if r < ' ' || '\u0300' <= r && r <= '\u036f' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(withoutMatches(title, emojiCode)))
	slug := strings.Join(strings.FieldsFunc(title, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("~`!@#$%^&*()-_+=[]{}|\\;:\"'“”‘’<>,.?/", r)
	}), "-")
	if slug != "" && '0' <= slug[0] && slug[0] <= '9' {
		return "_" + slug
	}
	return slug
}

func (v vitePress) options(file relpath.Repo) page.Options {
	extend := func(scan *page.Scan) {
		served := within(v.src, file)
		for _, rule := range v.rewrites {
			if rest, ok := strings.CutPrefix(served, rule[0]); ok {
				served = rule[1] + rest
				break
			}
		}
		addAddresses(scan, vitePressURLs(), "/"+served)
		addAttributeIDs(scan)
		for m := range scan.OutsideCode(vitePressSnippet) {
			scan.AddRef(page.Include, 0, m, 1)
		}
		for m := range scan.OutsideCode(scriptImport) {
			scan.AddRef(page.Include, page.InHTML, m, 1)
		}
		for m := range scan.Anywhere(vitePressInclude) {
			scan.AddInclude(m.Start(1), m.End(1))
		}
	}
	return page.Options{Slugs: page.SlugStyle{Slug: vitePressSlug}, HeadingAttributes: true, Extend: extend}
}

func (v vitePress) route(from Source, ref page.Ref) Route {
	isAsset := ref.Has(page.Embed) || !isPageURL(ref.Target) && page.SyntaxOf(ref.Target) == page.NoSyntax
	switch {
	case ref.Kind == page.Wikilink, v.hasUnknownRewrites && ref.Kind == page.Link && !isAbsolute(ref.Target):
		return Route{Otherwise: Usual}
	case ref.Kind == page.Include && ref.Has(page.InHTML):
		return importRoute(from, ref)
	case ref.Kind == page.Include && strings.HasPrefix(ref.Target, "@"):
		return Route{Starts: []Start{{Prefix: "@/", Folder: v.src}, {Prefix: "@", Folder: v.src}}}
	case ref.Kind == page.Include:
		return Route{Starts: []Start{beside(from)}}
	case strings.HasPrefix(ref.Target, "@"), strings.HasPrefix(ref.Target, "~"), v.hasUnknownRewrites:
		return Route{Otherwise: Unknown} // an alias of the bundler's
	case ref.Has(page.InHTML) && ref.Has(page.Embed) && !isAbsolute(ref.Target):
		return htmlAssetRoute(from, ref)
	case isAsset && !isAbsolute(ref.Target):
		return Route{Starts: append([]Start{beside(from)}, urlStarts(vitePressURLs(), from, ref.Target)...)}
	}
	route := Route{Starts: urlStarts(vitePressURLs(), from, ref.Target, "/")}
	if isAsset && !ref.Has(page.Embed) {
		route.Otherwise = Unknown // a plugin may make a feed or a sitemap
	}
	return route
}

// htmlAssetRoute is for a path that HTML hands to the bundler. That takes one with no dots before it for a package's name.
func htmlAssetRoute(from Source, ref page.Ref) Route {
	route := Route{Spell: func(file relpath.Repo) string { return "./" + relpath.Relative(string(from.Path.Dir()), string(file)) }}
	if hasDots(ref.Target) {
		route.Starts = []Start{beside(from)}
	}
	return route
}
