package display

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc"
)

// maxSpan is the most columns that a table has, and the most that a cell is repeated or spans.
const maxSpan = 1000

type tableBlock struct {
	columns []spec
	rows    [][]*cell
	// The first row may be a header, and the last a footer.
	hasHeader, hasFooter bool
}

// spec is what a column's specifier or a cell's says.
type spec struct {
	repeat, colspan, rowspan int
	// width is a column's share, or 0 if its content decides.
	width int
	// align and valign are "<", "^", ">" or "", and style is a letter or "".
	align, valign, style string
}

type cell struct {
	spec
	// lines are never empty.
	lines []asciidoc.Line
	// blocks are those of a cell that has the style "a".
	blocks []*block
}

func (c *cell) text() string { return strings.TrimSpace(joined(c.lines)) }

func number(text string) int {
	n, _ := strconv.Atoi(text) // none is 1
	return min(max(n, 1), maxSpan)
}

var columnSpec = page.NewPattern("", `^(?:(\d+)\*)?([<^>])?(?:\.([<^>])?)?(?:(\d+)%?|(~))?([a-z])?$`)

// columnsOf reads the attribute "cols".
func columnsOf(cols string) []spec {
	cols = strings.ReplaceAll(cols, " ", "")
	if cols == "" {
		return nil
	}
	if strings.Trim(cols, "0123456789") == "" {
		cols += "*"
	}
	var columns []spec
	for entry := range strings.SplitSeq(strings.ReplaceAll(cols, ";", ","), ",") {
		m, ok := columnSpec.First(entry)
		if !ok || len(columns) >= maxSpan {
			continue
		}
		column := spec{align: m.Text(2), valign: m.Text(3), style: m.Text(6)}
		if m.Text(5) == "" {
			column.width = number(m.Text(4))
		}
		columns = append(columns, slices.Repeat([]spec{column}, number(m.Text(1)))...)
	}
	return columns
}

// table reads the lines of one whose delimiter starts with a sign.
func (p *parser) table(b *block, content []asciidoc.Line, sign byte) {
	b.kind = table
	content = withoutComments(content)
	format := cmp.Or(b.Get("format"), map[byte]string{',': "csv", ':': "dsv"}[sign])
	separator := strings.ReplaceAll(b.Get("separator"), `\t`, "\t")
	var found foundCells
	switch format {
	case "csv":
		found = separatedCells(content, cmp.Or(separator, ","), true)
	case "tsv":
		found = separatedCells(content, cmp.Or(separator, "\t"), true)
	case "dsv":
		found = separatedCells(content, cmp.Or(separator, ":"), false)
	default:
		found = prefixedCells(content, cmp.Or(separator, string(sign)))
	}
	t := &tableBlock{columns: columnsOf(b.Get("cols")), hasFooter: b.HasOption("footer")}
	t.hasHeader = b.HasOption("header") || found.opensWithHeader && !b.HasOption("noheader")
	if len(t.columns) == 0 {
		t.columns = slices.Repeat([]spec{{width: 1}}, min(max(found.inFirstLine, 1), maxSpan))
	}
	t.arrange(p.repeated(found.cells))
	for _, row := range t.rows {
		for _, c := range row {
			if c.style == "a" {
				c.lines[0].Text = strings.TrimLeft(c.lines[0].Text, " \t")
				c.blocks = p.within(c.lines, true)
			} else {
				p.registerAnchors(c.text(), c.lines[0])
			}
		}
	}
	b.table = t
}

// repeated makes the copies of each cell that has a specifier such as "3*".
func (p *parser) repeated(cells []*cell) []*cell {
	const overhead = 100
	var all []*cell
	for _, c := range cells {
		all = append(all, c)
		for n := 1; n < c.repeat && p.allowance > 0; n++ {
			p.allowance -= overhead*len(c.lines) + len(c.text())
			all = append(all, &cell{spec: c.spec, lines: slices.Clone(c.lines)})
		}
	}
	return all
}

// arrange puts cells into rows, and gives each what its column says. Asciidoctor drops a last row that is not full; here it is kept.
func (t *tableBlock) arrange(cells []*cell) {
	// freeFrom has, for each column, the first row that no cell from above reaches into.
	freeFrom := make([]int, len(t.columns))
	column := len(t.columns)
	for _, c := range cells {
		for column < len(t.columns) && freeFrom[column] >= len(t.rows) {
			column++
		}
		if column >= len(t.columns) {
			t.rows = append(t.rows, nil)
			column = max(slices.IndexFunc(freeFrom, func(row int) bool { return row < len(t.rows) }), 0)
		}
		row := len(t.rows) - 1
		// Asciidoctor picks the specifier by the cell's place in its row, whatever spans come before it.
		inherited := t.columns[len(t.rows[row])]
		c.align = cmp.Or(c.align, inherited.align)
		c.valign = cmp.Or(c.valign, inherited.valign)
		c.style = cmp.Or(c.style, inherited.style)
		if row == 0 && t.hasHeader {
			c.style = ""
		}
		t.rows[row] = append(t.rows[row], c)
		for end := min(column+max(c.colspan, 1), len(t.columns)); column < end; column++ {
			freeFrom[column] = row + max(c.rowspan, 1)
		}
	}
}
