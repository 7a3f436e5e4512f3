package cli

import "wikitool/wiki"

func exploreCommand() command {
	return command{
		name:    "explore",
		group:   groupRead,
		brief:   "Print a page or section; its neighbours",
		summary: "Show a page's outline, links, backlinks and siblings",
		args:    "PAGE",
		minArgs: 1,
		maxArgs: 1,
		example: "wikitool explore Compost",
		run:     runExplore,
	}
}

func runExplore(c *call) error {
	w, err := c.wiki()
	if err != nil {
		return err
	}
	res, err := w.Explore(c.ctx, wiki.ExploreRequest{Page: c.page(c.args[0])})
	if err != nil {
		return err
	}
	return show(c, res, printReply)
}
