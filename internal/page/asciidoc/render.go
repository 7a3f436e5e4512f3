package asciidoc

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"

	"wikitool/internal/page"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textfile"
)

// Render returns a document as HTML: its headings, paragraphs, lists, tables,
// listings and links, and anything else as source. The HTML must be sanitised.
func Render(d *page.Document) string {
	b := &renderer{titles: map[string]string{}, attrs: map[string]string{}}
	for _, s := range d.Sections {
		b.titles[s.Anchor] = s.Title
	}
	done := 0
	for _, s := range d.Sections {
		b.blocks(d.Text[min(done, s.Start):s.Start])
		fmt.Fprintf(b, `<h%d id="%s">%s</h%[1]d>`, min(s.Level+1, 6), html.EscapeString(s.Anchor), html.EscapeString(s.Title))
		done = s.Body
	}
	b.blocks(d.Text[done:])
	return b.String()
}

var inlineRules = sync.OnceValue(func() []rewrite {
	return []rewrite{
		{pattern: regexp.MustCompile(`\bimage::?([^\s\[]+)\[([^\],]*)[^\]]*\]`), with: `<img src="$1" alt="$2">`},
		{pattern: regexp.MustCompile(`\bxref:([^\s\[#.]+)\[`), with: `link:#$1[`},
		{pattern: regexp.MustCompile(`&lt;&lt;([^,#<>]+?)(?:, *(.+?))?&gt;&gt;`), with: `link:#$1[$2]`},
		{pattern: regexp.MustCompile(`&lt;&lt;([^,<>]+?)(?:, *(.+?))?&gt;&gt;`), with: `link:$1[$2]`},
		{pattern: regexp.MustCompile(`(^|[\s(])(https?://[^\s\[<]+)($|\s)`), with: `$1<a href="$2">$2</a>$3`},
		{pattern: regexp.MustCompile(`(?:\b(?:link|xref):([^\[<]+)|\b(https?://[^\s\[<"]+))\[\]`), with: `<a href="$1$2">$1$2</a>`},
		{pattern: regexp.MustCompile(`(?:\b(?:link|xref):([^\[<]+)|\b(https?://[^\s\[<"]+))\[([^\]]+)\]`), with: `<a href="$1$2">$3</a>`},
		{pattern: regexp.MustCompile("`([^`]+)`"), with: "<code>$1</code>"},
		{pattern: regexp.MustCompile(`\B\*\*?([^*\s][^*]*)\*\*?\B`), with: "<strong>$1</strong>"},
		{pattern: regexp.MustCompile(`(^|\s)_([^_\s][^_]*)_\b`), with: "$1<em>$2</em>"},
	}
})

