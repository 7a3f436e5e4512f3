package lint

import (
	"fmt"

	"wikitool/internal/links"
	"wikitool/internal/page"
)

func aliasLink(c *pageCheck) {
	for ref, edge := range c.refs {
		if edge.Match != links.Alias {
			continue
		}
		bare := ref
		bare.Target = "name"
		name, ok := c.Spell(c.page.Path, bare, links.Name, edge.File)
		f := c.reportRef(ref, fmt.Sprintf("%s is only an alias of %s; link to its real name", ref, edge.File))
		if !ok || edge.Rival != "" || ref.End == ref.Start {
			continue
		}
		f.Message += ", [[" + name + "]]"
		labelFirst := c.cfg.Links.LabelFirst
		f.Fix = func(text string) page.Edit {
			edit := links.Retarget(text, ref, name)
			if ref.Has(page.Labelled) {
				return edit
			}
			// The alias stays as the label, so the page reads as before.
			pipe, target := "|", name+text[edit.End:ref.End]
			if ref.Has(page.InTable) {
				pipe = `\|`
			}
			if labelFirst {
				return page.Edit{Start: ref.Start, End: ref.End, Text: ref.Target + pipe + target}
			}
			return page.Edit{Start: ref.Start, End: ref.End, Text: target + pipe + ref.Target}
		}
	}
}
