package markdown

import (
	"html"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/renderer"
	render "github.com/yuin/goldmark/v2/renderer/html"

	"wikitool/internal/page"
	"wikitool/internal/page/element"
	"wikitool/internal/text/textfile"
)

// Render returns a page as HTML, or only the section or the ^block that an anchor names.
// The HTML is not safe, and its links are as they were written: it must be sanitised.
func Render(d *page.Document, anchor string, opts page.Options) (string, error) {
	w := walker{page: &page.Page{}, opts: opts, slugs: page.NewSlugger(opts.Slugs)}
	part := excerptOf(d, anchor)
	var out strings.Builder
	for _, piece := range pieces(shownBody(d, opts)) {
		tree := w.withoutUnendedListings(w.parseToShow(piece))
		if strings.Contains(piece, inlineNoteMark) {
			tree = w.parseToShow(w.withNotesDefined(tree))
		}
		blocks := w.decorate(tree)
		part.prune(tree, blocks)
		if err := w.htmlRenderer().Render(&out, w.src, tree); err != nil {
			return "", err
		}
	}
	if anchor == "" && hasUnclosedComment(d) {
		out.WriteString(`<p class="small"><em>The rest of this page is in a comment that is never closed.</em></p>`)
	}
	return out.String(), nil
}

// shownBody returns a page's text without its frontmatter and its comments, and with a site's notation made Markdown.
func shownBody(d *page.Document, opts page.Options) string {
	edits := append(hidingComments(d.Page, d.Text), page.Edit{End: d.Body})
	if opts.Extend != nil {
		edits = append(edits, parse(d.Path, d.Text, opts).Display...)
	}
	return textfile.LF(page.Apply(d.Text, edits))
}

func (w *walker) parseToShow(piece string) ast.Node {
	w.body = piece
	w.src = []byte(piece)
	return w.parse(displayParser())
}

// withoutUnendedListings takes a <pre> or a <script> that starts a line and is never ended for text.
// CommonMark would read all the rest of the page as its content.
func (w *walker) withoutUnendedListings(tree ast.Node) ast.Node {
	const most = 8
	for range most {
		block, ok := tree.LastChild().(*ast.HTMLBlock)
		if !ok || block.HTMLBlockKind != ast.HTMLBlockKind1 {
			break
		}
		span, _ := spanOf(block.Value.Segments())
		if _, isEnded := listingEndTag.First(w.body[span.Start:]); isEnded {
			break
		}
		tag := span.Start + strings.IndexByte(w.body[span.Start:], '<')
		tree = w.parseToShow(w.body[:tag] + `\` + w.body[tag:])
	}
	return tree
}

var listingEndTag = page.NewPattern("</", `(?i)</(?:pre|script|style|textarea)>`)

func (w *walker) htmlRenderer() render.Renderer {
	own := render.NodeRendererFunc(func(out io.Writer, _ []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
		before, after := w.markupOf(node)
		if !entering {
			before = after
		}
		_, err := io.WriteString(out, before)
		return ast.WalkContinue, err
	})
	renderers := map[ast.NodeKind]render.NodeRenderer{}
	for _, kind := range [...]ast.NodeKind{
		kindWikilink, kindFormula, kindLooseFootnote, kindIndented, kindMarkup, kindHashtag, kindMathBlock, ast.KindBlockquote, ast.KindCodeBlock,
	} {
		renderers[kind] = own
	}
	options := []render.Option{
		render.WithUnsafe(),
		render.WithNodeRenderers(renderers),
		render.WithExtensions(
			// A style would be refused by the content security policy.
			extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.NewFootnoteHTMLRenderer(), extension.NewStrikethroughHTMLRenderer(),
		),
	}
	if w.opts.KeepsLineBreaks {
		options = append(options, render.WithHardWraps())
	}
	return render.New(options...)
}

// markupOf returns the HTML before and after the children of a node that goldmark does not render.
func (w *walker) markupOf(node ast.Node) (before, after string) {
	switch n := node.(type) {
	case *markup:
		return n.before, n.after
	case *hashtag:
		return `<a href="` + page.HashtagScheme + url.QueryEscape(n.name) + `">`, "</a>"
	case *formula:
		return element.Math(w.body[n.start:n.end]), ""
	case *mathBlock:
		return element.Source("Math", string(n.formula)), ""
	case *looseFootnote:
		return html.EscapeString("[^" + n.label + "]"), ""
	case *wikilink:
		return WikilinkHTML(w.body[n.start:n.end], n.embed, w.opts), ""
	case *ast.Blockquote:
		if _, isCallout := n.Attribute(calloutAttribute); !isCallout {
			return "<blockquote>\n", "</blockquote>\n"
		}
	case *ast.CodeBlock:
		language, _ := n.Language(w.src)
		code := n.Value.Str(w.src)
		if what := element.Drawn(language); what != "" {
			return element.Source(what, code), ""
		}
		return element.ListingStart(language) + html.EscapeString(code) + element.ListingEnd + "\n", ""
	}
	return "", ""
}

// WikilinkHTML returns a whole "[[...]]" as a link, or as an image if it embeds its target.
func WikilinkHTML(link string, embeds bool, opts page.Options) string {
	address := page.WikilinkScheme + url.QueryEscape(link)
	label := html.EscapeString(wikilinkLabel(link, opts))
	if embeds {
		return `<img src="` + address + `" alt="` + label + `">`
	}
	return `<a href="` + address + `">` + label + "</a>"
}

// PlainText returns the words that a reader sees of a few lines.
func PlainText(lines string, opts page.Options) string {
	w := walker{page: &page.Page{}, opts: opts}
	tree := w.parseToShow(lines)
	if notes := w.inlineNotes(tree); len(notes) > 0 {
		for i := range notes {
			notes[i].Text = " (" + notes[i].Text + ")"
		}
		lines = page.Apply(lines, notes)
		tree = w.parseToShow(lines)
	}
	for _, node := range slices.Collect(descendants(tree)) {
		if link, ok := node.(*wikilink); ok && link.embed {
			if ref, _ := page.ParseWikilink(lines[link.start:link.end], opts); page.MediaType(ref.Target) != "" {
				link.Parent().RemoveChild(link) // a picture has no words
			}
		}
	}
	var words []string
	for node := range descendants(tree) {
		switch n := node.(type) {
		case *ast.Paragraph, *ast.Heading:
			words = append(words, w.plainText(n))
		case *ast.CodeBlock:
			words = append(words, n.Value.Str(w.src))
		case *ast.HTMLBlock:
			words = append(words, element.Text(n.Value.Str(w.src)))
		}
	}
	return strings.Join(words, " ")
}
