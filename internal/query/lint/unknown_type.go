package lint

import (
	"fmt"

	"wikitool/internal/query/pagetype"
	"wikitool/internal/text/near"
)

func unknownType(c *pageCheck) {
	name := c.page.Type
	isKnown := name == "" || len(c.specs) == 0 || c.specs.Get(name) != nil
	if isKnown || c.page.IsTemplate || pagetype.IsSpec(c.cfg, c.page) {
		return
	}
	c.report(c.page.Fields.Get("type").Line, 1, name, fmt.Sprintf(
		"the type %q has no spec%s; use one from `wikitool types`, or add a spec to %s/", name, near.Hint(name, c.specs.Names()), c.cfg.Types))
}
