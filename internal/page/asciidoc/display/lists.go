package display

import (
	"slices"
	"strconv"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc"
)

type listKind uint8

const (
	unordered listKind = iota
	ordered
	description
	callouts
)

// marker is what the items of one list have in common.
type marker struct {
	kind listKind
	// sign is as it is written, with any number made the first of its kind.
	sign string
}

type listBlock struct {
	marker
	// start is the number that is written before the first item, or 0.
	start int
	items []*item
}

type item struct {
	line asciidoc.Line
	// terms are those of a description list.
	terms  []string
	text   string
	blocks []*block
}

// itemLine is the line with which an item starts.
type itemLine struct {
	marker
	number     int
	term, text string
}

var (
	itemPattern = page.NewPattern("", `^(?:[ \t]*(?:(-|\*+|•+)|(\.+|\d+\.|[a-zA-Z]\.|[IVXivx]+\)))|<(\d+|\.)>)[ \t]+(.*)$`)
	termPattern = page.NewPattern("", `^[ \t]*([^ \t].*?)(:{2,4}|;;)(?:$|[ \t]+(.*)$)`)
)

func itemIn(text string) (itemLine, bool) {
	if m, ok := itemPattern.First(text); ok {
		found := itemLine{text: m.Text(4)}
		switch {
		case m.Text(1) != "":
			found.marker = marker{kind: unordered, sign: m.Text(1)}
		case m.Text(2) != "":
			found.marker = marker{kind: ordered, sign: firstOfItsKind(m.Text(2))}
			found.number, _ = strconv.Atoi(strings.TrimSuffix(m.Text(2), ".")) // any other sign has no number
		default:
			found.marker = marker{kind: callouts}
		}
		return found, true
	}
	if isComment(text) || !strings.Contains(text, "::") && !strings.Contains(text, ";;") {
		return itemLine{}, false
	}
	m, ok := termPattern.First(text)
	if !ok {
		return itemLine{}, false
	}
	return itemLine{marker: marker{kind: description, sign: m.Text(2)}, term: m.Text(1), text: m.Text(3)}, true
}

func firstOfItsKind(sign string) string {
	isUpper := sign != strings.ToLower(sign)
	switch {
	case sign[0] == '.':
		return sign
	case sign[0] <= '9':
		return "1."
	case strings.HasSuffix(sign, ")") && isUpper:
		return "I)"
	case strings.HasSuffix(sign, ")"):
		return "i)"
	case isUpper:
		return "A."
	}
	return "a."
}

// itemAt returns the item that starts in one of the lines that have yet to be read.
func (p *parser) itemAt(n int) (itemLine, bool) {
	if n >= len(p.lines) || p.lines[n].Heading != nil {
		return itemLine{}, false
	}
	return itemIn(p.lines[n].Text)
}

// countLeading returns how many of the lines that have yet to be read, from an index on, pass a test.
func (p *parser) countLeading(from int, test func(text string) bool) int {
	n := from
	for n < len(p.lines) && test(p.lines[n].Text) {
		n++
	}
	return n - from
}

func isBlank(text string) bool { return text == "" }

func (p *parser) list(b *block) bool {
	first, ok := p.itemAt(0)
	if !ok || len(p.lists) >= maxDepth {
		return false
	}
	b.kind = list
	b.list = &listBlock{marker: first.marker, start: first.number}
	p.lists = append(p.lists, first.marker)
	for {
		blanks := p.countLeading(0, isBlank)
		next, ok := p.itemAt(blanks)
		if !ok || next.marker != first.marker {
			break
		}
		p.take(blanks)
		b.list.add(p.item(next))
	}
	p.lists = p.lists[:len(p.lists)-1]
	return true
}

// add appends an item. Terms that have no description share that of the next.
func (l *listBlock) add(next *item) {
	if n := len(l.items) - 1; l.kind == description && n >= 0 && l.items[n].text == "" && len(l.items[n].blocks) == 0 {
		next.terms = append(l.items[n].terms, next.terms...)
		l.items = l.items[:n]
	}
	l.items = append(l.items, next)
}

func (p *parser) item(first itemLine) *item {
	it := &item{line: p.take(1)[0]}
	if first.kind == description {
		it.terms = []string{first.term}
	}
	if blanks := p.countLeading(0, isBlank); first.text == "" && blanks < len(p.lines) && !p.endsParagraph(p.lines[blanks]) {
		p.take(blanks) // a description may stand apart from its term
	}
	text := []string{first.text}
	if !p.atBlockMacro() {
		for _, line := range withoutComments(p.takeUntil(0, p.endsParagraph)) {
			text = append(text, strings.TrimSpace(line.Text))
		}
	}
	it.text = strings.TrimSpace(strings.Join(text, "\n"))
	p.registerAnchors(first.term+"\n"+it.text, it.line)
	for p.reachAttached() {
		if b := p.block(); b != nil {
			it.blocks = append(it.blocks, b)
		}
	}
	return it
}

func (p *parser) atBlockMacro() bool {
	if len(p.lines) == 0 {
		return false
	}
	name, _, _, isMacro := asciidoc.Directive(p.lines[0].Text)
	_, isKnown := kindOfMacro[name]
	return isMacro && isKnown
}

// reachAttached moves on to the next block that belongs to the item being read, and reports false if there is none.
func (p *parser) reachAttached() bool {
	blanks := p.countLeading(0, isBlank)
	if blanks == len(p.lines) {
		return false
	}
	if p.lines[blanks].Text == "+" {
		return p.reachContinuation(blanks)
	}
	// What directly follows an item belongs to it, and so do the lines that describe that.
	start := blanks
	if blanks == 0 {
		start = p.countLeading(0, func(text string) bool { return isComment(text) || isBracketed(text) })
	}
	if start == len(p.lines) || p.lines[start].Heading != nil {
		return false
	}
	text := p.lines[start].Text
	next, isItem := p.itemAt(start)
	inDescriptions := p.lists[len(p.lists)-1].kind == description
	switch {
	case start > blanks && (text == "" || text == "+" || isItem && slices.Contains(p.lists, next.marker)):
		return p.skipComment() && p.reachAttached()
	case isItem && slices.Contains(p.lists, next.marker), isItem && next.kind == callouts && blanks > 0:
		return false
	case isItem, isIndented(text):
	case blanks > 0, asciidoc.CloserOf(text) != "", inDescriptions && start > 0:
		return false
	}
	p.take(blanks)
	return true
}

// skipComment takes the comments that come next, and reports whether there are any.
func (p *parser) skipComment() bool { return len(p.take(p.countLeading(0, isComment))) > 0 }

// reachContinuation takes a "+" that attaches the next block. One after a blank line is for the outermost list.
func (p *parser) reachContinuation(blanks int) bool {
	if blanks > 0 && len(p.lists) > 1 {
		return false
	}
	p.take(blanks + 1)
	p.take(p.countLeading(0, func(text string) bool { return text == "+" }))
	start := p.countLeading(0, func(text string) bool { return isBlank(text) || isComment(text) })
	if start == len(p.lines) {
		return false
	}
	next, isItem := p.itemAt(start)
	isSection := p.lines[start].Heading != nil && !p.lines[start].Heading.IsDiscrete
	return !isSection && (!isItem || !slices.Contains(p.lists, next.marker))
}
