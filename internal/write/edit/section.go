package edit

import (
	"context"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/locate"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
	"wikitool/internal/write/change"
)

func documentOf(ctx context.Context, s *corpus.Snapshot, number int) *page.Document {
	reader := s.Reader(ctx)
	defer reader.Close()
	return reader.Document(number)
}

// changeSection notes in the request which text it is about to remove, so that a second attempt removes no other.
func (c *changeSet) changeSection(ctx context.Context, file relpath.Wiki, name string, req *Request) error {
	doc, i, err := c.findSection(ctx, file, name, req.Create)
	if err != nil {
		return err
	}
	step := Request{Action: req.Action}
	step.Text, err = withoutFooter(req.Text, doc.Path)
	if err != nil {
		return err
	}
	if step.Action == Replace || step.Action == Append {
		step.Text = c.withoutOwnHeading(step.Text, doc, i)
	}
	wasEmpty := isBlank(doc.Text[doc.Sections[i].Body:doc.SectionEnd(i)])
	if step.Action == Clear {
		step = Request{Action: Replace}
	} else if step.Action != Delete && isBlank(step.Text) && (step.Action != Replace || !wasEmpty || req.Create) {
		return noTextError()
	}
	if step.Action == Replace || step.Action == Delete {
		current := page.Etag(doc.Text[doc.Sections[i].Start:doc.SectionEnd(i)])
		if req.removing != "" && req.removing != current {
			return staleError(req.Address)
		}
		req.removing = current
	}
	return c.splice(ctx, doc, i, step)
}

// findSection returns a page as it is by now, and the index of a section in it.
func (c *changeSet) findSection(ctx context.Context, file relpath.Wiki, name string, create bool) (*page.Document, int, error) {
	doc, err := c.wholeDocument(ctx, file)
	if err != nil {
		return nil, 0, err
	}
	if doc.Unreadable == page.TooManyFacts || doc.Incomplete == page.TooManyFacts {
		return nil, 0, tooManyFactsError(file)
	}
	i, err := locate.Section(doc.Page, name)
	if !create || !fault.Is(err, fault.CodeNoSuchSection) {
		return doc, i, err
	}
	i, err = c.createSection(ctx, doc, name)
	if err != nil {
		return nil, 0, err
	}
	doc, err = c.wholeDocument(ctx, file)
	return doc, i, err
}

func tooManyFactsError(file relpath.Wiki) error {
	return fault.Failed(fault.CodeUnreadable, "%s: %s", file, page.TooManyFacts).
		Then("Nothing was written. Split the page with another program.")
}

// splice carries out a request on the i-th section of a document.
func (c *changeSet) splice(ctx context.Context, doc *page.Document, i int, req Request) error {
	place := rangeFor(doc, i, req)
	file, edit, err := place.inFile(doc)
	if err != nil {
		return err
	}
	d, err := c.open(file)
	if err != nil {
		return err
	}
	edit.End = min(edit.End, len(d.Text))
	if edit.Start > edit.End {
		return change.Changed(file)
	}
	edit = editFor(file, d.Text, edit, req)
	if err := checkShared(d, edit, doc.Sections[i]); err != nil {
		return err
	}
	if err := c.setUnlessProtected(file, page.Apply(d.Text, []page.Edit{edit})); err != nil {
		return err
	}
	after, err := c.wholeDocument(ctx, doc.Path)
	if err != nil {
		return err
	}
	return place.verify(doc, after, req.Action)
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// noTextError refuses empty input, which is mostly a pipe whose first command has failed.
func noTextError() error {
	return fault.Usage(fault.CodeNoText, "the text is empty").
		Then("Nothing was written. Pipe the text in or give --file; to empty a section, use --clear.")
}

// appendToPage checks no section afterwards, since none follows that the text could swallow.
func (c *changeSet) appendToPage(file relpath.Wiki, req Request) error {
	var err error
	req.Text, err = withoutFooter(req.Text, file)
	if err != nil {
		return err
	}
	if isBlank(req.Text) {
		return noTextError()
	}
	text, err := c.textOf(file)
	if err != nil {
		return err
	}
	if c.files[file].original.Unreadable == page.TooManyFacts {
		return tooManyFactsError(file)
	}
	edit := editFor(file, text, page.Edit{Start: len(text), End: len(text)}, req)
	return c.setUnlessProtected(file, page.Apply(text, []page.Edit{edit}))
}

// checkShared refuses to drop a line that stands in the section but serves the
// rest of the page: a definition that is used elsewhere, or a neighbour that a conditional hides.
func checkShared(d *document, edit page.Edit, s page.Section) error {
	rest := strings.ToLower(d.Text[:edit.Start] + d.Text[edit.End:])
	marks := func(line string) int { return len(line) - len(strings.TrimLeft(line, "=")) }
	own := marks(textfile.NewLines(d.Text).Text(s.Line))
	conditional := false
	for line := range strings.Lines(d.Text[edit.Start:edit.End]) {
		line = strings.TrimSpace(line)
		label, _, defines := strings.Cut(strings.ToLower(line), "]:")
		shared := defines && strings.HasPrefix(label, "[") && strings.Contains(rest, label+"]") && !strings.Contains(rest, label+"]:")
		if page.SyntaxOf(d.Path) == page.AsciiDoc {
			shared = conditional && marks(line) > 0 && marks(line) <= own && strings.HasPrefix(line[marks(line):], " ")
			conditional = strings.HasPrefix(line, "if") && strings.Contains(line, "::") || conditional && !strings.HasPrefix(line, "endif::")
		}
		if shared && !strings.Contains(edit.Text, line) {
			return fault.Failed(fault.CodeHarmfulEdit, "the section holds %q, which belongs to the rest of the page", plain.Clip(line, 100)).
				Then("Nothing was written. Keep that line in the new text, or move it first.")
		}
	}
	return nil
}

func harmfulEditError(format string, args ...any) error {
	return fault.Failed(fault.CodeHarmfulEdit, "the edit would change more than was asked: "+format, args...).
		Then("Nothing was written. Close every block in the text, and check the levels of its headings.")
}
