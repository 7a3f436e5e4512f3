// Package display makes HTML of AsciiDoc, whose blocks it reads as Asciidoctor does.
//
// [Render] parses the preprocessed lines of a book into a tree of blocks, and then writes the tree,
// with package inline for the text. What it does not know, it shows as labelled source.
package display

import (
	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc"
	"wikitool/internal/page/element"
	"wikitool/internal/text/relpath"
)

// Result is a page as HTML, which must be sanitised.
type Result struct {
	// HTML has, in place of the address of each link within the wiki, page.RefScheme and an index of Links.
	HTML  string
	Links []Link
}

// Link is a reference, with the file from which it is to be followed.
type Link struct {
	From relpath.Wiki
	Ref  page.Ref
	// WantsTitle is true if the writer gave it no label, and the title of its target is to be that.
	WantsTitle bool
}

// Render returns the part of a book that one of its files gives, with the numbers and the titles that the whole book gives it.
func Render(source *asciidoc.Source, file relpath.Wiki) Result {
	book := newCatalog(source)
	blocks := (&parser{catalog: book, lines: source.Lines}).blocks()
	part := book
	if file != source.Book.Path {
		part = newCatalog(source)
		blocks = (&parser{catalog: part, lines: source.LinesOf(file)}).blocks()
	}
	w := &writer{book: book, part: part, file: file, allowance: maxAdded, local: map[string]localValue{}, footnoteIDs: map[string]int{}}
	w.blocks(blocks)
	w.out.WriteString(element.Footnotes(w.footnotes))
	return Result{HTML: w.out.String(), Links: w.links}
}

// maxAdded bounds the bytes that attributes, titles and repeated cells add to a page, since a few lines could multiply themselves.
const maxAdded = 4 << 20
