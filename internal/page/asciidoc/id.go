package asciidoc

import (
	"html"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// maxValue bounds a line after its attributes are put in, since values can double themselves.
const maxValue = 16 << 10

func builtIns() map[string]string {
	return map[string]string{
		"sectids": "", "idprefix": "_", "idseparator": "_", "backend": "html5", "backend-html5": "", "basebackend-html": "", "asciidoctor": "",
		"doctype": "article", "outfilesuffix": ".html", "empty": "", "blank": "", "sp": " ", "nbsp": "\u00a0", "zwsp": "\u200b", "wj": "\u2060",
		"apos": "'", "quot": `"`, "lsquo": "‘", "rsquo": "’", "ldquo": "“", "rdquo": "”", "deg": "°", "plus": "&#43;", "brvbar": "¦", "vbar": "|",
		"amp": "&", "lt": "<", "gt": ">", "startsb": "[", "endsb": "]", "caret": "^", "asterisk": "*", "tilde": "~", "backslash": `\`,
		"backtick": "`", "two-colons": "::", "two-semicolons": ";;", "cpp": "C&#43;&#43;", "pp": "&#43;&#43;",
	}
}

// expand puts in the values of attributes. One that is not set stays as written, unless drop is set.
func (s *scanner) expand(text string, drop bool) string {
	var b strings.Builder
	for b.Len() < maxValue {
		before, rest, found := strings.Cut(text, "{")
		end := strings.IndexByte(rest[:min(len(rest), 200)], '}')
		if !found || end < 0 {
			break
		}
		value, set := s.attrs[strings.ToLower(rest[:end])]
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

type rewrite struct {
	pattern *regexp.Regexp
	with    string
}

// markup takes out what Asciidoctor would turn into HTML tags.
var markup = sync.OnceValue(func() []rewrite {
	rules := []rewrite{
		{pattern: regexp.MustCompile(`(?:image|icon|anchor|indexterm):[^\s\[][^\[]*\[[^\]]*\]|\(\(\(.*?\)\)\)|\[\[[^\]]+\]\]`), with: ""},
		{
			pattern: regexp.MustCompile(`(?:(?:link|xref|mailto):|https?://)[^\s\[]+\[([^\]]+)\]|pass:[a-z,]*\[([^\]]*)\]|<<[^,>]+, *([^>]+)>>`),
			with:    "$1$2$3",
		},
		{pattern: regexp.MustCompile(`(?:link:)?(https?://[^\s\[]+)\[\]|\[[^\]]+\]([#*_` + "`" + `])`), with: "$1$2"},
	}
	for _, mark := range []string{`\*`, "`", "_", "#", `\+`} {
		rules = append(rules,
			rewrite{pattern: regexp.MustCompile(mark + mark + `(\S.*?)` + mark + mark), with: "$1"},
			rewrite{
				pattern: regexp.MustCompile(`(^|[^\pL\pN_;:}\\])` + mark + `([^\s+]|[^\s+].*?\S)` + mark + `($|[^\pL\pN_])`),
				with:    "$1$2$3",
			})
	}
	return rules
})

// replacements takes out what would become a character reference, which an id drops.
var replacements = sync.OnceValue(func() []rewrite {
	return []rewrite{
		{
			pattern: regexp.MustCompile(`\((?:C|R|TM)\)|(?:^| )--(?: |$)|\.\.\.|[-=]>|<[-=]|&(?:[a-zA-Z]{2,}\d{0,2}|#\d{2,6}|#x[\da-fA-F]{2,5});`),
			with:    "",
		},
		{pattern: regexp.MustCompile(`([\pL\pN_])--([\pL\pN_])`), with: "$1$2"},
	}
})

func rewriteAll(text string, rules []rewrite) string {
	for _, r := range rules {
		// Twice, since neighbours share the character between them.
		text = r.pattern.ReplaceAllString(r.pattern.ReplaceAllString(text, r.with), r.with)
	}
	return text
}

// convert returns a title as a reader sees it, and as its id is made from it.
func (s *scanner) convert(title string) (shown, forID string) {
	if strings.ContainsAny(title, "*`_#+[(<") {
		title = rewriteAll(title, markup())
	}
	title = s.expand(title, false)
	forID = title
	if strings.ContainsAny(title, "(-.<>&") {
		forID = rewriteAll(title, replacements())
	}
	return strings.TrimSpace(html.UnescapeString(title)), forID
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
