package markdown

import (
	"iter"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"

	"wikitool/internal/page"
)

// optionsKey is where goldmark's context has the page's options.
var optionsKey = parser.NewContextKey()

func optionsOf(pc parser.Context) *page.Options { return pc.Get(optionsKey).(*page.Options) }

// parse returns the syntax tree of the piece that is being read.
func (w *walker) parse(p parser.Parser) ast.Node {
	pc := parser.NewContext()
	pc.Set(optionsKey, &w.opts)
	return p.Parse(w.src, parser.WithContext(pc))
}

var markdownParser = sync.OnceValue(func() parser.Parser { return newParser(parser.WithExtensions(extension.NewTaskListItemParser())) })

func newParser(more ...parser.Option) parser.Parser {
	return parser.New(append(more,
		parser.WithExtensions(extension.NewTableParser(), extension.NewFootnoteParser(), extension.NewStrikethroughParser()),
		// It must come before the parser of indented code, which has 500.
		parser.WithBlockParsers(util.Prioritized[parser.BlockParser](indentedParser{}, 450)),
		parser.WithInlineParsers(util.Prioritized[parser.InlineParser](bracketParser{}, 150), util.Prioritized[parser.InlineParser](formulaParser{}, 150)),
	)...)
}

// descendants yields all that is below a node, each node before its children.
func descendants(root ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for node := root.FirstChild(); node != nil && yield(node); {
			if child := node.FirstChild(); child != nil {
				node = child
				continue
			}
			for node.NextSibling() == nil && node.Parent() != root {
				node = node.Parent()
			}
			node = node.NextSibling()
		}
	}
}

// inHTMLParser reads Markdown between tags. It knows no blocks of HTML, and so takes those for paragraphs.
var inHTMLParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized[parser.BlockParser](indentedParser{}, 450), util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700), util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(parser.NewLinkParser(), 200), util.Prioritized(parser.NewRawHTMLParser(), 400),
		),
	)
})
