package edit

import (
	"context"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/query/history"
	"wikitool/internal/text/textfile"
)

// restoreSection puts the old section in the place of the present one or, if that is gone, where it stood.
func (r *restoration) restoreSection(ctx context.Context) (*Result, error) {
	doc := page.Standalone(r.file.Page, r.file.Text)
	req := Request{Action: After, Text: strings.TrimRight(r.old.Content(), "\n") + "\n"}
	var place sectionRange
	if r.now.IsThere() {
		place = rangeFor(doc, r.now.Section, Request{Action: Delete})
		req.Text = atLevel(r.old, doc.Sections[r.now.Section].Level)
	} else {
		place = r.formerPlace(doc)
	}
	edit := page.Edit{Start: place.start, End: place.end}
	edit.Text = textToInsert(doc.Text, edit, req)
	if r.now.IsThere() {
		if err := checkShared(r.file, edit, doc.Sections[r.now.Section]); err != nil {
			return nil, err
		}
	}
	text := page.Apply(doc.Text, []page.Edit{edit})
	return r.save(ctx, text, func() error {
		after, _ := corpus.Parse(doc.Path, []byte(text), r.snapshot.ParseOptions(doc.Path))
		return place.verify(doc, page.Standalone(after, text), After)
	})
}

// formerPlace returns where a deleted section belongs: after the nearest section that stood before it and is still
// there, and after that one's deeper sections, which would otherwise become its own.
func (r *restoration) formerPlace(doc *page.Document) sectionRange {
	origins := history.MatchSections(r.old.Version, r.now.Version)
	next := len(doc.Sections)
	if i := slices.IndexFunc(origins, func(origin int) bool { return origin > r.old.Section }); i >= 0 {
		next = i
	}
	nearest := page.NoSection
	for i, origin := range origins {
		if origin > nearest && origin < r.old.Section {
			nearest = origin
			next = i + 1
		}
	}
	for next < len(doc.Sections) && doc.Sections[next].Level > r.old.Page().Sections[r.old.Section].Level {
		next++
	}
	offset := len(doc.Text)
	if next < len(doc.Sections) {
		offset = doc.Sections[next].Start
	}
	return sectionRange{section: page.NoSection, start: offset, end: offset, kept: next, resumed: next}
}

// atLevel returns a section's text with its headings moved to where it stands now. An underlined heading stays as it is.
func atLevel(old history.Part, level int) string {
	p := old.Page()
	shift := level - p.Sections[old.Section].Level
	start := p.Sections[old.Section].Start
	mark := "#"
	if page.SyntaxOf(old.Path) == page.AsciiDoc {
		mark = "="
	}
	lines := textfile.NewLines(old.Text)
	var edits []page.Edit
	for _, s := range p.Sections[old.Section:p.After(old.Section)] {
		heading := lines.Text(s.Line)
		if marks := len(heading) - len(strings.TrimLeft(heading, mark)); marks > 0 && marks+shift > 0 {
			at := lines.Start(s.Line) - start
			edits = append(edits, page.Edit{Start: at, End: at + marks, Text: strings.Repeat(mark, marks+shift)})
		}
	}
	return strings.TrimRight(page.Apply(old.Content(), edits), "\n") + "\n"
}
