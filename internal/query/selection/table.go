package selection

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// Table is a list as text. Its methods keep every value text in their format.
type Table struct {
	Columns []string
	Rows    []TableRow
	// IsOfPages is true if each row has a page, which is written before its cells.
	IsOfPages bool
}

// TableRow has a cell for each column.
type TableRow struct {
	Path  relpath.Wiki
	Title string
	Cells []string
}

// TableOfPages returns a table with a column for each of some fields, apart from those that name the page.
func TableOfPages(rows []Row, names []string) *Table {
	namesPage := func(name string) bool { return name == "title" || name == "path" }
	t := &Table{Columns: slices.DeleteFunc(slices.Clone(names), namesPage), IsOfPages: true}
	for _, row := range rows {
		p := row.Page()
		cells := make([]string, len(t.Columns))
		for i, name := range t.Columns {
			cells[i] = TextOf(FieldOf(p, name))
		}
		t.Rows = append(t.Rows, TableRow{Path: p.Path, Title: p.Title, Cells: cells})
	}
	return t
}

// TableOfCounts returns a table of the values of a field.
func TableOfCounts(counts []Count) *Table {
	t := &Table{Columns: []string{"value", "pages"}}
	for _, c := range counts {
		t.Rows = append(t.Rows, TableRow{Cells: []string{c.Value, strconv.Itoa(c.Pages)}})
	}
	return t
}

// CSV returns the table with a header.
func (t *Table) CSV() string {
	var b strings.Builder
	write := func(path, title string, cells []string) {
		if t.IsOfPages {
			cells = append([]string{path, title}, cells...)
		}
		b.WriteString(plain.CSV(cells))
	}
	write("path", "title", t.Columns)
	for _, row := range t.Rows {
		write(string(row.Path), row.Title, row.Cells)
	}
	return b.String()
}

// Markdown returns a table in which each page is a link, to the destination that url gives.
func (t *Table) Markdown(url func(relpath.Wiki) string) string {
	var b strings.Builder
	write := func(first string, texts []string) {
		var cells []string
		if t.IsOfPages {
			cells = append(cells, first)
		}
		for _, text := range texts {
			cells = append(cells, plain.Markdown(withoutBrackets(text)))
		}
		b.WriteString("| " + strings.Join(cells, " | ") + " |\n")
	}
	write("page", t.Columns)
	write("---", slices.Repeat([]string{"---"}, len(t.Columns)))
	for _, row := range t.Rows {
		write(row.link(url), row.Cells)
	}
	return b.String()
}

// MarkdownList returns the pages alone, as a list of links.
func (t *Table) MarkdownList(url func(relpath.Wiki) string) string {
	var b strings.Builder
	for _, row := range t.Rows {
		b.WriteString("- " + row.link(url) + "\n")
	}
	return b.String()
}

func (r TableRow) link(url func(relpath.Wiki) string) string {
	return "[" + cmp.Or(plain.Markdown(r.Title), plain.Markdown(r.Path.Base())) + "](" + url(r.Path) + ")"
}

// withoutBrackets reduces a value that is only wikilinks to their words. From another page, they might lead elsewhere.
func withoutBrackets(value string) string {
	if len(fields.Wikilinks(value)) == 0 {
		return value
	}
	return page.Prose(value)
}
