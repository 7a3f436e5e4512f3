package dialect

import (
	"cmp"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// dendron has the rules of one vault.
type dendron struct{ vault relpath.Repo }

// otherVault matches a link that names its vault, which looks like a URL to the parser.
var otherVault = page.NewPattern("dendron://", `(!)?\[\[(?:[^\[\]|\n]*\|)?\s*(dendron://[^/\]\n]*/)([^\]\n]+)\]\]`)

func openDendron(s *setup) []*Site {
	settings := s.load(s.marker)
	var sites []*Site
	for _, vault := range cmp.Or(settings.get("workspace", "vaults"), settings.get("vaults")).members() {
		folder := s.home.Join(vault.get("fsPath").text())
		if vault.get("selfContained").isTrue() {
			folder = folder.Join("notes")
		}
		sites = append(sites, &Site{Folder: folder, ListsEveryPage: true, rules: dendron{vault: folder}})
	}
	if len(sites) == 0 {
		return []*Site{{Folder: s.home, ListsEveryPage: true, rules: dendron{vault: s.home}}}
	}
	return sites
}

func (dendron) options(relpath.Repo) page.Options {
	extend := func(scan *page.Scan) {
		for m := range scan.OutsideCode(otherVault) {
			scan.AddRef(page.Wikilink, page.Labelled|page.Elsewhere, m, 3)
			scan.Show(m.Start(2), m.End(2), "")
		}
		for i, ref := range scan.Refs {
			if ref.Kind == page.Wikilink && ref.Fragment != "" {
				splitRange(scan, i)
			}
		}
	}
	return page.Options{Wikilinks: page.LabelFirst, Extend: extend}
}

// splitRange reads the fragment "start,2:#end" of a reference as two anchors. The number says how many lines are left out.
func splitRange(scan *page.Scan, i int) {
	ref := scan.Refs[i]
	first, last, isRange := strings.Cut(ref.Fragment, ":#")
	if comma := strings.LastIndexByte(first, ','); comma >= 0 && strings.Trim(first[comma+1:], "0123456789") == "" {
		first = first[:comma]
	}
	// These stand for the next heading, the note's start and end, and a field.
	isAnchor := func(name string) bool { return !plain.Among(name, "* ^ ^begin ^end") && !strings.HasPrefix(name, ">") }
	written := scan.Text[ref.Start:ref.End]
	if hash := strings.Index(written, "#"+first); hash >= 0 && first != ref.Fragment {
		scan.Refs[i].End = ref.Start + hash + 1 + len(first)
		scan.Show(scan.Refs[i].End, ref.End, "")
	}
	scan.Refs[i].Fragment = first
	if !isAnchor(first) {
		scan.Refs[i].Fragment = ""
	}
	if isRange && isAnchor(last) && strings.HasSuffix(written, "#"+last) {
		scan.AddRefAt(page.Ref{Kind: page.Wikilink, Flags: ref.Flags | page.FragmentOnly, Target: ref.Target, Fragment: last}, ref.End-len(last)-1, ref.End)
	}
}

func (d dendron) route(_ Source, ref page.Ref) Route {
	switch {
	case ref.Kind == page.Wikilink && strings.HasSuffix(ref.Target, "*"):
		return Route{Otherwise: Unknown} // all the children of a note
	case ref.Has(page.Elsewhere):
		// The vault that it names may be another repository.
		return Route{Starts: []Start{{Folder: d.vault, Endings: []string{".md"}}}, Otherwise: Unknown}
	case ref.Kind == page.Wikilink:
		return Route{Starts: []Start{{Folder: d.vault, Endings: []string{".md"}}}, Otherwise: Usual}
	}
	return Route{Starts: []Start{{Prefix: "/", Folder: d.vault}}, Otherwise: Usual}
}
