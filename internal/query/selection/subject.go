package selection

import (
	"context"
	"path"
	"slices"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/query/locate"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// subject is the page, the section or the other file that a relation names.
type subject struct {
	*page.Document
	// number is its page's in the graph, or links.NoPage.
	number  int
	section int
}

func (s *subject) holdsLine(line int) bool {
	if s.section == page.NoSection {
		return true
	}
	_, end := s.End(s.section)
	return s.Sections[s.section].Line <= line && line < end
}

// findSubject looks among the wiki's pages, then among those to choose from, and then among all files.
func (r *relater) findSubject(ctx context.Context, rel relation) (*subject, error) {
	pages := r.graph.Snapshot
	number, section, err := locate.Page(ctx, pages, rel.subject)
	if fault.Is(err, fault.CodeNoSuchPage) {
		return r.findOtherFile(ctx, rel, err)
	} else if err != nil {
		return nil, err
	}
	found := &subject{Document: readPage(ctx, pages, number), number: number, section: page.NoSection}
	switch {
	case section == "":
	case rel.kind == linksTo, rel.kind == linkedFrom:
		found.section, err = locate.Section(found.Page, section)
	default:
		err = invalidFilter("%s takes a whole page", rel.kind.flag()).Then("Leave #%s out.", section)
	}
	return found, err
}

func readPage(ctx context.Context, s *corpus.Snapshot, number int) *page.Document {
	reader := s.Reader(ctx)
	defer reader.Close()
	return page.Standalone(reader.Read(number))
}

// findOtherFile returns notFound if there is no such file either.
func (r *relater) findOtherFile(ctx context.Context, rel relation, notFound error) (*subject, error) {
	s := r.Snapshot
	found := &subject{number: links.NoPage, section: page.NoSection}
	if number, section, err := locate.Page(ctx, s, rel.subject); err == nil && section == "" {
		found.Document = readPage(ctx, s, number)
		return found, nil
	}
	files := filesCalled(s, rel.subject)
	switch len(files) {
	case 0:
		return nil, notFound
	case 1:
	default:
		return nil, fault.Usage(fault.CodeAmbiguousPage, "%q names %d files: %s", rel.subject, len(files), plain.List(files, 10)).
			Then("Give one of those paths.")
	}
	found.Document = page.Standalone(stubFor(files[0]), "")
	if rel.kind == linksTo || rel.kind == mentions {
		return found, nil
	}
	if !s.Config.IsSource(files[0]) {
		// Its text is not the wiki's to show, so no answer may depend on that.
		return nil, invalidFilter("%s takes a page or a source, and %s is neither", rel.kind.flag(), files[0]).Then("Use list to find one.")
	}
	data, err := s.ReadRepoFile(ctx, s.RepoPath(files[0]))
	p, file := corpus.Parse(files[0], data, s.ParseOptions(files[0]))
	if err != nil || p.Size == 0 && p.Unreadable != "" {
		return nil, invalidFilter("%s needs the text of %s, which cannot be read here", rel.kind.flag(), files[0]).
			Then("Name a text file. For a source that git ignores, add --in all.")
	}
	found.Document = page.Standalone(p, file.Text)
	return found, nil
}

// filesCalled returns the file with that path, or else those with that name. A file that git ignores, or that the
// settings exclude, is found only by its whole path, so that a server gives no such name away.
func filesCalled(s *corpus.Snapshot, name string) []relpath.Wiki {
	file := relpath.Wiki(path.Clean(name))
	if s.HasFile(file) || s.Config.IsSource(file) && s.Ignored().Covers(file) || slices.Contains(s.OtherSources(), file) {
		return []relpath.Wiki{file}
	}
	return slices.DeleteFunc(slices.Clone(s.Files), func(other relpath.Wiki) bool {
		return other.Base() != name && page.Name(other) != name || s.Config.IsHidden(other)
	})
}

// stubFor returns the page that stands for a file which has not been read.
func stubFor(file relpath.Wiki) *page.Page { return &page.Page{Path: file, Title: page.Name(file)} }
