// Package markdown parses Markdown, with wikilinks, into the page model.
//
// [Parse] is called through corpus.Parse, for each file that has changed. [Render] makes the HTML that
// package render then sanitises.
package markdown

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	extast "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"

	"wikitool/internal/page"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// Parse reads one page. It never fails: problems are recorded in the result.
func Parse(path relpath.Wiki, source string, opts page.Options) *page.Page {
	p := &page.Page{Path: path}
	lines := textfile.NewLines(source)
	p.ReadFrontmatter(source, lines, opts)
	w := walker{page: p, opts: opts, lines: lines, slugs: page.Slugger{}, divided: len(source)-p.Body > pieceSize}
	for at, piece := range pieces(source[p.Body:]) {
		w.base = p.Body + at
		w.body = piece
		w.src = []byte(piece)
		w.definitions = nil
		w.walk(markdownParser().Parse(w.src))
		w.referenceLinks()
		w.blockIDs()
		if p.CheckFactLimit(lines.Line(w.base)) {
			break
		}
	}
	if w.divided {
		p.Problems = withoutDefinedFootnotes(p.Problems, source)
	}
	p.ScanConflicts(source, w.inCode)
	slices.SortStableFunc(p.Refs, func(a, b page.Ref) int { return a.Start - b.Start })
	p.Finish(source, lines)
	return p
}

// withoutDefinedFootnotes drops the complaints about footnotes that another piece defines.
func withoutDefinedFootnotes(problems []page.Problem, source string) []page.Problem {
	defined := map[string]bool{}
	for line := range strings.Lines(source) {
		if label, _, ok := strings.Cut(line, "]:"); ok && strings.HasPrefix(label, "[^") {
			defined[label[2:]] = true
		}
	}
	return slices.DeleteFunc(problems, func(p page.Problem) bool { return p.Rule == "footnote" && defined[p.Key] })
}

// walker collects a page's facts from the syntax trees of its pieces.
type walker struct {
	page  *page.Page
	opts  page.Options
	lines *textfile.Lines
	slugs page.Slugger
	// divided is true if there are several pieces.
	divided bool

	// body and src are the piece being read, which starts at the offset base. The tree's offsets count from there.
	body string
	src  []byte
	base int

	// within holds the flags of the block being read.
	within page.RefFlags
	// inCodeTag is true between <code> and </code>.
	inCodeTag bool
	// code holds the listings, by their offsets in the page.
	code        []text.Index
	definitions []*ast.LinkReferenceDefinition
	used        map[string]page.RefFlags
}

func (w *walker) walk(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		outer := w.within
		w.visit(node)
		w.walk(node)
		w.within = outer
		if node.Kind() == ast.KindParagraph || node.Kind() == extast.KindTableCell {
			w.inCodeTag = false
		}
	}
}

func (w *walker) visit(node ast.Node) {
	switch n := node.(type) {
	case *ast.Text:
		w.tags(n.Value.Index())
	case *ast.Heading:
		w.within |= page.InHeading
		w.heading(n)
	case *wikilink:
		w.wikilink(n.start, n.end, n.embed)
	case *ast.Link:
		w.link(n.Pos(), n.Destination, n.Reference, 0)
	case *ast.Image:
		w.link(n.Pos(), n.Destination, n.Reference, page.Embed)
		w.block(page.ImageBlock, n.Destination.Value(w.src), n.Pos(), n.Pos(), 0)
	case *ast.LinkReferenceDefinition:
		w.definitions = append(w.definitions, n)
	case *looseFootnote:
		w.problem(n.Pos(), page.Problem{
			Rule: "footnote", Key: n.label,
			Message: fmt.Sprintf("the footnote [^%s] is not defined; add a line that starts with [^%s]:", n.label, n.label),
		})
	case *ast.CodeBlock:
		if span, ok := spanOf(n.Value.Segments()); ok {
			w.code = append(w.code, text.NewIndex(w.base+span.Start, w.base+span.Stop))
			language, _ := n.Language(w.src)
			fence := 0
			if n.CodeBlockKind == ast.CodeBlockKindFenced {
				fence = 1
			}
			w.block(page.CodeBlock, language, n.Pos(), span.Stop-1, fence)
		}
	case *ast.HTMLBlock:
		if span, ok := spanOf(n.Value.Segments()); ok {
			w.html(span)
			w.inCodeTag = false
		}
	case *ast.RawHTML:
		if parts := n.Value.Indices(); len(parts) > 0 {
			w.html(text.NewIndex(parts[0].Start, parts[len(parts)-1].Stop))
		}
	case *extast.Table:
		w.within |= page.InTable
		rows := 0
		if body := n.LastChild(); body.Kind() == extast.KindTableBody {
			rows = body.ChildCount()
		}
		w.block(page.TableBlock, "", n.Pos(), n.Pos(), 1+rows)
	case *extast.TableRow:
		w.splitWikilinks(n.Pos())
	}
}

