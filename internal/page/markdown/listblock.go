package markdown

import (
	"strings"

	"wikitool/internal/page"
)

// listRule is the lint rule under which a comment that encloses no list block is reported.
const listRule = "stale-list"

// listComment reads a comment that may open or close a list block. Its text, without the marks, starts at an offset of the page.
func (w *walker) listComment(comment string, offset int) {
	words := strings.TrimLeft(comment, space)
	first := words
	if end := strings.IndexAny(words, space); end >= 0 {
		first = words[:end]
	}
	if first != page.ListBlockStart && first != page.ListBlockEnd {
		return
	}
	line := w.lines.Line(offset)
	lastLine := w.lines.Line(offset + len(comment))
	switch {
	case strings.TrimRight(w.lines.Range(line, lastLine), space) != "<!--"+comment+"-->":
		w.listProblem(line, "the comment "+first+" must start its line, and have that to itself")
	case first == page.ListBlockStart:
		w.endUnclosedList()
		flags := strings.TrimLeft(words[len(first):], space)
		w.openList = &page.ListBlock{
			Flags: strings.TrimRight(flags, space), FlagsStart: offset + len(comment) - len(flags), Line: line, Start: w.lines.Start(lastLine + 1),
		}
	case w.openList == nil:
		w.listProblem(line, "no list starts before this comment; add <!-- "+page.ListBlockStart+" FLAGS -->, or delete it")
	default:
		w.closeList(line)
	}
}

func (w *walker) closeList(line int) {
	block := *w.openList
	w.openList = nil
	block.End = w.lines.Start(line)
	first := w.lines.Line(block.Start)
	if first < line {
		block.Digest = page.ListDigest(w.lines.Range(first, line-1))
	} else {
		block.Digest = page.ListDigest("")
	}
	block.OtherLine = w.firstOtherLine(first, line)
	w.page.ListBlocks = append(w.page.ListBlocks, block)
}

// listedLink is a link as a block is filled with: to a whole file of the wiki.
const listedLink = `\[(?:[^\]\\]|\\.)*\]\((?:\./[^()#\s]*|[^()#:\s]*)\)`

var (
	listedItem   = page.NewPattern("[", `^[-*+] +`+listedLink+`$`)
	listedRow    = page.NewPattern("|", `^\|(?: *`+listedLink+` *\|.*|[-|: ]+| *page *\|.*)$`)
	countsHeader = page.NewPattern("|", `^\| *value *\| *pages *\|$`)
	countsRow    = page.NewPattern("|", `^\|.*\| *\d+ *\|$`)
)

// firstOtherLine returns the first line of a range that has not the form of those that fill a block, or 0.
func (w *walker) firstOtherLine(first, end int) int {
	hasCounts := false
	for n := first; n < end; n++ {
		line := strings.TrimSpace(w.lines.Text(n))
		fits := func(p page.Pattern) bool {
			_, found := p.First(line)
			return found
		}
		hasCounts = hasCounts || fits(countsHeader)
		if line != "" && !fits(listedItem) && !fits(listedRow) && !fits(countsHeader) && (!hasCounts || !fits(countsRow)) {
			return n
		}
	}
	return 0
}

// endUnclosedList reports a block that is still open. It must not reach to the next one's end, since what is between is the writer's.
func (w *walker) endUnclosedList() {
	if w.openList != nil {
		w.listProblem(w.openList.Line, "the list has no end; add a line with <!-- "+page.ListBlockEnd+" -->")
	}
	w.openList = nil
}

func (w *walker) listProblem(line int, message string) {
	w.page.Problems = append(w.page.Problems, page.Problem{Rule: listRule, Line: line, Column: 1, Message: message, Key: "comment"})
}

// finishLists marks the links that the blocks hold.
func (w *walker) finishLists() {
	w.endUnclosedList()
	for i := range w.page.Refs {
		if ref := &w.page.Refs[i]; w.page.InListBlock(ref.Start) {
			ref.Flags |= page.InListBlock
		}
	}
}