// renderer knows what the text may refer to: the titles of sections, and the attributes that have been set so far.
type renderer struct {
	strings.Builder
	titles, attrs map[string]string
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[\w-]+\}|<<[^,<>]+>>`) })

// maxShown bounds an attribute that is put into the text, which it could otherwise multiply.
const maxShown = 300

func (b *renderer) inline(text string) string {
	text = placeholder().ReplaceAllStringFunc(text, func(found string) string {
		name := strings.Trim(found, "{}<>")
		if value, ok := b.attrs[name]; ok && found[0] == '{' && len(value) <= maxShown {
			return value
		} else if found[0] == '<' {
			return "<<" + name + "," + cmp.Or(plain.Clip(b.titles[name], maxShown), name) + ">>"
		}
		return found
	})
	text = html.EscapeString(text)
	for _, r := range inlineRules() {
		text = r.pattern.ReplaceAllString(text, r.with)
	}
	return text
}

func (b *renderer) blocks(text string) {
	p := patterns()
	lines := strings.Split(textfile.LF(text), "\n")
	attributes := ""
	source := func(lines []string) {
		b.WriteString("<pre><code>" + html.EscapeString(strings.Join(lines, "\n")) + "</code></pre>")
	}
	for len(lines) > 0 {
		first := strings.TrimRight(lines[0], " \t")
		taken := 1
		until := func(ends func(line string) bool) int {
			if i := slices.IndexFunc(lines[1:], ends); i >= 0 {
				return i + 1
			}
			return len(lines)
		}
		name, _, content, isDirective := directive(first)
		switch closer := closerOf(first); {
		case closer != "":
			end := until(func(line string) bool { return strings.TrimRight(line, " \t") == closer })
			taken = min(end+1, len(lines))
			if closer[0] == '|' {
				b.table(lines[1:end], attributes)
			} else if strings.ContainsAny(closer[:1], "-.`") && closer != "--" {
				source(lines[1:end])
			} else if closer[0] != '/' {
				source(lines[:taken])
			}
		case isDirective && strings.HasPrefix(name, "if") && (content == "" || name == "ifeval"):
			taken = min(until(func(line string) bool { return strings.HasPrefix(line, "endif::") })+1, len(lines))
			b.WriteString("<details><summary>" + html.EscapeString(first) + "</summary>")
			source(lines[1:taken])
			b.WriteString("</details>")
		case p.entry.MatchString(first):
			entry := p.entry.FindStringSubmatch(first)
			b.attrs[entry[1]] = entry[2]
		case first == "", strings.HasPrefix(first, "//"): // a blank line or a comment
		case isDirective && (strings.HasPrefix(name, "if") || name == "endif"):
		case strings.Trim(first, "<'*+") == "": // a break, or a list's continuation
		case first[0] == '[' && strings.HasSuffix(first, "]"):
			attributes = first[1 : len(first)-1]
			if p.anchor.MatchString(first) {
				b.WriteString(`<span id="` + html.EscapeString(p.anchor.FindStringSubmatch(first)[1]) + `"></span>`)
			}
		case first[0] == '.' && !p.item.MatchString(first):
			b.WriteString("<p><strong>" + b.inline(first[1:]) + "</strong></p>")
		default:
			taken = until(func(line string) bool {
				return strings.TrimSpace(line) == "" || closerOf(line) != "" || strings.HasPrefix(line, "endif::")
			})
			if p.item.MatchString(first) {
				b.list(lines[:taken])
			} else if first[0] == ' ' || isDirective && name != "image" {
				source(lines[:taken])
			} else {
				b.WriteString("<p>" + b.inline(strings.Join(lines[:taken], "\n")) + "</p>")
			}
		}
		lines = lines[taken:]
	}
}

func (b *renderer) list(lines []string) {
	var open []string
	tag := func(mark string) string {
		if strings.HasSuffix(mark, ".") {
			return "ol>"
		}
		return "ul>"
	}
	closeTo := func(depth int) {
		for ; len(open) > depth; open = open[:len(open)-1] {
			b.WriteString("</" + tag(open[len(open)-1]))
		}
	}
	for _, line := range lines {
		if patterns().item.MatchString(line) {
			mark := strings.Fields(line)[0]
			line = strings.TrimSpace(line)[len(mark):]
			mark = strings.TrimLeft(mark, "0123456789")
			if depth := slices.Index(open, mark); depth >= 0 {
				closeTo(depth + 1)
			} else {
				open = append(open, mark)
				b.WriteString("<" + tag(mark))
			}
			b.WriteString("<li>")
		}
		if strings.TrimSpace(line) == "+" {
			b.WriteString("<br>")
		} else {
			b.WriteString(b.inline(line) + "\n")
		}
	}
	closeTo(0)
}

func (b *renderer) table(lines []string, attributes string) {
	text := strings.TrimSpace(strings.Join(lines, "\n"))
	first, rest, _ := strings.Cut(text, "\n")
	columns := max(strings.Count(first, "|"), 1)
	if cols := parseAttributes(attributes)["cols"]; strings.Contains(cols, ",") {
		columns = strings.Count(cols, ",") + 1
	}
	header := strings.Contains(attributes, "header") || strings.HasPrefix(rest, "\n")
	b.WriteString("<table>")
	for i, cell := range strings.Split(strings.ReplaceAll(text, `\|`, "¦"), "|")[1:] {
		if i%columns == 0 {
			b.WriteString("<tr>")
		}
		tag := "<td>"
		if header && i < columns {
			tag = "<th>"
		}
		b.WriteString(tag + b.inline(strings.TrimSpace(cell)))
	}
	b.WriteString("</table>")
}
