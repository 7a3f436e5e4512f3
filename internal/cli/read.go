package cli

import (
	"fmt"

	"wikitool/wiki"
)

func readCommand() command {
	return command{
		name: "read", group: groupRead, summary: "Print a page, a section or an outline", args: "PAGE[#SECTION]", least: 1, most: 1,
		about: "PAGE is a path, a name, a title or an alias. SECTION is an anchor, a heading, or a path of headings.\n" +
			"A page that does not fit in 8,000 bytes gives its outline. Long text comes in parts.",
		flags: []flag{
			option("full", "give the text, whatever its size"), option("outline", "give the outline, whatever the size"),
			text("blocks", "KIND", "list the places of each code block, table or image: code, table or image").among("code", "table", "image"),
			number("depth", "show N levels of the outline"), text("etag", "ETAG", "print one line if the text still has this etag"),
			number("offset", "go on from where an earlier reply ended"), number("max-bytes", "the size of a reply (8000 by default)"), atFlag(),
		},
		example: "wikitool read 'Tomato#problems'",
		run: func(c *call) error {
			w, err := c.wiki()
			if err != nil {
				return err
			}
			res, err := w.Read(c.ctx, wiki.ReadRequest{
				Page: c.page(c.args[0]), Full: c.is("full"), Outline: c.is("outline"), Depth: c.number("depth"),
				Blocks: c.text("blocks"), Etag: c.text("etag"), Offset: c.number("offset"), MaxBytes: c.number("max-bytes"), At: c.text("at"),
			})
			return show(c, res, err, printReply)
		},
	}
}

func printReply[T fmt.Stringer](p *printer, reply T) { p.block(reply.String()) }
