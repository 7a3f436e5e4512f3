package edit

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/lint"
	"wikitool/internal/query/locate"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
	"wikitool/internal/write/change"
)

// Action is what is done to a section.
type Action string

// The actions.
const (
	Replace Action = "replace"
	Append  Action = "append"
	Before  Action = "before"
	After   Action = "after"
	Clear   Action = "clear"
	Delete  Action = "delete"
)

// Request is a change to one section.
type Request struct {
	// Address is PAGE#SECTION or, to append to the page, PAGE.
	Address string
	Action  Action
	Text    string
	// Etag, if set, must be that of the section or of its page.
	Etag string

	// removing is the etag of the section as a first attempt to replace or delete it found it.
	removing string
}

// Result says what a change did.
type Result struct {
	// Files lists those that changed, under their new paths.
	Files []FileChange `json:"files"`
	// Broken lists the links that the change broke, and the other lint errors that it added.
	Broken  []lint.Finding `json:"broken"`
	Skipped []Skip         `json:"skipped"`
}

func newResult() *Result {
	return &Result{Files: []FileChange{}, Broken: []lint.Finding{}, Skipped: []Skip{}}
}

func documentOf(ctx context.Context, s *corpus.Snapshot, number int) *page.Document {
	reader := s.Reader(ctx)
	defer reader.Close()
	return reader.Document(number)
}

func checkEtag(etag, name string, texts ...string) error {
	if etag == "" || slices.ContainsFunc(texts, func(text string) bool { return page.Etag(text) == etag }) {
		return nil
	}
	return fault.Failed(fault.CodeStale, "%s has changed since it was read", name).
		Then("Nothing was written. Read it again, in one part (see --max-bytes), and repeat the change with the new etag.")
}

// Section changes one section, and refuses if that would change any other.
func Section(ctx context.Context, o Options, req Request) (*Result, error) {
	return withEditor(ctx, o, func(e *editor) (*Result, error) { return e.section(ctx, &req) })
}

// section notes in the request which text it is about to remove, so that a second attempt removes no other.
func (e *editor) section(ctx context.Context, req *Request) (*Result, error) {
	number, name, err := locate.Page(ctx, e.snapshot, req.Address)
	if err != nil {
		return nil, err
	}
	if name == "" && req.Action != Append {
		return nil, fault.Usage(fault.CodeUsage, "%s names no section", req.Address).
			Then("Write PAGE#SECTION, with an anchor from `wikitool read PAGE --outline`, or add to the end of the page with --append.")
	}
	doc := documentOf(ctx, e.snapshot, number)
	if doc.Unreadable == page.TooManyFacts || doc.Incomplete == page.TooManyFacts {
		return nil, fault.Failed(fault.CodeUnreadable, "%s: %s", doc.Path, page.TooManyFacts).
			Then("Nothing was written. Split the page with another program.")
	}
	if name == "" {
		return e.appendToPage(ctx, doc, *req)
	}
	i, err := locate.Section(doc.Page, name)
	if err != nil {
		return nil, err
	}
	action := req.Action
	text := req.Text
	wasEmpty := isBlank(doc.Text[doc.Sections[i].Body:doc.SectionEnd(i)])
	if action == Clear {
		action = Replace
		text = ""
	} else if action != Delete && isBlank(text) && (action != Replace || !wasEmpty) {
		return nil, noTextError()
	}
	current := doc.Text[doc.Sections[i].Start:doc.SectionEnd(i)]
	if err := checkEtag(cmp.Or(req.Etag, req.removing), req.Address, current, doc.Text); err != nil {
		return nil, err
	}
	if action == Replace || action == Delete {
		req.removing = page.Etag(current)
	}
	return e.splice(ctx, doc, i, Request{Address: req.Address, Action: action, Text: text, Etag: req.Etag})
}

