package lint

import (
	"fmt"

	"wikitool/internal/page"
	"wikitool/internal/query/links"
)

func portability(c *pageCheck) {
	for ref, edge := range c.refs {
		if !edge.Found() || ref.Has(page.InField) || page.SyntaxOf(c.page.Path) != page.Markdown {
			continue
		}
		var why string
		switch {
		case ref.Kind == page.Wikilink && c.Snapshot.ParseOptions(c.page.Path).Wikilinks == page.LabelFirst:
			continue
		case edge.IsBySite() && ref.Kind != page.Wikilink && edge.Match != links.Name:
			continue // it is written for the site
		case ref.Kind == page.Wikilink:
			why = "shows a wikilink as plain text"
		case edge.Match == links.Case:
			why = "needs the exact case of a name"
		case edge.Match == links.Name, edge.Match == links.SiteURL:
			why = "needs the file's path from this page"
		case ref.Fragment != "" && edge.Page != links.NoPage && !c.Anchors(edge.Page).Exact(ref.Fragment):
			why = "needs a heading's anchor"
		default:
			continue
		}
		portable := links.Relative(c.page.Path, edge.File)
		if edge.Page != links.NoPage && ref.Fragment != "" {
			i, ok := c.Anchors(edge.Page).Find(ref.Fragment)
			if !ok {
				continue // broken everywhere, or built in
			}
			if i != page.NoSection {
				portable += "#" + c.Page(edge.Page).Sections[i].Anchor
			}
		}
		c.reportRef(ref, fmt.Sprintf("%s breaks on GitHub, which %s; write [text](<%s>)", ref, why, portable))
	}
}
