package dialect

import (
	"cmp"
	"path"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

type mdBook struct {
	src relpath.Repo
	// titles are those that SUMMARY.md gives, and first is its first chapter.
	titles map[relpath.Repo]string
	first  relpath.Repo

	hasSmartPunctuation bool
}

const mdBookSummary = "SUMMARY.md"

var (
	summaryLink   = page.NewPattern("](", `\[((?:[^\]\\\n]|\\.)*)\]\(<?((?:[^)>\\\n]|\\.)+)>?\)`)
	mdBookInclude = page.NewPattern("{{", `(\\)?\{\{\s*#(?:include|rustdoc_include|playground)\s+([^\s}:]+)[^}]*\}\}`)
)

func openMdBook(s *setup) []*Site {
	settings := s.load(s.marker)
	rules := mdBook{src: s.contentFolder(cmp.Or(settings.get("book", "src").text(), "src")), titles: map[relpath.Repo]string{}}
	rules.hasSmartPunctuation = !settings.get("output", "html", "smart-punctuation").isFalse()
	for link := range summaryLink.In(s.text(rules.src.Join(mdBookSummary))) {
		chapter := rules.src.Join(chapterPath(link.Text(2)))
		rules.titles[chapter] = strings.NewReplacer("`", "", "**", "", `\`, "").Replace(link.Text(1))
		rules.first = cmp.Or(rules.first, chapter)
	}
	urls := URLs{
		Mounts:        []Mount{{URL: "/", Folder: rules.src, Endings: []string{".md"}}},
		Generated:     []string{"/print.html", "/toc.html", "/404.html"},
		HasNeighbours: true,
	}
	for old := range settings.get("output", "html", "redirect").members() {
		urls.Generated = append(urls.Generated, path.Join("/", old))
	}
	return []*Site{{Folder: rules.src, HasExactAnchors: true, IncludesAsText: true, Requires: rules.src.Join(mdBookSummary), URLs: urls, rules: rules}}
}

// chapterPath returns the file that a destination in SUMMARY.md names.
func chapterPath(written string) string {
	written, _, _ = strings.Cut(written, "#")
	return strings.NewReplacer("%20", " ", `\`, "").Replace(written)
}

// readChapters takes the links of SUMMARY.md as mdBook does. A wrong one gives no error there, but an empty chapter.
func readChapters(scan *page.Scan) {
	for i := range scan.Refs {
		ref := &scan.Refs[i]
		if ref.Kind != page.Link {
			continue
		}
		ref.Flags |= page.FilePath
		if written := scan.Text[ref.Start:ref.End]; strings.Contains(written, "%") {
			ref.Target = chapterPath(written)
		}
	}
}

// mdBookURLs reflect that mdBook turns ".md" into ".html" in a link, and does no more. So a link to README.md is dead.
func mdBookURLs() *Space {
	return &Space{name: urlSpace, endings: []string{"/index.html", "/index.md", ".html", ".md"}}
}

func (b mdBook) options(file relpath.Repo) page.Options {
	extend := func(scan *page.Scan) {
		addAddresses(scan, mdBookURLs(), stemURL(b.src, file, "index", "README", "readme", "Readme"))
		if file == b.first {
			addAddresses(scan, mdBookURLs(), "/")
		}
		if file == b.src.Join(mdBookSummary) {
			readChapters(scan)
		}
		for m := range scan.Anywhere(mdBookInclude) {
			if isEscaped := m.Text(1) != ""; !isEscaped {
				scan.AddInclude(m.Start(2), m.End(2))
			}
		}
		addFootnoteIDs(scan, "footnote-", "")
		addTermIDs(scan)
		// Releases before 0.5 keep the hyphens, unless a setting makes dashes of them.
		for _, s := range scan.Sections {
			if strings.Contains(s.Title, "--") {
				scan.IDs = append(scan.IDs, page.Slug(s.Title))
			}
		}
	}
	return page.Options{Title: b.titles[file], Slugs: page.SlugStyle{DropsDashes: b.hasSmartPunctuation}, HeadingAttributes: true, Extend: extend}
}

func (b mdBook) route(from Source, ref page.Ref) Route {
	switch {
	case ref.Kind == page.Wikilink:
		return Route{Otherwise: Usual}
	case ref.Has(page.FilePath) && !strings.HasPrefix(ref.Target, "../"):
		// A chapter outside src is built outside the book, so no move may take one there.
		return Route{Starts: []Start{{Folder: b.src, Within: b.src}}}
	case ref.Kind == page.Include, ref.Has(page.FilePath):
		return Route{Starts: []Start{beside(from)}}
	case isAbsolute(ref.Target):
		return Route{Otherwise: Unknown} // the book does not know where it is served
	case !glob.Under(from.Path.Dir().Join(ref.Target), b.src):
		// That is another site's address, or a file that only a forge shows.
		return Route{Starts: []Start{beside(from)}, Otherwise: Unknown}
	}
	return Route{Starts: urlStarts(mdBookURLs(), from, ref.Target)}
}
