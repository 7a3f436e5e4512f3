package merge

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc"
	"wikitool/internal/page/markdown"
)

// document is one version of a page, parsed.
type document struct {
	*page.Page
	text string
}

func parse(text string, syntax page.Syntax) *document {
	switch syntax {
	case page.Markdown:
		return &document{Page: markdown.Parse("page.md", text, page.Options{}), text: text}
	case page.AsciiDoc:
		return &document{Page: asciidoc.Parse("page.adoc", text, page.Options{}), text: text}
	default:
		return &document{Page: &page.Page{}, text: text}
	}
}

// line is a line of a page, with its end. Lines over which a link or a code span is wrapped count as one.
type line struct {
	text string
	// number is its place in the file, from 1.
	number    int
	isCode    bool
	isHeading bool
}

func (l line) isBlank() bool { return strings.TrimSpace(l.text) == "" }

func (l line) indent() int { return len(l.text) - len(strings.TrimLeft(l.text, " \t")) }

// lines is a run of lines.
type lines []line

func (ls lines) texts() []string {
	texts := make([]string, len(ls))
	for i, l := range ls {
		texts[i] = l.text
	}
	return texts
}

func (ls lines) text() string { return strings.Join(ls.texts(), "") }

func (ls lines) hasCode() bool {
	return slices.ContainsFunc(ls, func(l line) bool { return l.isCode })
}

func (ls lines) hasHeading() bool {
	return slices.ContainsFunc(ls, func(l line) bool { return l.isHeading })
}

// opensSection reports whether the first line that is not blank is a heading.
func (ls lines) opensSection() bool {
	first := slices.IndexFunc(ls, func(l line) bool { return !l.isBlank() })
	return first >= 0 && ls[first].isHeading
}

// plainLines splits a text of which nothing more is known. Its first line has the given number.
func plainLines(text string, number int) lines {
	var all lines
	for text := range strings.Lines(text) {
		all = append(all, line{text: text, number: number + len(all)})
	}
	return all
}

// linesFrom returns the lines of the page from an offset on.
func (d *document) linesFrom(offset int) lines {
	all := plainLines(d.text, 1)
	for _, block := range d.Blocks {
		if block.Kind != page.CodeBlock {
			continue
		}
		for i := block.Line - 1; i < min(block.Line-1+block.Lines, len(all)); i++ {
			all[i].isCode = true
		}
	}
	markFormulas(all)
	for _, section := range d.Sections {
		all[section.Line-1].isHeading = true
	}
	return joinWrapped(all[strings.Count(d.text[:offset], "\n"):])
}

// markFormulas marks the lines from one "$$" to the next as code. Half of each side's formula is no formula.
func markFormulas(all lines) {
	start := -1
	for i, l := range all {
		if l.isCode || !strings.Contains(l.text, "$$") {
			continue
		}
		if start < 0 {
			start = i
			if strings.Count(l.text, "$$")%2 == 1 {
				continue
			}
		}
		for inside := start; inside <= i; inside++ {
			all[inside].isCode = true
		}
		start = -1
	}
}

// joinWrapped joins the lines of a link or a code span that is wrapped.
// A merge of neighbouring lines would otherwise put one side's label on the other's link.
func joinWrapped(all lines) lines {
	// A bracket that is not closed soon is no link.
	const mostJoined = 4
	var joined lines
	for len(all) > 0 {
		count := 1
		for n := 1; n <= min(mostJoined, len(all)) && !all[n-1].isBlank() && !all[n-1].isCode; n++ {
			if !leavesOpen(all[:n].text()) {
				count = n
				break
			}
		}
		first := all[0]
		first.text = all[:count].text()
		joined = append(joined, first)
		all = all[count:]
	}
	return joined
}

func leavesOpen(text string) bool {
	return strings.Count(text, "[") > strings.Count(text, "]") || strings.Count(text, "`")%2 == 1
}

// A footnote or a link's definition in Markdown, or an attribute in AsciiDoc.
var definition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?: {0,3}\[[^\[\]]+\]:|:[\w-]+:)`)
})

// definedNames returns the names that the lines define. A page may define each only once.
func (ls lines) definedNames() map[string]int {
	names := map[string]int{}
	for _, l := range ls {
		if name := definition().FindString(l.text); name != "" && !l.isCode {
			names[page.Fold(strings.TrimSpace(name))]++
		}
	}
	return names
}
