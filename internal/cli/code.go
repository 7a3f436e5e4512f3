package cli

import (
	"strings"

	"wikitool/internal/text/plain"
	"wikitool/internal/write/codeindex"
	"wikitool/internal/write/edit"
	"wikitool/wiki"
)

func codeCommand() command {
	return command{
		name:    "code",
		group:   groupAgents,
		brief:   "Ask the call graph; tie pages to code",
		summary: "Ask the call graph, and tie pages to the code",
		subs: []command{
			codeQueryCommand(wiki.OpSearch, "NAME", "Find symbols by a part of their name"),
			codeQueryCommand(wiki.OpShow, "SYMBOL", "Print a symbol's signature, comment and source"),
			codeQueryCommand(wiki.OpCallers, "SYMBOL", "List what calls a symbol"),
			codeQueryCommand(wiki.OpCallees, "SYMBOL", "List what a symbol calls"),
			codeQueryCommand(wiki.OpImpact, "[SYMBOL]", "List the callers, and the sections that cite any of them"),
			codeQueryCommand(wiki.OpExplore, "SYMBOL", "Show all of that in one short reply"),
			codeIndexCommand(),
			codeAcceptCommand(),
		},
	}
}

type codeQueryOptions struct{ request wiki.CodeRequest }

func codeQueryCommand(op, args, summary string) command {
	o := &codeQueryOptions{request: wiki.CodeRequest{Op: op}}
	cmd := command{
		name: op, args: args, minArgs: 1, maxArgs: 1, summary: summary,
		about:   "A symbol is Name, Type.Method or path#Type.Method.",
		example: "wikitool code " + op + " Server.Login",
		run:     o.run,
	}
	window := windowFlags(&o.request.Window, "all by default")
	depth := intFlag(&o.request.Depth, "depth", "follow N calls (1 by default, and 3 for impact)")
	switch op {
	case wiki.OpSearch:
		cmd.flags = window
	case wiki.OpCallers, wiki.OpCallees:
		cmd.flags = append(window, depth)
	case wiki.OpImpact:
		since := stringFlag(&o.request.Since, "since", "REV", "start from all that changed since a revision, a date or a span such as 7d")
		cmd.flags = append(window, depth, since)
		cmd.minArgs = 0
	}
	return cmd
}

func (o *codeQueryOptions) run(c *call) error {
	w, err := c.wiki()
	if err != nil {
		return err
	}
	o.request.Symbol = c.arg(0)
	res, err := w.Code(c.ctx, o.request)
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, res *wiki.CodeResult) { printCode(c, p, res) })
}

func codeIndexCommand() command {
	return command{
		name: "index", args: "[FILE]", maxArgs: 1, summary: "Run the indexers for TypeScript and Python, or take a SCIP index",
		example: "wikitool code index",
		run:     runCodeIndex,
	}
}

func runCodeIndex(c *call) error {
	res, err := codeindex.Index(c.ctx, c.root(), c.arg(0))
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, res *codeindex.Indexed) {
		for _, ix := range res.Indexes {
			p.line("%s: %s, %s, %s", ix.Tool, plain.Count(ix.Files, "file"), plain.Count(ix.Symbols, "symbol"), plain.Count(ix.Calls, "call"))
		}
		c.notes(res.Notes)
		if len(res.Indexes) == 0 {
			p.line("There is no TypeScript or Python here, and Go needs no index.")
		}
	})
}

type codeAcceptOptions struct{ dryRun bool }

func codeAcceptCommand() command {
	o := &codeAcceptOptions{}
	return command{
		name: "accept", args: "[PAGE]", maxArgs: 1, summary: "Record that pages agree with the code they cite",
		flags:   []flag{dryRunFlag(&o.dryRun)},
		example: "wikitool code accept",
		run:     o.run,
	}
}

func (o *codeAcceptOptions) run(c *call) error {
	res, err := edit.Accept(c.ctx, edit.Options{Root: c.root(), DryRun: o.dryRun}, c.page(c.arg(0)))
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, res *edit.Accepted) {
		p.line("%s accepted.", plain.Count(res.Accepted, "citation"))
		for _, skip := range res.Skipped {
			c.warn("not accepted: %s", skip.Reason)
		}
	})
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
	list("", res.Results)
	if res.Symbol != nil {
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
		p.line("%s", withAnchor(cited.Path, cited.Anchor))
	}
	c.notes(res.Notes)
}
