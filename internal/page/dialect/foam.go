package dialect

import (
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

type foam struct{ usualRules }

func openFoam(s *setup) []*Site { return []*Site{{Folder: s.home, rules: foam{}}} }

func (foam) options(relpath.Repo) page.Options { return page.Options{Extend: applyDefinitions} }

// applyDefinitions gives a wikilink the target of the definition that has its text for a label. That is what makes it work on a forge.
func applyDefinitions(scan *page.Scan) {
	byLabel := map[string]page.Definition{}
	for _, def := range scan.Definitions {
		byLabel[page.Fold(def.Label)] = def
	}
	isRecorded := map[int]bool{}
	for _, ref := range scan.Refs {
		isRecorded[ref.Start] = true
	}
	var kept []page.Ref
	for _, ref := range scan.Refs {
		open := strings.LastIndex(scan.Text[:ref.Start], "[[")
		if ref.Kind != page.Wikilink || open < 0 {
			kept = append(kept, ref)
			continue
		}
		text, _, _ := strings.Cut(scan.Text[open+len("[["):], "]]")
		def, isDefined := byLabel[page.Fold(text)]
		// With another name than its file's, a link is only a label, and stays as it is when the file moves.
		namesFile := page.Fold(page.Name(def.Ref.Target)) == page.Fold(page.Name(ref.Target))
		if !isDefined || namesFile {
			if isDefined {
				ref.Dir = scan.Path.Dir().Join(def.Ref.Target).Dir()
			}
			kept = append(kept, ref)
		}
		if !isDefined || isRecorded[def.Start] {
			continue
		}
		isRecorded[def.Start] = true
		place := func(ref page.Ref) page.Ref {
			ref.Line, ref.Column = scan.Lines.Position(def.Start - 1)
			return ref
		}
		if !isRecorded[def.Ref.Start] {
			kept = append(kept, place(def.Ref))
		}
		if namesFile {
			// The label must change with the link.
			ref.Flags |= page.Dormant | page.Labelled
			ref.End += def.Start - ref.Start
			ref.Start = def.Start
			kept = append(kept, place(ref))
		}
	}
	scan.Refs = kept
}
