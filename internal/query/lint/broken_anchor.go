package lint

import (
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/text/near"
)

func brokenAnchor(c *pageCheck) {
	for ref, edge := range c.refs {
		if ref.Fragment == "" || edge.Page == links.NoPage || ref.Kind == page.Source {
			continue
		}
		anchor := c.FindAnchor(c.page.Path, ref, edge.Page)
		if anchor.DependsOnOthers {
			c.lookBeyond()
		}
		if anchor.IsFound || anchor.IsUnknown || c.isBuiltIn(ref) || c.cfg.Links.Ignores(c.page.Path, ref) {
			continue
		}
		target := c.Page(edge.Page)
		advice := "add it, or correct the link"
		if c.opts.Advice {
			if guess := nearestAnchor(target, ref); guess != "" {
				advice = "did you mean #" + guess + "?"
			}
		}
		f := c.report(ref.Line, ref.Column, ref.Fragment, ref.String()+": "+string(target.Path)+" has no such heading or anchor; "+advice)
		if ref.Kind != page.Wikilink {
			f.deadPath = ref.Target + "#" + ref.Fragment
		}
	}
}

// isBuiltIn reports whether a browser, a forge or a site's theme gives the fragment a meaning in any page.
func (c *pageCheck) isBuiltIn(ref page.Ref) bool {
	if ref.Kind != page.Link && ref.Kind != page.Tag {
		return false
	}
	if strings.EqualFold(ref.Fragment, "top") || strings.HasPrefix(ref.Fragment, ":~:") {
		return true
	}
	if site := c.Snapshot.Sites.Of(c.page.Path); site != nil && site.HasExactAnchors {
		return strings.HasPrefix(ref.Fragment, "__") // such as Material's for tabs and lines of code
	}
	first, last, isRange := strings.Cut(ref.Fragment, "-")
	isLine := func(s string) bool { return len(s) > 1 && s[0] == 'L' && strings.Trim(s[1:], "0123456789C") == "" }
	return ref.Fragment == "readme" || isLine(first) && (!isRange || isLine(last))
}

func nearestAnchor(target *page.Page, ref page.Ref) string {
	const most = 2000 // beyond this, many broken links to one page would cost its size each
	count := len(target.Sections) + len(target.IDs)
	for _, book := range target.Books {
		count += len(book.List)
	}
	if count > most {
		return ""
	}
	names := slices.Clone(target.IDs)
	for _, book := range target.Books {
		names = append(names, book.List...)
	}
	for _, s := range target.Sections {
		if ref.Kind == page.Wikilink {
			names = append(names, s.Title)
		} else {
			names = append(names, s.Anchor)
		}
	}
	if best := near.Best(ref.Fragment, names); best != "" {
		return best
	}
	for _, name := range names {
		// AsciiDoc's titles are ids too. One that holds an id has a link to it, and is not what was meant.
		if ref.Kind == page.Xref && strings.Contains(name, " ") && !strings.Contains(ref.Fragment, " ") {
			continue
		}
		if len(ref.Fragment) > 3 && strings.Contains(page.Fold(name), page.Fold(ref.Fragment)) {
			return name
		}
	}
	return ""
}
