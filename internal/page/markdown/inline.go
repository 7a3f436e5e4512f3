package markdown

import (
	"bytes"
	"strings"

	"wikitool/internal/page"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// maxLink bounds the search for a closing bracket, which keeps parsing linear.
const maxLink = 1024

var (
	kindWikilink      = ast.NewNodeKind("Wikilink")
	kindFormula       = ast.NewNodeKind("Formula")
	kindLooseFootnote = ast.NewNodeKind("LooseFootnote")
)

// wikilink is [[...]], with or without a leading "!".
type wikilink struct {
	ast.BaseInline
	// start and end enclose the brackets.
	start, end int
	embed      bool
}

func (*wikilink) Kind() ast.NodeKind          { return kindWikilink }
func (n *wikilink) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

// looseFootnote is a [^label] that nothing defines.
type looseFootnote struct {
	ast.BaseInline
	label string
}

func (*looseFootnote) Kind() ast.NodeKind          { return kindLooseFootnote }
func (n *looseFootnote) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

// bracketParser runs after the footnote parser and before the link parser.
// Being an inline parser, it never sees code.
type bracketParser struct{}

func (bracketParser) Trigger() []byte { return []byte{'!', '['} }

func (bracketParser) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, segment := block.PeekLine()
	line = line[:min(len(line), maxLink)]
	bang := 0
	if line[0] == '!' {
		bang = 1
	}
	if n := wikilinkLength(line[bang:]); n > 0 && optionsOf(pc).Wikilinks != page.NoWikilinks {
		node := &wikilink{start: segment.Start + bang, end: segment.Start + bang + n, embed: bang == 1}
		node.Init(node)
		block.Advance(bang + n)
		return node
	}
	if end := bytes.IndexByte(line, ']'); bytes.HasPrefix(line, []byte("[^")) && end > 2 {
		label := string(line[2:end])
		rest := line[end+1:]
		if strings.ContainsAny(label, " \t[\\") || len(rest) > 0 && strings.ContainsRune("(*+", rune(rest[0])) {
			return nil // a link, or a character class in a regular expression
		}
		node := &looseFootnote{label: label}
		node.Init(node)
		block.Advance(end + 1)
		return node
	}
	return nil
}

// wikilinkLength returns the length of the wikilink that s starts with, or 0.
func wikilinkLength(s []byte) int {
	if len(s) < len("[[x]]") || s[0] != '[' || s[1] != '[' || s[2] == '[' {
		return 0
	}
	end := bytes.Index(s, []byte("]]"))
	if end <= 2 {
		return 0
	}
	inner := s[2:end]
	name := inner
	if i := bytes.IndexAny(inner, "|#"); i >= 0 {
		name = inner[:i]
	}
	switch {
	case bytes.ContainsAny(name, "[]"), bytes.Contains(inner, []byte("[[")), bytes.Count(inner, []byte("`"))%2 == 1:
		return 0
	case bytes.HasPrefix(s[end:], []byte("]](")):
		return 0 // [[1]](url) is a Markdown link whose text has brackets
	}
	return end + 2
}

// formula is maths between dollar signs, in which brackets are no links.
type formula struct {
	ast.BaseInline
	start, end int
}

func (*formula) Kind() ast.NodeKind          { return kindFormula }
func (n *formula) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

type formulaParser struct{}

func (formulaParser) Trigger() []byte { return []byte{'$'} }

func (formulaParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	node := &formula{start: segment.Start}
	node.Init(node)
	if !bytes.HasPrefix(line, []byte("$$")) {
		end := 1 + bytes.IndexByte(line[1:min(len(line), maxLink)], '$')
		if !isInlineFormula(line, end) {
			return nil
		}
		block.Advance(end + 1)
		node.end = node.start + end + 1
		return node
	}
	for from := 2; line != nil && !bytes.ContainsRune(line, '`'); from = 0 {
		if end := bytes.Index(line[from:], []byte("$$")); end >= 0 {
			block.Advance(from + end + 2)
			node.end = min(segment.Start+from+end+2, segment.Stop)
			return node
		}
		block.AdvanceLine()
		line, segment = block.PeekLine()
	}
	return nil // the caller puts the reader back
}

// isInlineFormula reports whether the dollar signs at the start of line and at end enclose maths.
// As on GitHub, they must hug the formula, which tells it from two prices.
func isInlineFormula(line []byte, end int) bool {
	if end < 2 || bytes.ContainsRune(line[:end], '`') {
		return false
	}
	startsLikePrice := line[1] == ' ' || '0' <= line[1] && line[1] <= '9'
	endsLikePrice := strings.ContainsRune(" ([/", rune(line[end-1])) || end+1 < len(line) && util.IsAlphaNumeric(line[end+1])
	return !startsLikePrice && !endsLikePrice
}
