package cli

import (
	"slices"
	"strings"

	"wikitool/internal/text/plain"
	"wikitool/wiki"
)

func filterFlags() []flag {
	return []flag{
		several("type", "NAME", "only pages of this type"),
		several("tag", "TAG", "only pages with this tag, or one nested under it"),
		several("path", "GLOB", "only pages under this folder or glob"),
		several("where", "TEST", "only pages whose field passes: FIELD, !FIELD, or FIELD OP VALUE with = != < <= > >= ~"),
		text("sort", "ORDER", "relevance, path, title, modified or a field; a leading - reverses it").among("relevance", "path", "title", "modified"),
		text("in", "SCOPE", "pages (the default), sources, all or memory").among("pages", "sources", "all", "memory"),
		atFlag(),
	}
}

func atFlag() flag { return text("at", "REV", "the wiki as it was at a git revision") }

func windowFlags(limit string) []flag {
	return []flag{number("limit", "show at most N ("+limit+", and with 0)"), number("offset", "skip the first N")}
}

func (c *call) filter() wiki.Filter {
	return wiki.Filter{Types: c.list("type"), Tags: c.list("tag"), Paths: c.list("path"), Where: c.list("where")}
}

func (c *call) window() wiki.Window {
	return wiki.Window{Limit: c.number("limit"), Offset: c.number("offset")}
}

func searchCommand() command {
	return command{
		name: "search", group: groupRead, brief: "Find pages, best first", summary: "Find pages, best first", args: "[QUERY...]", most: many, dashWords: true,
		about: `Any word may match. "a phrase" must match, -word must not, and prefix* matches the start of a word.` + "\nWith a filter, the words may be left out.",
		flags: slices.Concat([]flag{option("all", "require every word"), option("regex", "take the query as a regular expression")},
			filterFlags(), windowFlags("10 by default")),
		example: "wikitool search slugs beans\nwikitool search '\"late blight\" -cordon' --type crop",
		run:     runSearch,
	}
}

func runSearch(c *call) error {
	w, err := c.wiki()
	if err != nil {
		return err
	}
	res, err := w.Search(c.ctx, wiki.SearchRequest{
		Query: strings.Join(c.args, " "), All: c.is("all"), Regex: c.is("regex"), Filter: c.filter(),
		Sort: c.text("sort"), In: c.text("in"), At: c.text("at"), Window: c.window(),
	})
	return show(c, res, err, func(p *printer, res *wiki.SearchResult) {
		for _, hit := range res.Results {
			address := hit.Path
			if hit.Anchor != "" {
				address += "#" + hit.Anchor
			}
			p.line("%s  %s %s", p.style(bold, address), hit.Title, p.style(dim, "(line "+plain.Number(hit.Line)+")"))
			p.line("    %s", p.marked(hit.Snippet, hit.Marks))
		}
		p.more(res.NextOffset, res.Total)
		if c.notes(res.Notes); res.Suggestion != "" {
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
	})
}
