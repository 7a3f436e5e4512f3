package markdown

import (
	"strings"

	"wikitool/internal/page"
)

// Label is a place that defines or may use a footnote, such as [^1], or a reference link, such as [site].
// A label holds for one page, so text that goes to another must take its definitions along.
type Label struct {
	// Key is the same for all the labels that match. A footnote's starts with "^".
	Key string
	// Range encloses the label with its brackets.
	page.Range
	// Definition encloses the whole lines of one. It is empty for a use.
	Definition page.Range

	// isText is true if it is also the link's text, as in [site] and [site][].
	isText bool
}

// IsDefinition reports whether the label is being defined.
func (l Label) IsDefinition() bool { return l.Definition.End > 0 }

// WithSuffix returns the edit of the page's text that makes the label another, and changes nothing that a reader sees.
func (l Label) WithSuffix(text, suffix string) page.Edit {
	if !l.isText {
		return page.Edit{Start: l.End - 1, End: l.End - 1, Text: suffix}
	}
	edit := page.Edit{Start: l.End, End: l.End, Text: text[l.Start:l.End-1] + suffix + "]"}
	if strings.HasPrefix(text[l.End:], "[]") {
		edit.End += len("[]")
	}
	return edit
}

var bracketed = page.NewPattern("[", `\[((?:[^\[\]\\\n]|\\.|\n[^\[\]\\\r\n]){1,999})\]`)

// Labels returns those of a page from [Scan], in order.
func Labels(scan *page.Scan) []Label {
	var labels []Label
	var definition page.Range
	for m := range scan.OutsideCode(bracketed) {
		l := Label{Key: page.Fold(strings.Join(strings.Fields(m.Text(1)), " ")), Range: page.Range{Start: m.Start(0), End: m.End(0)}}
		before := scan.Text[:l.Start]
		after := scan.Text[l.End:]
		line := scan.Lines.Line(l.Start)
		indent := before[scan.Lines.Start(line):]
		isWikilink := strings.HasSuffix(before, "[") && strings.HasPrefix(after, "]")
		isOnlyText := strings.HasPrefix(after, "(") || strings.HasPrefix(after, "[") && !strings.HasPrefix(after, "[]") && !strings.HasPrefix(after, "[^")
		switch {
		case l.Key == "", isWikilink, strings.HasSuffix(before, `\`):
			continue
		case strings.HasPrefix(after, ":") && len(indent) < 4 && strings.Trim(indent, " ") == "" && !definition.Has(l.Start):
			definition = page.Range{Start: scan.Lines.Start(line), End: scan.Lines.Start(lastLineOfDefinition(scan, l, line) + 1)}
			l.Definition = definition
		case strings.HasPrefix(l.Key, "^"):
		case isOnlyText:
			continue
		default:
			l.isText = !strings.HasSuffix(before, "]")
		}
		labels = append(labels, l)
	}
	return labels
}

// lastLineOfDefinition goes on through indented lines and, for a footnote, through its paragraphs.
func lastLineOfDefinition(scan *page.Scan, l Label, first int) int {
	isFootnote := strings.HasPrefix(l.Key, "^")
	last := first
	for n := first + 1; n <= scan.Lines.Count(); n++ {
		line := scan.Lines.Text(n)
		words := strings.TrimSpace(line)
		isIndented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
		// A link's definition cannot interrupt a footnote's paragraph.
		startsAnother := strings.HasPrefix(words, "[") && strings.Contains(words, "]:") && (!isFootnote || strings.HasPrefix(words, "[^"))
		switch {
		case words == "" && isFootnote:
		case words == "", startsAnother && !isIndented:
			return last
		case isIndented, n == last+1 && line[0] == ' ', n == last+1 && isFootnote && !strings.ContainsAny(words[:1], "#>-*+|`<"):
			last = n
		default:
			return last
		}
	}
	return last
}
