package asciidoc

import (
	"slices"
	"strconv"
	"strings"

	"wikitool/internal/page/fields"
)

func (s *scanner) entry(l line) bool {
	if l.text[0] != ':' {
		return false
	}
	m := patterns().entry.FindStringSubmatch(l.text)
	if m == nil {
		return false
	}
	if name := strings.ToLower(m[1]); strings.Contains(name, "!") {
		delete(s.attrs, strings.Trim(name, "!"))
	} else {
		s.entryValue(l, name, m[2])
	}
	return true
}

func (s *scanner) entryValue(l line, name, value string) {
	value, goesOn := strings.CutSuffix(value, ` \`)
	s.set(name, s.expand(value, false))
	if s.continued == "" {
		s.entryLine = l.number
	}
	s.continued = ""
	if goesOn {
		s.continued = name
	}
	if s.header == afterHeader || l.file != s.Files[s.Path] {
		return
	}
	field := fields.Value{Kind: fields.String, Key: name, Text: s.attrs[name], Line: s.entryLine}
	if _, err := strconv.ParseFloat(field.Text, 64); err == nil {
		field.Kind = fields.Number
	}
	s.Fields.Kind = fields.Map
	s.Fields.Items = append(slices.DeleteFunc(s.Fields.Items, func(v fields.Value) bool { return v.Key == name }), field)
}

func (s *scanner) set(name, value string) {
	if name == "leveloffset" && strings.ContainsAny(value, "+-") {
		by, _ := strconv.Atoi(value)
		value = strconv.Itoa(s.levelOffset() + by)
	}
	s.attrs[name] = value
}

func (s *scanner) levelOffset() int {
	n, _ := strconv.Atoi(s.attrs["leveloffset"])
	return n
}
