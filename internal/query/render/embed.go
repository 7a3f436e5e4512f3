package render

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"golang.org/x/net/html"

	"wikitool/internal/page"
)

// recordingTypes are those beyond page.MediaType that a browser plays. That list is kept short, because the gates go by it.
var recordingTypes = map[string]string{
	".3gp": "audio/3gpp", ".aac": "audio/aac", ".flac": "audio/flac", ".m4a": "audio/mp4", ".oga": "audio/ogg", ".ogg": "audio/ogg", ".opus": "audio/ogg",
	".wav": "audio/wav", ".m4v": "video/mp4", ".mkv": "video/x-matroska", ".mov": "video/quicktime", ".ogv": "video/ogg",
}

// MediaType returns the type of an attachment that is an image, a recording or a PDF, by its name, or "".
func MediaType(name string) string {
	return cmp.Or(page.MediaType(name), recordingTypes[strings.ToLower(path.Ext(name))])
}

// sizeInLabel matches the size, such as 100 or 100x50, that Obsidian takes from the end of a label.
var sizeInLabel = page.NewPattern("", `(?:^|\|) *(\d+)(?:x(\d+))? *$`)

// embed writes a picture, a player, an embedded page, or a link to what cannot be shown.
func (w *rewriter) embed(t token) {
	src := t.attribute("src")
	label := t.attribute("alt")
	width := t.attribute("width")
	height := t.attribute("height")
	to := w.resolve(src)
	if m, ok := sizeInLabel.First(label); ok && to.part == nil && width == "" {
		label = label[:m.Start(0)]
		width = m.Text(1)
		height = m.Text(2)
	}
	label = html.EscapeString(cmp.Or(label, w.nameOf(src, to)))
	source := ` src="` + html.EscapeString(to.address) + `"` + sizeAttribute("width", width) + sizeAttribute("height", height)
	link := `href="` + html.EscapeString(to.address) + `">` + label + "</a>"
	switch kind, _, _ := strings.Cut(MediaType(string(to.file)), "/"); {
	case to.isBroken:
		w.out.WriteString(`<span class="broken" title="` + to.whatIsMissing() + `">` + label + "</span>")
	case kind == "image":
		w.out.WriteString(`<img loading="lazy" alt="` + label + `"` + source + ">")
	case to.address == "", w.inLink:
		w.out.WriteString(label)
	case kind == "audio", kind == "video":
		w.out.WriteString("<" + kind + ` controls preload="metadata" title="` + label + `"` + source + "></" + kind + ">")
	case to.isEmbeddable && w.mayEmbed(*to.part):
		w.out.WriteString(`<div class="embed"><a ` + link + w.embeddedPage(*to.part) + "</div>")
	case to.part != nil, to.file != "":
		w.out.WriteString("<a " + link)
	default:
		// A remote image would tell its host who is reading, so it is only linked.
		w.out.WriteString(`<a class="remote" ` + link)
	}
}

func sizeAttribute(name, size string) string {
	if size == "" {
		return ""
	}
	return " " + name + `="` + html.EscapeString(strings.TrimSuffix(size, "px")) + `"`
}

// nameOf returns the label of an embed that its writer gave none.
func (w *rewriter) nameOf(src string, to destination) string {
	ref, _ := w.reference(src)
	return path.Base(cmp.Or(string(to.file), ref.Target, src))
}

func (w *rewriter) embeddedPage(p part) string {
	d := w.reader.Document(p.page)
	w.embeds++
	w.embedded += len(d.Text)
	// What could be rendered is shown, under its link.
	balanced, _ := w.render(p, d, fmt.Sprintf("embed%d-", w.embeds))
	return balanced
}
