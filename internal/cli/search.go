package cli

import (
	"slices"
	"strings"

	"wikitool/internal/text/plain"
	"wikitool/wiki"
)

type searchOptions struct {
	all   bool
	regex bool
	selection
	window wiki.Window
}

func searchCommand() command {
	o := &searchOptions{}
	flags := []flag{
		boolFlag(&o.all, "all", "require every word"),
		boolFlag(&o.regex, "regex", "take the query as a regular expression"),
	}
	return command{
		name: "search", group: groupRead, brief: "Find pages, best first", summary: "Find pages, best first",
		args: "[QUERY...]", maxArgs: many, dashWords: true,
		about:   `Any word may match. "a phrase" must match, -word must not, and prefix* matches the start of a word.` + "\nWith a filter, the words may be left out.",
		flags:   slices.Concat(flags, o.flags(), windowFlags(&o.window, "10 by default")),
		example: "wikitool search slugs beans\nwikitool search '\"late blight\" -cordon' --type crop",
		run:     o.run,
	}
}

func (o *searchOptions) run(c *call) error {
	w, err := c.wiki()
	if err != nil {
		return err
	}
	res, err := w.Search(c.ctx, wiki.SearchRequest{
		Query: strings.Join(c.args, " "), All: o.all, Regex: o.regex,
		Filter: o.filter, Sort: o.sort, In: o.in, At: o.at, Window: o.window,
	})
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, res *wiki.SearchResult) { printSearch(c, p, res) })
}

func printSearch(c *call, p *printer, res *wiki.SearchResult) {
	for _, hit := range res.Results {
		address := hit.Path
		if hit.Anchor != "" {
			address += "#" + hit.Anchor
		}
		p.line("%s  %s %s", p.style(bold, address), hit.Title, p.style(dim, "(line "+plain.Number(hit.Line)+")"))
		p.line("    %s", p.marked(hit.Snippet, hit.Marks))
	}
	p.more(res.NextOffset, res.Total)
	c.notes(res.Notes)
	if res.Suggestion != "" {
		c.warn("No page matches. Did you mean: %s", res.Suggestion)
	} else if res.Total == 0 {
		c.warn("No page matches.")
	}
	for _, u := range res.Unreadable {
		c.warn("unreadable: %s: %s", u.Path, u.Reason)
	}
	if left := res.UnreadableTotal - len(res.Unreadable); left > 0 {
		c.warn("unreadable: %s; `wikitool lint` lists them", plain.Count(left, "more page"))
	}
}
