package lint

import (
	"fmt"

	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/text/relpath"
)

func brokenLink(c *pageCheck) {
	for ref, edge := range c.refs {
		if edge.Match != links.Broken || ref.Kind == page.Source || ref.Kind == page.Include || ref.Has(page.FragmentOnly) || c.isCheckedInHosts() {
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
	from := c.page.Path
	c.lookAtNames()
	if c.opts.Advice {
		if moved := c.renames().follow(from, ref); moved.File != "" {
			f.Message = ref.String() + " does not exist; it was renamed to " + string(moved.File)
			if target, ok := c.Spell(from, ref, moved); ok && ref.End > ref.Start && !from.IsOutside() {
				f.Fix = func(text string) page.Edit { return c.Retarget(from, text, ref, links.Exact, target) }
			}
			return
		}
	}
	if meant := c.WithoutDialect(from, ref); meant != "" {
		f.Message = c.describeMisspelled(ref, meant)
		return
	}
	advice := "create the file, or correct the link"
	if c.opts.Advice {
		if guess := c.Guess(from, ref.Target); guess != "" {
			advice = "did you mean " + string(guess) + "?"
		}
	}
	f.Message = ref.String() + " does not exist; " + advice
}

// describeMisspelled words the finding for a reference that leads to a file, but not in its site.
func (c *pageCheck) describeMisspelled(ref page.Ref, meant relpath.Wiki) string {
	from := c.page.Path
	message := fmt.Sprintf("%s does not lead to %s in %s", ref, meant, c.Snapshot.Sites.Of(from).Title)
	if target, ok := c.Spell(from, ref, links.Target{Match: links.Exact, File: meant}); ok {
		return message + "; write " + target
	}
	return message + ", which does not serve that file; link to a page of the site, or give a full URL"
}
