package cli

import (
	"fmt"

	"wikitool/wiki"
)

type readOptions struct{ request wiki.ReadRequest }

func readCommand() command {
	o := &readOptions{}
	req := &o.request
	return command{
		name: "read", group: groupRead, summary: "Print a page, a section or an outline", args: "PAGE[#SECTION]", minArgs: 1, maxArgs: 1,
		about: "PAGE is a path, a name, a title or an alias. SECTION is an anchor, a heading, or a path of headings.\n" +
			"A page that does not fit in 8,000 bytes gives its outline. Long text comes in parts.",
		flags: []flag{
			boolFlag(&req.Full, "full", "give the text, whatever its size"),
			boolFlag(&req.Outline, "outline", "give the outline, whatever the size"),
			stringFlag(&req.Blocks, "blocks", "KIND", "list the places of each code block, table or image: code, table or image").withChoices("code", "table", "image"),
			intFlag(&req.Depth, "depth", "show N levels of the outline"),
			stringFlag(&req.Etag, "etag", "ETAG", "print one line if the text still has this etag"),
			intFlag(&req.Offset, "offset", "go on from where an earlier reply ended"),
			intFlag(&req.MaxBytes, "max-bytes", "the size of a reply (8000 by default)"),
			atFlag(&req.At),
		},
		example: "wikitool read 'Tomato#problems'",
		run:     o.run,
	}
}

func (o *readOptions) run(c *call) error {
	w, err := c.wiki()
	if err != nil {
		return err
	}
	o.request.Page = c.page(c.args[0])
	res, err := w.Read(c.ctx, o.request)
	if err != nil {
		return err
	}
	return show(c, res, printReply)
}

func printReply[T fmt.Stringer](p *printer, reply T) { p.block(reply.String()) }