// block records an element that runs from the offset start to more lines past the offset last.
func (w *walker) block(kind, info string, start, last, more int) {
	line := w.lines.Line(w.base + start)
	w.page.Blocks = append(w.page.Blocks, page.Block{
		Kind: kind, Info: plain.Clip(info, 300), Line: line, Lines: w.lines.Line(w.base+last) - line + 1 + more, At: w.base + start,
	})
}

func spanOf(segments []text.Segment) (text.Index, bool) {
	if len(segments) == 0 {
		return text.Index{}, false
	}
	return text.NewIndex(segments[0].Start, segments[len(segments)-1].Stop), true
}

func (w *walker) inCode(at int) bool {
	i := sort.Search(len(w.code), func(i int) bool { return w.code[i].Stop > at })
	return i < len(w.code) && w.code[i].Start <= at
}

func (w *walker) problem(at int, p page.Problem) {
	p.Line, p.Column = w.lines.Position(w.base + at)
	w.page.Problems = append(w.page.Problems, p)
}

// addRef records ref, which starts at the offset at.
func (w *walker) addRef(at int, ref page.Ref) {
	ref.Start += w.base
	ref.End += w.base
	ref.Line, ref.Column = w.lines.Position(w.base + at)
	ref.Flags |= w.within
	w.page.Refs = append(w.page.Refs, ref)
}

func (w *walker) wikilink(start, end int, embed bool) {
	ref, ok := page.ParseWikilink(w.body[start:end], w.opts)
	if !ok || w.inCodeTag {
		return
	}
	ref.Start += start
	ref.End += start
	if embed {
		ref.Flags |= page.Embed
		start--
		if strings.HasPrefix(page.MediaType(ref.Target), "image/") {
			w.block(page.ImageBlock, ref.Target, start, start, 0)
		}
	}
	w.addRef(start, ref)
}

func (w *walker) link(at int, dest text.SingleLineValue, reference *ast.ReferenceLink, flags page.RefFlags) {
	url := dest.Value(w.src)
	if reference != nil {
		if w.used == nil {
			w.used = map[string]page.RefFlags{}
		}
		w.used[url] |= flags
		return
	}
	if ref, ok := page.ParseURL(url); ok {
		ref.Flags = flags
		ref.Start = at
		ref.End = at
		if !dest.IsOwned() {
			ref.Start = dest.Index().Start
			ref.End = dest.Index().Stop
		}
		w.addRef(at, ref)
	}
}

// referenceLinks records each definition that a link uses, once, where it can be rewritten.
// In a divided page the link may be in another piece, so every definition counts.
func (w *walker) referenceLinks() {
	for _, def := range w.definitions {
		if flags, ok := w.used[def.Destination.Value(w.src)]; ok || w.divided {
			w.link(def.Pos(), def.Destination, nil, flags)
		}
	}
}

