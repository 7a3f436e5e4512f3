package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"wikitool/internal/git"
	"wikitool/internal/httpguard"
	"wikitool/internal/outgoing/review"
	"wikitool/internal/program"
	"wikitool/internal/web"
	"wikitool/internal/write/publish"
	"wikitool/wiki"
)

type webOptions struct {
	addr   string
	open   bool
	access accessOptions
	from   fromOptions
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
		flags:   slices.Concat(flags, o.access.flags(), o.from.flags()),
		example: "wikitool web --open\nwikitool web --from https://git.example.org/team/wiki.git",
		run:     o.run,
	}
}

func (o *webOptions) run(c *call) error {
	token, err := o.access.token()
	if err != nil {
		return err
	}
	remote, err := o.from.open(c)
	if err != nil {
		return err
	}
	w, reviewer, err := openSite(c, remote)
	if err != nil {
		return err
	}
	handler, err := web.New(w, reviewer)
	if err != nil {
		return err
	}
	guard := httpguard.Config{
		Addr:        cmp.Or(o.addr, ":0"),
		Token:       token,
		BehindProxy: o.access.behindProxy,
		AllowHosts:  o.access.allowHosts,
		Challenge:   "Basic",
		IsReady:     w.IsReady,
	}
	return whileFollowing(c, remote, func(ctx context.Context, start func()) error {
		return httpguard.Serve(ctx, guard, handler, func(addr string) {
			url := "http://" + addr + "/"
			fmt.Fprintln(c.Out, url)
			start()
			if o.open {
				go openBrowser(c, url)
			}
		})
	})
}

// openSite returns the wiki to show, and what reviews its edits.
func openSite(c *call, remote *followed) (*wiki.Wiki, web.Reviewer, error) {
	if remote != nil {
		return remote.Wiki, func(context.Context) (*review.Review, error) { return nil, git.NeedsCheckout("a review") }, nil
	}
	w, err := wiki.OpenContext(c.ctx, c.root())
	return w, func(ctx context.Context) (*review.Review, error) {
		return publish.Review(ctx, publish.ReviewOptions{Location: publish.Location{Root: c.root()}, Offline: true, Images: true})
	}, err
}

func openBrowser(c *call, url string) {
	if err := program.Browse(url); err != nil {
		c.warn("cannot open a browser: %v", err)
	}
}
