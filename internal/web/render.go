package web

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/html"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc"
	"wikitool/internal/page/markdown"
	"wikitool/internal/query/links"
	"wikitool/internal/text/plain"
)

// renderer turns a page, with those that it embeds, into HTML that is safe to serve.
type renderer struct {
	graph  *links.Graph
	reader *corpus.Reader
	out    strings.Builder
	// embeds counts the pages that have been put into this one.
	embeds int
}

const maxEmbeds = 20

// render writes a document, or only the section or block that an anchor names. Only an embed has a prefix.
func (r *renderer) render(d *page.Document, anchor, prefix string) error {
	s := &sanitiser{r, d, prefix, map[string]int{}}
	if page.SyntaxOf(d.Path) == page.AsciiDoc {
		s.write(asciidoc.Render(d))
		return nil
	}
	unsafe, err := markdown.Render(markdown.Excerpt(d, anchor), r.graph.Snapshot.Config.ParseOptions())
	s.write(unsafe)
	return err
}

// resolve returns where a link goes on this site, or "" for one that cannot be followed, and false for a broken one.
func (s *sanitiser) resolve(written string) (address string, edge links.Edge, ok bool) {
	edge.Page = links.NoPage
	ref, internal := page.ParseURL(strings.TrimSpace(written))
	if escaped, isWikilink := strings.CutPrefix(written, markdown.WikilinkScheme); isWikilink {
		link, _ := url.QueryUnescape(escaped)
		if len(link) < len("[[x]]") || !strings.HasPrefix(link, "[[") || !strings.HasSuffix(link, "]]") {
			return "", edge, false
		}
		ref, internal = page.ParseWikilink(link, s.graph.Snapshot.Config.ParseOptions())
	}
	if !internal {
		if u, err := url.Parse(written); err == nil && plain.Among(u.Scheme, "http https mailto") {
			address = u.String()
		}
		return address, edge, true
	}
	if ref.Target == "" && strings.HasPrefix(ref.Fragment, "fn") && strings.Contains(ref.Fragment, ":") {
		return "#" + s.prefix + ref.Fragment, edge, true // a footnote
	}
	switch edge = s.graph.Follow(s.doc.Path, ref); {
	case edge.Page != links.NoPage:
		target := s.graph.Page(edge.Page)
		i, found := s.graph.Anchors(edge.Page).Find(ref.Fragment)
		if found && i != page.NoSection && ref.Fragment != "" {
			ref.Fragment = target.Sections[i].Anchor
		}
		return pageURL(target.Path, ref.Fragment), edge, found || ref.Fragment == "" || ref.Fragment == "top"
	case !edge.Found() || strings.HasPrefix(edge.File, "../"):
		return "", edge, edge.Match != links.Broken
	case edge.Match == links.Folder && len(children(s.graph.Snapshot, edge.File)) == 0:
		return "", edge, true
	case edge.Match == links.Folder:
		return pageURL(edge.File, ""), edge, true
	}
	return fileURL(edge.File), edge, true
}

// image writes a picture, an embedded page, or a link to what cannot be shown.
func (s *sanitiser) image(t html.Token) {
	src, _ := attributeOf(t, "src")
	alt, _ := attributeOf(t, "alt")
	width, _ := attributeOf(t, "width")
	// Obsidian takes a size, such as 100 or 100x50, from the end of the label.
	if at := strings.LastIndexByte(alt, '|'); (at >= 0 || strings.HasPrefix(src, markdown.WikilinkScheme)) && strings.Trim(alt[at+1:], "0123456789x") == "" {
		width, _, _ = strings.Cut(alt[at+1:], "x")
		alt = alt[:max(at, 0)]
	}
	address, edge, ok := s.resolve(src)
	label := html.EscapeString(cmp.Or(alt, path.Base(cmp.Or(edge.File, src))))
	switch {
	case !ok:
		s.out.WriteString(`<span class="broken" title="This file is missing">` + label + "</span>")
	case strings.HasPrefix(address, "/file/") && strings.HasPrefix(page.MediaType(edge.File), "image/"):
		s.out.WriteString(`<img loading="lazy" alt="` + label + `"`)
		if s.attribute("src", address); width != "" {
			s.attribute("width", width)
		}
		s.out.WriteString(">")
	case address == "", s.open["a"] > 0:
		s.out.WriteString(label)
	case edge.Page != links.NoPage && s.prefix == "" && s.embeds < maxEmbeds:
		s.embeds++
		_, anchor, _ := strings.Cut(address, "#")
		anchor, _ = url.PathUnescape(anchor) // pageURL escaped it
		s.out.WriteString(`<div class="embed"><a href="` + html.EscapeString(address) + `">` + label + "</a>")
		_ = s.render(s.reader.Document(edge.Page), anchor, fmt.Sprintf("embed%d-", s.embeds)) // what could be rendered is shown, under its link
		s.out.WriteString("</div>")
	default:
		// A remote image would tell its host who is reading, so it is only linked.
		s.out.WriteString(`<a class="remote" href="` + html.EscapeString(address) + `">` + label + "</a>")
	}
}
