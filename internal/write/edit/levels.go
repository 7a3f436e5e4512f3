package edit

import (
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// titleLevel returns the level of a heading that is the title of its page.
func titleLevel(file relpath.Wiki) int {
	if page.SyntaxOf(file) == page.AsciiDoc {
		return 0
	}
	return 1
}

func deepestLevel(file relpath.Wiki) int { return titleLevel(file) + 5 }

func headingMarks(file relpath.Wiki, level int) string {
	if page.SyntaxOf(file) == page.AsciiDoc {
		return strings.Repeat("=", level+1)
	}
	return strings.Repeat("#", level)
}

func shallowestLevel(sections []page.Section) int {
	return slices.MinFunc(sections, func(a, b page.Section) int { return a.Level - b.Level }).Level
}

// childLevel returns the level for a new section at the end of a page: that of the sections under its title.
func childLevel(p *page.Page) int {
	sections := p.Sections
	if len(sections) > 0 && sections[0].Level == titleLevel(p.Path) {
		sections = sections[1:]
	}
	if len(sections) == 0 {
		return titleLevel(p.Path) + 1
	}
	return max(shallowestLevel(sections), 1)
}

// shiftHeadings returns the edits that move some of a page's headings down by a number of levels, as far as there are levels.
func shiftHeadings(d *document, sections []page.Section, shift int) []page.Edit {
	lines := textfile.NewLines(d.Text)
	var edits []page.Edit
	for _, s := range sections {
		level := min(s.Level+shift, deepestLevel(d.Path))
		if level != s.Level {
			edits = append(edits, withMarks(d, lines, s, headingMarks(d.Path, level))...)
		}
	}
	return edits
}

// withMarks returns the edits that give a heading other marks. They leave its words alone, which may have edits of their own.
func withMarks(d *document, lines *textfile.Lines, s page.Section, marks string) []page.Edit {
	start := lines.Start(s.Line)
	line := strings.TrimRight(lines.Text(s.Line), " \t")
	indent := len(line) - len(strings.TrimLeft(line, " "))
	last := lines.Line(s.Body - 1)
	if last > s.Line {
		// An underlined heading has too few levels, so it becomes one line with marks.
		edits := []page.Edit{{Start: start, End: start + indent, Text: marks + " "}}
		for n := s.Line; n < last-1; n++ {
			edits = append(edits, page.Edit{Start: lines.Start(n) + len(lines.Text(n)), End: lines.Start(n + 1), Text: " "})
		}
		return append(edits, page.Edit{Start: lines.Start(last), End: s.Body})
	}
	old := line[indent : len(line)-len(strings.TrimLeft(line[indent:], line[indent:indent+1]))]
	edits := []page.Edit{{Start: start + indent, End: start + indent + len(old), Text: marks}}
	if strings.HasSuffix(line[indent+len(old):], " "+old) {
		edits = append(edits, page.Edit{Start: start + len(line) - len(old), End: start + len(line), Text: marks})
	}
	return edits
}
