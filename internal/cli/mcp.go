package cli

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"wikitool/internal/setup"
	"wikitool/mcpserve"
)

func mcpCommand() command {
	return command{
		name: "mcp", group: groupAgents, brief: "Serve the wiki to agents, read-only", summary: "Serve the wiki to agents, read-only",
		subs: []command{mcpServeCommand(), mcpConfigCommand()},
	}
}

type mcpServeOptions struct {
	http     optionalString
	tools    []string
	dedup    bool
	traceDir string
	access   accessOptions
}

func mcpServeCommand() command {
	o := &mcpServeOptions{}
	extras := mcpserve.Extras()
	flags := []flag{
		optionalFlag(&o.http, "http", "ADDR", "serve at http://ADDR/mcp; without a host, on loopback"),
		listFlag(&o.tools, "tools", "NAME", "offer more than the wiki's pages: "+strings.Join(extras, ", ")).withChoices(extras...),
		boolFlag(&o.dedup, "dedup", "on stdio, answer a repeated read of unchanged text with one line"),
		stringFlag(&o.traceDir, "trace-dir", "DIR", "log each call's tool, time and size there; or set WIKI_TRACE_DIR"),
	}
	return command{
		name: "serve", summary: "Serve MCP on stdio, or over HTTP", noJSON: true,
		flags:   append(flags, o.access.flags()...),
		example: "wikitool mcp serve",
		run:     o.run,
	}
}

func (o *mcpServeOptions) run(c *call) (err error) {
	switch {
	case o.http.given && o.dedup:
		return c.usageError("--dedup works only on stdio, since HTTP has no state between calls")
	case !o.http.given && o.access.anyGiven():
		return c.usageError("--token-file, --behind-proxy and --allow-host go with --http")
	}
	token, err := o.access.token()
	if err != nil {
		return err
	}
	// The flag may be repeated, and each may list several names.
	tools := strings.FieldsFunc(strings.Join(o.tools, ","), func(r rune) bool { return r == ',' })
	server, err := mcpserve.New(mcpserve.Options{Root: c.root(), Tools: tools, TraceDir: cmp.Or(o.traceDir, os.Getenv("WIKI_TRACE_DIR"))})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	if !o.http.given {
		return server.ServeStdio(c.ctx, mcpserve.StdioOptions{In: c.In, Out: c.Out, Dedup: o.dedup})
	}
	return server.ListenHTTP(c.ctx, mcpserve.HTTPOptions{
		Addr:        o.http.value,
		Token:       token,
		BehindProxy: o.access.behindProxy,
		AllowHosts:  o.access.allowHosts,
		Ready:       func(addr string) { c.warn("Serving %s at http://%s/mcp", c.root(), addr) },
	})
}

type mcpConfigOptions struct {
	write bool
	name  string
}

func mcpConfigCommand() command {
	o := &mcpConfigOptions{}
	return command{
		name: "config", summary: "Print a client's entry for this wiki", args: "CLIENT", minArgs: 1, maxArgs: 1, choices: setup.Clients(),
		about: "CLIENT is one of: " + strings.Join(setup.Clients(), ", ") + ".",
		flags: []flag{
			boolFlag(&o.write, "write", "merge the entry into the client's file"),
			stringFlag(&o.name, "name", "NAME", "the server's name (wikitool by default)"),
		},
		example: "wikitool mcp config claude-code --write",
		run:     o.run,
	}
}

func (o *mcpConfigOptions) run(c *call) error {
	res, err := setup.ConfigureClient(c.ctx, c.args[0], c.root(), cmp.Or(o.name, "wikitool"), o.write)
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, res *setup.ClientConfig) {
		switch {
		case res.Written:
			p.line("Added the server to %s", res.Path)
		case o.write:
			p.line("%s has the server already", res.Path)
		default:
			p.block(res.Entry)
			c.warn("This belongs in %s; --write merges it in.", res.Path)
		}
	})
}
