package lint

import (
	"wikitool/internal/query/code"
	"wikitool/internal/query/links"
)

func brokenCodeLink(c *pageCheck) {
	for ref, edge := range c.refs {
		if ref.Fragment == "" || edge.Page != links.NoPage {
			continue
		}
		if cited, ok := code.CitationOf(c.page.Path, ref, edge); ok {
			if _, missing := c.lookBeyond().cited.Check(cited); missing != "" {
				c.report(ref.Line, ref.Column, ref.Fragment, missing)
			}
		}
	}
}

func staleCode(c *pageCheck) {
	for ref, edge := range c.refs {
		if edge.Page != links.NoPage {
			continue
		}
		cited, ok := code.CitationOf(c.page.Path, ref, edge)
		if !ok {
			continue
		}
		citations := c.lookBeyond().cited
		lock, err := citations.Lock()
		if err != nil {
			c.note("stale-code cannot tell: " + err.Error())
			return
		}
		if lock[cited] == "" {
			continue
		}
		if hash, _ := citations.Check(cited); hash != "" && hash != lock[cited] {
			c.report(ref.Line, ref.Column, ref.Fragment, ref.String()+" has changed; check the page against it, then run `wikitool code accept`")
		}
	}
}
