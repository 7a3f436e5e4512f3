package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"

	"wikitool/internal/page"
)

const commentMark = "%%"

// findComments records Obsidian's comments that open in the piece being read. One may close in a later piece.
// Their links and tags still count, as they do in Obsidian, so the parser reads them like any other text.
func (w *walker) findComments(tree ast.Node) {
	if w.opts.Comments == page.NoComments || !strings.Contains(w.body, commentMark) {
		return
	}
	for node := range descendants(tree) {
		switch n := node.(type) {
		case *ast.Text:
			if !n.Value.IsOwned() {
				w.commentsFrom(n.Value.Index(), endOfBlock(n))
			}
		case *wikilink:
			w.commentsFrom(text.NewIndex(n.start, n.end), n.end)
		case *ast.HTMLBlock:
			if span, ok := spanOf(n.Value.Segments()); ok && n.HTMLBlockKind >= ast.HTMLBlockKind6 {
				w.commentsFrom(span, span.Stop)
			}
		}
	}
}

// endOfBlock returns the offset at which the paragraph, the heading or the cell ends that has a text.
func endOfBlock(n *ast.Text) int {
	for node := n.Parent(); node != nil; node = node.Parent() {
		if block, ok := node.(ast.BlockNode); ok {
			span, _ := spanOf(block.Source())
			return max(span.Stop, n.Value.Index().Stop)
		}
	}
	return n.Value.Index().Stop
}

// commentsFrom records those that open in a span of a block.
func (w *walker) commentsFrom(span text.Index, blockEnd int) {
	at := w.base + span.Start
	for {
		if last := len(w.page.Comments) - 1; last >= 0 {
			at = max(at, w.page.Comments[last].End)
		}
		n := strings.Index(w.source[min(at, w.base+span.Stop):w.base+span.Stop], commentMark)
		if n < 0 {
			return
		}
		at += n
		if end, ok := w.commentEnd(at, w.base+blockEnd); ok {
			w.page.Comments = append(w.page.Comments, page.Range{Start: at, End: end})
		}
		at = len(w.source) - len(strings.TrimLeft(w.source[at:], "%"))
	}
}

// commentEnd returns the end of the comment that opens at an offset of a block. A longer run of percent signs opens none.
// A mark that starts its line need not be closed at all.
func (w *walker) commentEnd(start, blockEnd int) (int, bool) {
	from := start + len(commentMark)
	if strings.HasSuffix(w.source[:start], `\`) || strings.HasPrefix(w.source[from:], "%") {
		return 0, false
	}
	before := strings.TrimRight(w.source[:start], " \t>")
	startsLine := before == "" || strings.HasSuffix(before, "\n")
	inVault := w.opts.Comments == page.AllComments
	// Elsewhere, a line such as "%%time" is more likely a notebook's.
	opensBlock := startsLine && (inVault || w.endsLine(from) || w.source[from] == ' ')
	n := strings.Index(w.source[from:], commentMark)
	if n < 0 {
		return len(w.source), opensBlock
	}
	end := from + n + len(commentMark)
	return end, inVault || opensBlock || end <= blockEnd || w.endsLine(from) || w.endsLine(end)
}

func (w *walker) endsLine(at int) bool {
	rest := strings.TrimLeft(w.source[at:], " \t\r")
	return rest == "" || rest[0] == '\n'
}

// hasUnclosedComment reports whether a page's last comment runs to its end for want of a second mark.
func hasUnclosedComment(d *page.Document) bool {
	if len(d.Comments) == 0 {
		return false
	}
	last := d.Comments[len(d.Comments)-1]
	return !strings.HasSuffix(d.Text[last.Start+len(commentMark):last.End], commentMark)
}

// hidingComments returns the edits that take a page's comments out of its text, with the lines that only they fill.
func hidingComments(p *page.Page, source string) []page.Edit {
	edits := make([]page.Edit, len(p.Comments))
	for i, comment := range p.Comments {
		edits[i] = page.Edit{Start: comment.Start, End: comment.End}
		rest, endsLine := strings.CutPrefix(strings.TrimLeft(source[comment.End:], " \t\r"), "\n")
		if endsLine && (comment.Start == 0 || source[comment.Start-1] == '\n') {
			edits[i].End = len(source) - len(rest)
		}
	}
	return edits
}
