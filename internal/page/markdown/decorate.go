package markdown

import (
	"cmp"
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	extast "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"

	"wikitool/internal/page"
)

// namedBlocks has the block that each anchor names: a heading, or any block for a folded ^id.
type namedBlocks map[string]ast.Node

// decorate changes a syntax tree into the one that is shown, with anchors in place of ids, and with callouts.
func (w *walker) decorate(tree ast.Node) namedBlocks {
	named := namedBlocks{}
	for _, node := range slices.Collect(descendants(tree)) {
		switch n := node.(type) {
		case *ast.Heading:
			anchor := w.nameHeading(n)
			named[anchor] = cmp.Or(named[anchor], node)
			w.nameBlock(n, named)
		case *ast.Paragraph:
			w.nameBlock(n, named)
		case *extast.TableCell:
			w.nameBlock(n, named)
		}
	}
	for _, node := range slices.Collect(descendants(tree)) {
		if mark, ok := node.(*calloutMark); ok {
			w.makeCallout(mark)
		}
	}
	return named
}

func (w *walker) nameHeading(n *ast.Heading) (anchor string) {
	title, anchor := w.titleAndAnchor(n)
	n.SetAttribute("id", text.NewMultiLineValueFromString(anchor, text.IdentityDecoder))
	if span, ok := spanOf(n.Source()); ok && title != strings.Trim(w.plainText(n), " \t") {
		w.dropFrom(n, span.Start+strings.LastIndexByte(w.body[span.Start:span.Stop], '{'))
	}
	return anchor
}

// dropFrom takes away the text of a block from an offset to its end, and reports whether only text is there.
func (w *walker) dropFrom(block ast.Node, offset int) bool {
	for {
		last := block.LastChild()
		if tag, ok := last.(*hashtag); ok && tag.FirstChild().Pos() >= offset {
			block.RemoveChild(last)
			continue
		}
		words, ok := last.(*ast.Text)
		if !ok || words.Value.IsOwned() {
			return false
		}
		if start := words.Value.Index().Start; start < offset {
			words.Value = words.Value.WithStop(offset)
			return true
		}
		block.RemoveChild(last)
		if words.Value.Index().Start == offset {
			return true
		}
	}
}

// nameBlock gives an anchor to what each ^id in a paragraph, a heading or a cell names.
func (w *walker) nameBlock(block ast.BlockNode, named namedBlocks) {
	lines := block.Source()
	for i, line := range lines {
		id, offset := blockIDIn(w.body[line.Start:line.Stop])
		if id == "" {
			continue
		}
		// One that ends any other line is no id to Obsidian, and stays as text.
		if i == len(lines)-1 && !w.dropFrom(block, line.Start+offset) {
			continue
		}
		target := w.namedBy(block)
		anchor := newMarkup(`<span id="`+html.EscapeString(id)+`"></span>`, "")
		if target.Kind() == ast.KindListItem || target == ast.Node(block) {
			insertAnchor(block, anchor)
		} else {
			target.Parent().InsertBefore(target, anchor)
		}
		named[page.Fold(id)] = cmp.Or(named[page.Fold(id)], target)
	}
}

// insertAnchor puts one at the start of a block, but after the mark of a task or a callout.
func insertAnchor(block, anchor ast.Node) {
	if first := block.FirstChild(); first == nil {
		block.AppendChild(anchor)
	} else if first.Kind() == kindMarkup || first.Kind() == kindCalloutMark {
		block.InsertAfter(first, anchor)
	} else {
		block.InsertBefore(first, anchor)
	}
}

// namedBy returns the block that an id in another names.
func (w *walker) namedBy(block ast.Node) ast.Node {
	parent := block.Parent()
	isAlone := !block.HasChildren()
	switch {
	case block.Kind() == extast.KindTableCell:
		table := parent
		for table.Kind() != extast.KindTable {
			table = table.Parent()
		}
		if isAlone && block.PreviousSibling() == nil && parent.NextSibling() == nil && parent.Kind() == extast.KindTableRow {
			parent.RemoveChildren() // the line under a table has been read as a row of it
		}
		return table
	case isAlone && block.PreviousSibling() != nil:
		return block.PreviousSibling()
	case parent.Kind() == ast.KindListItem, parent.Kind() == ast.KindBlockquote && block.NextSibling() == nil:
		return parent
	}
	return block
}

// makeCallout gives the quotation that a mark opens a title, which is the rest of the mark's line.
func (w *walker) makeCallout(mark *calloutMark) {
	paragraph := mark.Parent()
	title := newMarkup(mark.callout.Start(), mark.callout.Body())
	for node := mark.NextSibling(); node != nil; node = mark.NextSibling() {
		paragraph.RemoveChild(node)
		title.AppendChild(node)
		if words, ok := node.(*ast.Text); ok && (words.SoftLineBreak() || words.HardLineBreak()) {
			words.SetSoftLineBreak(false)
			words.SetHardLineBreak(false)
			break
		}
	}
	paragraph.RemoveChild(mark)
	if strings.TrimSpace(w.plainText(title)) == "" {
		title.before += html.EscapeString(defaultTitle(mark.callout.Kind))
	}
	quotation := paragraph.Parent()
	content := newMarkup("", mark.callout.End())
	content.AppendChild(title)
	for _, node := range slices.Collect(quotation.Children()) {
		quotation.RemoveChild(node)
		if node != paragraph || node.HasChildren() {
			content.AppendChild(node)
		}
	}
	quotation.AppendChild(content)
	quotation.SetAttribute(calloutAttribute, text.NewMultiLineValueFromString("", text.IdentityDecoder))
}

// calloutAttribute marks a quotation that is written as its content alone.
const calloutAttribute = "callout"

func defaultTitle(kind string) string {
	kind = strings.ReplaceAll(strings.ToLower(kind), "-", " ")
	first, size := utf8.DecodeRuneInString(kind)
	return string(unicode.ToTitle(first)) + kind[size:]
}
