package display

import (
	"cmp"
	"strconv"
	"strings"

	"wikitool/internal/page/asciidoc/inline"
	"wikitool/internal/page/element"
)

// These give the attribute "type" of an ordered list.
var (
	typeOfStyle = map[string]string{"arabic": "1", "decimal": "1", "loweralpha": "a", "lowerroman": "i", "upperalpha": "A", "upperroman": "I"}
	typeOfSign  = map[string]string{"..": "a", "...": "i", "....": "A", ".....": "I", "a.": "a", "i)": "i", "A.": "A", "I)": "I"}
)

func (w *writer) list(b *block) {
	switch {
	case b.list.kind == description && b.Style != "qanda":
		w.descriptions(b)
	case b.list.kind == unordered:
		w.write("<ul>")
		w.items(b)
		w.write("</ul>")
	default:
		start := b.Get("start")
		if start == "" && b.list.start > 1 {
			start = strconv.Itoa(b.list.start)
		}
		w.write("<ol", attribute("type", cmp.Or(typeOfStyle[b.Style], typeOfSign[b.list.sign])), attribute("start", start))
		if b.HasOption("reversed") {
			w.write(" reversed")
		}
		w.write(">")
		w.items(b)
		w.write("</ol>")
	}
}

func (w *writer) items(b *block) {
	for _, it := range b.list.items {
		w.write("<li>")
		for _, question := range it.terms {
			w.write("<p><em>", w.convert(question, inline.Normal, it.line), "</em></p>")
		}
		box := ""
		text := it.text
		for _, mark := range [...]string{" ", "x", "*"} {
			if rest, ok := strings.CutPrefix(it.text, "["+mark+"] "); ok && b.list.kind == unordered {
				box = element.Task(mark)
				text = rest
			}
		}
		w.itemContent(it, box, text)
		w.write("</li>\n")
	}
}

func (w *writer) descriptions(b *block) {
	w.write("<dl>")
	for _, it := range b.list.items {
		for _, term := range it.terms {
			w.write("<dt>", w.convert(term, inline.Normal, it.line), "</dt>")
		}
		w.write("<dd>")
		w.itemContent(it, "", it.text)
		w.write("</dd>\n")
	}
	w.write("</dl>")
}

func (w *writer) itemContent(it *item, boxHTML, text string) {
	if text != "" {
		w.write("<p>", boxHTML, w.prose(text, inline.Normal, it.line), "</p>")
	}
	w.blocks(it.blocks)
}
