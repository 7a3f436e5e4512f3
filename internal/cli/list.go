package cli

import (
	"slices"

	"wikitool/wiki"
)

func listCommand() command {
	return command{
		name: "list", group: groupRead, summary: "List pages", args: "[FOLDER]", most: 1,
		flags:   slices.Concat(filterFlags(), windowFlags("all by default")),
		example: "wikitool list crops --where family=legume",
		run: func(c *call) error {
			w, err := c.wiki()
			if err != nil {
				return err
			}
			folders, err := c.paths(c.args)
			if err != nil {
				return err
			}
			res, err := w.List(c.ctx, wiki.ListRequest{
				Folder: append(folders, "")[0], Filter: c.filter(), Sort: c.text("sort"), In: c.text("in"), At: c.text("at"), Window: c.window(),
			})
			return show(c, res, err, func(p *printer, res *wiki.ListResult) {
				for _, page := range res.Pages {
					kind := ""
					if page.Type != "" {
						kind = "  (" + page.Type + ")"
					}
					p.line("%s  %s%s", p.style(bold, page.Path), page.Title, p.style(dim, kind))
				}
				p.more(res.NextOffset, res.Total)
				c.notes(res.Notes)
			})
		},
	}
}
