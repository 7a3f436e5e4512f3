package cli

import (
	"strings"

	"wikitool/internal/text/plain"
	"wikitool/internal/write/codeindex"
	"wikitool/internal/write/edit"
	"wikitool/wiki"
)

func codeCommand() command {
	query := func(op, args, summary string, flags ...flag) command {
		return command{
			name: op, args: args, least: 1 - strings.Count(args, "["), most: 1, summary: summary, flags: flags, example: "wikitool code " + op + " Server.Login",
			about: "A symbol is Name, Type.Method or path#Type.Method.",
			run: func(c *call) error {
				w, err := c.wiki()
				if err != nil {
					return err
				}
				res, err := w.Code(c.ctx, wiki.CodeRequest{Op: op, Symbol: c.arg(0), Depth: c.number("depth"), Since: c.text("since"), Window: c.window()})
				return show(c, res, err, func(p *printer, res *wiki.CodeResult) { printCode(c, p, res) })
			},
		}
	}
	walking := append(windowFlags("all by default"), number("depth", "follow N calls (1 by default, and 3 for impact)"))
	return command{name: "code", group: groupAgents, brief: "Ask the call graph; tie pages to code", summary: "Ask the call graph, and tie pages to the code", subs: []command{
		query("search", "NAME", "Find symbols by a part of their name", windowFlags("all by default")...),
		query("show", "SYMBOL", "Print a symbol's signature, comment and source"),
		query("callers", "SYMBOL", "List what calls a symbol", walking...),
		query("callees", "SYMBOL", "List what a symbol calls", walking...),
		query("impact", "[SYMBOL]", "List the callers, and the sections that cite any of them", append(walking, text("since", "REV", "start from all that changed since a git revision"))...),
		query("explore", "SYMBOL", "Show all of that on one card"),
		{
			name: "index", args: "[FILE]", most: 1, summary: "Run the indexers for TypeScript and Python, or take a SCIP index", example: "wikitool code index",
			run: func(c *call) error {
				res, err := codeindex.Index(c.ctx, c.root(), c.arg(0))
				return show(c, res, err, func(p *printer, res *codeindex.Indexed) {
					for _, ix := range res.Indexes {
						p.line("%s: %s, %s, %s", ix.Tool, plain.Count(ix.Files, "file"), plain.Count(ix.Symbols, "symbol"), plain.Count(ix.Calls, "call"))
					}
					if c.notes(res.Notes); len(res.Indexes) == 0 {
						p.line("There is no TypeScript or Python here, and Go needs no index.")
					}
				})
			},
		},
		{
			name: "accept", args: "[PAGE]", most: 1, summary: "Record that pages agree with the code they cite", flags: []flag{dryRunFlag()}, example: "wikitool code accept",
			run: func(c *call) error {
				res, err := edit.Accept(c.ctx, c.editOptions(), c.page(c.arg(0)))
				return show(c, res, err, func(p *printer, res *edit.Accepted) {
					p.line("%s accepted.", plain.Count(res.Accepted, "citation"))
					for _, skip := range res.Skipped {
						c.warn("not accepted: %s", skip.Reason)
					}
				})
			},
		},
	}}
}

func printCode(c *call, p *printer, res *wiki.CodeResult) {
	list := func(title string, symbols []wiki.Symbol) {
		if title != "" && symbols != nil {
			p.line("\n%s: %d", title, len(symbols))
		}
		for _, s := range symbols {
			how := ""
			if s.Dynamic {
				how = ", through an interface"
			}
			p.line("%s%s  %s:%d %s", strings.Repeat("  ", max(s.Depth-1, 0)), p.style(bold, s.Name), s.Path, s.Line, p.style(dim, "("+s.Kind+how+")"))
		}
	}
	if list("", res.Results); res.Symbol != nil {
		p.block(strings.TrimLeft(res.Symbol.Comment+"\n"+res.Symbol.Source, "\n"))
	} else if res.Total == 0 {
		c.warn("No symbols.")
	}
	p.more(res.NextOffset, res.Total)
	list("Callers", res.Callers)
	list("Callees", res.Callees)
	if res.Pages != nil {
		p.line("\nSections to reread: %d", len(res.Pages))
	}
	for _, cited := range res.Pages {
		p.line("%s", strings.TrimSuffix(cited.Path+"#"+cited.Anchor, "#"))
	}
	c.notes(res.Notes)
}
