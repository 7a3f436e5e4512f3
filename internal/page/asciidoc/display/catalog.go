package display

import (
	"cmp"
	"strconv"
	"strings"

	"wikitool/internal/page/asciidoc"
	"wikitool/internal/page/asciidoc/inline"
	"wikitool/internal/text/plain"
)

// catalog has what is learnt of a document as it is parsed, and is needed in other places as it is written.
type catalog struct {
	source *asciidoc.Source
	// targets has what a cross-reference can name, by id, and titled the ids by their labels.
	targets map[string]target
	titled  map[string]string
	// captions has the numbers that stand before the titles of sections, figures, tables and examples, by the index of their lines.
	captions map[int]string

	counts   map[kind]int
	sections []openSection
	// chapters counts the numbered sections of the first level, which go on through a book's parts.
	chapters, appendices int
	// allowance is what attributes and repeated cells may still add.
	allowance int
}

type target struct {
	line asciidoc.Line
	// label is AsciiDoc, or "".
	label string
}

type openSection struct {
	level int
	// number is such as "2.1.", or "" if it has none.
	number   string
	children int
	// isSpecial is true in a preface, a glossary or the like, where nothing is numbered.
	isSpecial bool
}

func newCatalog(source *asciidoc.Source) *catalog {
	return &catalog{
		source: source, targets: map[string]target{}, titled: map[string]string{}, captions: map[int]string{}, counts: map[kind]int{}, allowance: maxAdded,
	}
}

// expand puts in the attributes that hold at a line.
func (c *catalog) expand(text string, line asciidoc.Line) string {
	if c.allowance <= 0 {
		return text
	}
	expanded := c.source.Expand(text, line.Index)
	c.allowance -= len(expanded) - len(text)
	return expanded
}

var captionAttributes = map[kind]string{image: "figure-caption", table: "table-caption", example: "example-caption", listing: "listing-caption"}

func (c *catalog) register(b *block) {
	c.addTarget(b.ID, target{line: b.line, label: cmp.Or(b.label, b.title)})
	switch b.kind {
	case paragraph:
		c.registerAnchors(b.text, b.line)
	case heading:
		c.registerAnchors(b.title, b.line)
		c.numberSection(b)
	}
	if b.title == "" || b.HasOption("collapsible") {
		return
	}
	word, isNumbered := c.source.Attribute(captionAttributes[b.kind], b.line.Index)
	if caption, ok := b.Lookup("caption"); ok && b.kind != admonition {
		c.captions[b.line.Index] = caption
	} else if isNumbered {
		c.counts[b.kind]++
		c.captions[b.line.Index] = plain.Clip(word, 100) + " " + strconv.Itoa(c.counts[b.kind]) + ". "
	}
}

func (c *catalog) registerAnchors(text string, line asciidoc.Line) {
	for _, anchor := range inline.Anchors(text) {
		c.addTarget(anchor.ID, target{line: line, label: anchor.Label})
	}
}

// addTarget keeps the first of each id, and of each label.
func (c *catalog) addTarget(id string, t target) {
	if _, isTaken := c.targets[id]; id == "" || isTaken {
		return
	}
	c.targets[id] = t
	if _, isTaken := c.titled[t.label]; !isTaken {
		c.titled[t.label] = id
	}
}

func (c *catalog) numberSection(b *block) {
	if b.heading.IsDiscrete || b.heading.IsTitle {
		return
	}
	section := openSection{level: b.heading.Level, isSpecial: plain.Among(b.Style, "abstract acknowledgments bibliography colophon dedication glossary index preface")}
	if section.level == 0 && (section.isSpecial || b.Style == "appendix") {
		// In a book with parts, it stands beside them, and is shown as a chapter.
		section.level = 1
		b.heading.Level = 1
		c.sections = nil
	}
	for len(c.sections) > 0 && c.sections[len(c.sections)-1].level >= section.level {
		c.sections = c.sections[:len(c.sections)-1]
	}
	parent := &openSection{}
	if len(c.sections) > 0 {
		parent = &c.sections[len(c.sections)-1]
	}
	section.isSpecial = section.isSpecial || parent.isSpecial
	setting, isOn := c.source.Attribute("sectnums", b.line.Index)
	switch {
	case b.Style == "appendix":
		letter := string(rune('A' + c.appendices%26))
		c.appendices++
		section.number = letter + "."
		word, _ := c.source.Attribute("appendix-caption", b.line.Index)
		c.captions[b.line.Index] = strings.TrimLeft(plain.Clip(word, 100)+" "+letter+": ", " ")
	case !isOn, section.level == 0, section.isSpecial && setting != "all":
	default:
		count := &parent.children
		if parent.level == 0 {
			count = &c.chapters
		}
		*count++
		section.number = parent.number + strconv.Itoa(*count) + "."
		if section.level <= c.deepestNumbered(b.line) {
			c.captions[b.line.Index] = section.number + " "
		}
	}
	c.sections = append(c.sections, section)
}

func (c *catalog) deepestNumbered(line asciidoc.Line) int {
	const usual, deepest = 3, 5
	value, _ := c.source.Attribute("sectnumlevels", line.Index)
	level, err := strconv.Atoi(value)
	if err != nil {
		return usual
	}
	return min(level, deepest)
}
