// Package render turns a page into HTML that is safe to serve, and that cannot reach outside the element which holds it.
//
// [Page] has the page's own parser make HTML, which then takes three steps. Its tags are rewritten: links
// go through the resolver, and embedded pages are put in. An HTML parser balances the result. Last,
// bluemonday drops all that is not on a short list. Links lead to the addresses that [PageURL] and [FileURL] give.
package render

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc/display"
	"wikitool/internal/page/element"
	"wikitool/internal/page/markdown"
	"wikitool/internal/query/links"
	"wikitool/internal/text/relpath"
)

// Page returns the HTML of the page with a number, whose document is d, with the pages that it embeds.
func Page(graph *links.Graph, reader *corpus.Reader, number int, d *page.Document) (string, error) {
	r := &renderer{graph: graph, reader: reader}
	balanced, err := r.render(part{page: number}, d, "")
	return policy().Sanitize(balanced), err
}

// PageURL returns the address of a page or a folder. The anchor may be "".
func PageURL(file relpath.Wiki, anchor string) string {
	return (&url.URL{Path: "/page/" + string(file), Fragment: anchor}).String()
}

// FileURL returns the address of an attachment.
func FileURL(file relpath.Wiki) string { return (&url.URL{Path: "/file/" + string(file)}).String() }

// renderer turns a page, with those that it embeds, into balanced HTML.
type renderer struct {
	graph  *links.Graph
	reader *corpus.Reader
	// open has the page, and the embeds within it, that are being written.
	open []part
	// embeds counts the pages that have been put in, and embedded their bytes.
	embeds, embedded int
}

// part is a page, or only the section or the block of it that an anchor names.
type part struct {
	page   int
	anchor string
}

// The limits of what one page embeds. Past them, an embed is a link.
const (
	maxEmbeds     = 100
	maxEmbedDepth = 5
	maxEmbedded   = page.MaxSize
)

func (r *renderer) mayEmbed(p part) bool {
	return r.embeds < maxEmbeds && r.embedded < maxEmbedded && len(r.open) <= maxEmbedDepth && !slices.Contains(r.open, p)
}

// render writes a part of a document. The prefix starts the ids of an embedded one, and is "" for any other.
func (r *renderer) render(p part, d *page.Document, prefix string) (string, error) {
	r.open = append(r.open, p)
	defer func() { r.open = r.open[:len(r.open)-1] }()
	w := &rewriter{renderer: r, doc: d, prefix: prefix}
	var unsafe string
	var err error
	if page.SyntaxOf(d.Path) == page.AsciiDoc {
		source := r.reader.Source(p.page)
		r.embedded += source.Book.Size
		result := display.Render(source, d.Path)
		unsafe = result.HTML
		w.links = result.Links
	} else {
		unsafe, err = markdown.Render(d, p.anchor, r.graph.Snapshot.ParseOptions(d.Path))
	}
	if strings.Count(unsafe, "<") > maxTags {
		return asSource(d, "A page with too many elements"), err
	}
	balanced, ok := balance(w.rewrite(unsafe))
	if !ok {
		return asSource(d, "A page whose elements nest too deeply"), err
	}
	return balanced, err
}

// maxTags is the most that one page has as HTML. Each takes far more room in a tree than its text does.
const maxTags = 1_000_000

func asSource(d *page.Document, what string) string {
	return element.Source(what, d.WithoutComments(d.Text, page.Range{Start: d.Body, End: len(d.Text)}))
}

// balance reads HTML as a browser would, and writes it with every element closed. It reports false if they nest deeper than the parser goes.
func balance(markup string) (string, bool) {
	nodes, err := html.ParseFragment(strings.NewReader(markup), &html.Node{Type: html.ElementNode, Data: "article", DataAtom: atom.Article})
	var out strings.Builder
	for _, node := range nodes {
		if err == nil {
			err = html.Render(&out, node)
		}
	}
	return out.String(), err == nil
}
