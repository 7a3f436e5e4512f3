package display

import (
	"cmp"
	"html"
	"path"
	"slices"
	"strconv"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc"
	"wikitool/internal/page/asciidoc/inline"
	"wikitool/internal/page/element"
	"wikitool/internal/text/relpath"
)

// place is the document as the text at one line sees it. It is an inline.Document.
type place struct {
	*writer
	line asciidoc.Line
}

// spend reports whether the page may still grow by a text.
func (w *writer) spend(text string) bool {
	w.allowance -= len(text)
	return w.allowance >= 0
}

func (p place) Attribute(name string) (string, bool) {
	source := p.book.source
	value, isSet := source.Attribute(name, p.line.Index)
	if own, ok := p.local[name]; ok && !source.SetSince(name, own.index, p.line.Index) {
		value = own.value
		isSet = true
	}
	return value, isSet && p.spend(value)
}

// localValue is one that the preprocessor has not seen: that of a counter in the text, or of an entry in a table's cell.
type localValue struct {
	value string
	// index is that of the line that gave it.
	index int
}

func (p place) Count(name, first string) string {
	value, _ := p.Attribute(name)
	p.local[name] = localValue{value: inline.Next(value, first), index: p.line.Index}
	return p.local[name].value
}

func (p place) Address(macro, target string) string {
	ref, isInternal := p.book.source.Reference(macro, target, p.line.Index)
	if isInternal {
		return p.addLink(Link{From: p.line.Path, Ref: ref})
	}
	if images, _ := p.Attribute("imagesdir"); macro == "image" && images != "" && !page.IsExternal(target) {
		return strings.TrimSuffix(images, "/") + "/" + target
	}
	return target
}

func (w *writer) addLink(link Link) string {
	w.links = append(w.links, link)
	return page.RefScheme + strconv.Itoa(len(w.links)-1)
}

func (p place) CrossReference(macro, written, labelHTML string) string {
	ref, isInternal := p.book.source.Reference(macro, written, p.line.Index)
	if !isInternal {
		return cmp.Or(labelHTML, html.EscapeString(written))
	}
	link := Link{From: p.line.Path, Ref: ref, WantsTitle: labelHTML == ""}
	// Where no title can be found, the label is Asciidoctor's.
	shown := html.EscapeString(page.TrimExt(ref.Target) + ".html")
	if path.Ext(page.TrimExt(ref.Target)) != "" {
		shown = html.EscapeString(ref.Target)
	}
	if ref.Target == "" {
		shown = html.EscapeString("[" + ref.Fragment + "]")
	}
	if id, found, ok := p.findInBook(ref); ok {
		link = Link{From: p.pageThatShows(id, found), Ref: page.Ref{Kind: page.Xref, Fragment: id}}
		shown = html.EscapeString("[" + id + "]")
		if labelHTML == "" && found.label != "" && p.spend(found.label) {
			shown = inline.Label(found.label, place{writer: p.writer, line: found.line})
		}
	}
	return `<a href="` + p.addLink(link) + `">` + cmp.Or(labelHTML, shown) + "</a>"
}

// findInBook returns what a cross-reference names by its id or its title, if that is in this book.
func (p place) findInBook(ref page.Ref) (id string, found target, ok bool) {
	isInBook := func(extension string) bool {
		return p.book.source.Book.Files[ref.Dir.Join(ref.Target+extension)] != nil
	}
	if ref.Target != "" && !isInBook("") && !slices.ContainsFunc(page.Extensions(), isInBook) {
		return "", target{}, false
	}
	id = ref.Fragment
	if _, isID := p.book.targets[id]; !isID && id != "" {
		id = p.book.titled[id]
	}
	found, ok = p.book.targets[id]
	return id, found, ok
}

// pageThatShows returns this page if it has a target, or else the smallest one that does.
func (p place) pageThatShows(id string, t target) relpath.Wiki {
	if _, isHere := p.part.targets[id]; isHere {
		return p.file
	}
	book := p.book.source.Book
	if book.Files[t.line.Path].Whole && page.SyntaxOf(t.line.Path) == page.AsciiDoc {
		return t.line.Path
	}
	return book.Path
}

func (p place) Footnote(id, noteHTML string) string {
	if number, ok := p.footnoteIDs[id]; ok {
		return element.FootnoteMark(number, false)
	}
	if noteHTML == "" {
		// The note is in another file of the book.
		return "<sup>" + html.EscapeString("["+id+"]") + "</sup>"
	}
	p.footnotes = append(p.footnotes, noteHTML)
	if id != "" {
		p.footnoteIDs[id] = len(p.footnotes)
	}
	return element.FootnoteMark(len(p.footnotes), true)
}
