package render

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"wikitool/internal/page"
	"wikitool/internal/text/plain"
)

// The elements that are kept, and those that are dropped without a trace. Any other, such as the <T> of List<T>, is shown as text.
const (
	keptTags = "p br hr h1 h2 h3 h4 h5 h6 ul ol li dl dt dd blockquote pre code em strong b i u s del ins sub sup kbd mark small span div " +
		"table thead tbody tfoot caption tr th td details summary figure figcaption a"
	droppedTags = "abbr article aside big center cite col colgroup font footer header nav nobr picture q samp section source time tt var wbr"
)

// sanitiser writes one document's HTML. Nothing of the page's own HTML is
// copied: each kept tag is written anew, and all else is escaped or dropped.
type sanitiser struct {
	*renderer
	doc *page.Document
	// prefix starts the ids of an embedded document, so that they do not clash with its host's.
	prefix string
	// open counts the elements that are open. A stray end tag must not close one around the article.
	open map[string]int
	// refs has the document's references by their destinations. It is filled on first use.
	refs map[string]page.Ref
}

func attributeOf(t html.Token, name string) (value string, ok bool) {
	i := slices.IndexFunc(t.Attr, func(a html.Attribute) bool { return a.Key == name })
	if i < 0 {
		return "", false
	}
	return t.Attr[i].Val, true
}

func (s *sanitiser) write(unsafe string) {
	lower := strings.ToLower(unsafe)
	at := 0
	hidden := false
	lastEnd := map[string]int{"script": strings.LastIndex(lower, "</script"), "style": strings.LastIndex(lower, "</style")}
	for z := html.NewTokenizer(strings.NewReader(unsafe)); z.Next() != html.ErrorToken; {
		raw := string(z.Raw())
		at += len(raw)
		switch t := z.Token(); {
		case hidden:
			hidden = t.Type != html.EndTagToken
		case t.Type == html.TextToken:
			s.out.WriteString(html.EscapeString(t.Data))
		case t.Type == html.CommentToken, t.Type == html.DoctypeToken, plain.Among(t.Data, droppedTags):
		case t.Type == html.EndTagToken && plain.Among(t.Data, keptTags):
			if s.open[t.Data] > 0 {
				s.open[t.Data]--
				s.out.WriteString("</" + t.Data + ">")
			}
		case t.Type == html.StartTagToken && lastEnd[t.Data] >= at:
			hidden = true
		case t.Data == "img":
			s.image(t)
		case t.Data == "input" && slices.Contains(t.Attr, html.Attribute{Key: "type", Val: "checkbox"}):
			box := "☐"
			if _, checked := attributeOf(t, "checked"); checked {
				box = "☑"
			}
			s.out.WriteString(`<span class="task">` + box + "</span>")
		case plain.Among(t.Data, keptTags):
			s.tag(t)
			if t.Data != "br" && t.Data != "hr" {
				s.open[t.Data]++
			}
		default:
			z.NextIsNotRawText()
			s.out.WriteString(html.EscapeString(raw))
		}
	}
	for _, name := range [...]string{"table", "a", "details", "div"} {
		s.out.WriteString(strings.Repeat("</"+name+">", s.open[name]))
	}
}

func (s *sanitiser) attribute(name, value string) {
	s.out.WriteString(" " + name + `="` + html.EscapeString(value) + `"`)
}

func (s *sanitiser) tag(t html.Token) {
	s.out.WriteString("<" + t.Data)
	for _, a := range t.Attr {
		switch {
		case a.Key == "href" && t.Data == "a":
			if address, _, ok := s.resolve(a.Val); !ok {
				s.attribute("class", "broken")
				s.attribute("title", "This link is broken")
			} else if address != "" {
				s.attribute("href", address)
			}
		case a.Key == "id", a.Key == "name" && t.Data == "a":
			s.attribute("id", s.prefix+a.Val)
		case plain.Among(a.Key, "title colspan rowspan start align"), a.Key == "class" && plain.Among(a.Val, "callout callout-title footnotes"):
			s.attribute(a.Key, a.Val)
		}
	}
	s.out.WriteString(">")
}
