package cli

import (
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/text/plain"
	"wikitool/wiki"
)

type searchOptions struct {
	all      bool
	regex    bool
	also     []string
	passages bool
	selection
	window wiki.Window
}

func searchCommand() command {
	o := &searchOptions{}
	flags := []flag{
		listFlag(&o.also, "also", "TEXT", "rank by this other wording of the query too"),
		boolFlag(&o.passages, "passages", "show the best passages, in place of one line of each page"),
		boolFlag(&o.all, "all", "require every word"),
		boolFlag(&o.regex, "regex", "take the query as a regular expression"),
	}
	return command{
		name: "search", group: groupRead, brief: "Find pages, best first", summary: "Find pages, best first",
		args: "[QUERY...]", maxArgs: many, dashWords: true,
		about: `Any word may match. "a phrase" must match, -word must not, and prefix* matches the start of a word.` + "\nWith a filter, the words may be left out.",
		flags: slices.Concat(flags, o.flags(), windowFlags(&o.window, "10 by default")),
		example: "wikitool search slugs beans\nwikitool search '\"late blight\" -cordon' --type crop\n" +
			"wikitool search 'when to plant kale' --also 'brassica sowing month' --passages",
		run: o.run,
	}
}

func (o *searchOptions) run(c *call) error {
	w, err := c.wiki()
	if err != nil {
		return err
	}
	filter, err := o.filterFor(c)
	if err != nil {
		return err
	}
	o.noteFlagsAmongWords(c)
	// As over MCP, the reply has a limit of size unless one of number was chosen.
	if o.window.Limit == 0 {
		o.window.MaxBytes = wiki.ReplySize
	}
	res, err := w.Search(c.ctx, wiki.SearchRequest{
		Query: strings.Join(c.args, " "), Also: o.also, All: o.all, Regex: o.regex,
		Filter: filter, Sort: o.sort, In: o.in, At: o.at, Window: o.window,
	})
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, res *wiki.SearchResult) { o.print(c, p, res) })
}

// noteFlagsAmongWords speaks up for a word such as -json, which every other command takes for a flag.
func (o *searchOptions) noteFlagsAmongWords(c *call) {
	for _, word := range c.args {
		if f, _, _, isFlag := findFlag(commonFlags(), word); isFlag && !strings.HasPrefix(word, "--") {
			c.warn("note: %s leaves out the pages with that word; the flag is --%s", word, f.name)
		}
	}
}

func withAnchor(path, anchor string) string {
	if anchor == "" {
		return path
	}
	return path + "#" + anchor
}

func (o *searchOptions) printHit(p *printer, hit wiki.Hit) {
	about := p.style(dim, "(line "+plain.Number(hit.Line)+")")
	if hit.SupersededBy != "" {
		about += " " + p.style(red, "["+hit.Status+"; see "+hit.SupersededBy+"]")
	} else if hit.Status != "" {
		about += " " + p.style(red, "["+hit.Status+"]")
	}
	p.line("%s  %s %s", p.style(bold, withAnchor(hit.Path, hit.Anchor)), hit.Title, about)
	if !o.passages || len(hit.Passages) == 0 {
		p.line("    %s", p.marked(hit.Snippet, hit.Marks))
		return
	}
	for _, passage := range hit.Passages {
		place := fmt.Sprintf("[%s, line %d]", withAnchor(hit.Path, passage.Anchor), passage.Line)
		p.line("  %s", p.style(dim, place))
		for line := range strings.SplitSeq(passage.Text, "\n") {
			p.block(strings.TrimRight("    "+line, " ") + "\n")
		}
		p.line("")
	}
}

func (o *searchOptions) print(c *call, p *printer, res *wiki.SearchResult) {
	for _, hit := range res.Results {
		o.printHit(p, hit)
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
