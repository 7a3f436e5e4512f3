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
		target := c.Page(edge.Page)
		_, ok := c.Anchors(edge.Page).Find(ref.Fragment)
		if ref.Kind == page.Xref {
			ok = c.Anchors(edge.Page).Exact(ref.Fragment) // Asciidoctor forgives nothing
		}
		isUnknown := target.HasUnknownAnchors() || target.Size == 0 && target.Unreadable != ""
		if ok || isUnknown || builtIn(ref) || c.cfg.Links.Ignores(c.page.Path, ref) {
			continue
		}
		advice := "add it, or correct the link"
		if c.opts.Advice {
			if guess := nearestAnchor(target, ref); guess != "" {
				advice = "did you mean #" + guess + "?"
			}
		}
		c.report(ref.Line, ref.Column, ref.Fragment, ref.String()+": "+string(target.Path)+" has no such heading or anchor; "+advice)
	}
}

// builtIn reports whether a browser or a forge gives the fragment a meaning in any page.
func builtIn(ref page.Ref) bool {
	first, last, isRange := strings.Cut(ref.Fragment, "-")
	isLine := func(s string) bool { return len(s) > 1 && s[0] == 'L' && strings.Trim(s[1:], "0123456789C") == "" }
	return ref.Kind == page.Link && (strings.EqualFold(ref.Fragment, "top") || ref.Fragment == "readme" ||
		strings.HasPrefix(ref.Fragment, ":~:") || isLine(first) && (!isRange || isLine(last)))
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
		if len(ref.Fragment) > 3 && strings.Contains(page.Fold(name), page.Fold(ref.Fragment)) {
			return name
		}
	}
	return ""
}
