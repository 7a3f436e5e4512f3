package display

import (
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"

	"wikitool/internal/page/asciidoc/inline"
)

var (
	alignments         = map[string]string{"^": "center", ">": "right"}
	verticalAlignments = map[string]string{"^": "middle", ">": "bottom"}
	tagOfStyle         = map[string]string{"e": "em", "m": "code", "s": "strong"}
)

func (w *writer) table(b *block) {
	t := b.table
	w.write("<table>")
	if b.title != "" {
		w.write("<caption>", w.titleOf(b), "</caption>")
	}
	if b.Get("cols") != "" && !b.HasOption("autowidth") {
		w.columnWidths(t.columns)
	}
	body := t.rows
	if t.hasHeader && len(body) > 0 {
		w.rows("thead", body[:1])
		body = body[1:]
	}
	if last := len(body) - 1; t.hasFooter && last >= 0 {
		w.rows("tbody", body[:last])
		w.rows("tfoot", body[last:])
	} else {
		w.rows("tbody", body)
	}
	w.write("</table>")
}

func (w *writer) columnWidths(columns []spec) {
	total := 0
	for _, column := range columns {
		total += column.width
	}
	if slices.ContainsFunc(columns, func(column spec) bool { return column.width == 0 }) {
		total = max(total, 100) // the others are then percentages
	}
	var group strings.Builder
	for _, column := range columns {
		if column.width == 0 {
			group.WriteString("<col>")
		} else {
			fmt.Fprintf(&group, `<col width="%d%%">`, max(100*column.width/total, 1))
		}
	}
	if w.spend(group.String()) {
		w.write("<colgroup>", group.String(), "</colgroup>")
	}
}

func (w *writer) rows(group string, rows [][]*cell) {
	w.write("<", group, ">")
	for _, row := range rows {
		w.write("<tr>")
		for _, c := range row {
			w.cell(c, group == "thead")
		}
		w.write("</tr>\n")
	}
	w.write("</", group, ">")
}

func spanOf(n int) string {
	if n <= 1 {
		return ""
	}
	return strconv.Itoa(n)
}

func (w *writer) cell(c *cell, isHeader bool) {
	tag := "td"
	if isHeader || c.style == "h" {
		tag = "th"
	}
	w.write("<", tag, attribute("colspan", spanOf(c.colspan)), attribute("rowspan", spanOf(c.rowspan)))
	w.write(attribute("align", alignments[c.align]), attribute("valign", verticalAlignments[c.valign]), ">")
	switch {
	case isHeader:
		w.write(w.prose(c.text(), inline.Normal, c.lines[0]))
	case c.style == "a":
		w.blocks(c.blocks)
	case c.style == "l":
		w.write("<pre>", html.EscapeString(strings.Trim(joined(c.lines), "\n")), "</pre>")
	default:
		w.cellParagraphs(c)
	}
	w.write("</", tag, ">")
}

func (w *writer) cellParagraphs(c *cell) {
	for text := range strings.SplitSeq(c.text(), "\n\n") {
		if strings.TrimSpace(text) == "" {
			continue
		}
		converted := w.prose(strings.TrimSpace(text), inline.Normal, c.lines[0])
		if tag := tagOfStyle[c.style]; tag != "" {
			converted = "<" + tag + ">" + converted + "</" + tag + ">"
		}
		w.write("<p>", converted, "</p>\n")
	}
}