// splitWikilinks finds the links of a table row that the table cut in two at their pipe.
func (w *walker) splitWikilinks(row int) {
	line, _, _ := strings.Cut(w.body[row:], "\n")
	ticks := 0
	for i := 0; i < len(line); i++ {
		if line[i] == '`' {
			ticks++
		}
		if line[i] != '[' || ticks%2 == 1 || i > 0 && line[i-1] == '\\' {
			continue
		}
		n := wikilinkLength(w.src[row+i : row+min(len(line), i+maxLink)])
		link := line[i : i+n]
		if pipe := strings.IndexByte(link, '|'); pipe > 0 && link[pipe-1] != '\\' {
			at := w.base + row + i + pipe
			w.wikilink(row+i, row+i+n, i > 0 && line[i-1] == '!')
			w.problem(row+i, page.Problem{
				Rule: "broken-link", Key: link, Fix: page.Edit{Start: at, End: at, Text: `\`},
				Message: "the pipe in " + link + ` ends the table cell; write \| instead`,
			})
		}
		i += max(n-1, 0)
	}
}

func (w *walker) heading(n *ast.Heading) {
	title, id := splitCustomID(strings.Trim(w.plainText(n), " \t"))
	anchor := id
	if id == "" {
		anchor = w.slugs.Next(title)
	}
	if n.Parent().Kind() != ast.KindDocument {
		// A heading in a quote or a list can be linked to, but divides nothing.
		w.page.IDs = append(w.page.IDs, anchor)
		return
	}
	first := w.lines.Line(w.base + n.Pos())
	last := first
	if span, ok := spanOf(n.Source()); ok && n.HeadingKind == ast.HeadingKindSetext {
		last = w.lines.Line(w.base+span.Stop-1) + 1
	}
	start := first
	// An empty anchor on the line above names this heading, and stays with it.
	if first > 1 && isEmptyAnchor(strings.TrimSpace(w.lines.Text(first-1))) {
		start--
	}
	w.page.Sections = append(w.page.Sections, page.Section{
		Level: n.Level, Title: strings.TrimSpace(title), Anchor: anchor,
		Line: first, Start: w.lines.Start(start), Body: w.lines.Start(last + 1),
	})
}

// isEmptyAnchor reports whether a line is one HTML anchor with no text, such as <a id="x"></a>.
func isEmptyAnchor(line string) bool {
	isClosed := strings.HasSuffix(line, "></a>") || strings.HasSuffix(line, "/>")
	return strings.HasPrefix(line, "<a ") && isClosed && strings.Count(line, "<") <= 2
}

// splitCustomID separates "Title {#id}", as docs sites write it.
func splitCustomID(title string) (rest, id string) {
	open := strings.LastIndexByte(title, '{')
	if open < 0 || !strings.HasSuffix(title, "}") {
		return title, ""
	}
	for word := range strings.FieldsSeq(title[open+1 : len(title)-1]) {
		if id, ok := strings.CutPrefix(strings.TrimPrefix(word, ":"), "#"); ok && id != "" {
			return strings.TrimSpace(title[:open]), id
		}
	}
	return title, ""
}

// plainText returns what a reader sees of a node's children.
func (w *walker) plainText(parent ast.Node) string {
	var b strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			b.WriteString(n.Value.Value(w.src))
			if n.SoftLineBreak() || n.HardLineBreak() {
				b.WriteByte(' ')
			}
		case *ast.CodeSpan:
			b.WriteString(n.Value.Value(w.src))
		case *ast.AutoLink:
			b.WriteString(n.Label.Value(w.src))
		case *wikilink:
			b.WriteString(wikilinkLabel(w.body[n.start:n.end], w.opts))
		case *formula:
			b.WriteString(w.body[n.start:n.end])
		case *ast.Image:
		default:
			b.WriteString(w.plainText(n))
		}
	}
	return b.String()
}

func wikilinkLabel(link string, opts page.Options) string {
	first, second, labelled := strings.Cut(link[2:len(link)-2], "|")
	if labelled && !opts.LabelFirst {
		return strings.TrimSpace(second)
	}
	return strings.TrimSpace(strings.TrimSuffix(first, `\`))
}

// tags records each #tag that starts in span. It reads on in the source,
// because the parser splits text at underscores.
func (w *walker) tags(span text.Index) {
	for at := span.Start; at < span.Stop; at++ {
		i := strings.IndexByte(w.body[at:span.Stop], '#')
		if i < 0 {
			return
		}
		at += i
		if before, _ := utf8.DecodeLastRuneInString(w.body[:at]); at > 0 && !unicode.IsSpace(before) {
			continue
		}
		tag := w.body[at+1:]
		if end := strings.IndexFunc(tag, func(r rune) bool {
			return !unicode.In(r, unicode.L, unicode.N, unicode.M) && !strings.ContainsRune("_-/", r)
		}); end >= 0 {
			tag = tag[:end]
		}
		if strings.ContainsFunc(tag, unicode.IsLetter) {
			w.page.Tags = append(w.page.Tags, tag)
		}
	}
}

// blockIDs records each ^id that ends a line.
func (w *walker) blockIDs() {
	if !strings.Contains(w.body, "^") {
		return
	}
	at := 0
	for line := range strings.Lines(w.body) {
		trimmed := strings.TrimRight(line, " \t\r\n|")
		if i := strings.LastIndexByte(trimmed, '^'); i >= 0 && i+1 < len(trimmed) && !w.inCode(w.base+at+i) {
			valid := !strings.ContainsFunc(trimmed[i+1:], func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
			if valid && (i == 0 || strings.ContainsRune(" \t]", rune(trimmed[i-1]))) {
				w.page.IDs = append(w.page.IDs, trimmed[i:])
			}
		}
		at += len(line)
	}
}
