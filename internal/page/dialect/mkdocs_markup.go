package dialect

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// mkDocsMarkup is what a MkDocs site's Markdown extensions add.
type mkDocsMarkup struct {
	slugs     pythonSlugs
	separator string
	// tabSlugs is defaultSlugs if tabs are only numbered.
	tabSlugs        pythonSlugs
	tabsHaveHeading bool
	hasAttributes   bool
	hasIcons        bool
	// snippetFolders are where an included file is looked for. There are none without the extension.
	snippetFolders []relpath.Repo
	hasMacros      bool
}

// pythonSlugs names a function that makes anchors.
type pythonSlugs uint8

const (
	defaultSlugs pythonSlugs = iota
	unicodeSlugs
	pymdownSlugs
	unknownSlugs
)

func readMkDocsMarkup(home relpath.Repo, extensions, plugins map[string]setting) mkDocsMarkup {
	has := func(settings map[string]setting, names string) bool {
		return slices.ContainsFunc(strings.Fields(names), func(name string) bool { _, ok := settings[name]; return ok })
	}
	tabs := extensions["pymdownx.tabbed"]
	m := mkDocsMarkup{
		slugs:           slugsNamedBy(extensions["toc"].get("slugify")),
		separator:       cmp.Or(extensions["toc"].get("separator").text(), "-"),
		tabSlugs:        slugsNamedBy(tabs.get("slugify")),
		tabsHaveHeading: tabs.get("combine_header_slug").isTrue(),
		hasAttributes:   has(extensions, "attr_list extra pymdownx.extra"),
		hasIcons:        has(extensions, "pymdownx.emoji"),
		hasMacros:       has(plugins, "macros include-markdown"),
	}
	if snippets, ok := extensions["pymdownx.snippets"]; ok {
		folders := snippets.get("base_path").texts()
		for _, folder := range append(folders, ".")[:max(len(folders), 1)] {
			// The tag !relative has the folders of the site as variables.
			folder = strings.NewReplacer("$config_dir", ".", "$docs_dir", "docs").Replace(folder)
			m.snippetFolders = append(m.snippetFolders, home.Join(folder))
		}
	}
	return m
}

func slugsNamedBy(function setting) pythonSlugs {
	switch name := function.tag(); {
	case !function.exists(), strings.HasSuffix(name, "toc.slugify"):
		return defaultSlugs
	case strings.HasSuffix(name, "toc.slugify_unicode"):
		return unicodeSlugs
	case strings.HasSuffix(name, "slugs.uslugify"), strings.HasSuffix(name, "slugs.slugify") && function.get("kwds", "case").text() == "lower":
		return pymdownSlugs
	}
	return unknownSlugs
}

// slug returns the anchor that the function makes of a title.
func (function pythonSlugs) slug(title, separator string) string {
	if function == defaultSlugs {
		title = norm.NFKD.String(title)
	}
	title = strings.Map(func(r rune) rune {
		isKept := r == '-' || r == '_' || unicode.IsSpace(r) || unicode.IsLetter(r) || unicode.IsNumber(r)
		if !isKept || function == defaultSlugs && r >= utf8.RuneSelf {
			return -1
		}
		return unicode.ToLower(r)
	}, title)
	if function == pymdownSlugs || function == unknownSlugs {
		return strings.ReplaceAll(title, " ", separator)
	}
	return squeeze(strings.TrimSpace(title), separator, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(separator, r) })
}

// squeeze puts one separator in place of each run of some characters.
func squeeze(text, separator string, divides func(rune) bool) string {
	var b strings.Builder
	inRun := false
	for _, r := range text {
		if !divides(r) {
			b.WriteRune(r)
		} else if !inRun {
			b.WriteString(separator)
		}
		inRun = divides(r)
	}
	return b.String()
}

