package web

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"wikitool/internal/asciidoc"
	"wikitool/internal/corpus"
	"wikitool/internal/links"
	"wikitool/internal/markdown"
	"wikitool/internal/page"
)

// renderer turns a page into HTML that is safe to serve. Nothing of the page's
// own HTML is copied: each allowed tag is written anew, and all else is escaped or dropped.
type renderer struct {
	graph  *links.Graph
	reader *corpus.Reader
	out    strings.Builder
	// embeds counts the pages that have been put into this one.
	embeds int
}

const maxEmbeds = 20

func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

// render writes a document, or with a section, only that.
func (r *renderer) render(d *page.Document, section int, nested bool) error {
	if page.SyntaxOf(d.Path) == page.AsciiDoc {
		r.sanitise(d, asciidoc.Render(d), nested)
		return nil
	}
	text := d.Text[d.Body:]
	if section != page.NoSection {
		text = d.Text[d.Sections[section].Start:d.SectionEnd(section)]
	}
	unsafe, err := markdown.Render(text, r.graph.Snapshot.Config.ParseOptions())
	r.sanitise(d, unsafe, nested)
	return err
}

func (r *renderer) sanitise(d *page.Document, unsafe string, nested bool) {
	const allowed = "p br hr h1 h2 h3 h4 h5 h6 ul ol li dl dt dd blockquote pre code em strong b i u s del ins sub sup kbd mark small span div " +
		"table thead tbody tr th td details summary figure figcaption a"
	// A stray end tag must not close the site's own elements.
	open := map[string]int{}
	hidden := false
	for z := html.NewTokenizer(strings.NewReader(unsafe)); z.Next() != html.ErrorToken; {
		t := z.Token()
		attr := func(name string) (string, bool) {
			i := slices.IndexFunc(t.Attr, func(a html.Attribute) bool { return a.Key == name })
			if i < 0 {
				return "", false
			}
			return t.Attr[i].Val, true
		}
		switch {
		case t.Type == html.TextToken:
			if !hidden {
				r.out.WriteString(html.EscapeString(t.Data))
			}
		case t.Type == html.EndTagToken:
			if hidden = false; open[t.Data] > 0 {
				open[t.Data]--
				r.out.WriteString("</" + t.Data + ">")
			}
		case t.Type != html.StartTagToken && t.Type != html.SelfClosingTagToken:
		case t.Data == "img":
			src, _ := attr("src")
			alt, _ := attr("alt")
			r.image(d, src, alt, nested)
		case t.Data == "input":
			box := "☐"
			if _, checked := attr("checked"); checked {
				box = "☑"
			}
			r.out.WriteString(`<span class="task">` + box + "</span>")
		case among(t.Data, allowed):
			if r.tag(d, t); t.Data != "br" && t.Data != "hr" {
				open[t.Data]++
			}
		default:
			hidden = t.Data == "script" || t.Data == "style"
		}
	}
	for _, name := range [...]string{"table", "a", "details", "div"} {
		r.out.WriteString(strings.Repeat("</"+name+">", open[name]))
	}
}

func (r *renderer) attribute(name, value string) {
	r.out.WriteString(" " + name + `="` + html.EscapeString(value) + `"`)
}

func (r *renderer) tag(d *page.Document, t html.Token) {
	r.out.WriteString("<" + t.Data)
	for _, a := range t.Attr {
		switch {
		case a.Key == "href" && t.Data == "a":
			if address, _, ok := r.resolve(d, a.Val); !ok {
				r.attribute("class", "broken")
				r.attribute("title", "This link is broken")
			} else if address != "" {
				r.attribute("href", address)
			}
		case a.Key == "name" && t.Data == "a":
			r.attribute("id", a.Val)
		case among(a.Key, "id title colspan rowspan start align"), a.Key == "class" && among(a.Val, "callout callout-title footnotes"):
			r.attribute(a.Key, a.Val)
		}
	}
	r.out.WriteString(">")
}

// resolve returns where a link goes on this site, or "" for one that cannot be followed, and false for a broken one.
func (r *renderer) resolve(d *page.Document, written string) (address string, edge links.Edge, ok bool) {
	edge.Page = links.NoPage
	ref, internal := page.ParseURL(strings.TrimSpace(written))
	if escaped, isWikilink := strings.CutPrefix(written, markdown.WikilinkScheme); isWikilink {
		link, _ := url.QueryUnescape(escaped)
		if len(link) < len("[[x]]") || !strings.HasPrefix(link, "[[") || !strings.HasSuffix(link, "]]") {
			return "", edge, false
		}
		ref, internal = page.ParseWikilink(link, r.graph.Snapshot.Config.ParseOptions())
	}
	if !internal {
		if u, err := url.Parse(written); err == nil && among(u.Scheme, "http https mailto") {
			address = u.String()
		}
		return address, edge, true
	}
	if ref.Target == "" && strings.HasPrefix(ref.Fragment, "fn") && strings.Contains(ref.Fragment, ":") {
		return "#" + ref.Fragment, edge, true // a footnote
	}
	switch edge = r.graph.Follow(d.Path, ref); {
	case edge.Page != links.NoPage:
		target := r.graph.Pages[edge.Page]
		i, found := r.graph.Anchors(edge.Page).Find(ref.Fragment)
		if found && i != page.NoSection && ref.Fragment != "" {
			ref.Fragment = target.Sections[i].Anchor
		}
		return pageURL(target.Path, ref.Fragment), edge, found || ref.Fragment == "" || ref.Fragment == "top"
	case !edge.Found() || strings.HasPrefix(edge.File, "../"):
		return "", edge, edge.Match != links.Broken
	case edge.Match == links.Folder:
		return pageURL(edge.File, ""), edge, true
	}
	return fileURL(edge.File), edge, true
}

func (r *renderer) image(d *page.Document, src, alt string, nested bool) {
	address, edge, ok := r.resolve(d, src)
	label := html.EscapeString(cmp.Or(alt, path.Base(src)))
	switch {
	case !ok:
		r.out.WriteString(`<a class="broken" title="This file is missing">` + label + "</a>")
	case address == "":
		r.out.WriteString(label)
	case strings.HasPrefix(address, "/file/") && strings.HasPrefix(page.MediaType(edge.File), "image/"):
		r.out.WriteString(`<img loading="lazy" alt="` + label + `" src="` + html.EscapeString(address) + `">`)
	case edge.Page != links.NoPage && !nested && r.embeds < maxEmbeds:
		r.embeds++
		inner, section := r.reader.Document(edge.Page), page.NoSection
		if u, err := url.Parse(address); err == nil && u.Fragment != "" {
			section = slices.IndexFunc(inner.Sections, func(s page.Section) bool { return s.Anchor == u.Fragment })
		}
		r.out.WriteString(`<div class="embed"><a href="` + html.EscapeString(address) + `">` + label + "</a>")
		_ = r.render(inner, section, true) // what could be rendered is shown, under its link
		r.out.WriteString("</div>")
	default:
		// A remote image would tell its host who is reading, so it is only linked.
		r.out.WriteString(`<a class="remote" href="` + html.EscapeString(address) + `">` + label + "</a>")
	}
}
