package render

import (
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc"
	"wikitool/internal/page/markdown"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textfile"
)

// Prose gives the words that a reader sees of the lines of one file, for a snippet or a backlink.
type Prose struct {
	page  *page.Page
	text  string
	lines *textfile.Lines
	opts  page.Options
}

// NewProse returns that of a page, which was parsed from the text with those options.
func NewProse(p *page.Page, text string, opts page.Options) *Prose {
	return &Prose{page: p, text: text, lines: textfile.NewLines(text), opts: opts}
}

// Line returns the words of a line, with single spaces between them.
func (p *Prose) Line(n int) string { return p.part(n, 0, len(p.lines.Text(n))) }

// Sentence returns those of the sentence that holds a column of a line.
func (p *Prose) Sentence(n, column int) string {
	line := p.lines.Text(n)
	runes := []rune(line)
	offset := len(string(runes[:min(column-1, len(runes))]))
	end := len(line)
	if after := strings.Index(line[offset:], ". "); after >= 0 {
		end = offset + after + 1
	}
	return p.part(n, strings.LastIndex(line[:offset], ". ")+1, end)
}

var (
	// asciiDocOpening matches the marks of a heading, an item or a title, and all of a line that is not shown.
	asciiDocOpening = page.NewPattern("", `^(?:[=*.-]+ +|\.|//.*|:[\w!-]+:.*|\[.*\]$|(?:include|ifn?def|ifeval|endif)::.*|[-=*_.+|<']+$)`)
	// markdownEnding matches a block's id, the type of a listing, or a table's rule.
	markdownEnding = page.NewPattern("", "(?:^| )\\^[\\w-]+$|^(?:```|~~~).*|^[-|: ]+$")
	footnoteMark   = page.NewPattern("^", `\[\^[^\] ]+\]:?`)
)

// part returns the words between two offsets in a line.
func (p *Prose) part(n, from, to int) string {
	const longest = 16 << 10
	start := p.lines.Start(n)
	written := strings.TrimSpace(plain.Prefix(p.page.WithoutComments(p.text, page.Range{Start: start + from, End: start + to}), longest))
	words := written
	switch {
	case p.isInListing(n):
	case start < p.page.Body:
		words = strings.Trim(page.Prose(written), `-"' `)
	case page.SyntaxOf(p.page.Path) == page.AsciiDoc:
		words = asciidoc.PlainText(without(asciiDocOpening, written), p.page.Fields)
	default:
		words = markdown.PlainText(without(footnoteMark, without(markdownEnding, written)), p.opts)
	}
	if strings.HasPrefix(written, "|") {
		words = strings.ReplaceAll(strings.Trim(words, "| "), "|", " · ")
	}
	return strings.Join(strings.Fields(words), " ")
}

// isInListing reports whether a line is code, and not one of the delimiters around that.
func (p *Prose) isInListing(n int) bool {
	return slices.ContainsFunc(p.page.Blocks, func(b page.Block) bool {
		return b.Kind == page.CodeBlock && (b.Path == "" || b.Path == p.page.Path) && b.Line < n && n < b.Line+b.Lines-1
	})
}

func without(pattern page.Pattern, text string) string {
	var edits []page.Edit
	for m := range pattern.In(text) {
		edits = append(edits, page.Edit{Start: m.Start(0), End: m.End(0)})
	}
	return page.Apply(text, edits)
}
