// Package markdown parses Markdown, with wikilinks, into the page model.
//
// [Parse] is called through corpus.Parse, for each file that has changed. [Render] makes the HTML that
// package render then sanitises.
package markdown

import (
	"cmp"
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
	return parse(path, source, opts).Page
}

// Scan is Parse for a caller that will change the text, and so must know where its code and its tags are.
func Scan(path relpath.Wiki, source string, opts page.Options) *page.Scan {
	if opts.Extend == nil {
		opts.Extend = func(*page.Scan) {}
	}
	return parse(path, source, opts)
}

func parse(path relpath.Wiki, source string, opts page.Options) *page.Scan {
	p := page.New(path, opts)
	lines := textfile.NewLines(source)
	p.ReadFrontmatter(source, lines, opts)
	p.Title = cmp.Or(p.Title, opts.Title)
	w := walker{page: p, opts: opts, source: source, lines: lines, slugs: page.NewSlugger(opts.Slugs), divided: len(source)-p.Body > pieceSize}
	for at, piece := range pieces(source[p.Body:]) {
		w.base = p.Body + at
		w.body = piece
		w.src = []byte(piece)
		w.definitions = nil
		tree := w.parse(markdownParser())
		w.findComments(tree)
		w.walk(tree)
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
	scan := &page.Scan{Page: p, Text: source, Lines: lines, InCode: w.isLiteral, Slugger: w.slugs, Definitions: w.defined, TagsInText: w.tagSpans}
	if opts.Extend != nil && p.Unreadable != page.TooManyFacts {
		slices.SortFunc(w.literals, func(a, b text.Index) int { return a.Start - b.Start })
		opts.Extend(scan)
		p.CheckFactLimit(1)
	}
	w.finishLists()
	slices.SortStableFunc(p.Refs, func(a, b page.Ref) int { return a.Start - b.Start })
	p.Finish(source, lines)
	return scan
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
	page *page.Page
	opts page.Options
	// source is all of the page's text.
	source string
	lines  *textfile.Lines
	slugs  *page.Slugger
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
	// literals has the code spans and the comments, and defined the definitions. Only a site's notation needs them.
	literals []text.Index
	defined  []page.Definition
	tagSpans []page.Range
	// openList is the list block whose end has yet to come.
	openList *page.ListBlock
	// onlyMarkdown is true in a second look at a block of HTML, whose tags have been read already.
	onlyMarkdown bool
}

func (w *walker) walk(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		outer := w.within
		firstRef := len(w.page.Refs)
		w.visit(node)
		hasSplitLinks := node.Kind() == extast.KindTableRow && len(w.page.Refs) > firstRef
		w.walk(node)
		if hasSplitLinks {
			w.linksInDroppedCells(node.Pos(), firstRef)
		}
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
	case *ast.CodeSpan:
		if parts := n.Value.Indices(); len(parts) > 0 {
			w.literal(parts[0].Start, parts[len(parts)-1].Stop)
		}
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
			w.markdownIn(n, span)
		}
	case *ast.RawHTML:
		if parts := n.Value.Indices(); len(parts) > 0 && !w.onlyMarkdown {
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

func (w *walker) inCode(at int) bool { return inAny(w.code, at) }

func (w *walker) isLiteral(at int) bool { return w.inCode(at) || inAny(w.literals, at) }

func (w *walker) literal(start, stop int) {
	if w.opts.Extend != nil {
		w.literals = append(w.literals, text.NewIndex(w.base+start, w.base+stop))
	}
}

// inAny reports whether an offset lies in one of some spans, which are in order.
func inAny(spans []text.Index, at int) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].Stop > at })
	return i < len(spans) && spans[i].Start <= at
}

func (w *walker) problem(at int, p page.Problem) {
	p.Line, p.Column = w.lines.Position(w.base + at)
	w.page.Problems = append(w.page.Problems, p)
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
		if tag := tagAtStart(w.body[at+1:]); tag != "" {
			w.page.Tags = append(w.page.Tags, tag)
			w.tagSpans = append(w.tagSpans, page.Range{Start: w.base + at + 1, End: w.base + at + 1 + len(tag)})
		}
	}
}

// tagAtStart returns the tag with which the text after a hash starts, or "".
func tagAtStart(text string) string {
	if end := strings.IndexFunc(text, endsTag); end >= 0 {
		text = text[:end]
	}
	if !IsTag(text) {
		return ""
	}
	return text
}

func endsTag(r rune) bool {
	return !unicode.In(r, unicode.L, unicode.N, unicode.M) && !strings.ContainsRune("_-/", r) && !isEmoji(r)
}

func isEmoji(r rune) bool {
	const joiner = '\u200d'
	return r == joiner || r >= '☀' && unicode.In(r, unicode.So, unicode.Sk)
}

// IsTag reports whether a name can be written as a #tag in the text.
func IsTag(name string) bool {
	return (strings.ContainsFunc(name, unicode.IsLetter) || strings.ContainsFunc(name, isEmoji)) && !strings.ContainsFunc(name, endsTag)
}

// blockIDs records each ^id that ends a line.
func (w *walker) blockIDs() {
	if !strings.Contains(w.body, "^") {
		return
	}
	at := 0
	for line := range strings.Lines(w.body) {
		if id, offset := blockIDIn(line); id != "" && !w.inCode(w.base+at+offset) {
			w.page.IDs = append(w.page.IDs, id)
		}
		at += len(line)
	}
}

// blockIDIn returns the ^id that ends a line, or "", and its offset.
func blockIDIn(line string) (id string, offset int) {
	line = strings.TrimRight(line, " \t\r\n|")
	i := strings.LastIndexByte(line, '^')
	if i < 0 || i+1 == len(line) || i > 0 && !strings.ContainsRune(" \t]", rune(line[i-1])) {
		return "", 0
	}
	if strings.ContainsFunc(line[i+1:], func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return "", 0
	}
	return line[i:], i
}
