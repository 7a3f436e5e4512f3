package markdown

import (
	"html"
	"strings"

	"github.com/yuin/goldmark/v2/text"

	"wikitool/internal/page"
)

const space = " \t\r\n"

// html records the anchors, links and silencing comments in a run of raw HTML.
func (w *walker) html(span text.Index) {
	raw := w.body[:span.Stop]
	for at := span.Start; ; {
		i := strings.IndexByte(raw[at:], '<')
		if i < 0 {
			return
		}
		at += i
		if rest, ok := strings.CutPrefix(raw[at:], "<!--"); ok {
			comment, _, _ := strings.Cut(rest, "-->")
			if strings.Contains(comment, page.SilenceWord) {
				line := w.lines.Line(w.base + at)
				alone := strings.TrimSpace(w.lines.Text(line)) == "<!--"+comment+"-->"
				w.page.AddSilence(comment, line, alone)
			}
			w.listComment(comment, w.base+at+len("<!--"))
			w.literal(at+len("<!--"), at+len("<!--")+len(comment))
			at += len("<!--") + len(comment)
			continue
		}
		at = w.tag(raw, at)
	}
}

// tag reads the tag that opens at start, and returns the offset at which it stopped.
func (w *walker) tag(raw string, start int) int {
	at := start + 1
	until := func(stops string) string {
		n := strings.IndexAny(raw[at:], stops)
		if n < 0 {
			n = len(raw) - at
		}
		at += n
		return raw[at-n : at]
	}
	skipSpace := func() { at = len(raw) - len(strings.TrimLeft(raw[at:], space)) }
	element := strings.ToLower(until(space + "<>"))
	switch element {
	case "script", "style":
		return len(raw)
	case "code", "/code":
		w.inCodeTag = element == "code"
	case "h1", "h2", "h3", "h4", "h5", "h6":
		w.htmlHeading(raw[start:min(len(raw), start+maxLink)])
	}
	for skipSpace(); at < len(raw) && raw[at] != '>' && raw[at] != '<'; skipSpace() {
		name := strings.ToLower(until(space + "=<>"))
		skipSpace()
		if !strings.HasPrefix(raw[at:], "=") {
			continue
		}
		at++
		skipSpace()
		stops := space + ">"
		quoted := at < len(raw) && (raw[at] == '"' || raw[at] == '\'')
		if quoted {
			stops = raw[at : at+1]
			at++
		}
		value := until(stops)
		switch {
		case name == "id", name == "name":
			w.page.IDs = append(w.page.IDs, html.UnescapeString(value))
		case strings.HasPrefix(value, "{"): // an expression of MDX or of a template
		default:
			w.attribute(start, element+" "+name, text.Index{Start: at - len(value), Stop: at})
		}
		if quoted && at < len(raw) {
			at++
		}
	}
	return at
}

// attribute records the references in the value of an attribute, which is named with its element. Its tag opens at start.
func (w *walker) attribute(start int, name string, value text.Index) {
	switch name {
	case "a href":
		w.urlInHTML(start, value, 0)
	case "img src":
		w.urlInHTML(start, value, page.Embed)
	}
	if !w.opts.MediaInHTML {
		return
	}
	switch name {
	case "audio src":
		w.urlInHTML(start, value, 0)
	case "video src", "video poster", "source src":
		w.urlInHTML(start, value, page.Embed)
	case "img srcset", "source srcset":
		for m := range imageCandidate.In(w.body[value.Start:value.Stop]) {
			w.urlInHTML(start, text.Index{Start: value.Start + m.Start(1), Stop: value.Start + m.End(1)}, page.Embed|page.InSourceSet)
		}
	}
}

// imageCandidate matches a URL in a srcset, with the size that may follow it. A comma ends a URL only before a space.
var imageCandidate = page.NewPattern("", `([^\s,](?:\S*[^\s,])?)(?:,|\s[^,]*|$)`)

func (w *walker) urlInHTML(start int, span text.Index, flags page.RefFlags) {
	ref, isInternal := page.ParseURL(html.UnescapeString(strings.TrimSpace(w.body[span.Start:span.Stop])))
	if !isInternal {
		return
	}
	ref.Start = span.Start
	ref.End = span.Stop
	ref.Flags = flags | page.InHTML
	w.addRef(start, ref)
}

// htmlHeading records the anchor that GitHub gives the heading at the start of raw.
func (w *walker) htmlHeading(raw string) {
	inner, _, closed := strings.Cut(strings.ToLower(raw), "</h")
	var title strings.Builder
	for piece := range strings.SplitSeq(inner, "<") {
		_, words, _ := strings.Cut(piece, ">")
		title.WriteString(words)
	}
	if closed {
		w.page.IDs = append(w.page.IDs, w.slugs.Next(strings.TrimSpace(html.UnescapeString(title.String()))))
	}
}
