package asciidoc

import (
	"cmp"
	"html"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc/inline"
	"wikitool/internal/page/element"
	"wikitool/internal/page/fields"
)

// tagOrReference matches what an id leaves out of a converted title.
var tagOrReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[^>]+>|&#?\w+;`) })

// convert returns a title as a reader sees it, and as its id is made from it.
// The first keeps its straight quotes and its hyphens, since people type it to name the section.
func (s *scanner) convert(title string) (shown, forID string) {
	if !strings.ContainsAny(title, "*`_#+[(<>{&^~$\\") && !strings.Contains(title, "--") && !strings.Contains(title, "...") {
		return title, title
	}
	converted := inline.Convert(title, inline.Normal, &titleContext{attrs: s.attrs})
	return plainText(title, &titleContext{attrs: s.attrs}), tagOrReference().ReplaceAllString(converted, "")
}

func plainText(text string, doc inline.Document) string {
	converted := inline.Convert(text, inline.Normal&^inline.Replacements, doc)
	// Without replacements, the character references that the writer typed have yet to be read.
	return strings.TrimSpace(html.UnescapeString(element.Text(converted)))
}

// PlainText returns the words that a reader sees of a line that is read with no more of its document than its header's fields.
func PlainText(text string, header fields.Value) string {
	attrs := builtIns()
	for _, field := range header.Items {
		attrs[field.Key] = field.Text
	}
	return plainText(text, lineContext{titleContext: &titleContext{attrs: attrs}})
}

// lineContext lets the words of an id stand in for the title of what it names.
type lineContext struct{ *titleContext }

func (lineContext) CrossReference(_, target, labelHTML string) string {
	id := target[strings.LastIndexByte(target, '#')+1:]
	return cmp.Or(labelHTML, html.EscapeString(strings.NewReplacer("_", " ", "-", " ").Replace(page.TrimExt(id))))
}

// titleContext is the document as a heading sees it while the rest has yet to be read.
type titleContext struct {
	attrs map[string]string
	spent int
}

func (t *titleContext) Attribute(name string) (string, bool) {
	value, isSet := t.attrs[name]
	t.spent += len(value)
	return value, isSet && t.spent <= maxValue
}

func (*titleContext) Count(_, first string) string { return inline.Next("", first) }
func (*titleContext) Address(_, _ string) string   { return "" }
func (*titleContext) Footnote(_, _ string) string  { return "" }

func (*titleContext) CrossReference(_, target, labelHTML string) string {
	return cmp.Or(labelHTML, html.EscapeString("["+target+"]"))
}

func (s *scanner) generateID(title string) string {
	prefix, hasPrefix := s.attrs["idprefix"]
	separator, hasSeparator := s.attrs["idseparator"]
	if !hasPrefix {
		prefix = "_"
	}
	if !hasSeparator {
		separator = "_"
	}
	return s.uniqueID(title, prefix, string([]rune(separator)[:min(len(separator), 1)]))
}

// registerPlainID adds the id that a heading has with no prefix and with hyphens, as most sites choose.
func (s *scanner) registerPlainID(title string) {
	if s.attrs["idprefix"] != "" || s.attrs["idseparator"] != "-" {
		s.register(s.uniqueID(title, "", "-"))
	}
}

func (s *scanner) uniqueID(title, prefix, separator string) string {
	id := prefix + strings.Map(func(r rune) rune {
		if strings.ContainsRune(" -.", r) || unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc) {
			return unicode.ToLower(r)
		}
		return -1
	}, title)
	if separator == "" {
		id = strings.ReplaceAll(id, " ", "")
	} else {
		divides := func(r rune) bool { return strings.ContainsRune(" .-"+separator, r) }
		leading := prefix != "" && strings.IndexFunc(id, divides) == 0
		id = strings.Join(strings.FieldsFunc(id, divides), separator)
		if leading && id != "" {
			id = separator + id
		}
	}
	unique := id
	for s.ids[unique] {
		s.counts[id]++
		unique = id + separator + strconv.Itoa(s.counts[id]+1)
	}
	return unique
}
