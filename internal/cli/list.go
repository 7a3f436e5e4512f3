package cli

import (
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/text/plain"
	"wikitool/wiki"
)

const formatCSV = "csv"

func listFormats() []string { return []string{formatText, formatJSON, formatCSV, formatMarkdown} }

type listOptions struct {
	selection
	fields  []string
	countBy string
	format  string
	window  wiki.Window
}

func listCommand() command {
	o := &listOptions{}
	flags := []flag{
		listFlag(&o.fields, "fields", "A,B", "show these fields of each page"),
		stringFlag(&o.countBy, "count-by", "FIELD", "count the pages for each value of a field, or for each of the tags"),
		stringFlag(&o.format, "format", "FORMAT", "text, json, csv or markdown").withChoices(listFormats()...),
	}
	return command{
		name: "list", group: groupRead, summary: "List pages", args: "[FOLDER]", maxArgs: 1,
		flags: slices.Concat(o.flags(), flags, windowFlags(&o.window, "all by default")),
		example: "wikitool list crops --where family=legume\nwikitool list --links-to Compost\n" +
			"wikitool list --type crop --fields family,sow --format csv\nwikitool list --count-by tags",
		run: o.run,
	}
}

func (o *listOptions) run(c *call) error {
	switch {
	case o.format != "" && !slices.Contains(listFormats(), o.format):
		return c.usageError("there is no format %q; choose %s", o.format, strings.Join(listFormats(), ", "))
	case c.json && o.format != "" && o.format != formatJSON:
		return c.usageError("--json and --format %s exclude each other", o.format)
	}
	c.json = c.json || o.format == formatJSON
	w, err := c.wiki()
	if err != nil {
		return err
	}
	folders, err := c.paths(c.args)
	if err != nil {
		return err
	}
	req := wiki.ListRequest{Sort: o.sort, In: o.in, At: o.at, Fields: o.fields, CountBy: o.countBy, Window: o.window}
	req.Filter, err = o.filterFor(c)
	if err != nil {
		return err
	}
	if len(folders) > 0 {
		req.Folder = string(folders[0])
	}
	res, err := w.List(c.ctx, req)
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, res *wiki.ListResult) {
		switch {
		case o.format == formatCSV:
			printTable(c, p, res.CSV(), res.NextOffset)
		case o.format == formatMarkdown:
			printTable(c, p, res.Markdown(), res.NextOffset)
		case res.Counts != nil:
			printCounts(p, res)
		default:
			printPages(p, res)
		}
		c.notes(res.Notes)
	})
}

// printTable keeps all but the table off stdout.
func printTable(c *call, p *printer, table string, next *int) {
	p.block(table)
	if next != nil {
		c.warn("more follows: go on with --offset %d", *next)
	}
}

func printCounts(p *printer, res *wiki.ListResult) {
	for _, count := range res.Counts {
		p.line("%7s  %s", plain.Number(count.Pages), count.Value)
	}
	p.more(res.NextOffset, res.Values)
	if res.Without > 0 {
		p.line("%s", p.style(dim, fmt.Sprintf("%7s  (none)", plain.Number(res.Without))))
	}
}

func printPages(p *printer, res *wiki.ListResult) {
	columns, rows := res.Cells()
	for i, page := range res.Pages {
		about := ""
		if page.Type != "" {
			about = "  (" + page.Type + ")"
		}
		if page.Similarity > 0 {
			about += fmt.Sprintf("  %.0f%% alike", 100*page.Similarity)
		}
		values := ""
		for k, cell := range rows[i] {
			if page.Fields != nil {
				values += "  " + columns[k] + "=" + cell
			}
		}
		p.line("%s  %s%s%s", p.style(bold, page.Path), page.Title, p.style(dim, about), values)
	}
	p.more(res.NextOffset, res.Total)
}
