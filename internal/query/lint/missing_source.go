package lint

import (
	"wikitool/internal/page"
	"wikitool/internal/query/links"
)

func missingSource(c *pageCheck) {
	for ref, edge := range c.refs {
		if ref.Kind == page.Source && edge.Match == links.Broken {
			f := c.reportRef(ref, "")
			c.adviseOn(f, ref)
			f.Message = "the source " + f.Message
		}
	}
}
