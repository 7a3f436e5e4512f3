package edit

import (
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// What a part of an AsciiDoc page says depends on the attributes that are set before it, and on the footnotes of the whole.
// This file keeps a merge or a split from changing that.

var (
	attributeEntry = page.NewPattern(":", `(?m)^:!?(\w[\w-]*)!?:(?:\s|\z)`)
	namedFootnote  = page.NewPattern("footnote:", `footnote:([\w-]+)\[`)
	condition      = page.NewPattern("::", `(?m)^ifn?def::([^\[]*)\[`)
)

// usesAttribute reports whether a text reads differently once an attribute is set.
func usesAttribute(text, name string) bool {
	for m := range condition.In(text) {
		if slices.Contains(strings.FieldsFunc(m.Text(1), func(r rune) bool { return r == ',' || r == '+' }), name) {
			return true
		}
	}
	return strings.Contains(text, "{"+name+"}") || name == "imagesdir" && strings.Contains(text, "image:")
}

// namesIn returns group 1 of each match, once.
func namesIn(text string, p page.Pattern) []string {
	var names []string
	for m := range p.In(text) {
		names = append(names, m.Text(1))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// unsetAttributes returns the lines that keep the kept page's attributes from the old page's text.
func (m *merger) unsetAttributes() string {
	if page.SyntaxOf(m.old.Path) != page.AsciiDoc {
		return ""
	}
	lines := ""
	for _, name := range namesIn(m.kept.Text, attributeEntry) {
		if m.old.Fields.Get(name).Key == "" && usesAttribute(m.old.Text, name) {
			lines += ":" + name + "!:\n"
		}
	}
	return lines
}

// bylineEdits keep the old page's attribute entries in force. Outside a header, its author and revision lines
// are a paragraph, and so is an entry that follows them without a blank line.
func (m *merger) bylineEdits() []page.Edit {
	old := m.old
	if page.SyntaxOf(old.Path) != page.AsciiDoc || len(old.Sections) == 0 || old.Sections[0].Level != titleLevel(old.Path) {
		return nil
	}
	var edits []page.Edit
	offset := old.Sections[0].Body
	followsText := false
	continuesEntry := false
	for line := range strings.Lines(old.Text[offset:]) {
		if isBlank(line) {
			break
		}
		isEntry := continuesEntry || len(namesIn(line, attributeEntry)) > 0
		if isEntry && followsText {
			edits = append(edits, page.Edit{Start: offset, End: offset, Text: "\n"})
		}
		followsText = !isEntry
		continuesEntry = isEntry && strings.HasSuffix(strings.TrimSpace(line), " \\")
		offset += len(line)
	}
	return edits
}

// checkImpliedAttributes refuses to move a text that uses what its page's title, author line or revision line stands for.
func checkImpliedAttributes(from *document, text string) error {
	if page.SyntaxOf(from.Path) != page.AsciiDoc {
		return nil
	}
	const implied = "doctitle author authors authorinitials firstname middlename lastname email revnumber revdate revremark"
	entries := namesIn(from.Text, attributeEntry)
	for name := range strings.FieldsSeq(implied) {
		if usesAttribute(text, name) && !slices.Contains(entries, name) {
			return fault.Failed(fault.CodeHarmfulEdit, "the text that would move from %s uses {%s}, which would have another value on another page", from.Path, name).
				Then("Nothing was written. Set `:%s:` in the header first, or write the value out.", name)
		}
	}
	return nil
}

// checkFootnotesApart refuses if two texts of AsciiDoc have a footnote of one id.
func checkFootnotesApart(file relpath.Wiki, text, other string) error {
	if page.SyntaxOf(file) != page.AsciiDoc {
		return nil
	}
	others := namesIn(other, namedFootnote)
	for _, id := range namesIn(text, namedFootnote) {
		if _, isShared := slices.BinarySearch(others, id); isShared {
			return fault.Failed(fault.CodeHarmfulEdit, "footnote:%s[] stands both in the text that would move from %s and in the text that stays", id, file).
				Then("Nothing was written. Give one of them another id, and a text of its own.")
		}
	}
	return nil
}

// checkAsciiDoc refuses to part a footnote, or an attribute that is set after the header, from its use.
func (s *splitter) checkAsciiDoc() error {
	text := s.old.Text
	part := text[s.part.Start:s.part.End]
	if page.SyntaxOf(s.old.Path) != page.AsciiDoc {
		return nil
	}
	isInHeader := func(m page.Match) bool {
		return s.old.Fields.Get(m.Text(1)).Line == 1+strings.Count(text[:m.Start(0)], "\n")
	}
	for m := range attributeEntry.In(text[:s.part.End]) {
		otherSide := part
		if s.part.Has(m.Start(0)) {
			otherSide = text[s.part.End:]
		}
		if usesAttribute(otherSide, m.Text(1)) && !isInHeader(m) {
			return fault.Failed(fault.CodeHarmfulEdit, "the attribute %s of %s is set on one side of the split, and used on the other", m.Text(1), s.old.Path).
				Then("Nothing was written. Set it in the header first.")
		}
	}
	if err := checkImpliedAttributes(s.old, part); err != nil {
		return err
	}
	return checkFootnotesApart(s.old.Path, part, text[:s.part.Start]+text[s.part.End:])
}
