package display

import (
	"strings"

	"wikitool/internal/page/asciidoc"
	"wikitool/internal/page/asciidoc/attrlist"
)

type kind uint8

const (
	paragraph kind = iota
	heading
	byline
	listing
	verse
	passthrough
	// unknown is shown as source.
	unknown
	rule
	// entry sets an attribute in a cell.
	entry

	image
	video
	audio

	admonition
	example
	sidebar
	quote
	open

	list
	table
)

// metadata is what the lines above a block say of it.
type metadata struct {
	attrlist.Block
	// title is as it is written, and label is the text for a cross-reference to the block.
	title, label string
}

// block is a node of the tree. Its kind says which of the last fields it has.
type block struct {
	kind kind
	metadata
	// line is the first one after the metadata.
	line asciidoc.Line

	// text is the content of a block that holds no others, or a macro's target.
	text string
	// name is a listing's language, an admonition's type, an entry's attribute, or what an unknown block is.
	name     string
	children []*block
	heading  asciidoc.Heading
	list     *listBlock
	table    *tableBlock
}

func joined(lines []asciidoc.Line) string {
	var b strings.Builder
	for i, line := range lines {
		if i > 0 {
			b.WriteByte('\n')
		}
		b.WriteString(line.Text)
	}
	return b.String()
}

// withoutIndent takes from each line the indent that all of them have.
func withoutIndent(text string) string {
	lines := strings.Split(text, "\n")
	least := len(text)
	for _, line := range lines {
		if line != "" {
			least = min(least, len(line)-len(strings.TrimLeft(line, " \t")))
		}
	}
	for i, line := range lines {
		lines[i] = line[min(least, len(line)):]
	}
	return strings.Join(lines, "\n")
}

func isComment(text string) bool {
	return strings.HasPrefix(text, "//") && !strings.HasPrefix(text, "///")
}

func isIndented(text string) bool {
	return strings.HasPrefix(text, " ") || strings.HasPrefix(text, "\t")
}

// isBracketed reports whether a line is a block's anchor or its attribute list.
func isBracketed(text string) bool {
	_, _, isAnchor := asciidoc.BlockAnchorIn(text)
	return isAnchor || asciidoc.IsAttributeList(text)
}
