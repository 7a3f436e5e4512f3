package render

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc/display"
	"wikitool/internal/query/links"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// destination is where a link leads.
type destination struct {
	// address is "" if a browser cannot follow the link.
	address         string
	isBroken, isTag bool
	// file is set for an attachment, and part for a page.
	file relpath.Wiki
	part *part
	// written is set if there is no address.
	written string
	// isEmbeddable is true of a whole page, a section or a block, but not of any other anchor.
	isEmbeddable bool
	// title is set if it is to be the link's text.
	title string
}

func (d destination) attributes() []html.Attribute {
	switch {
	case d.isBroken && d.part != nil:
		return []html.Attribute{{Key: "title", Val: d.whatIsMissing()}, {Key: "href", Val: d.address}, {Key: "class", Val: "broken"}}
	case d.isBroken:
		return []html.Attribute{{Key: "title", Val: "This link is broken"}, {Key: "class", Val: "broken"}}
	case d.isTag:
		return []html.Attribute{{Key: "class", Val: "tag"}, {Key: "href", Val: d.address}}
	case d.address != "":
		return []html.Attribute{{Key: "href", Val: d.address}}
	}
	return []html.Attribute{{Key: "title", Val: "This link is not followed from here: " + plain.Clip(d.written, maxTitle)}, {Key: "class", Val: "inert"}}
}

func (d destination) whatIsMissing() string {
	if d.part != nil {
		return "The page has no such heading or block"
	}
	return "This file is missing"
}

// resolve takes an href or a src as a parser or the page's writer has put it.
func (w *rewriter) resolve(written string) destination {
	if tag, ok := strings.CutPrefix(written, page.HashtagScheme); ok {
		return destination{address: "/search?tag=" + tag, isTag: true}
	}
	if number, ok := strings.CutPrefix(written, page.RefScheme); ok {
		if n, err := strconv.Atoi(number); err == nil && n >= 0 && n < len(w.links) {
			return w.follow(w.links[n])
		}
	}
	ref, isInternal := w.reference(written)
	if !isInternal {
		if u, err := url.Parse(strings.ReplaceAll(strings.TrimSpace(written), " ", "%20")); err == nil && plain.Among(u.Scheme, "http https mailto") {
			return destination{address: u.String()}
		}
		return destination{written: written}
	}
	if ref.Target == "" && strings.HasPrefix(ref.Fragment, "fn") && strings.Contains(ref.Fragment, ":") {
		return destination{address: "#" + w.prefix + ref.Fragment} // a footnote
	}
	return w.follow(display.Link{From: w.doc.Path, Ref: ref})
}

// reference reads a destination, and reports false for one that leaves the wiki.
func (w *rewriter) reference(written string) (page.Ref, bool) {
	ref, isInternal := page.ParseURL(strings.TrimSpace(written))
	if escaped, isWikilink := strings.CutPrefix(written, page.WikilinkScheme); isWikilink {
		link, _ := url.QueryUnescape(escaped)
		if len(link) < len("[[x]]") || !strings.HasPrefix(link, "[[") || !strings.HasSuffix(link, "]]") {
			return page.Ref{}, false
		}
		ref, isInternal = page.ParseWikilink(link, w.graph.Snapshot.ParseOptions(w.doc.Path))
	} else if target, isTag := strings.CutPrefix(written, page.TagScheme); isTag {
		ref, isInternal = page.ParseURL(target)
		ref.Kind = page.Tag
	}
	if recorded, ok := w.recorded(ref); ok {
		return recorded, true
	}
	return ref, isInternal
}

// recorded returns the reference that the parser made of a destination in a site. HTML has lost what kind it was, which a dialect goes by.
func (w *rewriter) recorded(parsed page.Ref) (page.Ref, bool) {
	if w.graph.Snapshot.Sites.Of(w.doc.Path) == nil {
		return page.Ref{}, false
	}
	if w.refs == nil {
		w.refs = map[string]page.Ref{}
		for _, ref := range slices.Backward(w.doc.Refs) {
			if ref.Kind != page.Include && ref.Kind != page.Source {
				w.refs[ref.String()] = ref
			}
		}
	}
	ref, ok := w.refs[parsed.String()]
	return ref, ok && parsed.String() != "" && (ref.Kind == page.Tag) == (parsed.Kind == page.Tag)
}

func (w *rewriter) follow(link display.Link) destination {
	edge := w.graph.Follow(link.From, link.Ref)
	switch {
	case edge.Page != links.NoPage:
		return w.inPage(link, edge.Page)
	case !edge.Found() || edge.File.IsOutside():
		return destination{isBroken: edge.Match == links.Broken, written: link.Ref.String()}
	case edge.Match == links.Folder && !hasPagesUnder(w.graph.Snapshot, edge.File):
		return destination{written: link.Ref.String()}
	case edge.Match == links.Folder:
		return destination{address: PageURL(edge.File, "")}
	}
	return destination{address: FileURL(edge.File), file: edge.File}
}

func (w *rewriter) inPage(link display.Link, number int) destination {
	target := w.graph.Page(number)
	to := destination{part: &part{page: number, anchor: foldedBlockID(link.Ref.Fragment)}}
	title := target.Title
	to.isEmbeddable = link.Ref.Fragment == "" || strings.HasPrefix(link.Ref.Fragment, "^")
	if link.Ref.Fragment != "" {
		found := w.graph.FindAnchor(link.From, link.Ref, number)
		to.isBroken = !found.IsFound && !found.IsUnknown && link.Ref.Fragment != "top"
		title = ""
		if found.Section != page.NoSection {
			to.isEmbeddable = true
			to.part.anchor = target.Sections[found.Section].Anchor
			title = target.Sections[found.Section].Title
		}
	}
	to.address = PageURL(target.Path, to.part.anchor)
	if link.WantsTitle {
		to.title = plain.Clip(title, maxTitle)
	}
	return to
}

// maxTitle bounds a title that is put into a link, which it could otherwise multiply.
const maxTitle = 300

func hasPagesUnder(s *corpus.Snapshot, folder relpath.Wiki) bool {
	for i := range s.Len() {
		if glob.Under(s.Path(i), folder) {
			return true
		}
	}
	return false
}
