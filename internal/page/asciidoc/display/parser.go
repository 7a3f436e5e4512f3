package display

import (
	"cmp"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc"
	"wikitool/internal/page/asciidoc/attrlist"
	"wikitool/internal/page/element"
	"wikitool/internal/text/plain"
)

// maxDepth bounds the nesting of blocks and lists.
const maxDepth = 32

// parser reads the blocks of a document, of a delimited block or of a cell.
type parser struct {
	*catalog
	// lines are those that have yet to be read.
	lines []asciidoc.Line
	depth int
	// inCell is true in a table, where the preprocessor has looked for no headings.
	inCell bool
	// lists has the markers of the lists that are open, the outermost first.
	lists []marker
}

// within returns the blocks of some lines that lie inside another.
func (p *parser) within(lines []asciidoc.Line, inCell bool) []*block {
	if p.depth >= maxDepth && len(lines) > 0 {
		return []*block{{kind: unknown, name: "Blocks that nest too deeply", line: lines[0], text: joined(lines)}}
	}
	return (&parser{catalog: p.catalog, lines: lines, depth: p.depth + 1, inCell: p.inCell || inCell}).blocks()
}

func (p *parser) blocks() []*block {
	var blocks []*block
	for len(p.lines) > 0 {
		if b := p.block(); b != nil {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

func (p *parser) take(n int) []asciidoc.Line {
	taken := p.lines[:n]
	p.lines = p.lines[n:]
	return taken
}

// takeUntil takes the lines before the first one, from an index on, that ends them.
func (p *parser) takeUntil(from int, ends func(asciidoc.Line) bool) []asciidoc.Line {
	n := slices.IndexFunc(p.lines[from:], ends)
	if n < 0 {
		return p.take(len(p.lines))
	}
	return p.take(from + n)
}

// block reads the next one with its metadata. It returns nil for one that shows nothing.
func (p *parser) block() *block {
	b := &block{metadata: p.metadata()}
	if len(p.lines) == 0 {
		return nil
	}
	b.line = p.lines[0]
	switch closer := asciidoc.CloserOf(b.line.Text); {
	case p.heading(b):
	case b.line.IsByline:
		b.kind = byline
		b.text = p.take(1)[0].Text
	case closer != "":
		p.delimited(b, closer)
	case isVerbatimStyle(b.Style):
		p.styled(b, p.takeUntil(1, func(l asciidoc.Line) bool { return l.Text == "" || l.Text == "+" || l.Heading != nil }), listing)
	case p.entry(b), p.macro(b), p.list(b):
	default:
		p.paragraph(b)
	}
	if b.Style == "comment" || b.kind == paragraph && b.text == "" {
		return nil
	}
	p.register(b)
	return b
}

// metadata reads on through blank lines, comments, titles, anchors and attribute lists.
func (p *parser) metadata() metadata {
	var m metadata
	for len(p.lines) > 0 && p.lines[0].Heading == nil {
		text := p.lines[0].Text
		id, label, isAnchor := asciidoc.BlockAnchorIn(text)
		switch {
		case text == "", isComment(text):
		case strings.HasPrefix(asciidoc.CloserOf(text), "/"):
			p.enclosed(text)
			continue
		case isAnchor:
			m.ID = id
			m.label = label
		case asciidoc.IsAttributeList(text):
			m.Add(attrlist.Parse(p.expand(text[1:len(text)-1], p.lines[0])))
			m.title = cmp.Or(m.Get("title"), m.title)
			m.label = cmp.Or(m.Get("reftext"), m.label)
		case isTitle(text):
			m.title = text[1:]
		default:
			return m
		}
		p.take(1)
	}
	return m
}

// isTitle reports whether a line is a block's title. That may itself start with one dot, as ".gitignore" does.
func isTitle(text string) bool {
	title, ok := strings.CutPrefix(text, ".")
	title = strings.TrimPrefix(title, ".")
	return ok && title != "" && !strings.ContainsAny(title[:1], " \t.")
}

func (p *parser) heading(b *block) bool {
	switch {
	case b.line.Heading != nil:
		b.heading = *b.line.Heading
		b.ID = b.heading.ID
	case p.inCell:
		level, title, ok := asciidoc.HeadingIn(b.line.Text)
		if !ok {
			return false
		}
		b.heading = asciidoc.Heading{Level: level, Title: title, IsDiscrete: true}
	default:
		return false
	}
	b.kind = heading
	b.title = b.heading.Title
	p.take(1)
	return true
}

// entry reads an attribute's in a cell. The preprocessor has taken all others.
func (p *parser) entry(b *block) bool {
	name, _, ok := asciidoc.EntryIn(b.line.Text)
	if !ok || !p.inCell {
		return false
	}
	length := min(p.countLeading(0, func(text string) bool { return strings.HasSuffix(text, ` \`) })+1, len(p.lines))
	b.kind = entry
	b.name = name
	_, b.text, _ = asciidoc.EntryIn(strings.ReplaceAll(joined(p.take(length)), "\\\n", ""))
	return true
}

// enclosed takes a delimited block, and returns the lines between its delimiters.
func (p *parser) enclosed(closer string) []asciidoc.Line {
	p.take(1)
	content := p.takeUntil(0, func(l asciidoc.Line) bool { return l.Text == closer })
	p.take(min(len(p.lines), 1))
	return content
}

func (p *parser) delimited(b *block, closer string) {
	content := p.enclosed(closer)
	switch closer[0] {
	case '|', '!', ',', ':':
		p.table(b, content, closer[0])
	case '`':
		b.Style = "source"
		p.styled(b, content, listing)
		b.name, _, _ = strings.Cut(strings.TrimSpace(b.line.Text[len(closer):]), ",")
		b.asDrawn(b.name)
	case '-':
		if closer == "--" {
			p.styled(b, content, open)
		} else {
			p.styled(b, content, listing)
		}
	default:
		p.styled(b, content, map[byte]kind{'.': listing, '+': passthrough, '=': example, '*': sidebar, '_': quote}[closer[0]])
	}
}

func isVerbatimStyle(style string) bool { return plain.Among(style, "source listing literal verse") }

func isAdmonition(name string) bool { return plain.Among(name, "NOTE TIP IMPORTANT WARNING CAUTION") }

var kindOfStyle = map[string]kind{
	"source": listing, "listing": listing, "literal": listing, "verse": verse, "pass": passthrough,
	"example": example, "sidebar": sidebar, "quote": quote, "abstract": quote,
}

// styled gives a block its content. Its kind is that of its delimiters, unless its style changes that.
func (p *parser) styled(b *block, content []asciidoc.Line, byDelimiter kind) {
	b.kind = byDelimiter
	takesAnyStyle := byDelimiter == open || byDelimiter == paragraph
	if styled, ok := kindOfStyle[b.Style]; ok && takesAnyStyle {
		b.kind = styled
	}
	switch {
	case b.Style == "comment":
		return
	case b.Style == "verse" && (byDelimiter == quote || byDelimiter == listing):
		b.kind = verse
	case isAdmonition(b.Style) && (takesAnyStyle || byDelimiter == example):
		b.kind = admonition
		b.name = b.Style
	}
	switch b.kind {
	case paragraph, listing, verse, passthrough:
		b.text = joined(content)
		p.nameLanguage(b)
	default:
		if byDelimiter == paragraph {
			b.children = []*block{{kind: paragraph, line: b.line, text: joined(content)}}
			p.register(b.children[0])
		} else if element.Drawn(b.Style) != "" {
			b.text = joined(content)
			b.asDrawn(b.Style)
		} else {
			b.children = p.within(content, false)
		}
	}
}

// nameLanguage finds that of a listing. A style that is not AsciiDoc's own is for an extension, which would draw the block.
func (p *parser) nameLanguage(b *block) {
	switch {
	case b.kind == listing && (b.Style == "source" || b.Style == ""):
		b.name = b.At(1)
		if b.Style == "source" && b.name == "" {
			b.name, _ = p.source.Attribute("source-language", b.line.Index)
		}
	case b.kind == listing && !isVerbatimStyle(b.Style):
		b.kind = unknown
		b.name = cmp.Or(element.Drawn(b.Style), "A block of the style "+b.Style)
	default:
		b.asDrawn(b.Style)
	}
}

func (b *block) asDrawn(language string) {
	if what := element.Drawn(language); what != "" {
		b.kind = unknown
		b.name = what
	}
}

var (
	thematicBreak = page.NewPattern("", `^(?:'{3,}| {0,3}(?:---|- - -|\*\*\*|\* \* \*|___|_ _ _))$`)
	macroName     = page.NewPattern("", `^[a-zA-Z][\w-]*$`)
	kindOfMacro   = map[string]kind{"image": image, "video": video, "audio": audio}
)

// macro reads a block that is one line: a break, an image, or the like.
func (p *parser) macro(b *block) bool {
	text := b.line.Text
	name, target, attributes, isMacro := asciidoc.Directive(text)
	if isMacro {
		_, isMacro = macroName.First(name)
	}
	_, isRule := thematicBreak.First(text)
	known, isKnown := kindOfMacro[name]
	switch {
	case isRule:
		b.kind = rule
	case len(text) >= len("<<<") && strings.Trim(text, "<") == "", isMacro && name == "toc":
		// A browser has no pages to break, and the outline stands beside the text.
	case !isMacro:
		return false
	case isKnown && target != "":
		b.kind = known
		b.text = p.expand(target, b.line)
		b.List = attrlist.Parse(p.expand(attributes, b.line))
		b.title = cmp.Or(b.title, b.Get("title"))
		b.ID = cmp.Or(b.Get("id"), b.ID)
	default:
		b.kind = unknown
		b.text = text
		b.name = "An unknown macro"
		if name == "include" {
			b.name = "An include that was not followed"
		}
	}
	p.take(1)
	return true
}

// endsParagraph reports whether a line is not a part of the paragraph before it.
func (p *parser) endsParagraph(l asciidoc.Line) bool {
	if l.Text == "" || l.Text == "+" || l.Heading != nil || asciidoc.CloserOf(l.Text) != "" || isBracketed(l.Text) {
		return true
	}
	if len(p.lists) == 0 {
		return false
	}
	_, isItem := itemIn(l.Text)
	return isItem
}

func withoutComments(lines []asciidoc.Line) []asciidoc.Line {
	return slices.DeleteFunc(slices.Clone(lines), func(l asciidoc.Line) bool { return isComment(l.Text) })
}

func (p *parser) paragraph(b *block) {
	lines := p.takeUntil(1, p.endsParagraph)
	if isIndented(b.line.Text) && b.Style != "normal" {
		b.kind = listing
		b.text = withoutIndent(joined(lines))
		return
	}
	lines = withoutComments(lines)
	label, rest, hasLabel := strings.Cut(b.line.Text, ": ")
	last := lines[len(lines)-1].Text
	switch {
	case b.Style != "":
	case hasLabel && isAdmonition(label):
		b.Style = label
		lines[0].Text = strings.TrimSpace(rest)
	case strings.HasPrefix(b.line.Text, "> "):
		for i := range lines {
			lines[i].Text = strings.TrimPrefix(strings.TrimPrefix(lines[i].Text, ">"), " ")
		}
		p.styled(b, b.withoutCredit(lines), quote)
		return
	case len(lines) > 1 && b.line.Text[0] == '"' && strings.HasPrefix(last, "-- ") && strings.HasSuffix(lines[len(lines)-2].Text, `"`):
		b.Style = "quote"
		lines = b.withoutCredit(lines)
		lines[0].Text = lines[0].Text[1:]
		lines[len(lines)-1].Text = strings.TrimSuffix(lines[len(lines)-1].Text, `"`)
	}
	p.styled(b, lines, paragraph)
}

// withoutCredit takes a last line such as "-- Author, Work" for a quotation's attribution.
func (b *block) withoutCredit(lines []asciidoc.Line) []asciidoc.Line {
	credit, ok := strings.CutPrefix(lines[len(lines)-1].Text, "-- ")
	if !ok {
		return lines
	}
	b.Add(attrlist.Parse(`attribution="` + strings.ReplaceAll(credit, `"`, `\"`) + `"`))
	return lines[:len(lines)-1]
}
