package cli

import (
	"cmp"
	"fmt"

	"wikitool/internal/httpguard"
	"wikitool/internal/program"
	"wikitool/internal/web"
)

func webCommand() command {
	return command{
		name: "web", group: groupRead, brief: "Read and review in a browser", summary: "Read the wiki, and review a change, in a browser", silent: true,
		about:   "The site only reads. With a token, the browser asks for it as the password, under any name.",
		flags:   append([]flag{text("addr", "HOST:PORT", "where to listen (a free port on loopback by default)"), option("open", "open it in the browser")}, accessFlags()...),
		example: "wikitool web --open",
		run: func(c *call) error {
			token, err := c.accessToken()
			if err != nil {
				return err
			}
			handler, err := web.New(c.ctx, c.root())
			if err != nil {
				return err
			}
			guard := httpguard.Config{Addr: cmp.Or(c.text("addr"), ":0"), Token: token, BehindProxy: c.is("behind-proxy"), AllowHosts: c.list("allow-host"), Challenge: "Basic"}
			return httpguard.Serve(c.ctx, guard, handler, func(addr string) {
				url := "http://" + addr + "/"
				if fmt.Fprintln(c.Out, url); c.is("open") {
					go func() {
						if err := program.Browse(url); err != nil {
							c.warn("cannot open a browser: %v", err)
						}
					}()
				}
			})
		},
	}
}
