package lint

import "fmt"

func ambiguousLink(c *pageCheck) {
	for ref, edge := range c.refs {
		if edge.AmbiguousMatch != "" {
			c.reportRef(ref, fmt.Sprintf("%s leads to %s, but also fits %s; write the path", ref, edge.File, edge.AmbiguousMatch))
		}
	}
}
