package edit

import (
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textfile"
)

// A merge makes the header of an AsciiDoc page the start of a section, and a split copies it to the new page.
// This file keeps its meaning in both.

// readHeader returns the zero value for a page that is not AsciiDoc.
func (e *editor) readHeader(d *document) asciidoc.Header {
	if page.SyntaxOf(d.Path) != page.AsciiDoc {
		return asciidoc.Header{}
	}
	return asciidoc.Compose(d.Path, d.Text, nil, e.snapshot.ParseOptions(d.Path)).Header
}

// initial matches the start of "A. Gardener", which outside a header opens a list.
var initial = page.NewPattern(".", `^\w+\.[ \t]`)

// bylineEdits make a paragraph of the author and revision lines. Without a blank line after it, it would take in the entries that follow.
func bylineEdits(text string, byline []asciidoc.HeaderLine) []page.Edit {
	var edits []page.Edit
	for i, line := range byline {
		for range initial.In(line.Text) {
			edits = append(edits, page.Edit{Start: line.Offset, End: line.Offset, Text: "{empty}"})
		}
		end := line.Offset + len(line.Text)
		nextLine, _, _ := strings.Cut(text[end:], "\n")
		goesOn := i+1 < len(byline) && byline[i+1].Offset == end
		if !goesOn && !isBlank(nextLine) {
			edits = append(edits, page.Edit{Start: end, End: end, Text: "\n"})
		}
	}
	return edits
}

// inheritedSettings returns the old header's attribute entries and conditionals, but for the entries that name the old page.
func (s *splitter) inheritedSettings() string {
	const names = "title doctitle navtitle reftext page-title jbake-title page-aliases"
	header := s.readHeader(s.old)
	part := s.old.Text[s.part.Start:s.part.End]
	var all strings.Builder
	for _, line := range header.Settings {
		all.WriteString(line.Text)
	}
	var inherited strings.Builder
	for _, line := range header.Settings {
		namesPage := line.Attribute != "" && (isAliasField(line.Attribute) || plain.Among(line.Attribute, names))
		if !namesPage || usesAttribute(part, line.Attribute) || usesAttribute(all.String(), line.Attribute) {
			inherited.WriteString(line.Text)
		}
	}
	return inherited.String() + strings.Repeat("endif::[]"+textfile.EOL(s.old.Text), header.OpenConditionals)
}

// checkImpliedAttributes refuses to move a text that uses what its page's title, author line or revision line stands for.
func checkImpliedAttributes(from *document, text string) error {
	if page.SyntaxOf(from.Path) != page.AsciiDoc {
		return nil
	}
	const implied = "doctitle author authors authorinitials firstname middlename lastname email revnumber revdate revremark"
	entries := namesIn(from.Text, attributeEntry)
	for name := range strings.FieldsSeq(implied) {
		// A page has one title, so no entry could keep that for the text alone.
		hasOwnEntry := name != "doctitle" && slices.Contains(entries, name)
		if usesAttribute(text, name) && !hasOwnEntry {
			return fault.Failed(fault.CodeHarmfulEdit, "the text that would move from %s uses {%s}, which would have another value on another page", from.Path, name).
				Then("Nothing was written. Write the value out first.")
		}
	}
	return nil
}