var (
	// An icon such as :material-home: is a picture, and so no part of an anchor.
	emojiCode    = page.NewPattern(":", `:[a-z][a-z0-9_+-]*:`)
	contentTab   = page.NewPattern("===", `(?m)^[ \t]*===[!+]{0,2} +"(.*)"[ \t\r]*$`)
	snippetLine  = page.NewPattern("8<", `(?m)^[ \t]*-+8<-+[ \t]+["']([^"'\n]+?)(?::[\w,:-]*)?["'][ \t\r]*$`)
	snippetBlock = page.NewPattern("8<", `(?ms)^[ \t]*-+8<-+[ \t\r]*\n(.*?)^[ \t]*-+8<-+[ \t\r]*$`)
	snippetName  = page.NewPattern("", `(?m)^[ \t]*([^\s;][^\n]*?)(?::[\w,:-]*)?[ \t\r]*$`)
	// Python-Markdown is older than CommonMark. It takes a path with a space, and a heading with none.
	spacedLink   = page.NewPattern("](", `(!)?\[[^\[\]\n]*\]\(([^\s()<>"'{][^()<>"'\n]* [^\s()<>"']*\.\w+(?:#[^\s()]*)?)\)`)
	tightHeading = page.NewPattern("#", `(?m)^#{1,6}([^#\s][^\n]*)`)
	// mkdocstrings makes headings of code.
	generatedText = page.NewPattern(":::", `(?m)^[ \t]*(?:#+ *)?::: +\S`)
)

func withoutMatches(text string, p page.Pattern) string {
	var edits []page.Edit
	for m := range p.In(text) {
		edits = append(edits, page.Edit{Start: m.Start(0), End: m.End(0)})
	}
	return page.Apply(text, edits)
}

// words returns what is left of a title once its icons are pictures.
func (m mkDocsMarkup) words(title string) string {
	if m.hasIcons {
		title = withoutMatches(title, emojiCode)
	}
	return strings.TrimSpace(title)
}

func (m mkDocsMarkup) options() page.Options {
	slug := func(title string) string { return m.slugs.slug(m.words(title), m.separator) }
	return page.Options{
		Slugs:             page.SlugStyle{Slug: slug, Repeat: "_"},
		HeadingAttributes: m.hasAttributes,
		Indented:          page.IndentedInAdmonitions,
		MarkdownInHTML:    page.InMarkedHTML,
	}
}

func (m mkDocsMarkup) extend(scan *page.Scan) {
	addAttributeIDs(scan)
	addFootnoteIDs(scan, "fn:", "fnref:")
	for link := range scan.OutsideCode(spacedLink) {
		var flags page.RefFlags
		if link.Text(1) != "" {
			flags = page.Embed
		}
		scan.AddRef(page.Link, flags, link, 2)
		scan.Show(link.Start(2), link.End(2), "<"+link.Text(2)+">")
	}
	for heading := range scan.OutsideCode(tightHeading) {
		scan.IDs = append(scan.IDs, scan.Slugger.Next(page.Prose(heading.Text(1))))
	}
	m.addTabIDs(scan)
	for range scan.OutsideCode(generatedText) {
		scan.MayHaveMoreAnchors = true
	}
	if m.hasMacros && page.HasPlaceholder(scan.Text) {
		scan.MayHaveMoreAnchors = true
	}
	if len(m.snippetFolders) > 0 {
		addSnippets(scan)
	}
}

// addTabIDs records the anchors of content tabs. Those that are numbered start with two underscores, which lint lets pass.
func (m mkDocsMarkup) addTabIDs(scan *page.Scan) {
	if m.tabSlugs == defaultSlugs {
		return
	}
	for tab := range scan.OutsideCode(contentTab) {
		slug := m.tabSlugs.slug(m.words(tab.Text(1)), "-")
		if i := scan.SectionAt(scan.Lines.Line(tab.Start(0))); m.tabsHaveHeading && i != page.NoSection {
			slug = m.tabSlugs.slug(m.words(scan.Sections[i].Title), "-") + "-" + slug
		}
		scan.IDs = append(scan.IDs, scan.Slugger.Unique(slug))
	}
}

func addSnippets(scan *page.Scan) {
	add := func(name page.Match, offset int) {
		if page.IsExternal(name.Text(1)) {
			scan.MayHaveMoreAnchors = true
		} else {
			scan.AddInclude(offset+name.Start(1), offset+name.End(1))
		}
	}
	for name := range scan.Anywhere(snippetLine) {
		add(name, 0)
	}
	for block := range scan.Anywhere(snippetBlock) {
		for name := range snippetName.In(block.Text(1)) {
			add(name, block.Start(1))
		}
	}
}
