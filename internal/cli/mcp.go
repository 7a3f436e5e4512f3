package cli

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/setup"
	"wikitool/internal/text/textfile"
	"wikitool/mcpserve"
)

func accessFlags() []flag {
	return []flag{
		text("token-file", "FILE", "a file with the token that clients must send; or set WIKITOOL_MCP_TOKEN"),
		option("behind-proxy", "a proxy authenticates, so no token is needed off loopback"),
		several("allow-host", "NAME", "a host name by which the server may be reached"),
	}
}

func mcpCommand() command {
	return command{name: "mcp", group: groupAgents, brief: "Serve the wiki to agents, read-only", summary: "Serve the wiki to agents, read-only", subs: []command{
		{
			name: "serve", summary: "Serve MCP on stdio, or over HTTP", silent: true,
			flags: append([]flag{
				text("http", "ADDR", "serve at http://ADDR/mcp; without a host, on loopback"),
				several("tools", "NAME", "offer more than the wiki's pages: "+strings.Join(mcpserve.Extras(), ", ")).among(mcpserve.Extras()...),
				option("dedup", "on stdio, answer a repeated read of unchanged text with one line"),
				text("trace-dir", "DIR", "log each call's tool, time and size there; or set WIKI_TRACE_DIR"),
			}, accessFlags()...),
			example: "wikitool mcp serve", run: runServe,
		},
		{
			name: "config", summary: "Print a client's entry for this wiki", args: "CLIENT", least: 1, most: 1, choices: setup.Clients(),
			about:   "CLIENT is one of: " + strings.Join(setup.Clients(), ", ") + ".",
			flags:   []flag{option("write", "merge the entry into the client's file"), text("name", "NAME", "the server's name (wikitool by default)")},
			example: "wikitool mcp config claude-code --write",
			run: func(c *call) error {
				res, err := setup.ConfigureClient(c.ctx, c.args[0], c.root(), cmp.Or(c.text("name"), "wikitool"), c.is("write"))
				return show(c, res, err, func(p *printer, res *setup.ClientConfig) {
					switch {
					case res.Written:
						p.line("Added the server to %s", res.Path)
					case c.is("write"):
						p.line("%s has the server already", res.Path)
					default:
						p.block(res.Entry)
						c.warn("This belongs in %s; --write merges it in.", res.Path)
					}
				})
			},
		},
	}}
}

// accessToken returns the token that a server asks for, or "".
func (c *call) accessToken() (string, error) {
	if !c.flags.IsSet("token-file") {
		return strings.TrimSpace(os.Getenv("WIKITOOL_MCP_TOKEN")), nil
	}
	data, err := os.ReadFile(c.text("token-file"))
	var file textfile.File
	if err == nil {
		file, err = textfile.Decode(data)
	}
	token := strings.TrimSpace(file.Text)
	if err == nil && (token == "" || strings.Contains(token, "\n")) {
		err = errors.New("it must hold one line, the token")
	}
	if err != nil {
		return "", fault.Usage("token-file", "cannot use the token file: %w", err).Then("Make one with: openssl rand -hex 32 > FILE")
	}
	return token, nil
}

func runServe(c *call) (err error) {
	overHTTP := c.flags.IsSet("http")
	switch {
	case overHTTP && c.is("dedup"):
		return c.typed.mistake("--dedup works only on stdio, since HTTP has no state between calls")
	case !overHTTP && (c.flags.IsSet("token-file") || c.is("behind-proxy") || c.flags.IsSet("allow-host")):
		return c.typed.mistake("--token-file, --behind-proxy and --allow-host go with --http")
	}
	token, err := c.accessToken()
	if err != nil {
		return err
	}
	s, err := mcpserve.New(mcpserve.Options{Root: c.root(), Tools: strings.FieldsFunc(strings.Join(c.list("tools"), ","), func(r rune) bool { return r == ',' }),
		TraceDir: cmp.Or(c.text("trace-dir"), os.Getenv("WIKI_TRACE_DIR"))})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if !overHTTP {
		return s.ServeStdio(c.ctx, mcpserve.StdioOptions{In: c.In, Out: c.Out, Dedup: c.is("dedup")})
	}
	return s.ListenHTTP(c.ctx, mcpserve.HTTPOptions{
		Addr: c.text("http"), Token: token, BehindProxy: c.is("behind-proxy"), AllowHosts: c.list("allow-host"),
		Ready: func(addr string) { c.warn("Serving %s at http://%s/mcp", c.root(), addr) },
	})
}
