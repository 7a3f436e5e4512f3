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
	attributeEntry = page.NewPattern(":", `(?m)^(?:ifn?def::[^\[\n]*\[)?:!?(\w[\w-]*)!?:(?:\s|\]|\z)`)
	namedFootnote  = page.NewPattern("footnote:", `footnote:([\w-]+)\[`)
	condition      = page.NewPattern("::", `(?m)^ifn?def::([^\[]*)\[`)
)

// usesAttribute reports whether a text reads differently once an attribute is set.
func usesAttribute(text, name string) bool {
	return testsAttribute(text, name) || strings.Contains(text, "{"+name+"}") || name == "imagesdir" && strings.Contains(text, "image:")
}

// testsAttribute reports whether a text has a conditional on an attribute.
func testsAttribute(text, name string) bool {
	for m := range condition.In(text) {
		if slices.Contains(strings.FieldsFunc(m.Text(1), func(r rune) bool { return r == ',' || r == '+' }), name) {
			return true
		}
	}
	return false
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
		// An entry under a conditional on its own name is only a default.
		setsItself := m.old.Fields.Get(name).Key != "" && !testsAttribute(m.old.Text, name)
		if !setsItself && usesAttribute(m.old.Text, name) {
			lines += ":" + name + "!:\n"
		}
	}
	return lines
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

// checkAsciiDoc refuses to part a footnote, a conditional, or an attribute that is set after the header, from its use.
func (s *splitter) checkAsciiDoc() error {
	text := s.old.Text
	part := text[s.part.Start:s.part.End]
	if page.SyntaxOf(s.old.Path) != page.AsciiDoc {
		return nil
	}
	headerEnd := 0
	if settings := s.readHeader(s.old).Settings; len(settings) > 0 {
		headerEnd = settings[len(settings)-1].Offset + 1
	}
	for m := range attributeEntry.In(text[:s.part.End]) {
		otherSide := part
		if s.part.Has(m.Start(0)) {
			otherSide = text[s.part.End:]
		}
		if usesAttribute(otherSide, m.Text(1)) && m.Start(0) >= headerEnd {
			return fault.Failed(fault.CodeHarmfulEdit, "the attribute %s of %s is set on one side of the split, and used on the other", m.Text(1), s.old.Path).
				Then("Nothing was written. Set it in the header first.")
		}
	}
	if s.endsInConditional(text[:s.part.Start]) || s.endsInConditional(text[:s.part.End]) {
		return fault.Failed(fault.CodeHarmfulEdit, "a conditional of %s runs across the start or the end of the section", s.old.Path).
			Then("Nothing was written. Close it before the heading, and open it again inside the section.")
	}
	if err := checkImpliedAttributes(s.old, s.inheritedSettings()+part); err != nil {
		return err
	}
	return checkFootnotesApart(s.old.Path, part, text[:s.part.Start]+text[s.part.End:])
}

func (s *splitter) endsInConditional(text string) bool {
	isUnclosed := func(p page.Problem) bool { return p.Rule == "unclosed-block" && p.Key == "if" }
	return slices.ContainsFunc(s.parse(s.old.Path, text).Problems, isUnclosed)
}
