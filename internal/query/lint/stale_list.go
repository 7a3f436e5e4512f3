package lint

import (
	"fmt"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/text/textfile"
)

func staleList(c *pageCheck) {
	if c.page.IsTemplate {
		return
	}
	for _, block := range c.page.ListBlocks {
		content, err := c.lookBeyond().listContent(c.page.Path, block.Flags)
		switch {
		case err != nil:
			cause, _, _ := strings.Cut(fault.From(err).Message, "\n")
			c.report(block.Line, 1, "flags", "the list cannot be filled: "+cause)
		case page.ListDigest(content) == block.Digest:
		case block.OtherLine != 0:
			// Filling the block would erase what somebody wrote there.
			c.report(block.Line, 1, block.Flags, fmt.Sprintf("the list is out of date, and line %d is no part of it; move that text out of the block", block.OtherLine))
		default:
			f := c.report(block.Line, 1, block.Flags, "the list is out of date")
			f.Fix = func(text string) page.Edit { return fillBlock(text, block, content) }
		}
	}
}

// fillBlock sets the content off with blank lines, without which a table would take the comment after it for a row.
func fillBlock(text string, block page.ListBlock, content string) page.Edit {
	if content != "" {
		content = "\n" + content + "\n"
	}
	return page.Edit{Start: block.Start, End: block.End, Text: strings.ReplaceAll(content, "\n", textfile.EOL(text))}
}
