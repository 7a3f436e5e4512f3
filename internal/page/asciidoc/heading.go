package asciidoc

import (
	"strings"
	"unicode/utf8"

	"wikitool/internal/page"
)

func (m metadata) discrete() bool { return m.style == "discrete" || m.style == "float" }

func (s *scanner) mayBeHeading(m metadata) bool {
	return m.discrete() || len(s.blocks) == 0 && !s.inList
}

// underlines takes l as the second line of a heading, if it is one.
func (s *scanner) underlines(l line) bool {
	title := s.first.text
	level := strings.IndexByte("=-~^+", l.text[0])
	isUnderline := level >= 0 && strings.Trim(l.text, l.text[:1]) == ""
	if !isUnderline || !s.mayBeHeading(s.firstMeta) || title[0] == '.' || page.Hyphenate(title) == "" {
		return false
	}
	if difference := utf8.RuneCountInString(title) - len(l.text); difference < -1 || difference > 1 {
		return false
	}
	s.meta = s.firstMeta
	s.paragraph = 0
	s.header = s.headerBefore
	s.source.dropLine()
	s.heading(s.first, l, level, title)
	return true
}

// HeadingIn reads a line such as "== Title".
func HeadingIn(text string) (level int, title string, ok bool) {
	m := patterns().heading.FindStringSubmatch(text)
	if m == nil {
		return 0, "", false
	}
	return len(m[1]) - 1, strings.TrimRight(strings.TrimSuffix(m[2], " "+m[1]), " \t"), true
}

func (s *scanner) heading(first, last line, level int, title string) {
	meta := s.meta
	if m := patterns().anchor.FindStringSubmatch(title); m != nil && m[0] != title && meta.id == "" {
		title = title[:len(title)-len(m[0])]
		meta.id = m[1]
		meta.reftext = m[2]
	}
	level = max(level+s.levelOffset(), 0)
	isTitle := s.header == beforeTitle && level == 0 && !meta.discrete()
	if first == last {
		s.references(first, page.InHeading)
	}
	title = s.count(title)
	shown, forID := s.convert(title)
	if _, wanted := s.attrs["sectids"]; meta.id == "" && wanted && !isTitle {
		meta.id = s.generateID(forID)
		if s.opts.HasUnknownIDStyle {
			s.registerPlainID(forID)
		}
	}
	s.meta = meta
	s.content()
	if isTitle {
		s.header = inHeader
		s.Header.HasTitle = true
		s.set("doctitle", shown)
	}
	s.source.markHeading(Heading{Level: level, Title: title, ID: meta.id, IsTitle: isTitle, IsDiscrete: meta.discrete()})
	s.Titles = append(s.Titles, shown, title)
	if meta.discrete() {
		return
	}
	start := first.at
	if meta.present {
		start = meta.start
	}
	s.Sections = append(s.Sections, page.Section{
		Level: level, Title: shown, Anchor: meta.id, Line: first.number, Start: start, Body: last.at + len(last.raw),
	})
}