// splice carries out a request on the i-th section of a document.
func (e *editor) splice(ctx context.Context, doc *page.Document, i int, req Request) (*Result, error) {
	c := rangeFor(doc, i, req)
	file, edit, err := c.inFile(doc)
	if err != nil {
		return nil, err
	}
	d, err := e.load(file)
	if err != nil {
		return nil, err
	}
	edit.End = min(edit.End, len(d.Text))
	if edit.Start > edit.End {
		return nil, change.Changed(file)
	}
	edit.Text = textToInsert(d.Text, edit, req)
	if err := checkShared(d, edit, doc.Sections[i]); err != nil {
		return nil, err
	}
	text := page.Apply(d.Text, []page.Edit{edit})
	return e.checkAndSave(ctx, d, text, req.Etag, func(after *corpus.Snapshot) error {
		number, _ := after.Find(doc.Path)
		return c.verify(doc, documentOf(ctx, after, number), req.Action)
	})
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// noTextError refuses empty input, which is mostly a pipe whose first command has failed.
func noTextError() error {
	return fault.Usage(fault.CodeNoText, "the text is empty").
		Then("Nothing was written. Pipe the text in or give --file; to empty a section, use --clear.")
}

func (e *editor) appendToPage(ctx context.Context, doc *page.Document, req Request) (*Result, error) {
	if isBlank(req.Text) {
		return nil, noTextError()
	}
	if err := checkEtag(req.Etag, req.Address, doc.Text); err != nil {
		return nil, err
	}
	d, err := e.load(doc.Path)
	if err != nil {
		return nil, err
	}
	added := textToInsert(d.Text, page.Edit{Start: len(d.Text), End: len(d.Text)}, req)
	return e.checkAndSave(ctx, d, d.Text+added, req.Etag, func(*corpus.Snapshot) error { return nil }) // nothing follows that it could swallow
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

// checkAndSave checks a file's new text in the wiki as it would be, and saves it. The etag is the user's, or "".
func (e *editor) checkAndSave(ctx context.Context, d *document, text, etag string, verify func(after *corpus.Snapshot) error) (*Result, error) {
	res := newResult()
	if text == d.Text {
		return res, nil
	}
	data, err := e.encode(d, text)
	if err != nil {
		return nil, err
	}
	after, err := e.loader.WithOverlay(ctx, e.snapshot, corpus.Overlay{Writes: map[relpath.Wiki][]byte{d.Path: data}})
	if err == nil {
		err = verify(after)
	}
	if err == nil {
		res.Broken, err = e.addedErrors(ctx, after)
	}
	if err != nil {
		return nil, err
	}
	if err := e.checkProtected(d.Path, d.Text, text); err != nil {
		return nil, err
	}
	file := e.replacement(d, data)
	// Whoever gives an etag wants to hear of any change, not to have it merged.
	file.MergeAdditions = etag == ""
	res.Files = append(res.Files, e.describe(d, d.Path, text))
	return res, e.write(ctx, change.Change{Files: []change.File{file}})
}

// addedErrors returns the lint errors that a change adds. It refuses a block that is left open.
func (e *editor) addedErrors(ctx context.Context, after *corpus.Snapshot) ([]lint.Finding, error) {
	comparison, err := lint.Compare(ctx, after, []*corpus.Snapshot{e.snapshot}, lint.CompareOptions{ErrorsOnly: true})
	if err != nil {
		return nil, err
	}
	added := []lint.Finding{}
	for _, f := range comparison.Added {
		if f.Rule == "unclosed-block" {
			return nil, harmfulEditError("%s:%d: %s", f.Path, f.Line, f.Message)
		}
		f.Severity = "" // the result's JSON has none
		added = append(added, f)
	}
	return added, nil
}

func harmfulEditError(format string, args ...any) error {
	return fault.Failed(fault.CodeHarmfulEdit, "the edit would change more than was asked: "+format, args...).
		Then("Nothing was written. Close every block in the text, and check the levels of its headings.")
}
