package asciidoc

import "strings"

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
	} else if m := patterns().entry.FindStringSubmatch(l.text); m != nil {
		setting.Attribute = strings.Trim(strings.ToLower(m[1]), "!")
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
