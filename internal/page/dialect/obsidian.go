package dialect

import (
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

type obsidian struct {
	vault               relpath.Repo
	hasStrictLineBreaks bool
}

func openObsidian(s *setup) []*Site {
	settings := s.load(s.firstFile(s.home, ".obsidian/app.json"))
	site := &Site{Folder: s.home, rules: obsidian{vault: s.home, hasStrictLineBreaks: settings.get("strictLineBreaks").isTrue()}}
	folder := s.home
	if root := s.Prefix.Join("."); glob.Under(root, folder) {
		folder = root
	}
	for file := range s.filesUnder(folder) {
		if strings.HasSuffix(string(file), ".canvas") {
			site.Listings = append(site.Listings, Listing{Path: file, Read: readCanvas})
		}
	}
	return []*Site{site}
}

// readCanvas records the files that its cards show, and the headings to which those are narrowed.
func readCanvas(scan *page.Scan) {
	all := slices.DeleteFunc(literals(scan.Text), func(l literal) bool { return l.outer != "nodes" || l.text == "" })
	fileOf := map[int]string{}
	for _, l := range all {
		if l.key == "file" || l.key == "background" {
			l.addEntry(scan)
			fileOf[l.object] = l.text
		}
	}
	for _, l := range all {
		if fragment, ok := strings.CutPrefix(l.text, "#"); ok && l.key == "subpath" && fileOf[l.object] != "" {
			scan.AddRefAt(page.Ref{Kind: page.Entry, Flags: page.FragmentOnly, Target: fileOf[l.object], Fragment: fragment}, l.start, l.end)
		}
	}
}

func (o obsidian) options(relpath.Repo) page.Options {
	return page.Options{Comments: page.AllComments, KeepsLineBreaks: !o.hasStrictLineBreaks}
}

func (o obsidian) route(from Source, ref page.Ref) Route {
	switch {
	case ref.Kind == page.Entry:
		return Route{Starts: []Start{{Folder: o.vault}}}
	case ref.Kind == page.Link && !isAbsolute(ref.Target) && !hasDots(ref.Target):
		// Obsidian writes paths from the vault's top if it is told to, so such a path is no guess.
		return Route{Starts: []Start{beside(from), {Folder: o.vault, IsByName: true}}, Otherwise: Usual}
	}
	return Route{Otherwise: Usual}
}
