package edit

import (
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// sectionRange is the stretch of a document that an edit replaces. It is empty for an insertion.
type sectionRange struct {
	section    int
	start, end int
	// kept is the number of sections before the change, and resumed the first one after it.
	kept, resumed int
}

func startsWithHeading(text string, p *page.Page) bool {
	parsed, _ := corpus.Parse(p.Path, []byte(text), page.Options{})
	return len(parsed.Sections) > 0 && strings.TrimSpace(text[:min(parsed.Sections[0].Start, len(text))]) == ""
}

// rangeFor returns what a request replaces, at the i-th section of a document.
func rangeFor(doc *page.Document, i int, req Request) sectionRange {
	s := doc.Sections[i]
	end := doc.SectionEnd(i)
	next := doc.After(i)
	switch {
	case req.Action == Before:
		return sectionRange{section: i, start: s.Start, end: s.Start, kept: i, resumed: i}
	case req.Action == Delete:
		return sectionRange{section: i, start: s.Start, end: end, kept: i, resumed: next}
	case req.Action == Replace:
		return sectionRange{section: i, start: s.Body, end: end, kept: i + 1, resumed: next}
	case req.Action == Append && !startsWithHeading(req.Text, doc.Page):
		// Plain text after the last child would become a part of that child.
		return sectionRange{section: i, start: doc.OwnEnd(i), end: doc.OwnEnd(i), kept: i + 1, resumed: i + 1}
	}
	return sectionRange{section: i, start: end, end: end, kept: next, resumed: next}
}

// inFile returns the one file that holds the range, and the range's place there.
func (c sectionRange) inFile(doc *page.Document) (relpath.Wiki, page.Edit, error) {
	s := doc.Sections[c.section]
	// An insertion goes into the file of the heading that it precedes, or of the text that it follows.
	anchor := c.start - 1
	if c.start == s.Start {
		anchor = c.start
	}
	file, at := doc.Source(anchor)
	at += c.start - anchor
	if last := doc.SpanAt(c.end - 1); c.end > c.start && last != doc.SpanAt(anchor) {
		var files []relpath.Wiki
		for _, span := range doc.Spans[doc.SpanAt(anchor) : last+1] {
			if !slices.Contains(files, span.Path) {
				files = append(files, span.Path)
			}
		}
		return "", page.Edit{}, fault.Failed(fault.CodeSpansFiles, "the section %q spans files: %s", s.Title, plain.List(files, 5)).
			Then("Nothing was written. Edit a subsection, name the section by the file that has its heading, or edit the files themselves.")
	}
	return file, page.Edit{Start: at, End: at + c.end - c.start}, nil
}

// textToInsert returns the text to write. The request's text goes in verbatim, with the
// file's line ends, and with blank lines around it where it brings none.
func textToInsert(file string, at page.Edit, req Request) string {
	before := textfile.LF(file[:at.Start])
	old := textfile.LF(file[at.Start:at.End])
	rest := file[at.End:]
	text := textfile.LF(req.Text)
	if req.Action == Delete {
		return ""
	}
	onlyEndsLastLine := rest == "" && text == old+"\n" && !strings.HasSuffix(old, "\n")
	if req.Action == Replace && (text == old || onlyEndsLastLine) {
		return file[at.Start:at.End]
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	blankFirst := func(s string) bool { first, _, ok := strings.Cut(s, "\n"); return ok && strings.TrimSpace(first) == "" }
	wantsGap := before != "" && !strings.HasSuffix(before, "\n\n")
	if req.Action == Replace {
		wantsGap = blankFirst(old) || old == ""
	}
	if wantsGap && text != "" && !blankFirst(text) {
		text = "\n" + text
	}
	if before != "" && !strings.HasSuffix(before, "\n") {
		text = "\n" + text
	}
	if (rest != "" || req.Action == Before || strings.HasSuffix(old, "\n\n")) && !strings.HasSuffix("\n"+text, "\n\n") {
		text += "\n"
	}
	return strings.ReplaceAll(text, "\n", textfile.EOL(file))
}

// verify refuses unless every other section keeps its level, its parent and its bytes.
func (c sectionRange) verify(old, now *page.Document, action Action) error {
	added := len(now.Sections) - c.kept - (len(old.Sections) - c.resumed)
	if added < 0 {
		return harmfulEditError("the text would swallow the headings after it")
	}
	moved := func(i int) int {
		if i >= c.resumed {
			return i - c.resumed + c.kept + added
		}
		return i
	}
	inside := action == Replace || action == Append
	for _, s := range now.Sections[c.kept : c.kept+added] {
		if inside && s.Level <= old.Sections[c.section].Level {
			return fault.Failed(fault.CodeHarmfulEdit, "the heading %q would end the section instead of being a part of it", s.Title).
				Then("Nothing was written. Give only the body, with deeper headings, or add a neighbour with --after.")
		}
	}
	oldParents := page.Parents(old.Sections)
	newParents := page.Parents(now.Sections)
	for i := page.NoSection; i < len(old.Sections); i++ {
		if i >= c.kept && i < c.resumed {
			continue
		}
		n := moved(i)
		name := "the text before the first heading"
		if i >= 0 {
			name = "the section " + old.Sections[i].Title
			if now.Sections[n].Level != old.Sections[i].Level || newParents[n] != moved(oldParents[i]) {
				return harmfulEditError("%s would get another level or parent", name)
			}
		}
		if (i != c.section || !inside) && ownText(old, i) != ownText(now, n) {
			if !inside && action != Delete && i == c.kept-1 {
				return fault.Failed(fault.CodeHarmfulEdit, "the text would become a part of %s", name).
					Then("Nothing was written. Start it with a heading, or use --append.")
			}
			return harmfulEditError("%s would change", name)
		}
	}
	return nil
}

// ownText returns a section without its children, or the text before the first, less the blank lines that end it.
func ownText(d *page.Document, i int) string {
	switch {
	case i >= 0:
		return strings.TrimSpace(d.Text[d.Sections[i].Start:d.OwnEnd(i)])
	case len(d.Sections) == 0:
		return strings.TrimSpace(d.Text)
	}
	return strings.TrimSpace(d.Text[:d.Sections[0].Start])
}
