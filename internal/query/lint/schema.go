package lint

import (
	"fmt"

	"wikitool/internal/page"
	"wikitool/internal/query/pagetype"
)

func schema(c *pageCheck) {
	if len(c.specs) == 0 {
		return
	}
	if pagetype.IsSpec(c.cfg, c.page) {
		if v, bad := c.specs.Get(page.Name(c.page.Path)).SchemaError(); bad {
			c.report(v.Line, 1, v.Key, v.Message)
		}
		return
	}
	if spec := c.specs.Get(c.page.Type); spec != nil && !c.page.IsTemplate {
		for _, v := range spec.Check(c.page) {
			c.report(v.Line, 1, v.Key, fmt.Sprintf("%s (see `wikitool types %s`)", v.Message, spec.Name))
		}
	}
}
