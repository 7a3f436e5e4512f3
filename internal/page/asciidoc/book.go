package asciidoc

import (
	"maps"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// Book is a document with all that it includes.
type Book struct {
	page.Document
	Header Header
	// Titles are those of its headings, by which a cross-reference may also go.
	Titles []string
	// HasUnreadIncludes is true if some include that may hold anchors could not be followed.
	HasUnreadIncludes bool
	// Files holds what was found in each file, the entry file too.
	Files map[relpath.Wiki]*File

	seen map[seenKey]bool
}

// File is one file's share of a book. Its page has references, problems and silences.
type File struct {
	page.Page
	// Whole is true if the book has all of the file, as AsciiDoc, between From and To.
	Whole    bool
	From, To int
	// Code holds the offsets of lines in listings that look like conflict markers.
	Code []int
}

// seenKey keeps a file that is included twice from having its problems and references recorded twice.
type seenKey struct {
	file   *File
	offset int
	what   string
}

func (b *Book) file(name relpath.Wiki) *File {
	if b.Files[name] == nil {
		b.Files[name] = &File{Page: page.Page{Path: name}}
	}
	return b.Files[name]
}

// Compose reads the document whose entry file has that text. With nil files, it follows no include.
func Compose(name relpath.Wiki, text string, files Files, opts page.Options) *Book {
	return compose(name, text, files, opts, nil)
}

func compose(name relpath.Wiki, text string, files Files, opts page.Options, source *Source) *Book {
	b := &Book{Document: page.Document{Page: &page.Page{Path: name}}, Files: map[relpath.Wiki]*File{}, seen: map[seenKey]bool{}}
	s := &scanner{Book: b, source: source, opts: opts, attrs: map[string]string{}, ids: map[string]bool{}, counts: map[string]int{}}
	initial := builtIns()
	maps.Copy(initial, opts.Attributes)
	initial["docdir"] = rootMark + "/" + string(name.Dir())
	initial["docname"] = page.Name(name)
	for attribute, value := range initial {
		s.set(attribute, value)
	}
	r := &reader{scanner: s, files: files, stack: []relpath.Wiki{name}}
	// A static site's frontmatter is not AsciiDoc.
	fm, _ := page.FindFrontmatter(text)
	entry := b.file(name)
	skipped := strings.Count(text[:fm.Body], "\n")
	r.read(entry, text, func(number int, _ string) bool { return number > skipped }, true)
	s.close(0, line{})
	s.register(s.meta.id)
	for _, c := range r.conditionals {
		s.problem(c.opened, "unclosed-block", "if", "this conditional is never closed; end it with endif::[]")
	}
	b.Text = r.text.String()
	b.Spans = r.spans
	if len(b.Spans) == 0 {
		b.Spans = []page.Span{{Path: name, Line: 1}}
	}
	entry.Whole = true
	entry.From = 0
	entry.To = len(b.Text)
	b.Size = len(b.Text)
	return b
}

// Parse reads one file alone.
func Parse(name relpath.Wiki, text string, opts page.Options) *page.Page {
	p := page.New(name, opts)
	lines := textfile.NewLines(text)
	p.ReadFrontmatter(text, lines, opts)
	b := Compose(name, text, nil, opts)
	if p.Body == 0 {
		p.Fields = b.Fields
		p.ApplyFields()
	}
	p.ScanConflicts(text, func(offset int) bool { return slices.Contains(b.Files[name].Code, offset) })
	p = b.Refine(p)
	p.IDs = b.Targets()
	// These are the blocks of the file by itself. One may open in an included file, so View has a book's own.
	p.Blocks = b.Blocks
	p.Comments = b.Files[name].Comments
	if opts.Extend != nil {
		// A site gives the page its addresses. What it adds to Markdown's notation means nothing here.
		refs := slices.Clone(p.Refs)
		opts.Extend(&page.Scan{Page: p, Text: text, Lines: lines, InCode: func(int) bool { return true }})
		p.Refs = refs
	}
	p.Finish(text, lines)
	return p
}

// Targets returns all that a cross-reference may name in the book.
func (b *Book) Targets() []string { return slices.Concat(b.IDs, b.Titles) }

// Refine returns a copy of a file's page with the sections, references and problems that the file
// has as a part of the book. It has no ids of its own, since those are the whole book's.
func (b *Book) Refine(standalone *page.Page) *page.Page {
	p := *standalone
	f := b.Files[standalone.Path]
	p.Refs = append(slices.DeleteFunc(slices.Clone(p.Refs), func(r page.Ref) bool { return !r.Has(page.InField) }), f.Refs...)
	p.Problems = append(slices.DeleteFunc(slices.Clone(p.Problems), func(pr page.Problem) bool {
		return pr.Rule == "unclosed-block" || pr.Rule == "broken-include"
	}), f.Problems...)
	if b.Incomplete == page.TooManyFacts {
		p.Unreadable = b.Incomplete
	}
	p.IDs = nil
	p.Silences = f.Silences
	p.Sections = nil
	for _, s := range b.within(f) {
		file, body := b.Source(s.Body - 1)
		if file != p.Path {
			continue
		}
		s.Body = body + 1
		file, s.Start = b.Source(s.Start)
		if file != p.Path || s.Start > body {
			s.Start = body
		}
		p.Sections = append(p.Sections, s)
	}
	return &p
}

func (b *Book) within(f *File) []page.Section {
	byBody := func(s page.Section, offset int) int { return s.Body - offset }
	first, _ := slices.BinarySearchFunc(b.Sections, f.From+1, byBody)
	last, _ := slices.BinarySearchFunc(b.Sections, f.To+1, byBody)
	return b.Sections[first:last]
}

// View returns the part of the book that one of its files gives, includes and all.
func (b *Book) View(own *page.Page) *page.Document {
	p := *own
	f := b.Files[own.Path]
	d := &page.Document{Page: &p, Text: b.Text[f.From:f.To], Incomplete: b.Incomplete}
	p.Body = 0
	p.Size = len(d.Text)
	p.Lines = textfile.NewLines(d.Text).Count()
	p.Sections = nil
	p.Blocks = nil
	p.Comments = nil
	for _, s := range b.within(f) {
		s.Start = max(s.Start-f.From, 0)
		s.Body -= f.From
		p.Sections = append(p.Sections, s)
	}
	for _, block := range b.Blocks {
		if block.At >= f.From && block.At < f.To {
			block.At -= f.From
			p.Blocks = append(p.Blocks, block)
		}
	}
	for _, s := range b.Spans[b.SpanAt(f.From) : b.SpanAt(max(f.To-1, f.From))+1] {
		s.Start -= f.From
		d.Spans = append(d.Spans, s)
	}
	return d
}
