package edit

import (
	"context"
	"path"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/locate"
	"wikitool/internal/query/search"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// newFileFor returns the file that a request is to make. Only a path with its extension names one, so that a mistyped name does not.
func (c *changeSet) newFileFor(req Request) (file relpath.Wiki, isNew bool) {
	file = relpath.Wiki(path.Clean(strings.TrimLeft(strings.TrimSpace(req.Address), "/")))
	isPath := page.SyntaxOf(file) != page.NoSyntax || c.cfg.IsSource(file) && file.Ext() != ""
	if !req.Create || !isPath || strings.Contains(req.Address, "#") {
		return "", false
	}
	file = c.spelledAsKnown(file)
	_, isPage := c.snapshot.Find(file)
	return file, !isPage && (c.files[file] == nil || !c.cfg.IsPage(file))
}

func withHintAtCreate(err error, req Request) error {
	if !fault.Is(err, fault.CodeNoSuchPage) || !req.Create {
		return err
	}
	missing := fault.From(err)
	return missing.Then("%s\nTo create a page, give its path with its extension, and no section.", missing.Hint)
}

// createPage makes a page, or a source.
func (c *changeSet) createPage(ctx context.Context, file relpath.Wiki, req Request) error {
	switch {
	case isBlank(req.Text):
		return noTextError()
	case req.Etag != "":
		return staleError(req.Address)
	}
	err := c.checkNewPage(ctx, file)
	// Sources are often kept out of git on purpose.
	if err != nil && (!c.cfg.IsSource(file) || !fault.Is(err, fault.CodeIgnoredPath)) {
		return err
	}
	text := req.Text
	if !strings.HasSuffix(text, "\n") {
		text += textfile.EOL(text)
	}
	if err := c.create(file, text, textfile.File{}); err != nil || c.cfg.IsSource(file) {
		return err
	}
	return c.noteAlikeNames(ctx, c.res, c.parse(file, text).Page)
}

// checkNewPage refuses a path that is taken, or at which a file would be neither a page nor a source.
func (e *editor) checkNewPage(ctx context.Context, file relpath.Wiki) error {
	if err := e.checkNewPaths(ctx, []relpath.Wiki{file}, nil); err != nil {
		return err
	}
	if !e.cfg.IsPage(file) && !e.cfg.IsSource(file) {
		return fault.Usage(fault.CodeUsage, "%s would not be a page of this wiki", file).
			Then("Choose a path in a folder that has pages, and that the settings do not exclude.")
	}
	return nil
}

// namedAlike returns the pages that have nearly one of the names of a new page.
func (e *editor) namedAlike(ctx context.Context, p *page.Page) ([]relpath.Wiki, error) {
	if e.names == nil {
		var err error
		e.names, err = search.NamesIn(ctx, e.snapshot)
		if err != nil {
			return nil, err
		}
	}
	alike := []relpath.Wiki{}
	for _, i := range e.names.Like(p.Names()...) {
		alike = append(alike, e.snapshot.Path(i))
	}
	return alike, nil
}

func (e *editor) noteAlikeNames(ctx context.Context, res *Result, p *page.Page) error {
	alike, err := e.namedAlike(ctx, p)
	if len(alike) > 0 {
		res.note("%s has nearly the same name as %s", p.Path, plain.List(alike, 5))
	}
	return err
}

// createSection adds a heading at the end of the page or, for a name such as "Growing/Indoors", at the end of its parent.
// It returns the section's index.
func (c *changeSet) createSection(ctx context.Context, doc *page.Document, name string) (int, error) {
	parent, title := parentAndTitle(doc.Page, name)
	level := childLevel(doc.Page)
	if parent != page.NoSection {
		level = doc.Sections[parent].Level + 1
	}
	if _, isLines := locate.ParseLines(name); isLines || title == "" || strings.ContainsAny(title, "\r\n") || level > deepestLevel(doc.Path) {
		return 0, fault.Usage(fault.CodeUsage, "no heading can be made from %q there", plain.Clip(name, 200)).
			Then("Nothing was written. Give the heading's words, as in PAGE#'Pests and diseases'.")
	}
	heading := Request{Action: Append, Text: headingMarks(doc.Path, level) + " " + title}
	if parent != page.NoSection {
		return doc.After(parent), c.splice(ctx, doc, parent, heading)
	}
	if err := c.appendToPage(doc.Path, heading); err != nil {
		return 0, err
	}
	after, err := c.wholeDocument(ctx, doc.Path)
	if err == nil && len(after.Sections) != len(doc.Sections)+1 {
		err = harmfulEditError("the end of %s is inside a block", doc.Path)
	}
	return len(doc.Sections), err
}

// parentAndTitle divides a name only after a section that exists, since a title such as "CI/CD" may have the sign itself.
func parentAndTitle(p *page.Page, name string) (parent int, title string) {
	for end := strings.LastIndexAny(name, "#>/"); end > 0; end = strings.LastIndexAny(name[:end], "#>/") {
		if i, err := locate.Section(p, strings.TrimSpace(name[:end])); err == nil && !isBlank(name[end+1:]) {
			return i, strings.TrimSpace(name[end+1:])
		}
	}
	return page.NoSection, strings.TrimSpace(name)
}
