package render

import (
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc/display"
	"wikitool/internal/page/fields"
	"wikitool/internal/page/markdown"
	"wikitool/internal/query/links"
	"wikitool/internal/text/plain"
)

// Field returns the value of one of a document's fields as HTML, with its links and its nested keys.
func Field(graph *links.Graph, d *page.Document, field fields.Value) string {
	w := &fieldWriter{rewriter: &rewriter{renderer: &renderer{graph: graph}, doc: d}, holdsTags: plain.Among(strings.ToLower(field.Key), "tags tag")}
	balanced, _ := balance(w.rewrite(w.value(field))) // fields nest less deeply than the parser goes
	return policy().Sanitize(balanced)
}

type fieldWriter struct {
	*rewriter
	holdsTags bool
}

func (w *fieldWriter) value(v fields.Value) string {
	var items []string
	switch v.Kind {
	case fields.Map:
		for _, item := range v.Items {
			items = append(items, "<dt>"+html.EscapeString(item.Key)+"</dt><dd>"+w.value(item)+"</dd>")
		}
		return "<dl>" + strings.Join(items, "") + "</dl>"
	case fields.List:
		for _, item := range v.Items {
			items = append(items, w.value(item))
		}
		return strings.ReplaceAll(strings.Join(items, ", "), "</dl>, ", "</dl>")
	}
	return w.scalar(v)
}

var linkInText = page.NewPattern("", `(\[\[[^\[\]\n]+\]\])|\[([^\[\]\n]+)\]\(([^()\s]+)\)|(https?://[^\s<>]*[^\s<>.,;:!?)])`)

func linkTo(address, label string) string {
	return `<a href="` + html.EscapeString(address) + `">` + html.EscapeString(label) + "</a>"
}

func (w *fieldWriter) scalar(v fields.Value) string {
	if tag := strings.TrimPrefix(v.Text, "#"); w.holdsTags && markdown.IsTag(tag) {
		return linkTo(page.HashtagScheme+url.QueryEscape(tag), v.Text)
	}
	for _, ref := range w.doc.Refs {
		if !ref.Has(page.InField) {
			break
		}
		// A source may as well be free text, so one that names no file is not broken.
		if link := (display.Link{From: w.doc.Path, Ref: ref}); ref.Kind == page.Source && ref.String() == v.Text && w.follow(link).address != "" {
			w.links = append(w.links, link)
			return linkTo(page.RefScheme+strconv.Itoa(len(w.links)-1), v.Text)
		}
	}
	var b strings.Builder
	done := 0
	for m := range linkInText.In(v.Text) {
		b.WriteString(html.EscapeString(v.Text[done:m.Start(0)]))
		done = m.End(0)
		if wikilink := m.Text(1); wikilink != "" {
			b.WriteString(markdown.WikilinkHTML(wikilink, false, w.graph.Snapshot.ParseOptions(w.doc.Path)))
		} else {
			b.WriteString(linkTo(m.Text(3)+m.Text(4), m.Text(2)+m.Text(4)))
		}
	}
	return b.String() + html.EscapeString(v.Text[done:])
}
