package lint

import (
	"fmt"

	"wikitool/internal/page"
)

func ambiguousLink(c *pageCheck) {
	for ref, edge := range c.refs {
		if edge.AmbiguousMatch != "" && !ref.Has(page.FragmentOnly) {
			c.reportRef(ref, fmt.Sprintf("%s leads to %s, but also fits %s; write the path", ref, edge.File, edge.AmbiguousMatch))
		}
	}
}
