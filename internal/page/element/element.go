// Package element writes the pieces of HTML that look the same in every syntax.
//
// Parameters that are named as HTML are put in as they are. All others are text, and are escaped.
package element

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"
)

// Source returns text that is not understood, or cannot be drawn, as it was written and under a label that says what it is.
func Source(what, text string) string {
	return `<figure class="source"><figcaption>` + html.EscapeString(what) + ", shown as source</figcaption><pre>\n" + html.EscapeString(text) + "</pre></figure>"
}

// Math returns a formula within a line, as it was written. The style sheet labels it.
func Math(formula string) string {
	return `<code class="math" title="Math, shown as source">` + html.EscapeString(formula) + "</code>"
}

// drawnLanguages are those of listings that other programs turn into a picture or a table.
var drawnLanguages = map[string]string{
	"mermaid": "Mermaid diagram", "plantuml": "PlantUML diagram", "graphviz": "Graphviz diagram", "ditaa": "Ditaa diagram",
	"math": "Math", "stem": "Math", "latexmath": "Math", "asciimath": "Math",
	"query": "Obsidian search", "base": "Obsidian base", "dataview": "Dataview query", "dataviewjs": "Dataview script",
}

// Drawn returns the label for a listing in a language that is meant to be drawn, or "" for one that is meant to be read.
func Drawn(language string) string { return drawnLanguages[strings.ToLower(language)] }

// ListingStart returns what comes before the code of a listing. The language may be "".
func ListingStart(language string) string {
	if language == "" {
		return "<pre><code>"
	}
	return `<pre data-language="` + html.EscapeString(language) + `"><code>`
}

// ListingEnd comes after the code of a listing.
const ListingEnd = "</code></pre>"

// Text returns the words in some HTML.
func Text(markup string) string {
	var b strings.Builder
	for z := html.NewTokenizer(strings.NewReader(markup)); ; {
		switch z.Next() {
		case html.ErrorToken:
			return b.String()
		case html.TextToken:
			b.Write(z.Text())
		}
	}
}

// Task returns the box of a list's item. The mark is what stands between its brackets.
func Task(mark string) string {
	switch mark {
	case " ":
		return `<span class="task">☐</span> `
	case "x", "X", "*":
		return `<span class="task">☑</span> `
	}
	// Obsidian takes any mark for done. Its writers mean something by each, so the box shows it.
	return `<span class="task marked">` + html.EscapeString(mark) + "</span> "
}

// Folding says whether a callout can be closed.
type Folding uint8

// The choices.
const (
	Fixed Folding = iota
	StartsOpen
	StartsClosed
)

// Callout is a box that sets a note or a warning apart.
type Callout struct {
	// Kind chooses the colour and the sign.
	Kind    string
	Folding Folding
}

// Start returns what comes before the title.
func (c Callout) Start() string {
	attributes := ` class="callout" data-callout="` + html.EscapeString(strings.ToLower(c.Kind)) + `"`
	switch c.Folding {
	case StartsOpen:
		return "<details open" + attributes + `><summary class="callout-title">`
	case StartsClosed:
		return "<details" + attributes + `><summary class="callout-title">`
	}
	return "<div" + attributes + `><div class="callout-title">`
}

// Body returns what comes between the title and the content.
func (c Callout) Body() string {
	if c.Folding == Fixed {
		return "</div>"
	}
	return "</summary>"
}

// End returns what comes after the content.
func (c Callout) End() string {
	if c.Folding == Fixed {
		return "</div>"
	}
	return "</details>"
}

// FootnoteMark returns the link to a footnote. Only the first of them has the id that the footnote links back to.
func FootnoteMark(number int, isFirst bool) string {
	id := ""
	if isFirst {
		id = fmt.Sprintf(` id="fnref:%d"`, number)
	}
	return fmt.Sprintf(`<sup%s>[<a href="#fn:%d">%[2]d</a>]</sup>`, id, number)
}

// Footnotes returns the list that ends a page.
func Footnotes(notesHTML []string) string {
	if len(notesHTML) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString(`<div class="footnotes"><hr><ol>`)
	for i, note := range notesHTML {
		fmt.Fprintf(&b, `<li id="fn:%d">%s <a href="#fnref:%[1]d">↩︎</a></li>`, i+1, note)
	}
	b.WriteString("</ol></div>")
	return b.String()
}
