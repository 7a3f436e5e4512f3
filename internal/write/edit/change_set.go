package edit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
	"wikitool/internal/write/change"
)

// Result says what a change did.
type Result struct {
	// Files lists those that changed, under their new paths.
	Files []FileChange `json:"files"`
	// Broken lists the links that the change broke, and the other lint errors that it added.
	Broken  []lint.Finding `json:"broken"`
	Skipped []Skip         `json:"skipped"`
	// Notes are what else the user should look at.
	Notes []string `json:"notes,omitempty"`
}

func newResult() *Result {
	return &Result{Files: []FileChange{}, Broken: []lint.Finding{}, Skipped: []Skip{}}
}

func (r *Result) skip(file relpath.Wiki, format string, args ...any) {
	r.Skipped = append(r.Skipped, Skip{Path: file, Reason: fmt.Sprintf(format, args...)})
}

func (r *Result) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// changeSet holds the new texts of some files. Each step of a command sees those before it, and all are written together.
type changeSet struct {
	*editor
	res   *Result
	files map[relpath.Wiki]*changedFile
	// after is the wiki with the changes so far. It is nil until that is asked for again.
	after *corpus.Snapshot
}

type changedFile struct {
	// original is the file as it is on disk. For a new one it has no text, and only says how to encode that.
	original *document
	text     string
	// parsed is nil until the text is parsed again.
	parsed *document

	isNew, isRemoved bool
	// hasEtag is true if the user wants to hear of any other change to the file, and not to have it merged.
	hasEtag bool
}

func (e *editor) newChangeSet() *changeSet {
	return &changeSet{editor: e, res: newResult(), files: map[relpath.Wiki]*changedFile{}, after: e.snapshot}
}

// textOf returns the text that a file has by now.
func (c *changeSet) textOf(file relpath.Wiki) (string, error) {
	if c.files[file] == nil {
		d, err := c.load(file)
		if err != nil {
			return "", err
		}
		c.files[file] = &changedFile{original: d, text: d.Text, parsed: d}
	}
	return c.files[file].text, nil
}

// open returns a file as it is by now.
func (c *changeSet) open(file relpath.Wiki) (*document, error) {
	text, err := c.textOf(file)
	if err != nil {
		return nil, err
	}
	f := c.files[file]
	if f.parsed == nil {
		f.parsed = c.parse(file, text)
	}
	return f.parsed, nil
}

// parse returns the page that a file would be with some text.
func (e *editor) parse(file relpath.Wiki, text string) *document {
	d := &document{}
	d.Page, d.File = corpus.Parse(file, []byte(text), e.snapshot.ParseOptions(file))
	return d
}

// wholeDocument returns a page as it is by now, with what it includes.
func (c *changeSet) wholeDocument(ctx context.Context, file relpath.Wiki) (*page.Document, error) {
	if page.SyntaxOf(file) != page.AsciiDoc {
		d, err := c.open(file)
		if err != nil {
			return nil, err
		}
		return page.Standalone(d.Page, d.Text), nil
	}
	after, err := c.snapshotAfter(ctx)
	if err != nil {
		return nil, err
	}
	number, _ := after.Find(file)
	return documentOf(ctx, after, number), nil
}

// set gives a file that has been opened a new text, unless its encoding cannot hold that.
func (c *changeSet) set(file relpath.Wiki, text string) error {
	f := c.files[file]
	if text == f.text {
		return nil
	}
	f.text = text
	f.parsed = nil
	c.after = nil
	_, err := c.encode(f.original, text)
	return err
}

// setUnlessProtected is set for a change to what a page says, which the policy may forbid.
func (c *changeSet) setUnlessProtected(file relpath.Wiki, text string) error {
	if f := c.files[file]; !f.isNew {
		if err := c.checkProtected(file, f.original.Text, text); err != nil {
			return err
		}
	}
	return c.set(file, text)
}

