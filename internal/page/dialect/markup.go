package dialect

import (
	"path"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// This file has the notations that several sites share.

var (
	attributeID    = page.NewPattern("{", `\{:? *(?:[^{}\n]* )?(?:#|id=["']?)([^\s{}"']+)[^{}\n]*\}`)
	footnoteLabel  = page.NewPattern("[^", `(?m)^[ \t]*\[\^([^\]\n]+)\]:`)
	scriptImport   = page.NewPattern("import", `(?m)^[ \t]*import\s(?:[^'"]*?\sfrom\s*)?['"](?:[^'"\n]*!)?((?:\.\.?|@site)/[^'"\n?]+)[^'"\n]*['"]`)
	definitionLine = page.NewPattern("\n:", `(?m)^:[ \t]`)
)

// addAttributeIDs records the ids in lists such as {: #id } and { id=x }, which may follow any element.
func addAttributeIDs(scan *page.Scan) {
	for m := range scan.OutsideCode(attributeID) {
		scan.IDs = append(scan.IDs, m.Text(1))
	}
}

// addFootnoteIDs records an anchor for each footnote, with each of the prefixes.
func addFootnoteIDs(scan *page.Scan, prefixes ...string) {
	for m := range scan.OutsideCode(footnoteLabel) {
		for _, prefix := range prefixes {
			scan.IDs = append(scan.IDs, prefix+m.Text(1))
		}
	}
}

// addTermIDs records an anchor for each term of a definition list. Those are the lines above one that starts with a colon.
func addTermIDs(scan *page.Scan) {
	for m := range scan.OutsideCode(definitionLine) {
		line := scan.Lines.Line(m.Start(0)) - 1
		if strings.TrimSpace(scan.Lines.Text(line)) == "" {
			line--
		}
		for ; line > 0 && scan.Lines.Start(line) >= scan.Body; line-- {
			term := scan.Lines.Text(line)
			if strings.TrimSpace(term) == "" || strings.ContainsAny(term[:1], ": \t") {
				break
			}
			scan.IDs = append(scan.IDs, scan.Slugger.Next(strings.TrimSpace(page.Prose(term))))
		}
	}
}

// moduleEndings are what a bundler adds to the path of an import.
const moduleEndings = ".js .jsx .ts .tsx .mjs .json"

// importRoute is that of a script's import of a relative path.
func importRoute(from Source, ref page.Ref) Route {
	endings := slices.Concat(strings.Fields(moduleEndings), withEndings("/index", moduleEndings))
	route := Route{Starts: []Start{{Folder: from.Path.Dir(), Endings: endings}}}
	if plain.Among(path.Ext(ref.Target), ".js .mjs .cjs .jsx") {
		route.Otherwise = Unknown // TypeScript names a file by what it is compiled to
	}
	return route
}

// field returns the text of a page's own field, or "".
func field(scan *page.Scan, key string) string { return strings.TrimSpace(scan.Fields.Get(key).Text) }

// addAddresses gives a page names in a space. The first is the one that a new link should use.
func addAddresses(scan *page.Scan, space *Space, names ...string) {
	for _, name := range names {
		scan.Addresses = append(scan.Addresses, space.Address(name))
	}
}

// templates are the rules of a folder from which a site makes pages. Their links lead somewhere only once they are filled in.
type templates struct{}

func (templates) options(relpath.Repo) page.Options {
	return page.Options{IsTemplate: true, Wikilinks: page.NoWikilinks, Extend: func(scan *page.Scan) { scan.MayHaveMoreAnchors = true }}
}

func (templates) route(Source, page.Ref) Route { return Route{Otherwise: Unknown} }

func templateFolders(home relpath.Repo, names ...string) []*Site {
	var sites []*Site
	for _, name := range names {
		sites = append(sites, &Site{Folder: home.Join(name), IsAuxiliary: true, rules: templates{}})
	}
	return sites
}
