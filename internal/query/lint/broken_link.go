package lint

import (
	"wikitool/internal/page"
	"wikitool/internal/query/links"
)

func brokenLink(c *pageCheck) {
	for ref, edge := range c.refs {
		if edge.Match != links.Broken || ref.Kind == page.Source {
			continue
		}
		f := c.reportRef(ref, "")
		// What a glob says of this very file comes before wanted_pages.
		f.couldBeWanted = ref.Kind == page.Wikilink && !ref.Has(page.Embed) && c.severityByGlob(c.rule, c.page.Path) == ""
		if c.cfg.WantedPages && f.couldBeWanted {
			f.Severity = Warning
			f.wantedLink = new(ref)
		}
		c.adviseOn(f, ref)
		if ref.Kind != page.Wikilink && f.Fix == nil {
			f.deadPath = ref.Target
		}
	}
}

// adviseOn words the finding for a reference without a target.
func (c *pageCheck) adviseOn(f *Finding, ref page.Ref) {
	advice := "create the file, or correct the link"
	if c.opts.Advice {
		c.lookAtNames()
		if moved := c.renames().follow(c.page.Path, ref); moved != "" {
			advice = "it was renamed to " + string(moved)
			if target, ok := c.Spell(c.page.Path, ref, links.Exact, moved); ok && ref.End > ref.Start {
				f.Fix = func(text string) page.Edit { return c.Retarget(text, ref, links.Exact, target) }
			}
		} else if guess := c.Guess(c.page.Path, ref.Target); guess != "" {
			advice = "did you mean " + string(guess) + "?"
		}
	}
	f.Message = ref.String() + " does not exist; " + advice
}
