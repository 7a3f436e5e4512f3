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
	record := func(ref page.Ref, start, end int) {
		if !isRecorded[start] {
			isRecorded[start] = true
			scan.AddRefAt(ref, start, end)
		}
	}
	parsed := scan.Refs
	scan.Refs = nil
	for _, ref := range parsed {
		def, isDefined := byLabel[page.Fold(wikilinkText(scan.Text, ref))]
		if !isDefined {
			scan.Refs = append(scan.Refs, ref)
			continue
		}
		record(def.Ref, def.Ref.Start, def.Ref.End)
		// With another name than its file's, a link is only a label, and stays as it is when the file moves.
		if page.Fold(page.Name(def.Ref.Target)) != page.Fold(page.Name(ref.Target)) {
			continue
		}
		ref.Dir = scan.Path.Dir().Join(def.Ref.Target).Dir()
		scan.Refs = append(scan.Refs, ref)
		// The definition's label must change with the link.
		ref.Flags |= page.Dormant | page.Labelled
		record(ref, def.Start, def.Start+min(ref.End-ref.Start, len(def.Label)))
	}
}

// wikilinkText returns all that stands between the brackets of a wikilink, or "" for any other reference.
func wikilinkText(text string, ref page.Ref) string {
	if ref.Kind != page.Wikilink || !strings.HasSuffix(text[:ref.Start], "[[") {
		return ""
	}
	inner, _, _ := strings.Cut(text[ref.Start:], "]]")
	return inner
}
