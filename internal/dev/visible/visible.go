// Package visible lists what a reader sees of some HTML, in a form in which two renderers can be compared.
package visible

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// Kind is a kind of thing that is compared.
type Kind string

// The kinds.
const (
	CodeSpan   Kind = "code"
	Cell       Kind = "cell"
	ListNumber Kind = "number"
	Paragraph  Kind = "paragraph"
	Heading    Kind = "heading"
)

// Kinds has them all.
var Kinds = []Kind{CodeSpan, Cell, ListNumber, Paragraph, Heading}

// Text is one thing's words, with single spaces between them. A cell's start with its place, and a number has its item's first words.
type Text struct {
	Kind  Kind
	Words string
}

// Texts are in the order of the page.
type Texts []Text

// String returns a line for each.
func (ts Texts) String() string {
	var b strings.Builder
	for _, t := range ts {
		fmt.Fprintf(&b, "%s: %s\n", t.Kind, t.Words)
	}
	return b.String()
}

// Of returns a line for each of one kind.
func (ts Texts) Of(kind Kind) string {
	return slices.DeleteFunc(slices.Clone(ts), func(t Text) bool { return t.Kind != kind }).String()
}

// In returns the texts of some HTML.
func In(markup string) (Texts, error) {
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		return nil, err
	}
	var texts Texts
	for n := range root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		switch n.Data {
		case "code":
			if !hasClass(n, "math") && !isWithin(n, func(outer *html.Node) bool { return outer.Data == "pre" }) {
				texts = append(texts, Text{Kind: CodeSpan, Words: wordsOf(n)})
			}
		case "p":
			if wordsOf(n) != "" {
				texts = append(texts, Text{Kind: Paragraph, Words: wordsOf(n)})
			}
		case "h1", "h2", "h3", "h4", "h5", "h6":
			texts = append(texts, Text{Kind: Heading, Words: strings.TrimSpace(n.Data + " #" + attribute(n, "id") + " " + wordsOf(n))})
		case "table":
			// Asciidoctor lays out admonitions and some lists as tables, inside a div that says so.
			if !hasClass(n.Parent, "admonitionblock", "hdlist", "colist") {
				texts = append(texts, cellsOf(n)...)
			}
		case "ol":
			// Its footnotes are no list.
			if !hasClass(n.Parent, "footnotes") {
				texts = append(texts, numbersOf(n)...)
			}
		}
	}
	return texts, nil
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func hasAttribute(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func hasClass(n *html.Node, classes ...string) bool {
	return slices.ContainsFunc(strings.Fields(attribute(n, "class")), func(class string) bool { return slices.Contains(classes, class) })
}

func isWithin(n *html.Node, test func(outer *html.Node) bool) bool {
	return slices.ContainsFunc(slices.Collect(n.Ancestors()), test)
}

func wordsOf(n *html.Node) string {
	var b strings.Builder
	var write func(n *html.Node)
	write = func(n *html.Node) {
		if n.Type == html.TextNode {
			b.WriteString(n.Data)
		}
		if n.Type == html.ElementNode && n.Data == "img" {
			b.WriteString(attribute(n, "alt"))
		}
		for child := range n.ChildNodes() {
			write(child)
		}
		if n.Type == html.ElementNode && slices.Contains([]string{"br", "dd", "div", "dt", "figcaption", "li", "p", "pre", "td", "th"}, n.Data) {
			b.WriteByte(' ')
		}
	}
	write(n)
	return strings.Join(strings.Fields(b.String()), " ")
}

func childrenOf(n *html.Node, tags ...string) []*html.Node {
	return slices.DeleteFunc(slices.Collect(n.ChildNodes()), func(child *html.Node) bool {
		return child.Type != html.ElementNode || !slices.Contains(tags, child.Data)
	})
}

func cellsOf(table *html.Node) Texts {
	var texts Texts
	rows := 0
	for _, group := range childrenOf(table, "thead", "tbody", "tfoot") {
		for _, row := range childrenOf(group, "tr") {
			rows++
			for i, cell := range childrenOf(row, "td", "th") {
				place := fmt.Sprintf("%s %d.%d", cell.Data, rows, i+1)
				for _, span := range [...]string{"colspan", "rowspan"} {
					if size := attribute(cell, span); size != "" {
						place += " " + span + "=" + size
					}
				}
				texts = append(texts, Text{Kind: Cell, Words: strings.TrimSpace(place + " " + wordsOf(cell))})
			}
		}
	}
	return texts
}

// typeOfClass has the lists that Asciidoctor may leave its style sheet to number.
var typeOfClass = map[string]string{"loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"}

func numbersOf(list *html.Node) Texts {
	const firstWords = 3
	items := childrenOf(list, "li")
	step := 1
	number, err := strconv.Atoi(attribute(list, "start"))
	if err != nil {
		number = 1
	}
	if hasAttribute(list, "reversed") {
		step = -1
		if err != nil {
			number = len(items)
		}
	}
	var texts Texts
	for _, item := range items {
		words := strings.Fields(wordsOf(item))
		label := strings.TrimSpace(cmp.Or(attribute(list, "type"), typeOfClass[attribute(list, "class")]) + " " + strconv.Itoa(number))
		texts = append(texts, Text{Kind: ListNumber, Words: strings.TrimPrefix(label, "1 ") + ". " + strings.Join(words[:min(len(words), firstWords)], " ")})
		number += step
	}
	return texts
}
