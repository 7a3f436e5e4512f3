package asciidoc

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc/inline"
	"wikitool/internal/page/fields"
)

// EntryIn reads a line such as ":name: value". The name of an attribute that is being unset has a "!".
func EntryIn(text string) (name, value string, ok bool) {
	if !strings.HasPrefix(text, ":") {
		return "", "", false
	}
	m := patterns().entry.FindStringSubmatch(text)
	if m == nil {
		return "", "", false
	}
	return strings.ToLower(m[1]), m[2], true
}

func (s *scanner) entry(l line) bool {
	name, value, ok := EntryIn(l.text)
	if !ok {
		return false
	}
	s.source.dropLine()
	if strings.Contains(name, "!") {
		s.unset(strings.Trim(name, "!"))
	} else {
		s.entryValue(l, name, value)
	}
	return true
}

func (s *scanner) entryValue(l line, name, value string) {
	value, goesOn := strings.CutSuffix(value, ` \`)
	s.set(name, s.expand(s.count(value), false))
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
	s.source.addSetting(cmp.Or(olderNames[name], name), value, true)
}

var counterPattern = page.NewPattern("{counter:", `(\\)?\{counter:([\w-]+)(?::(\w+))?\}`)

// count advances the counters in a heading or an entry, and puts in their values. Those in other text are left to package display.
func (s *scanner) count(text string) string {
	var edits []page.Edit
	for m := range counterPattern.In(text) {
		if m.Text(1) != "" {
			continue
		}
		name := strings.ToLower(m.Text(2))
		s.set(name, inline.Next(s.attrs[name], m.Text(3)))
		edits = append(edits, page.Edit{Start: m.Start(0), End: m.End(0), Text: s.attrs[name]})
	}
	return page.Apply(text, edits)
}

func (s *scanner) unset(name string) {
	delete(s.attrs, name)
	s.source.addSetting(cmp.Or(olderNames[name], name), "", false)
}

// olderNames maps the names that two attributes once had to those that they have now.
var olderNames = map[string]string{"numbered": "sectnums", "hardbreaks": "hardbreaks-option"}

func (s *scanner) levelOffset() int {
	n, _ := strconv.Atoi(s.attrs["leveloffset"])
	return n
}

// maxValue bounds a line after its attributes are put in, since values can double themselves.
const maxValue = 16 << 10

func builtIns() map[string]string {
	return map[string]string{
		"sectids": "", "idprefix": "_", "idseparator": "_", "backend": "html5", "backend-html5": "", "basebackend-html": "", "asciidoctor": "",
		"doctype": "article", "outfilesuffix": ".html", "empty": "", "blank": "", "sp": " ", "nbsp": "\u00a0", "zwsp": "\u200b", "wj": "\u2060",
		"apos": "'", "quot": `"`, "lsquo": "‘", "rsquo": "’", "ldquo": "“", "rdquo": "”", "deg": "°", "plus": "&#43;", "brvbar": "¦", "vbar": "|",
		"amp": "&", "lt": "<", "gt": ">", "startsb": "[", "endsb": "]", "caret": "^", "asterisk": "*", "tilde": "~", "backslash": `\`,
		"backtick": "`", "two-colons": "::", "two-semicolons": ";;", "cpp": "C&#43;&#43;", "pp": "&#43;&#43;",
		"note-caption": "Note", "tip-caption": "Tip", "important-caption": "Important", "warning-caption": "Warning", "caution-caption": "Caution",
		"figure-caption": "Figure", "table-caption": "Table", "example-caption": "Example", "appendix-caption": "Appendix",
	}
}

// expand puts in the values of attributes. One that is not set stays as written, unless drop is set.
func (s *scanner) expand(text string, drop bool) string {
	return expand(text, drop, func(name string) (string, bool) {
		value, isSet := s.attrs[name]
		return value, isSet
	})
}

func expand(text string, drop bool, lookup func(name string) (value string, isSet bool)) string {
	var b strings.Builder
	for b.Len() < maxValue {
		before, rest, found := strings.Cut(text, "{")
		end := strings.IndexByte(rest[:min(len(rest), 200)], '}')
		if !found || end < 0 {
			break
		}
		value, set := lookup(strings.ToLower(rest[:end]))
		if escaped := strings.HasSuffix(before, `\`); escaped || !set && !drop {
			b.WriteString(strings.TrimSuffix(before, `\`) + "{")
			text = rest
			continue
		}
		b.WriteString(before + value)
		text = rest[end+1:]
	}
	return b.String() + text
}
