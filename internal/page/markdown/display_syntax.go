package markdown

import (
	"bytes"
	"slices"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"wikitool/internal/page"
	"wikitool/internal/page/element"
)

// displayParser also reads what matters only to a reader: bare URLs, tasks, callouts, highlights, tags and blocks of math.
var displayParser = sync.OnceValue(func() parser.Parser {
	return newParser(
		parser.WithExtensions(extension.NewLinkifyParser()),
		parser.WithBlockParsers(util.Prioritized[parser.BlockParser](mathBlockParser{}, 650)),
		parser.WithInlineParsers(
			util.Prioritized[parser.InlineParser](openingMarkParser{}, 0),
			util.Prioritized[parser.InlineParser](highlightParser{}, 500),
			util.Prioritized[parser.InlineParser](hashtagParser{}, 500),
		),
	)
})

var (
	kindMarkup      = ast.NewNodeKind("Markup")
	kindCalloutMark = ast.NewNodeKind("CalloutMark")
	kindHashtag     = ast.NewNodeKind("Hashtag")
	kindMathBlock   = ast.NewNodeKind("MathBlock")
)

// markup is HTML that stands before and after the node's children.
type markup struct {
	ast.BaseInline
	before, after string
}

func newMarkup(before, after string) *markup {
	node := &markup{before: before, after: after}
	node.Init(node)
	return node
}

func (*markup) Kind() ast.NodeKind          { return kindMarkup }
func (n *markup) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

// calloutMark is the [!type] that makes a quotation a callout.
type calloutMark struct {
	ast.BaseInline
	callout element.Callout
}

func (*calloutMark) Kind() ast.NodeKind          { return kindCalloutMark }
func (n *calloutMark) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

var (
	// What follows a pipe is for a theme.
	calloutPattern = page.NewPattern("[!", `^\[!([^\]|\n]+)(?:\|[^\]\n]*)?\]([+-]?)(?:[ \t]+|[^(\[]|$)`)
	taskPattern    = page.NewPattern("]", `^\[([^\]\n])\](?:[ \t]+|\r?\n|$)`)
)

// openingMarkParser reads the brackets that open a list's item or a quotation.
type openingMarkParser struct{}

func (openingMarkParser) Trigger() []byte { return []byte{'['} }

func (openingMarkParser) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	container := parent.Parent()
	line, segment := block.PeekLine()
	if !ast.IsParagraph(parent) || container.FirstChild() != parent || segment.Start != parent.(ast.BlockNode).Source()[0].Start {
		return nil
	}
	if m, ok := taskPattern.First(string(line)); ok && container.Kind() == ast.KindListItem {
		block.Advance(m.End(1) + len("]"))
		return newMarkup(element.Task(m.Text(1)), "")
	}
	if m, ok := calloutPattern.First(string(line)); ok && container.Kind() == ast.KindBlockquote {
		folding := map[string]element.Folding{"+": element.StartsOpen, "-": element.StartsClosed}[m.Text(2)]
		node := &calloutMark{callout: element.Callout{Kind: m.Text(1), Folding: folding}}
		node.Init(node)
		block.Advance(m.End(2))
		return node
	}
	return nil
}

// highlightParser reads ==marks==, which pair as those of emphasis do.
type highlightParser struct{}

func (highlightParser) Trigger() []byte         { return []byte{'='} }
func (highlightParser) IsDelimiter(b byte) bool { return b == '=' }
func (highlightParser) OnMatch(int) ast.Node    { return newMarkup("<mark>", "</mark>") }

func (highlightParser) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char
}

func (h highlightParser) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if line, _ := block.PeekLine(); block.PrecedingCharacter() == '=' || bytes.HasPrefix(line, []byte("===")) {
		return nil
	}
	return parser.ParseDelimiter(block, len("=="), h, pc)
}

// hashtag is a #tag. Its text is its child.
type hashtag struct {
	ast.BaseInline
	name string
}

func (*hashtag) Kind() ast.NodeKind          { return kindHashtag }
func (n *hashtag) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

type hashtagParser struct{}

func (hashtagParser) Trigger() []byte { return []byte{'#'} }

func (hashtagParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	if !unicode.IsSpace(block.PrecedingCharacter()) {
		return nil
	}
	line, segment := block.PeekLine()
	node := &hashtag{name: tagAtStart(string(line[1:min(len(line), maxLink)]))}
	if node.name == "" {
		return nil
	}
	node.Init(node)
	length := len("#") + len(node.name)
	node.AppendChild(ast.NewText(text.NewSingleLineValueFromIndex(text.NewIndex(segment.Start, segment.Start+length), block.Decoder())))
	block.Advance(length)
	return node
}

// mathBlock is a formula between two lines of dollar signs. Its lines may look like those of a list or a heading.
type mathBlock struct {
	ast.BaseBlock
	formula []byte
}

func (*mathBlock) Kind() ast.NodeKind          { return kindMathBlock }
func (n *mathBlock) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

type mathBlockParser struct{}

func (mathBlockParser) Trigger() []byte                             { return []byte{'$'} }
func (mathBlockParser) CanInterruptParagraph() bool                 { return true }
func (mathBlockParser) CanAcceptIndentedLine() bool                 { return false }
func (mathBlockParser) Close(ast.Node, text.Reader, parser.Context) {}

func isMathFence(line []byte) bool { return string(bytes.TrimSpace(line)) == "$$" }

func (mathBlockParser) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	if !isMathFence(line) || closesOpenFormula(reader.Source(), pc) {
		return nil, parser.NoChildren
	}
	formula, after, isClosed := bytes.Cut(reader.Source()[segment.Stop:], []byte("$$"))
	after = bytes.TrimLeft(after, " \t\r")
	closerStartsLine := bytes.HasSuffix(bytes.TrimRight(formula, " \t>"), []byte("\n"))
	if !isClosed || !closerStartsLine || len(after) > 0 && after[0] != '\n' {
		return nil, parser.NoChildren
	}
	node := &mathBlock{}
	node.Init(node)
	reader.AdvanceToEOL()
	return node, parser.NoChildren
}

// closesOpenFormula reports whether the paragraph being read has a formula that the next dollar signs end.
func closesOpenFormula(source []byte, pc parser.Context) bool {
	paragraph, ok := pc.LastOpenedBlock().Node.(*ast.Paragraph)
	if !ok {
		return false
	}
	for _, line := range slices.Backward(paragraph.Source()) {
		if n := bytes.Count(source[line.Start:line.Stop], []byte("$$")); n > 0 {
			return n%2 == 1 && !isMathFence(source[line.Start:line.Stop])
		}
	}
	return false
}

func (mathBlockParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, _ := reader.PeekLine()
	reader.AdvanceToEOL()
	if isMathFence(line) {
		return parser.Close
	}
	block := node.(*mathBlock)
	block.formula = append(block.formula, line...)
	return parser.Continue | parser.NoChildren
}
