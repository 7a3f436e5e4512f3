package lint

import (
	"fmt"

	"wikitool/internal/page"
	"wikitool/internal/query/links"
)

func aliasLink(c *pageCheck) {
	for ref, edge := range c.refs {
		if edge.Match != links.Alias {
			continue
		}
		c.lookAtNames()
		bare := ref
		bare.Target = "name"
		name, ok := c.Spell(c.page.Path, bare, links.Target{Match: links.Name, File: edge.File})
		f := c.reportRef(ref, fmt.Sprintf("%s is only an alias of %s; link to its real name", ref, edge.File))
		if !ok || edge.AmbiguousMatch != "" || ref.End == ref.Start {
			continue
		}
		f.Message += ", [[" + name + "]]"
		f.Fix = func(text string) page.Edit { return c.Retarget(c.page.Path, text, ref, links.Alias, name) }
	}
}
