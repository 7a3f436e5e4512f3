package markdown

import (
	"html"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	render "github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/text"

	"wikitool/internal/page"
	"wikitool/internal/text/textfile"
)

var finishing = sync.OnceValue(func() (p struct{ callout, blockID, customID, definition, item *regexp.Regexp }) {
	p.definition = regexp.MustCompile(`^ {0,3}\[[^\]]+\]:\s*\S`)
	p.item = regexp.MustCompile(`^\s*(?:[-*+]|\d+[.)])\s`)
	p.callout = regexp.MustCompile(`<blockquote>\s*<p>\[!(\w+)\][+-]?[ \t]*([^\n]*?)(?:\n|</p>)`)
	p.blockID = regexp.MustCompile(`\s(\^[\w-]+)(</p>|</li>)`)
	p.customID = regexp.MustCompile(`\s*\{:?\s*(?:#|id=)[^}<]*\}(</h\d>)`)
	return p
})

// displayParser also finds bare URLs, which matter only to a reader.
var displayParser = sync.OnceValue(func() parser.Parser { return newParser(extension.NewLinkifyParser()) })

// Excerpt returns the section or the ^block of a page that an anchor names, or else its whole body.
// A part comes with the page's definitions of links and footnotes.
func Excerpt(d *page.Document, anchor string) string {
	body := d.Text[d.Body:]
	lines := strings.Split(textfile.LF(body), "\n")
	part := ""
	if i := slices.IndexFunc(d.Sections, func(s page.Section) bool { return s.Anchor == anchor }); i >= 0 && anchor != "" {
		part = d.Text[d.Sections[i].Start:d.SectionEnd(i)]
	} else if strings.HasPrefix(anchor, "^") {
		part = block(lines, anchor)
	}
	if part == "" {
		return body
	}
	definitions := slices.DeleteFunc(lines, func(line string) bool { return !finishing().definition.MatchString(line) })
	return part + "\n\n" + strings.Join(definitions, "\n\n")
}

// block returns the list item or the paragraph that ends in an id, or the one before an id that stands alone.
func block(lines []string, id string) string {
	last := slices.IndexFunc(lines, func(line string) bool {
		return strings.HasSuffix(page.Fold(" "+strings.TrimSpace(line)), " "+page.Fold(id))
	})
	if last > 0 && len(strings.TrimSpace(lines[last])) == len(id) {
		for last--; last > 0 && strings.TrimSpace(lines[last]) == ""; {
			last--
		}
	} else if last >= 0 && finishing().item.MatchString(lines[last]) {
		return strings.TrimSpace(lines[last])
	}
	first := max(last, 0)
	for first > 0 && strings.TrimSpace(lines[first-1]) != "" && lines[first-1][0] != '#' {
		first--
	}
	return strings.Join(lines[first:last+1], "\n")
}

// Render returns Markdown, which has no frontmatter, as HTML. The HTML is not
// safe, and its links are as they were written: it must be sanitised.
func Render(body string, opts page.Options) (string, error) {
	if opts.Extend != nil {
		body = page.Apply(body, parse("excerpt.md", body, opts).Display)
	}
	w := walker{opts: opts, slugs: page.NewSlugger(opts.Slugs)}
	var out strings.Builder
	for _, piece := range pieces(body) {
		w.body = piece
		w.src = []byte(piece)
		rendered, err := w.render()
		if err != nil {
			return "", err
		}
		out.WriteString(rendered)
	}
	return out.String(), nil
}

func (w *walker) render() (string, error) {
	tree := w.parse(displayParser())
	var name func(parent ast.Node)
	name = func(parent ast.Node) {
		for node := range parent.Children() {
			if node.Kind() == ast.KindHeading {
				_, id := w.titleAndAnchor(node)
				node.SetAttribute("id", text.NewMultiLineValueFromString(id, text.IdentityDecoder))
			}
			name(node)
		}
	}
	name(tree)
	own := render.NodeRendererFunc(func(out io.Writer, _ []byte, node ast.Node, entering bool, _ renderer.Context) (status ast.WalkStatus, err error) {
		if entering {
			_, err = io.WriteString(out, w.markup(node))
		}
		return ast.WalkContinue, err
	})
	var out strings.Builder
	err := render.New(
		render.WithUnsafe(),
		render.WithExtensions(extension.NewTableHTMLRenderer(), extension.NewFootnoteHTMLRenderer(), extension.NewStrikethroughHTMLRenderer(), extension.NewTaskListItemHTMLRenderer()),
		render.WithNodeRenderers(map[ast.NodeKind]render.NodeRenderer{kindWikilink: own, kindFormula: own, kindLooseFootnote: own, kindIndented: own}),
	).Render(&out, w.src, tree)
	p := finishing()
	result := p.callout.ReplaceAllString(out.String(), `<blockquote class="callout"><p class="callout-title"><span>$1</span> $2</p><p>`)
	return p.customID.ReplaceAllString(p.blockID.ReplaceAllString(result, `<span id="$1"></span>$2`), "$1"), err
}

func (w *walker) markup(node ast.Node) string {
	switch n := node.(type) {
	case *formula:
		return "<code>" + html.EscapeString(w.body[n.start:n.end]) + "</code>"
	case *looseFootnote:
		return html.EscapeString("[^" + n.label + "]")
	case *wikilink:
		link := w.body[n.start:n.end]
		address := page.WikilinkScheme + url.QueryEscape(link)
		label := html.EscapeString(wikilinkLabel(link, w.opts))
		if n.embed {
			return `<img src="` + address + `" alt="` + label + `">`
		}
		return `<a href="` + address + `">` + label + "</a>"
	}
	return ""
}
