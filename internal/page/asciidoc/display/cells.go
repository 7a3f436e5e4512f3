package display

import (
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc"
)

// foundCells are those of a table, before they are put into rows.
type foundCells struct {
	cells []*cell
	// inFirstLine counts the columns that the first line has, which decides their number if nothing else does.
	inFirstLine int
	// opensWithHeader is true if a blank line sets the first line apart.
	opensWithHeader bool
}

func withText(line asciidoc.Line, text string) asciidoc.Line {
	line.Text = strings.TrimRight(text, " \t")
	return line
}

var cellSpec = page.NewPattern("", `^(?:(\d*)(?:\.(\d*))?([*+]))?([<^>])?(?:\.([<^>]))?([adehlms])?$`)

// cutSpec takes a cell's specifier from the end of the text before a separator. Unless it starts its line, a space comes first.
func cutSpec(text string, startsLine bool) (rest string, s spec, ok bool) {
	start := strings.LastIndexAny(text, " \t") + 1
	if start == len(text) {
		return text, spec{}, true
	}
	m, ok := cellSpec.First(text[start:])
	if !ok || start == 0 && !startsLine || m.Text(3) != "" && m.Text(1)+m.Text(2) == "" {
		return text, spec{}, false
	}
	s = spec{align: m.Text(4), valign: m.Text(5), style: m.Text(6)}
	switch m.Text(3) {
	case "*":
		s.repeat = number(m.Text(1))
	case "+":
		s.colspan = number(m.Text(1))
		s.rowspan = number(m.Text(2))
	}
	return text[:start], s, true
}

// splitUnescaped divides a line at each separator that no backslash escapes.
func splitUnescaped(text, separator string) []string {
	var parts []string
	var part strings.Builder
	for {
		before, after, found := strings.Cut(text, separator)
		before, isEscaped := strings.CutSuffix(before, `\`)
		part.WriteString(before)
		switch {
		case !found && isEscaped:
			return append(parts, part.String()+`\`)
		case !found:
			return append(parts, part.String())
		case isEscaped:
			part.WriteString(separator)
		default:
			parts = append(parts, part.String())
			part.Reset()
		}
		text = after
	}
}

// prefixedCells reads the usual format, in which a separator starts each cell.
func prefixedCells(lines []asciidoc.Line, separator string) foundCells {
	var found foundCells
	var current *cell
	// secondRow is the index of the next line, after the first, that starts with a cell.
	secondRow := 0
	for n, line := range lines {
		parts := splitUnescaped(line.Text, separator)
		for i, text := range parts {
			isLast := i == len(parts)-1
			var next spec
			if !isLast {
				text, next, _ = cutSpec(text, i == 0)
			}
			startsLine := i == 0 && !isLast && strings.TrimSpace(text) == ""
			if current == nil && strings.TrimSpace(text) != "" {
				current = found.start(spec{}, true) // the table's first separator is missing
			}
			if startsLine && current != nil && secondRow == 0 {
				secondRow = n
			}
			if current != nil && !startsLine {
				current.lines = append(current.lines, withText(line, text))
			}
			if !isLast {
				current = found.start(next, secondRow == 0)
			}
		}
	}
	if len(lines) > 1 && lines[0].Text != "" && lines[1].Text == "" {
		nextLine := 1 + slices.IndexFunc(lines[1:], func(l asciidoc.Line) bool { return l.Text != "" })
		found.opensWithHeader = nextLine == secondRow
	}
	return found
}

func (f *foundCells) start(s spec, isInFirstLine bool) *cell {
	c := &cell{spec: s}
	f.cells = append(f.cells, c)
	if isInFirstLine {
		f.inFirstLine += max(s.colspan, s.repeat, 1)
	}
	return c
}

// separatedCells reads a format such as CSV, in which a separator stands between cells, and a line's end ends one too.
// Asciidoctor forgives spaces around quotes and stray quotes, in ways that encoding/csv does not.
func separatedCells(lines []asciidoc.Line, separator string, hasQuotes bool) foundCells {
	found := foundCells{opensWithHeader: len(lines) > 1 && lines[0].Text != "" && lines[1].Text == ""}
	var current *cell
	var text strings.Builder
	inQuotes := false
	records := 0
	for _, line := range lines {
		if line.Text == "" && !inQuotes {
			continue
		}
		parts := splitUnescaped(line.Text, separator)
		for i, part := range parts {
			if !inQuotes {
				current = found.start(spec{}, records == 0)
				part = strings.TrimLeft(part, " \t")
				inQuotes = hasQuotes && strings.HasPrefix(part, `"`)
				if inQuotes {
					part = part[1:]
				}
			}
			if inQuotes && strings.Count(part, `"`)%2 == 1 {
				inQuotes = false
				part = strings.TrimSuffix(strings.TrimRight(part, " \t"), `"`)
			}
			if hasQuotes {
				part = strings.ReplaceAll(part, `""`, `"`)
			}
			text.WriteString(part)
			if inQuotes && i < len(parts)-1 {
				text.WriteString(separator)
				continue
			}
			current.lines = append(current.lines, withText(line, text.String()))
			text.Reset()
		}
		if !inQuotes {
			records++
		}
	}
	return found
}
