package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"

	"wikitool/internal/page"
)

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
		w.define(def)
		if flags, ok := w.used[def.Destination.Value(w.src)]; ok || w.divided {
			w.link(def.Pos(), def.Destination, nil, flags)
		}
	}
}

// define notes a definition for a site's notation, in which a wikilink may use it.
func (w *walker) define(def *ast.LinkReferenceDefinition) {
	ref, ok := page.ParseURL(def.Destination.Value(w.src))
	if !ok || w.opts.Extend == nil || def.Destination.IsOwned() {
		return
	}
	ref.Start = w.base + def.Destination.Index().Start
	ref.End = w.base + def.Destination.Index().Stop
	before := w.body[def.Pos():def.Destination.Index().Start]
	start := strings.IndexByte(before, '[') + 1
	label := before[start:max(strings.LastIndex(before, "]:"), start)]
	w.defined = append(w.defined, page.Definition{Label: label, Start: w.base + def.Pos() + start, Ref: ref})
}

// splitWikilinks finds the links of a table row that the table cut in two at their pipe.
func (w *walker) splitWikilinks(row int) {
	if w.opts.Wikilinks == page.NoWikilinks {
		return
	}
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
		if pipe := strings.IndexByte(link, '|'); pipe > 0 && link[pipe-1] != '\\' && !page.HasPlaceholder(link[:pipe]) {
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

// linksInDroppedCells finds the links that a split wikilink has pushed past a row's last column, where the
// table drops them. Otherwise a dead one would look new once the pipe is escaped.
// The references of the row so far start at the index firstRef.
func (w *walker) linksInDroppedCells(row, firstRef int) {
	line, _, _ := strings.Cut(w.body[row:], "\n")
	alone := walker{page: &page.Page{}, opts: w.opts, lines: w.lines, slugs: page.NewSlugger(w.opts.Slugs), body: line, src: []byte(line), base: w.base + row, within: w.within}
	alone.walk(alone.parse(markdownParser()))
	known := map[int]bool{}
	for _, ref := range w.page.Refs[firstRef:] {
		known[ref.Start] = true
	}
	for _, ref := range alone.page.Refs {
		if !known[ref.Start] {
			w.page.Refs = append(w.page.Refs, ref)
		}
	}
}
