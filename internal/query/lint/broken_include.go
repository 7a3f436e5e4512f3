package lint

import (
	"fmt"

	"wikitool/internal/page"
	"wikitool/internal/query/links"
)

// brokenInclude checks a site's includes in Markdown. AsciiDoc's parser reports its own, since it knows which are optional.
func brokenInclude(c *pageCheck) {
	site := c.Snapshot.Sites.Of(c.page.Path)
	if site == nil || page.SyntaxOf(c.page.Path) != page.Markdown {
		return
	}
	for ref, edge := range c.refs {
		switch {
		case ref.Kind != page.Include:
		case edge.Match == links.Broken && ref.Has(page.InHTML) && c.isIncluded():
			// Its script runs in the page that includes it.
		case edge.Match == links.Broken:
			c.adviseOn(c.reportRef(ref, ""), ref)
		case edge.Page != links.NoPage && site.IncludesAsText && ref.Has(page.WholeFile):
			c.checkIncludedLinks(ref, c.Page(edge.Page))
		}
	}
}

// checkIncludedLinks follows the links of an included page from the one that includes it.
func (c *pageCheck) checkIncludedLinks(include page.Ref, included *page.Page) {
	for _, ref := range included.Refs {
		if ref.Kind != page.Link || ref.Target == "" {
			continue
		}
		c.lookBeyond()
		if c.Resolve(c.page.Path, ref).Match == links.Broken {
			message := fmt.Sprintf("%s:%d links to %s, which does not exist from this page; correct it there", included.Path, ref.Line, ref)
			c.report(include.Line, include.Column, page.Name(ref.Target), message)
		}
	}
}

// isCheckedInHosts reports whether the page is no part of a site itself, and only lends its text to pages that are.
func (c *pageCheck) isCheckedInHosts() bool {
	return c.Snapshot.Sites != nil && c.Snapshot.Sites.Of(c.page.Path) == nil && c.isIncluded()
}

func (c *pageCheck) isIncluded() bool {
	c.lookBeyond()
	return len(c.Hosts(c.number)) > 0
}
