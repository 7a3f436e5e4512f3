// Package render turns a page into HTML that is safe to serve.
//
// [Page] has the page's own parser make HTML, and then writes that anew, tag by tag: links go through
// the resolver, embedded pages are put in, and all that could run is dropped or escaped. Links lead to
// the addresses that [PageURL] and [FileURL] give.
package render

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc"
	"wikitool/internal/page/markdown"
	"wikitool/internal/query/links"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// Page returns a document's HTML, with the pages that it embeds.
func Page(graph *links.Graph, reader *corpus.Reader, d *page.Document) (string, error) {
	r := &renderer{graph: graph, reader: reader}
	err := r.render(d, "", "")
	return r.out.String(), err
}

// PageURL returns the address of a page or a folder. The anchor may be "".
func PageURL(file relpath.Wiki, anchor string) string {
	return (&url.URL{Path: "/page/" + string(file), Fragment: anchor}).String()
}

// FileURL returns the address of an attachment.
func FileURL(file relpath.Wiki) string { return (&url.URL{Path: "/file/" + string(file)}).String() }

func hasPagesUnder(s *corpus.Snapshot, folder relpath.Wiki) bool {
	for i := range s.Len() {
		if glob.Under(s.Path(i), folder) {
			return true
		}
	}
	return false
}

// renderer turns a page, with those that it embeds, into HTML that is safe to serve.
type renderer struct {
	graph  *links.Graph
	reader *corpus.Reader
	out    strings.Builder
	// embeds counts the pages that have been put into this one.
	embeds int
}

const maxEmbeds = 20

// render writes a document, or only the section or block that an anchor names.
// The prefix starts the ids of an embedded document, and is "" for any other.
func (r *renderer) render(d *page.Document, anchor, prefix string) error {
	s := &sanitiser{renderer: r, doc: d, prefix: prefix, open: map[string]int{}}
	if page.SyntaxOf(d.Path) == page.AsciiDoc {
		s.write(asciidoc.Render(d))
		return nil
	}
	unsafe, err := markdown.Render(markdown.Excerpt(d, anchor), r.graph.Snapshot.ParseOptions(d.Path))
	s.write(unsafe)
	return err
}

// resolve returns the address that a link leads to, or "" if a browser cannot follow it. It reports false for a broken link.
func (s *sanitiser) resolve(written string) (address string, edge links.Edge, ok bool) {
	edge.Page = links.NoPage
	ref, internal := page.ParseURL(strings.TrimSpace(written))
	if escaped, isWikilink := strings.CutPrefix(written, page.WikilinkScheme); isWikilink {
		link, _ := url.QueryUnescape(escaped)
		if len(link) < len("[[x]]") || !strings.HasPrefix(link, "[[") || !strings.HasSuffix(link, "]]") {
			return "", edge, false
		}
		ref, internal = page.ParseWikilink(link, s.graph.Snapshot.ParseOptions(s.doc.Path))
	} else if target, isTag := strings.CutPrefix(written, page.TagScheme); isTag {
		ref, internal = page.ParseURL(target)
		ref.Kind = page.Tag
	}
	if recorded, ok := s.recorded(written, ref); ok {
		ref = recorded
		internal = true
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
	edge = s.graph.Follow(s.doc.Path, ref)
	switch {
	case edge.Page != links.NoPage:
		target := s.graph.Page(edge.Page)
		if ref.Fragment == "" {
			return PageURL(target.Path, ""), edge, true
		}
		anchor := s.graph.FindAnchor(s.doc.Path, ref, edge.Page)
		if anchor.Section != page.NoSection {
			ref.Fragment = target.Sections[anchor.Section].Anchor
		}
		return PageURL(target.Path, ref.Fragment), edge, anchor.IsFound || anchor.IsUnknown || ref.Fragment == "top"
	case !edge.Found() || strings.HasPrefix(string(edge.File), "../"):
		return "", edge, edge.Match != links.Broken
	case edge.Match == links.Folder && !hasPagesUnder(s.graph.Snapshot, edge.File):
		return "", edge, true
	case edge.Match == links.Folder:
		return PageURL(edge.File, ""), edge, true
	}
	return FileURL(edge.File), edge, true
}

// recorded returns the reference that the parser made of a destination in a site. HTML has lost what kind it was, which a dialect goes by.
func (s *sanitiser) recorded(written string, parsed page.Ref) (page.Ref, bool) {
	if s.graph.Snapshot.Sites.Of(s.doc.Path) == nil {
		return page.Ref{}, false
	}
	if s.refs == nil {
		s.refs = map[string]page.Ref{}
		for _, ref := range slices.Backward(s.doc.Refs) {
			if ref.Kind != page.Include && ref.Kind != page.Source {
				s.refs[ref.String()] = ref
			}
		}
	}
	if ref, ok := s.refs[written]; ok && ref.Kind == page.Xref {
		return ref, true
	}
	ref, ok := s.refs[parsed.String()]
	return ref, ok && parsed.String() != "" && (ref.Kind == page.Tag) == (parsed.Kind == page.Tag)
}

// image writes a picture, an embedded page, or a link to what cannot be shown.
func (s *sanitiser) image(t html.Token) {
	src, _ := attributeOf(t, "src")
	alt, _ := attributeOf(t, "alt")
	width, _ := attributeOf(t, "width")
	// Obsidian takes a size, such as 100 or 100x50, from the end of the label.
	at := strings.LastIndexByte(alt, '|')
	mayHaveSize := at >= 0 || strings.HasPrefix(src, page.WikilinkScheme)
	if mayHaveSize && strings.Trim(alt[at+1:], "0123456789x") == "" {
		width, _, _ = strings.Cut(alt[at+1:], "x")
		alt = alt[:max(at, 0)]
	}
	address, edge, ok := s.resolve(src)
	label := html.EscapeString(cmp.Or(alt, path.Base(cmp.Or(string(edge.File), src))))
	switch {
	case !ok:
		s.out.WriteString(`<span class="broken" title="This file is missing">` + label + "</span>")
	case strings.HasPrefix(address, "/file/") && strings.HasPrefix(page.MediaType(edge.File), "image/"):
		s.out.WriteString(`<img loading="lazy" alt="` + label + `"`)
		s.attribute("src", address)
		if width != "" {
			s.attribute("width", width)
		}
		s.out.WriteString(">")
	case address == "", s.open["a"] > 0:
		s.out.WriteString(label)
	case edge.Page != links.NoPage && s.prefix == "" && s.embeds < maxEmbeds:
		s.embeds++
		_, anchor, _ := strings.Cut(address, "#")
		anchor, _ = url.PathUnescape(anchor) // PageURL escaped it
		s.out.WriteString(`<div class="embed"><a href="` + html.EscapeString(address) + `">` + label + "</a>")
		_ = s.render(s.reader.Document(edge.Page), anchor, fmt.Sprintf("embed%d-", s.embeds)) // what could be rendered is shown, under its link
		s.out.WriteString("</div>")
	default:
		// A remote image would tell its host who is reading, so it is only linked.
		s.out.WriteString(`<a class="remote" href="` + html.EscapeString(address) + `">` + label + "</a>")
	}
}
