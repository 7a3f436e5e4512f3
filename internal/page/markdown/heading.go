package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"wikitool/internal/page"
)

func (w *walker) heading(n *ast.Heading) {
	if w.page.InComment(w.base + n.Pos()) {
		// A forge shows it, so a link may name it.
		w.page.IDs = append(w.page.IDs, w.slugs.Slug(w.headingAsWritten(n)))
		return
	}
	title, anchor := w.titleAndAnchor(n)
	withComment := ""
	if span, ok := spanOf(n.Source()); ok && len(w.page.Comments) > 0 && strings.Contains(w.body[span.Start:span.Stop], commentMark) {
		withComment = w.slugs.Slug(w.headingAsWritten(n))
	}
	if n.Parent().Kind() != ast.KindDocument || w.onlyMarkdown {
		// A heading in a quote or a list can be linked to, but divides nothing.
		w.page.IDs = append(w.page.IDs, anchor)
		if withComment != "" {
			w.page.IDs = append(w.page.IDs, withComment)
		}
		return
	}
	first := w.lines.Line(w.base + n.Pos())
	last := first
	if span, ok := spanOf(n.Source()); ok && n.HeadingKind == ast.HeadingKindSetext {
		last = w.lines.Line(w.base+span.Stop-1) + 1
	}
	start := first
	// An empty anchor on the line above names this heading, and stays with it.
	if first > 1 && isEmptyAnchor(strings.TrimSpace(w.lines.Text(first-1))) {
		start--
	}
	w.page.Sections = append(w.page.Sections, page.Section{
		Level: n.Level, Title: strings.TrimSpace(title), Anchor: anchor, AnchorWithComment: withComment,
		Line: first, Start: w.lines.Start(start), Body: w.lines.Start(last + 1),
	})
}

// headingAsWritten returns the text of a heading with its comments, as a forge shows it.
func (w *walker) headingAsWritten(n *ast.Heading) string {
	blind := *w
	blind.page = &page.Page{}
	return strings.TrimSpace(blind.plainText(n))
}

// isEmptyAnchor reports whether a line is one HTML anchor with no text, such as <a id="x"></a>.
func isEmptyAnchor(line string) bool {
	isClosed := strings.HasSuffix(line, "></a>") || strings.HasSuffix(line, "/>")
	return strings.HasPrefix(line, "<a ") && isClosed && strings.Count(line, "<") <= 2
}

func (w *walker) titleAndAnchor(heading ast.Node) (title, anchor string) {
	title, id := splitCustomID(strings.Trim(w.plainText(heading), " \t"), w.opts.HeadingAttributes)
	if id != "" {
		return title, id
	}
	words := title
	if w.opts.Slugs.DropsDashes && strings.Contains(title, "--") {
		withoutDashes := strings.NewReplacer("---", "", "--", "").Replace
		words, _ = splitCustomID(w.textWith(heading, withoutDashes), w.opts.HeadingAttributes)
	}
	return title, w.slugs.Next(words)
}

// splitCustomID separates "Title {#id}", as docs sites write it. With anyAttributes, the braces may hold more, or no id.
func splitCustomID(title string, anyAttributes bool) (rest, id string) {
	open := strings.LastIndexByte(title, '{')
	if open < 0 || !strings.HasSuffix(title, "}") {
		return title, ""
	}
	list := strings.TrimLeft(title[open+1:len(title)-1], ": ")
	rest = strings.TrimSpace(title[:open])
	for word := range strings.FieldsSeq(list) {
		if id, ok := strings.CutPrefix(word, "#"); ok && id != "" {
			return rest, id
		}
		if id, ok := strings.CutPrefix(word, "id="); ok && anyAttributes {
			return rest, strings.Trim(id, `"'`)
		}
	}
	if anyAttributes && !strings.HasSuffix(title, "}}") && (strings.HasPrefix(list, ".") || strings.Contains(list, "=")) {
		return rest, ""
	}
	return title, ""
}

// plainText returns what a reader sees of a node's children.
func (w *walker) plainText(parent ast.Node) string {
	return w.textWith(parent, func(prose string) string { return prose })
}

// textWith is plainText, with a change to all that is not code.
func (w *walker) textWith(parent ast.Node, change func(prose string) string) string {
	var b strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() != ast.KindText && node.FirstChild() == nil && w.page.InComment(w.base+node.Pos()) {
			continue
		}
		switch n := node.(type) {
		case *ast.Text:
			b.WriteString(change(w.shownText(n)))
			if n.SoftLineBreak() || n.HardLineBreak() {
				b.WriteByte(' ')
			}
		case *ast.CodeSpan:
			b.WriteString(n.Value.Value(w.src))
		case *ast.AutoLink:
			b.WriteString(n.Label.Value(w.src))
		case *wikilink:
			b.WriteString(wikilinkLabel(w.body[n.start:n.end], w.opts))
		case *formula:
			b.WriteString(w.body[n.start:n.end])
		case *ast.Image:
		default:
			b.WriteString(w.textWith(n, change))
		}
	}
	return b.String()
}

// shownText returns the words of a node that are in no comment.
func (w *walker) shownText(n *ast.Text) string {
	if len(w.page.Comments) == 0 || n.Value.IsOwned() {
		return n.Value.Value(w.src)
	}
	span := n.Value.Index()
	shown := w.page.WithoutComments(w.source, page.Range{Start: w.base + span.Start, End: w.base + span.Stop})
	if len(shown) == span.Stop-span.Start {
		return n.Value.Value(w.src)
	}
	return shown
}

func wikilinkLabel(link string, opts page.Options) string {
	first, second, labelled := strings.Cut(link[2:len(link)-2], "|")
	if opts.Wikilinks == page.NameOnly {
		return link[2 : len(link)-2]
	}
	if labelled && opts.Wikilinks == page.TargetFirst {
		return strings.TrimSpace(second)
	}
	return strings.TrimSpace(strings.TrimSuffix(first, `\`))
}
