package cli

import (
	"cmp"
	"context"
	"fmt"

	"wikitool/internal/httpguard"
	"wikitool/internal/outgoing/review"
	"wikitool/internal/program"
	"wikitool/internal/web"
	"wikitool/internal/write/publish"
)

type webOptions struct {
	addr   string
	open   bool
	access accessOptions
}

func webCommand() command {
	o := &webOptions{}
	flags := []flag{
		stringFlag(&o.addr, "addr", "HOST:PORT", "where to listen (a free port on loopback by default)"),
		boolFlag(&o.open, "open", "open it in the browser"),
	}
	return command{
		name:    "web",
		group:   groupRead,
		brief:   "Read and review in a browser",
		summary: "Read the wiki, and review a change, in a browser",
		noJSON:  true,
		about:   "The site only reads. With a token, the browser asks for it as the password, under any name.",
		flags:   append(flags, o.access.flags()...),
		example: "wikitool web --open",
		run:     o.run,
	}
}

func (o *webOptions) run(c *call) error {
	token, err := o.access.token()
	if err != nil {
		return err
	}
	handler, err := web.New(c.ctx, c.root(), func(ctx context.Context) (*review.Review, error) {
		return publish.Review(ctx, publish.ReviewOptions{Location: publish.Location{Root: c.root()}, Offline: true, Images: true})
	})
	if err != nil {
		return err
	}
	guard := httpguard.Config{
		Addr:        cmp.Or(o.addr, ":0"),
		Token:       token,
		BehindProxy: o.access.behindProxy,
		AllowHosts:  o.access.allowHosts,
		Challenge:   "Basic",
	}
	return httpguard.Serve(c.ctx, guard, handler, func(addr string) {
		url := "http://" + addr + "/"
		fmt.Fprintln(c.Out, url)
		if o.open {
			go openBrowser(c, url)
		}
	})
}

func openBrowser(c *call, url string) {
	if err := program.Browse(url); err != nil {
		c.warn("cannot open a browser: %v", err)
	}
}
