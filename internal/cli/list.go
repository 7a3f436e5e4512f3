package cli

import (
	"slices"

	"wikitool/wiki"
)

type listOptions struct {
	selection
	window wiki.Window
}

func listCommand() command {
	o := &listOptions{}
	return command{
		name: "list", group: groupRead, summary: "List pages", args: "[FOLDER]", maxArgs: 1,
		flags:   slices.Concat(o.flags(), windowFlags(&o.window, "all by default")),
		example: "wikitool list crops --where family=legume",
		run:     o.run,
	}
}

func (o *listOptions) run(c *call) error {
	w, err := c.wiki()
	if err != nil {
		return err
	}
	folders, err := c.paths(c.args)
	if err != nil {
		return err
	}
	req := wiki.ListRequest{Filter: o.filter, Sort: o.sort, In: o.in, At: o.at, Window: o.window}
	if len(folders) > 0 {
		req.Folder = string(folders[0])
	}
	res, err := w.List(c.ctx, req)
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, res *wiki.ListResult) {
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
}
