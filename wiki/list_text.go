package wiki

import (
	"wikitool/internal/query/links"
	"wikitool/internal/text/relpath"
)

// The methods here are for a result that List has returned. One that was decoded from JSON has no table.

// Cells returns the names of the columns, and for each page or value, its text in each.
// The columns are the fields that were asked for, or else the type; the path and the title are not among them.
func (r *ListResult) Cells() (columns []string, rows [][]string) {
	if r.table == nil {
		return nil, nil
	}
	for _, row := range r.table.Rows {
		rows = append(rows, row.Cells)
	}
	return r.table.Columns, rows
}

// CSV returns the list with a header. A cell that a spreadsheet would take for a formula has an apostrophe before it.
func (r *ListResult) CSV() string {
	if r.table == nil {
		return ""
	}
	return r.table.CSV()
}

// Markdown returns the list as a table, with links from the wiki's root.
func (r *ListResult) Markdown() string {
	if r.table == nil {
		return ""
	}
	return r.table.Markdown(func(file relpath.Wiki) string { return links.PathAsURL(string(file)) })
}
