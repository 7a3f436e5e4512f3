package render

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc/display"
	"wikitool/internal/page/element"
	"wikitool/internal/text/plain"
)

// rewriter writes one document's HTML anew, tag by tag.
type rewriter struct {
	*renderer
	doc *page.Document
	// prefix starts the ids of an embedded document, so that they do not clash with its host's.
	prefix string
	// links are those that the HTML of AsciiDoc names by number.
	links []display.Link
	// refs has the document's references by their destinations. It is filled on first use.
	refs map[string]page.Ref

	out strings.Builder
	// unended has the inline elements that the page never ends, and that must end with their block.
	unended []string
	// inLink is true within one, where there can be no other.
	inLink bool
	// skipsText is true in a link whose text has been replaced, and skipsLinkEnd in one that is left out.
	skipsText, skipsLinkEnd bool
}

func (w *rewriter) rewrite(unsafe string) string {
	for _, t := range tokensOf(unsafe) {
		isInline := plain.Among(t.Data, inlineTags)
		isKept := isInline || plain.Among(t.Data, blockTags) || plain.Among(t.Data, selfEndingTags)
		// Such a tag is one that a sentence speaks of, or a placeholder such as <b>.
		isMentioned := t.isUnpaired && t.Type == html.StartTagToken && len(t.Attr) == 0 && (isInline || !t.startsLine)
		if t.Type != html.TextToken && isKept && !isInline && t.Data != "br" {
			w.endInlines()
		}
		switch {
		case t.Type == html.TextToken:
			if !w.skipsText {
				w.out.WriteString(html.EscapeString(t.Data))
			}
		case plain.Among(t.Data, droppedTags), t.isUnpaired && t.Type == html.EndTagToken:
		case plain.Among(t.Data, mediaTags) && t.attribute("src") != "":
			w.embed(t)
		case plain.Among(t.Data, mediaTags) && (t.Type == html.EndTagToken || len(t.Attr) > 0):
		case t.Data == "input" && t.attribute("type") == "checkbox":
			w.checkbox(t)
		case !isKept, isMentioned:
			w.out.WriteString(html.EscapeString(t.raw))
		case t.Type == html.EndTagToken:
			w.end(t.Data)
		default:
			w.start(t, isInline)
		}
	}
	return w.out.String()
}

func (w *rewriter) checkbox(t token) {
	mark := " "
	if slices.ContainsFunc(t.Attr, func(a html.Attribute) bool { return a.Key == "checked" }) {
		mark = "x"
	}
	w.out.WriteString(element.Task(mark))
}

// endInlines ends those that the page does not, where a block starts or ends.
func (w *rewriter) endInlines() {
	for _, name := range slices.Backward(w.unended) {
		w.end(name)
	}
	w.unended = nil
}

func (w *rewriter) end(name string) {
	if name == "a" && w.skipsLinkEnd {
		w.skipsLinkEnd = false
		return
	}
	if name == "a" {
		w.inLink = false
		w.skipsText = false
	}
	w.out.WriteString("</" + name + ">")
}

// start writes a start tag with its ids and links made right. Which other attributes it keeps is for the policy to say.
func (w *rewriter) start(t token, isInline bool) {
	href := t.attribute("href")
	if t.Data == "a" && w.inLink && strings.HasPrefix(href, page.HashtagScheme) {
		w.skipsLinkEnd = true
		return
	}
	tag := html.Token{Type: html.StartTagToken, Data: t.Data}
	var to destination
	if t.Data == "a" && href != "" {
		to = w.resolve(href)
		tag.Attr = to.attributes()
		w.inLink = true
	}
	for _, a := range t.Attr {
		if a, ok := w.kept(t.Data, a); ok && !slices.ContainsFunc(tag.Attr, func(other html.Attribute) bool { return other.Key == a.Key }) {
			tag.Attr = append(tag.Attr, a)
		}
	}
	w.out.WriteString(tag.String())
	if to.title != "" {
		w.out.WriteString(html.EscapeString(to.title))
		w.skipsText = true
	}
	switch {
	case !t.isUnpaired:
	case t.Type == html.SelfClosingTagToken, t.Data == "a" && href == "":
		w.end(t.Data)
	case isInline:
		w.unended = append(w.unended, t.Data)
	}
}

// keptAttributes are those that the policy may allow. No other needs to be carried that far.
const keptAttributes = "align colspan data-callout data-language dir lang open reversed rowspan start title type valign width"

func (w *rewriter) kept(tag string, a html.Attribute) (html.Attribute, bool) {
	switch {
	case a.Key == "id", a.Key == "name" && tag == "a":
		return html.Attribute{Key: "id", Val: w.prefix + foldedBlockID(a.Val)}, !strings.HasPrefix(a.Val, ownIDPrefix)
	case a.Key == "class":
		a.Val = strings.Join(slices.DeleteFunc(strings.Fields(a.Val), func(class string) bool { return !plain.Among(class, classes) }), " ")
		return a, a.Val != ""
	}
	return a, plain.Among(a.Key, keptAttributes)
}

// foldedBlockID puts a ^id into lower case, since a link may name it in any. It leaves other anchors alone.
func foldedBlockID(anchor string) string {
	if strings.HasPrefix(anchor, "^") {
		return page.Fold(anchor)
	}
	return anchor
}
