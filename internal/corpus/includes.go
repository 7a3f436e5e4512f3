package corpus

import (
	"context"
	"errors"
	"slices"

	"wikitool/internal/corpus/cache"
	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc"
	"wikitool/internal/parallel"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// bookPage is an AsciiDoc page as a part of a book, which is a document with all that it includes. Its
// anchors and levels depend on other files, so it is worked out for each snapshot, on first use, and
// never cached.
type bookPage struct {
	book *asciidoc.Book
	page *page.Page
}

// Page returns the facts of page i.
func (s *Snapshot) Page(i int) *page.Page {
	if inBook := s.bookPageOf(i); inBook != nil {
		return inBook.page
	}
	return s.standalone(i)
}

// Head returns page i with at least its title, type, aliases, tags and fields, which is quicker than all of its facts.
func (s *Snapshot) Head(i int) *page.Page {
	// A server that keeps its pages will need all of the facts anyway.
	if d := &s.docs[i]; d.parsed == nil && s.vocabulary == nil && page.SyntaxOf(d.Path) != page.AsciiDoc {
		return s.index.Head(d.entry)
	}
	return s.Page(i)
}

// Heads returns that of every page.
func (s *Snapshot) Heads(ctx context.Context) ([]*page.Page, error) {
	heads := make([]*page.Page, len(s.docs))
	return heads, parallel.For(ctx, len(heads), func(_, i int) { heads[i] = s.Head(i) })
}

// Pages returns the facts of every page.
func (s *Snapshot) Pages(ctx context.Context) ([]*page.Page, error) {
	pages := make([]*page.Page, len(s.docs))
	return pages, parallel.For(ctx, len(pages), func(_, i int) { pages[i] = s.Page(i) })
}

func (s *Snapshot) bookPageOf(i int) *bookPage {
	if page.SyntaxOf(s.docs[i].Path) != page.AsciiDoc {
		return nil
	}
	s.includesResolved.Do(s.resolveIncludes)
	return s.bookPages[i]
}

// Document returns page i as it is read, with its includes.
func (r *Reader) Document(i int) *page.Document {
	if inBook := r.snapshot.bookPageOf(i); inBook != nil {
		return inBook.book.View(inBook.page)
	}
	return page.Standalone(r.Read(i))
}

// Source returns the preprocessed lines of the AsciiDoc book that has page i. No snapshot keeps them, since only a browser needs them.
func (r *Reader) Source(i int) *asciidoc.Source {
	s := r.snapshot
	entry := s.EntryDocument(i)
	return asciidoc.Preprocess(s.Path(entry), r.Text(entry), s.includeReader(r.source), s.ParseOptions(s.Path(entry)))
}

// EntryDocument returns the number of the document that page i is a part of, which may be i itself.
func (s *Snapshot) EntryDocument(i int) int {
	if inBook := s.bookPageOf(i); inBook != nil {
		i, _ = s.Find(inBook.book.Path)
	}
	return i
}

// includeReader returns the reader for includes. It reaches only the snapshot's own files.
func (s *Snapshot) includeReader(src source) asciidoc.Files {
	texts := map[relpath.Wiki]string{}
	return func(file relpath.Wiki) (string, error) {
		if target, ok := s.Symlinks[file]; ok {
			file = target
		}
		if text, ok := texts[file]; ok {
			return text, nil
		}
		if !s.HasFile(file) {
			if s.Sites.Of(file) != nil && s.isBehindLink(file) || s.Ignored().Covers(file) || glob.Match(s.Config.Links.Ignore, file) {
				return "", asciidoc.ErrGenerated
			}
			return "", asciidoc.ErrMissing
		}
		d := &doc{Entry: cache.Entry{Path: file}}
		if i, ok := s.Find(file); ok {
			d = &s.docs[i]
		}
		data, err := src.read(d)
		if errors.Is(err, git.ErrTooLarge) {
			return "", errTooLarge
		} else if err != nil {
			return "", errors.New("it is not a readable file")
		}
		decoded, err := textfile.Decode(data)
		if err == nil {
			texts[file] = decoded.Text
		}
		return decoded.Text, err
	}
}

// isBehindLink reports whether a folder on the way to a file is a symlink or a submodule, which a snapshot lists as a file.
func (s *Snapshot) isBehindLink(file relpath.Wiki) bool {
	for dir := file.Dir(); dir != "."; dir = dir.Dir() {
		if s.HasFile(dir) {
			return true
		}
	}
	return false
}

// resolveIncludes finds the book that each AsciiDoc page belongs to, and fills in bookPages.
func (s *Snapshot) resolveIncludes() {
	src := s.open(context.Background())
	defer src.close()
	files := s.includeReader(src)
	var pages []int
	included := map[relpath.Wiki]int{}
	for i := range s.docs {
		if page.SyntaxOf(s.docs[i].Path) != page.AsciiDoc {
			continue
		}
		pages = append(pages, i)
		for _, ref := range s.standalone(i).Refs {
			if ref.Kind == page.Include {
				included[asciidoc.IncludedFile(s.docs[i].Path, ref.Target, s.ParseOptions(s.docs[i].Path))] = 1
			}
		}
	}
	// Entry documents go first. What they leave out, or take only in part, stands as a book of its own.
	slices.SortStableFunc(pages, func(a, b int) int { return included[s.docs[a].Path] - included[s.docs[b].Path] })
	s.bookPages = map[int]*bookPage{}
	var books []*asciidoc.Book
	for _, i := range pages {
		text, err := files(s.docs[i].Path)
		if s.bookPages[i] != nil || err != nil || len(text) != s.standalone(i).Size {
			continue
		}
		book := asciidoc.Compose(s.docs[i].Path, text, files, s.ParseOptions(s.docs[i].Path))
		books = append(books, book)
		for name, f := range book.Files {
			// A file may have been taken for an entry document because an attribute hid its include. The real book then wins.
			n, isPage := s.Find(name)
			if !isPage || !f.Whole || page.SyntaxOf(name) != page.AsciiDoc {
				continue
			}
			if s.bookPages[n] == nil || s.bookPages[n].book.Path == name {
				s.bookPages[n] = &bookPage{book: book, page: book.Refine(s.standalone(n))}
			}
		}
	}
	// A cross-reference is good if any book that has it has its target.
	for _, book := range books {
		targets := page.NewIDSet(book.Targets())
		targets.IsPartial = book.HasUnreadIncludes
		for name := range book.Files {
			if n, ok := s.Find(name); ok && s.bookPages[n] != nil {
				s.bookPages[n].page.Books = append(s.bookPages[n].page.Books, targets)
			}
		}
	}
}
