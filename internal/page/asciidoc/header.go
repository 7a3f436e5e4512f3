package asciidoc

import (
	"strings"
	"unicode"
)

// Header is what the entry file has before its first block.
type Header struct {
	// HasTitle is true if the first section is the document's title.
	HasTitle bool
	// Byline holds the author line and the revision line.
	Byline []HeaderLine
	// Settings are the attribute entries, whether or not they are in force, and the conditionals around them.
	Settings []HeaderLine
	// OpenConditionals counts those among the settings that end only after the header.
	OpenConditionals int
}

// HeaderLine is a line as it is written, with its line end.
type HeaderLine struct {
	Text   string
	Offset int
	// Attribute is the name that the line sets or unsets, or whose value it continues. Any other line has none.
	Attribute string
}

func (s *scanner) isInHeader(l line) bool { return s.header != afterHeader && l.file.Path == s.Path }

func (s *scanner) noteByline(l line) {
	if s.isInHeader(l) {
		s.Header.Byline = append(s.Header.Byline, HeaderLine{Text: l.raw, Offset: l.offset})
	}
}

// noteEntry adds a line to the header's settings if it is a part of an attribute entry.
func (s *scanner) noteEntry(l line) {
	if !s.isInHeader(l) {
		return
	}
	setting := HeaderLine{Text: l.raw, Offset: l.offset}
	if last := len(s.Header.Settings) - 1; last >= 0 && s.Header.Settings[last].goesOnAt(l.offset) {
		setting.Attribute = s.Header.Settings[last].Attribute
	} else if name, _, ok := EntryIn(l.text); ok {
		setting.Attribute = strings.Trim(name, "!")
	}
	if setting.Attribute != "" {
		s.Header.Settings = append(s.Header.Settings, setting)
	}
}

// goesOnAt reports whether the line's value is continued in a line that starts at an offset.
func (h HeaderLine) goesOnAt(offset int) bool {
	return h.Attribute != "" && h.Offset+len(h.Text) == offset && strings.HasSuffix(strings.TrimSpace(h.Text), ` \`)
}

// noteConditional takes a line that has just opened or closed a conditional.
func (r *reader) noteConditional(l line) {
	if r.isInHeader(l) {
		r.Header.Settings = append(r.Header.Settings, HeaderLine{Text: l.raw, Offset: l.offset})
		r.Header.OpenConditionals = len(r.conditionals)
	}
}

// readByline sets the attributes that the author line or the revision line gives.
func (s *scanner) readByline(text string) {
	s.source.markByline()
	if s.headerLines == 1 {
		first, _, _ := strings.Cut(text, ";")
		name, email, hasEmail := strings.Cut(first, "<")
		s.set("author", strings.TrimSpace(name))
		if names := strings.Fields(name); len(names) > 0 {
			s.set("firstname", names[0])
			s.set("lastname", names[len(names)-1])
		}
		if hasEmail {
			s.set("email", strings.Trim(email, "> "))
		}
		return
	}
	text, remark, hasRemark := strings.Cut(text, ": ")
	if hasRemark {
		s.set("revremark", remark)
	}
	number, date, hasBoth := strings.Cut(text, ",")
	if hasBoth || strings.HasPrefix(text, "v") {
		s.set("revnumber", strings.TrimLeftFunc(number, func(r rune) bool { return !unicode.IsDigit(r) }))
	} else {
		date = text
	}
	if date != "" {
		s.set("revdate", strings.TrimSpace(date))
	}
}