// create adds a file, which is stored as another is, or with the zero value in UTF-8.
func (c *changeSet) create(file relpath.Wiki, text string, storedLike textfile.File) error {
	for other, f := range c.files {
		switch {
		case !f.isNew:
		case glob.Under(page.Fold(other), page.Fold(file)):
			return existsError(other)
		case glob.Under(page.Fold(file), page.Fold(other)):
			return notAFolderError(other)
		}
	}
	storedLike.Text = ""
	c.files[file] = &changedFile{original: &document{Page: &page.Page{Path: file}, File: storedLike}, isNew: true}
	return c.set(file, text)
}

// remove deletes a file that has been opened.
func (c *changeSet) remove(file relpath.Wiki) {
	c.files[file].isRemoved = true
	c.after = nil
}

// changed returns the paths of the files that differ from those on disk, sorted.
func (c *changeSet) changed() []relpath.Wiki {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.files)), func(file relpath.Wiki) bool {
		f := c.files[file]
		return !f.isNew && !f.isRemoved && f.text == f.original.Text
	})
}

// snapshotAfter returns the wiki as it would be with the changes so far.
func (c *changeSet) snapshotAfter(ctx context.Context) (*corpus.Snapshot, error) {
	if c.after != nil {
		return c.after, nil
	}
	overlay := corpus.Overlay{Writes: map[relpath.Wiki][]byte{}}
	var err error
	for _, file := range c.changed() {
		f := c.files[file]
		if f.isRemoved {
			overlay.Removes = append(overlay.Removes, file)
			continue
		}
		overlay.Writes[file], err = c.encode(f.original, f.text)
		if err != nil {
			return nil, err
		}
	}
	c.after, err = c.loader.WithOverlay(ctx, c.snapshot, overlay)
	return c.after, err
}

// check fills in the lint errors that the changes add.
func (c *changeSet) check(ctx context.Context) error {
	edited := c.changed()
	if len(edited) == 0 {
		return nil
	}
	after, err := c.snapshotAfter(ctx)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(edited, func(file relpath.Wiki) bool { return c.files[file].isNew || c.files[file].isRemoved }) {
		edited = nil
	}
	c.res.Broken, err = c.addedErrors(ctx, after, edited)
	return err
}

// save writes the files that have changed, and some others that go with them.
func (c *changeSet) save(ctx context.Context, others ...change.File) error {
	var written, removed []change.File
	for _, path := range c.changed() {
		f := c.files[path]
		data, err := c.encode(f.original, f.text)
		if err != nil {
			return err
		}
		file := c.replacement(f.original, data)
		file.MergeAdditions = !f.hasEtag
		described := c.describe(f.original, path, f.text)
		switch {
		case f.isRemoved:
			removed = append(removed, change.File{Path: file.Path, Old: file.Old})
			described = c.describe(f.original, path, "")
		case f.isNew:
			written = append(written, change.File{Path: file.Path, New: file.New})
		default:
			written = append(written, file)
		}
		described.Created = f.isNew
		described.Removed = f.isRemoved
		c.res.Files = append(c.res.Files, described)
	}
	if len(written)+len(removed) == 0 {
		return nil
	}
	// A page goes only once its text is in its new place.
	return c.write(ctx, change.Change{Files: slices.Concat(written, others, removed)})
}

// unclosedBlockError is why a change is refused that leaves a block of a file open.
type unclosedBlockError struct{ lint.Finding }

func (e unclosedBlockError) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message)
}

// fileLeftOpen returns the file of an unclosedBlockError, or "".
func fileLeftOpen(err error) relpath.Wiki {
	unclosed, _ := errors.AsType[unclosedBlockError](err)
	return unclosed.Path
}

// addedErrors returns the lint errors that a change adds. It refuses a block that is left open.
// Edited is as in lint.CompareOptions.
func (e *editor) addedErrors(ctx context.Context, after *corpus.Snapshot, edited []relpath.Wiki) ([]lint.Finding, error) {
	comparison, err := lint.Compare(ctx, after, []*corpus.Snapshot{e.snapshot}, lint.CompareOptions{ErrorsOnly: true, Edited: edited})
	if err != nil {
		return nil, err
	}
	added := []lint.Finding{}
	for _, f := range comparison.Added {
		if f.Rule == "unclosed-block" {
			return nil, harmfulEditError("%w", unclosedBlockError{Finding: f})
		}
		f.Severity = "" // the result's JSON has none
		added = append(added, f)
	}
	return added, nil
}
