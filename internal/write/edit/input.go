package edit

import (
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// A section is often read, changed and written back. This file takes off what `read` has put around its body.

// readFooter matches the line with which `read` ends. Group 1 is all but its last note, which names the commit.
var readFooter = page.NewPattern("commit", `(?m)^\[((?:.*, line \d+; etag [0-9a-f]{12}|outline of |unchanged: |[\d,]+ blocks? of ).*); `+
	`(?:no commit|commit [0-9a-f]+(?: with edits)?)\]\r?(?:\n|\z)`)

// withoutFooter drops that line where it ends the text or names the page. It refuses a reply that is not all of
// the text that was asked for, since the rest would be lost.
func withoutFooter(text string, file relpath.Wiki) (string, error) {
	var edits []page.Edit
	for m := range readFooter.In(text) {
		notes := m.Text(1)
		if !isBlank(text[m.End(0):]) && !strings.Contains(notes, string(file)) {
			continue
		}
		if !strings.Contains(notes, ", line ") || strings.Contains(notes, "; more follows") {
			return "", fault.Usage(fault.CodeNoText, "the input is from `read`, and is an outline or only a part of the text").
				Then("Nothing was written. `wikitool read --raw` prints all of the text.")
		}
		edits = append(edits, page.Edit{Start: m.Start(0), End: m.End(0)})
	}
	return page.Apply(text, edits), nil
}

// withoutOwnHeading drops the heading of section i from the start of a text. A deeper one of that title is a subsection, and stays.
func (e *editor) withoutOwnHeading(text string, doc *page.Document, i int) string {
	own := doc.Sections[i]
	written := doc.Text[own.Start:own.Body]
	// In a book, the level and the title may depend on other files.
	if body, isAsWritten := strings.CutPrefix(text, written); isAsWritten && strings.HasSuffix(written, "\n") {
		return body
	}
	given := e.parse(doc.Path, text)
	if len(given.Sections) == 0 || given.Text != text {
		return text
	}
	first := given.Sections[0]
	if !isBlank(text[:first.Start]) || first.Level > own.Level || !strings.EqualFold(first.Title, own.Title) {
		return text
	}
	return text[first.Body:]
}
