package display

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc"
	"wikitool/internal/page/asciidoc/inline"
	"wikitool/internal/page/element"
	"wikitool/internal/text/relpath"
)

// writer turns a tree of blocks into HTML.
type writer struct {
	out strings.Builder
	// part is the catalog of the file that is shown, and book that of the book which has it.
	book, part *catalog
	file       relpath.Wiki

	links       []Link
	footnotes   []string
	footnoteIDs map[string]int
	local       map[string]localValue
	// allowance is what attributes and the titles of cross-references may still add.
	allowance int
}

func (w *writer) write(pieces ...string) {
	for _, piece := range pieces {
		w.out.WriteString(piece)
	}
}

// attribute returns one of HTML with the space before it, or nothing for an empty value.
func attribute(name, value string) string {
	if value == "" {
		return ""
	}
	return " " + name + `="` + html.EscapeString(value) + `"`
}

func (w *writer) convert(text string, subs inline.Subs, line asciidoc.Line) string {
	return inline.Convert(text, subs, place{writer: w, line: line})
}

// prose converts the text of a paragraph, an item or a cell.
func (w *writer) prose(text string, subs inline.Subs, line asciidoc.Line) string {
	if _, isOn := w.book.source.Attribute("hardbreaks-option", line.Index); isOn {
		subs |= inline.HardBreaks
	}
	return w.convert(text, subs, line)
}

// subs returns the substitutions of a block whose kind has the usual ones.
func (b *block) subs(usual inline.Subs) inline.Subs {
	if list, ok := b.Lookup("subs"); ok {
		usual = usual.With(list)
	}
	if b.HasOption("hardbreaks") {
		usual |= inline.HardBreaks
	}
	return usual
}

// titleOf returns the HTML of a block's title, with its number.
func (w *writer) titleOf(b *block) string {
	if b.title == "" {
		return ""
	}
	return w.convert(w.book.captions[b.line.Index], inline.SpecialCharacters|inline.Attributes, b.line) + w.convert(b.title, inline.Normal, b.line)
}

func (w *writer) title(b *block) {
	if b.title != "" {
		w.write(`<div class="title">`, w.titleOf(b), "</div>")
	}
}

func (w *writer) blocks(blocks []*block) {
	for _, b := range blocks {
		w.block(b)
		w.write("\n")
	}
}

func (w *writer) block(b *block) {
	if b.ID != "" && b.kind != heading {
		w.write("<span", attribute("id", b.ID), "></span>")
	}
	switch b.kind {
	case heading:
		fmt.Fprintf(&w.out, "<h%d%s>%s</h%[1]d>", min(b.heading.Level+1, 6), attribute("id", b.ID), w.titleOf(b))
	case entry:
		w.local[b.name] = localValue{value: w.book.expand(b.text, b.line), index: b.line.Index}
	case byline:
		w.write(`<div class="byline">`, w.convert(b.text, inline.Normal, b.line), "</div>")
	case image, video, audio:
		w.media(b)
	case admonition:
		w.admonition(b)
	case example, sidebar, open:
		w.box(b)
	case table:
		w.table(b)
	default:
		w.title(b)
		w.content(b)
	}
}

// content writes a block that has its title above it.
func (w *writer) content(b *block) {
	switch b.kind {
	case paragraph:
		w.write("<p", attribute("class", strings.Join(b.Roles, " ")), ">", w.prose(b.text, b.subs(inline.Normal), b.line), "</p>")
	case listing:
		w.listing(b)
	case passthrough:
		w.write(w.convert(b.text, b.subs(inline.None), b.line))
	case unknown:
		w.write(element.Source(b.name, b.text))
	case rule:
		w.write("<hr>")
	case quote, verse:
		w.quote(b)
	case list:
		w.list(b)
	}
}

func (w *writer) media(b *block) {
	at := place{writer: w, line: b.line}
	w.write("<figure>")
	switch host := b.At(0); {
	case b.kind == image:
		w.write(inline.Image(b.text, b.List, at))
	case host == "youtube":
		w.write("<a", attribute("href", "https://www.youtube.com/watch?v="+b.text), ">Video on YouTube</a>")
	case host == "vimeo":
		w.write("<a", attribute("href", "https://vimeo.com/"+b.text), ">Video on Vimeo</a>")
	default:
		// What an embedded file is, its name tells.
		w.write("<img", attribute("src", at.Address("image", b.text)), attribute("alt", b.text), ">")
	}
	if b.title != "" {
		w.write("<figcaption>", w.titleOf(b), "</figcaption>")
	}
	w.write("</figure>")
}

func (w *writer) admonition(b *block) {
	name := strings.ToLower(b.name)
	label, _ := place{writer: w, line: b.line}.Attribute(name + "-caption")
	callout := element.Callout{Kind: name}
	w.write(callout.Start(), html.EscapeString(cmp.Or(b.Get("caption"), label, b.name)), callout.Body())
	w.title(b)
	w.blocks(b.children)
	w.write(callout.End())
}

func (w *writer) box(b *block) {
	if b.HasOption("collapsible") {
		start := "<details>"
		if b.HasOption("open") {
			start = "<details open>"
		}
		w.write(start, "<summary>", cmp.Or(w.titleOf(b), "Details"), "</summary>")
		w.blocks(b.children)
		w.write("</details>")
		return
	}
	w.write("<div", attribute("class", map[kind]string{example: "example", sidebar: "sidebar"}[b.kind]), ">")
	w.title(b)
	w.blocks(b.children)
	w.write("</div>")
}

func (w *writer) quote(b *block) {
	w.write("<blockquote>")
	if b.kind == verse {
		w.write(`<pre class="verse">`, w.convert(b.text, b.subs(inline.Normal), b.line), "</pre>")
	}
	w.blocks(b.children)
	credits := slices.DeleteFunc([]string{cmp.Or(b.Get("attribution"), b.At(1)), cmp.Or(b.Get("citetitle"), b.At(2))}, isBlank)
	if len(credits) > 0 {
		w.write(`<div class="attribution">— `, w.convert(strings.Join(credits, ", "), inline.Normal, b.line), "</div>")
	}
	w.write("</blockquote>")
}

var (
	// calloutMarks matches the numbers that end a line of a listing.
	calloutMarks = page.NewPattern(">", `(?m)((?:\\?<(?:!--)?(?:\d+|\.)(?:--)?> ?)+)$`)
	calloutMark  = page.NewPattern(">", `(\\?)<(?:!--)?(\d+|\.)(?:--)?>`)
)

func (w *writer) listing(b *block) {
	text := strings.Trim(b.text, "\n")
	if b.Get("indent") == "0" {
		text = withoutIndent(text)
	}
	subs := b.subs(inline.Verbatim)
	w.write(element.ListingStart(b.name))
	done := 0
	count := 0
	for marks := range calloutMarks.In(text) {
		if subs&inline.Callouts == 0 {
			break
		}
		w.write(w.convert(text[done:marks.Start(1)], subs, b.line))
		done = marks.End(0)
		for m := range calloutMark.In(marks.Text(1)) {
			if m.Text(1) != "" {
				w.write(html.EscapeString(m.Text(0)[1:]))
				continue
			}
			count++
			w.write(`<b class="conum">(`, strings.Replace(m.Text(2), ".", fmt.Sprint(count), 1), ")</b>")
		}
	}
	w.write(w.convert(text[done:], subs, b.line), element.ListingEnd)
}
