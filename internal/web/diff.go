package web

import (
	"html/template"
	"strconv"
	"strings"

	"wikitool/internal/text/disguise"
	"wikitool/internal/text/textdiff"
	"wikitool/wiki"
)

// hunksHTML shows hunks, each with its number beside the line of its first change.
func hunksHTML(hunks []textdiff.Hunk) template.HTML {
	var b strings.Builder
	for _, hunk := range hunks {
		spans := hunk.Spans
		if len(spans) > 0 && spans[0].Op == textdiff.Same {
			if context, rest, ok := strings.Cut(spans[0].Text, "\n"); ok {
				b.WriteString(`<p class="hunk context">` + escaped(context) + "</p>")
				spans = append([]textdiff.Span{{Op: textdiff.Same, Text: rest}}, spans[1:]...)
			}
		}
		b.WriteString(`<p class="hunk" data-line="` + strconv.Itoa(hunk.Line) + `">` + string(spansHTML(spans)) + "</p>")
	}
	return template.HTML(b.String())
}

// historyHTML is hunksHTML for the public type.
func historyHTML(hunks []wiki.Hunk) template.HTML {
	converted := make([]textdiff.Hunk, len(hunks))
	for i, hunk := range hunks {
		converted[i].Line = hunk.Line
		for _, span := range hunk.Spans {
			converted[i].Spans = append(converted[i].Spans, textdiff.Span{Op: textdiff.Op(span.Op), Text: span.Text})
		}
	}
	return hunksHTML(converted)
}

func spansHTML(spans []textdiff.Span) template.HTML {
	var b strings.Builder
	for _, span := range spans {
		text := escaped(span.MarkedText())
		switch {
		case span.Moved != nil:
			b.WriteString(`<i class="moved">` + escaped(span.MoveNote()) + "</i>\n")
		case span.Op == textdiff.Added:
			b.WriteString("<ins>" + text + "</ins>")
		case span.Op == textdiff.Removed:
			b.WriteString("<del>" + text + "</del>")
		default:
			b.WriteString(text)
		}
	}
	return template.HTML(b.String())
}

func escaped(text string) string { return template.HTMLEscapeString(disguise.Reveal(text)) }
