package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	extast "github.com/yuin/goldmark/v2/extension/ast"

	"wikitool/internal/page"
)

// excerpt is the part of a page that is shown where it is embedded.
type excerpt struct {
	// anchor is "" for the whole page.
	anchor string
	// level is that of the section's heading once it has been found, since the section may go on in the next piece.
	level  int
	isOver bool
}

func excerptOf(d *page.Document, anchor string) *excerpt {
	if strings.HasPrefix(anchor, "^") {
		return &excerpt{anchor: page.Fold(anchor)}
	}
	if slices.ContainsFunc(d.Sections, func(s page.Section) bool { return s.Anchor == anchor }) {
		return &excerpt{anchor: anchor}
	}
	return &excerpt{}
}

// prune leaves in the tree of a piece only what belongs to the excerpt, and the footnotes of that.
func (e *excerpt) prune(tree ast.Node, named namedBlocks) {
	if e.anchor == "" {
		return
	}
	var kept []ast.Node
	start := named[e.anchor]
	switch {
	case e.isOver:
	case !strings.HasPrefix(e.anchor, "^"):
		kept = e.section(tree, start)
	case start != nil:
		kept = []ast.Node{withItsList(start)}
		e.isOver = true
	}
	for node := range descendants(tree) {
		if node.Kind() == extast.KindFootnoteDefinition {
			kept = append(kept, node)
		}
	}
	for _, node := range kept {
		if parent := node.Parent(); parent != nil {
			parent.RemoveChild(node)
		}
	}
	tree.RemoveChildren()
	for _, node := range kept {
		tree.AppendChild(node)
	}
	renumberFootnotes(tree)
}

func (e *excerpt) section(tree, start ast.Node) []ast.Node {
	var kept []ast.Node
	for node := range tree.Children() {
		heading, isHeading := node.(*ast.Heading)
		switch {
		case isHeading && node == start:
			e.level = heading.Level
		case isHeading && heading.Level <= e.level:
			e.isOver = true
			return kept
		}
		if e.level > 0 && node.Kind() != extast.KindFootnoteDefinition {
			kept = append(kept, node)
		}
	}
	return kept
}

// withItsList returns a block, or for an item, its list with no other item.
func withItsList(block ast.Node) ast.Node {
	list, isItem := block.Parent().(*ast.List)
	if !isItem {
		return block
	}
	for item := list.FirstChild(); item != block; item = item.NextSibling() {
		list.Start++
	}
	list.RemoveChildren()
	list.AppendChild(block)
	return list
}

// renumberFootnotes counts those that are left from 1, as their list does.
func renumberFootnotes(tree ast.Node) {
	numbers := map[int]int{}
	for node := range descendants(tree) {
		if ref, ok := node.(*extast.FootnoteReference); ok {
			if numbers[ref.Index] == 0 {
				numbers[ref.Index] = len(numbers) + 1
			}
			ref.Index = numbers[ref.Index]
		}
	}
}
