package cli

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"wikitool/internal/fault"
	"wikitool/wiki"
)

type readOptions struct {
	request wiki.ReadRequest
	raw     bool
}

func readCommand() command {
	o := &readOptions{}
	req := &o.request
	return command{
		name: "read", group: groupRead, summary: "Print a page, a section or an outline", args: "PAGE[#SECTION]", minArgs: 1, maxArgs: 1,
		about: "PAGE is a path, a name, a title or an alias. SECTION is an anchor, a heading, or a path of headings.\n" +
			"#L478 gives the passage around that line, and #L470-L490 those lines.\n" +
			"A page that does not fit in 8,000 bytes gives its outline. Long text comes in parts.",
		flags: []flag{
			boolFlag(&req.Full, "full", "give the text, whatever its size"),
			boolFlag(&o.raw, "raw", "print all of the text and nothing else"),
			boolFlag(&req.Outline, "outline", "give the outline, whatever the size"),
			stringFlag(&req.Blocks, "blocks", "KIND", "list the places of each code block, table or image: code, table or image").withChoices("code", "table", "image"),
			intFlag(&req.Depth, "depth", "show N levels of the outline"),
			stringFlag(&req.Etag, "etag", "ETAG", "print one line if the text still has this etag"),
			intFlag(&req.Offset, "offset", "go on from where an earlier reply ended"),
			intFlag(&req.MaxBytes, "max-bytes", "the size of a reply (8000 by default)"),
			atFlag(&req.At),
		},
		example: "wikitool read 'Tomato#problems'\nwikitool read 'log#L15' --raw",
		run:     o.run,
	}
}

func (o *readOptions) run(c *call) error {
	req := &o.request
	if o.raw {
		if req.Outline || req.Depth > 0 || req.Blocks != "" {
			return fault.Usage(fault.CodeUsage, "--raw prints text, and not an outline or a list of blocks").Then("Leave one of the flags out.")
		}
		// Nothing in the output could say that it was cut short.
		req.Full = true
		req.MaxBytes = cmp.Or(req.MaxBytes, math.MaxInt32)
	}
	w, err := c.wiki()
	if err != nil {
		return err
	}
	req.Page = c.page(c.args[0])
	res, err := w.Read(c.ctx, *req)
	if err != nil {
		return err
	}
	if o.raw {
		return show(c, res, func(p *printer, res *wiki.ReadResult) { printRaw(c, p, res) })
	}
	return show(c, res, printReply)
}

// printRaw leaves what must be said about the text to stderr.
func printRaw(c *call, p *printer, res *wiki.ReadResult) {
	text := res.Text
	if res.Mode == wiki.ModePassage && res.NextOffset == nil && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	p.verbatim(text)
	if res.Mode == wiki.ModeUnchanged {
		c.warn("unchanged: %s", res.Path)
	}
	if res.Incomplete != "" {
		c.warn("incomplete: %s", res.Incomplete)
	}
	if res.NextOffset != nil {
		c.warn("more follows: go on with --offset %d", *res.NextOffset)
	}
}

func printReply[T fmt.Stringer](p *printer, reply T) { p.block(reply.String()) }
