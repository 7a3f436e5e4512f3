package dialect

import (
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

type azureDevOps struct{ top relpath.Repo }

var (
	// A size after the path keeps CommonMark from seeing an image at all.
	sizedImage = page.NewPattern(" =", `!\[[^\]\n]*\]\(([^\s)]+)( +=\d*x\d*)\)`)
	orderLine  = page.NewPattern("", `(?m)^[ \t]*(\S[^\r\n]*?)[ \t]*\r?$`)
)

func openAzure(s *setup) []*Site {
	site := &Site{Folder: s.home, ListsEveryPage: true, rules: azureDevOps{top: s.home}}
	for file := range s.filesUnder(s.home) {
		if strings.HasSuffix("/"+string(file), "/.order") {
			site.Listings = append(site.Listings, Listing{Path: file, Read: readOrder})
		}
	}
	return []*Site{site}
}

// readOrder records the pages of a folder. The wiki passes over a name that it lacks, so that is no error.
func readOrder(scan *page.Scan) {
	for m := range orderLine.In(scan.Text) {
		scan.AddRef(page.Entry, page.Dormant, m, 1)
	}
}

func (azureDevOps) options(relpath.Repo) page.Options {
	extend := func(scan *page.Scan) {
		for m := range scan.OutsideCode(sizedImage) {
			scan.AddRef(page.Link, page.Embed, m, 1)
			scan.Show(m.Start(2), m.End(2), "")
		}
	}
	return page.Options{Extend: extend}
}

func (a azureDevOps) route(from Source, ref page.Ref) Route {
	switch {
	case ref.Kind == page.Entry && strings.Contains(ref.Target, "/"):
		return Route{Otherwise: Unknown}
	case ref.Kind == page.Entry:
		return Route{Starts: []Start{{Folder: from.Path.Dir(), Endings: []string{".md"}}}}
	case ref.Kind == page.Link:
		return Route{Starts: []Start{{Prefix: "/", Folder: a.top, Endings: []string{".md"}}}, Otherwise: Usual}
	}
	return Route{Otherwise: Usual}
}
