package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"wikitool/internal/page"
)

// Some sites read Markdown where CommonMark sees none: in indented lines, and between HTML tags.

var kindIndented = ast.NewNodeKind("Indented")

// indented holds blocks that are indented by four columns.
type indented struct {
	ast.BaseBlock
	depth int
}

func (*indented) Kind() ast.NodeKind          { return kindIndented }
func (n *indented) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

// maxIndented bounds the nesting. Lines that are indented further are code.
const maxIndented = 32

type indentedParser struct{}

func (indentedParser) Trigger() []byte                             { return nil }
func (indentedParser) CanInterruptParagraph() bool                 { return true }
func (indentedParser) CanAcceptIndentedLine() bool                 { return true }
func (indentedParser) Close(ast.Node, text.Reader, parser.Context) {}

func (indentedParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if pc.BlockIndent() < 4 || !opensIndented(parent, reader, pc) {
		return nil, parser.NoChildren
	}
	node := &indented{}
	node.Init(node)
	if outer, ok := parent.(*indented); ok {
		node.depth = outer.depth + 1
	}
	if node.depth > maxIndented || !skipIndent(reader) {
		return nil, parser.NoChildren
	}
	return node, parser.HasChildren
}

func (indentedParser) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	if line, _ := reader.PeekLine(); util.IsBlank(line) || skipIndent(reader) {
		return parser.Continue | parser.HasChildren
	}
	return parser.Close
}

func skipIndent(reader text.Reader) bool {
	line, _ := reader.PeekLine()
	length, padding := util.IndentPosition(line, reader.LineOffset(), 4)
	if length < 0 || util.IsBlank(line) {
		return false
	}
	reader.AdvanceAndSetPadding(length, padding)
	return true
}

// opensIndented reports whether the site takes the indented line at the reader for the start of nested blocks.
func opensIndented(parent ast.Node, reader text.Reader, pc parser.Context) bool {
	style := optionsOf(pc).Indented
	last := pc.LastOpenedBlock().Node
	interrupts := last != nil && ast.IsParagraph(last)
	switch style {
	case page.IndentedIsCode:
		return false
	case page.IndentedIsText:
		line, _ := reader.PeekLine()
		line = bytes.TrimLeft(line, " \t")
		return !interrupts || bytes.HasPrefix(line, []byte("```")) || bytes.HasPrefix(line, []byte("- ")) || bytes.HasPrefix(line, []byte("#"))
	}
	// A list item's own indent may be less than the four columns of the site's rule, so what follows an opener there is nested too.
	before, isParagraph := parent.LastChild().(*ast.Paragraph)
	if !isParagraph || len(before.Source()) == 0 {
		return false
	}
	lines := before.Source()
	if interrupts {
		lines = lines[len(lines)-1:]
	}
	for _, line := range lines {
		opening := bytes.TrimLeft(reader.Source()[line.Start:line.Stop], " \t")
		for _, opener := range [...]string{"!!!", "???", "===", ": ", ":\t"} {
			if bytes.HasPrefix(opening, []byte(opener)) {
				return true
			}
		}
	}
	return false
}

// markdownIn records the links and the headings in a block of HTML, if the site reads Markdown there.
func (w *walker) markdownIn(block *ast.HTMLBlock, span text.Index) {
	raw := w.body[span.Start:span.Stop]
	isElement := block.HTMLBlockKind == ast.HTMLBlockKind6 || block.HTMLBlockKind == ast.HTMLBlockKind7
	isMarked := w.opts.MarkdownInHTML == page.InMarkedHTML && strings.Contains(raw, " markdown")
	if !isElement || !isMarked && w.opts.MarkdownInHTML != page.InAllHTML {
		return
	}
	inner := *w
	inner.body = raw
	inner.src = []byte(raw)
	inner.base = w.base + span.Start
	inner.opts.Indented = page.IndentedIsText
	inner.onlyMarkdown = true
	inner.walk(inner.parse(inHTMLParser()))
	w.code = inner.code
	w.literals = inner.literals
}
