package edit

import (
	"strconv"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/markdown"
)

// A footnote or a reference link finds its definition by a label, which holds for one page. This file keeps those
// working when a merge puts two pages' labels together, or a split parts a label from its definition.

// labelEdits renames those of the old page's footnotes and reference links whose labels the kept page has too.
func (m *merger) labelEdits() []page.Edit {
	own := m.labelsOf(m.old)
	others := m.labelsOf(m.kept)
	isTaken := map[string]bool{}
	definitions := map[string]string{}
	for _, l := range others {
		isTaken[l.Key] = true
		if l.IsDefinition() && definitions[l.Key] == "" {
			definitions[l.Key] = strings.TrimSpace(m.kept.Text[l.Definition.Start:l.Definition.End])
		}
	}
	isOwn := map[string]bool{}
	isDefined := map[string]bool{}
	for _, l := range own {
		isOwn[l.Key] = true
		isDefined[l.Key] = isDefined[l.Key] || l.IsDefinition()
	}
	suffixes := map[string]string{}
	for _, l := range own {
		if !l.IsDefinition() || !isTaken[l.Key] || suffixes[l.Key] != "" {
			continue
		}
		// A link that is defined twice in the same words does no harm, unless its path starts in another folder.
		definition := strings.TrimSpace(m.old.Text[l.Definition.Start:l.Definition.End])
		isSame := definition == definitions[l.Key] && (m.old.Path.Dir() == m.kept.Path.Dir() || strings.Contains(definition, "://"))
		if isSame && !strings.HasPrefix(l.Key, "^") {
			continue
		}
		for n := 2; suffixes[l.Key] == ""; n++ {
			if suffix := "-" + strconv.Itoa(n); !isTaken[l.Key+suffix] && !isOwn[l.Key+suffix] {
				suffixes[l.Key] = suffix
			}
		}
	}
	var edits []page.Edit
	for _, l := range own {
		if suffix := suffixes[l.Key]; suffix != "" {
			edits = append(edits, l.WithSuffix(m.old.Text, suffix))
		} else if isCaptured := !isDefined[l.Key] && definitions[l.Key] != ""; isCaptured && l.Key != "x" {
			// It was only text, and must not come to cite the other page's source. An [x] is a ticked box.
			edits = append(edits, page.Edit{Start: l.Start, End: l.Start, Text: `\`})
		}
	}
	return edits
}

func (e *editor) labelsOf(d *document) []markdown.Label {
	if page.SyntaxOf(d.Path) != page.Markdown {
		return nil
	}
	return markdown.Labels(markdown.Scan(d.Path, d.Text, e.snapshot.ParseOptions(d.Path)))
}

// definitionChanges is what one side of a split needs so that its footnotes and reference links still work.
type definitionChanges struct {
	uses map[string]bool
	// cuts remove from the old text those that only the other side uses.
	cuts []page.Edit
	// copies are the other side's definitions that this one uses.
	copies []string
}

func (c definitionChanges) addition(eol string) string {
	var text string
	for _, definition := range c.copies {
		text += eol + strings.TrimRight(definition, "\r\n") + eol
	}
	return text
}

// shareDefinitions returns the changes for the new page, and for the old one.
func (s *splitter) shareDefinitions() (taken, left definitionChanges) {
	labels := s.labelsOf(s.old)
	// The heading stands in both pages.
	heading := page.Range{Start: s.part.Start, End: s.old.Sections[s.first].Body}
	taken.uses = usedLabels(labels, s.part.Has)
	left.uses = usedLabels(labels, func(offset int) bool { return !s.part.Has(offset) || heading.Has(offset) })
	isDone := map[string]bool{}
	for _, l := range labels {
		if !l.IsDefinition() || isDone[l.Key] {
			continue
		}
		isDone[l.Key] = true
		own := &left
		other := &taken
		if s.part.Has(l.Start) {
			own, other = other, own
		}
		if other.uses[l.Key] {
			other.copies = append(other.copies, s.old.Text[l.Definition.Start:l.Definition.End])
		}
		if other.uses[l.Key] && !own.uses[l.Key] {
			own.cuts = append(own.cuts, page.Edit{Start: l.Definition.Start, End: l.Definition.End})
		}
	}
	return taken, left
}

// usedLabels returns the keys that one side of a split uses, also by way of a footnote that it uses.
func usedLabels(labels []markdown.Label, isOnSide func(offset int) bool) map[string]bool {
	var queue []string
	within := map[string][]string{}
	var definition markdown.Label
	for _, l := range labels {
		switch {
		case l.IsDefinition():
			definition = l
		case definition.Definition.Has(l.Start):
			within[definition.Key] = append(within[definition.Key], l.Key)
		case isOnSide(l.Start):
			queue = append(queue, l.Key)
		}
	}
	used := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if key := queue[0]; !used[key] {
			used[key] = true
			queue = append(queue, within[key]...)
		}
	}
	return used
}
