// Package edit changes pages without harming them. It keeps a file's encoding, line ends and mode,
// stays inside the root, and respects what the policy protects.
//
// [Edit], [Move], [Merge], [RenameTag], [New], [Restore], [Fix] and [Accept] are one command each. Under
// the lock, each works out the new text in memory, checks the wiki as it would then be, and has package
// change write it.
package edit

import (
	"bytes"
	"context"
	"errors"
	"io/fs"

	"wikitool/internal/atomicfile"
	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/search"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
	"wikitool/internal/text/textfile"
	"wikitool/internal/write/change"
)

// Options are common to every change.
type Options struct {
	Root string
	// DryRun works the change out, and writes nothing.
	DryRun bool
}

// FileChange is what happened, or would happen, to one file.
type FileChange struct {
	Path relpath.Wiki `json:"path"`
	// Diff is in the form of `diff -u`. It is set for a dry run.
	Diff    string `json:"diff,omitempty"`
	Created bool   `json:"created,omitempty"`
	Removed bool   `json:"removed,omitempty"`
}

// Skip is a file that was left alone, and why.
type Skip struct {
	Path   relpath.Wiki `json:"path"`
	Reason string       `json:"reason"`
}

// editor is one command's hold on a wiki.
type editor struct {
	Options
	loader   *corpus.Loader
	cfg      config.Config
	snapshot *corpus.Snapshot
	// writer is nil in a dry run.
	writer *change.Writer
	// names is nil until a new name is compared with those of the pages.
	names *search.Names
}

// withEditor runs work under the work tree's lock. If another program saves a
// file meanwhile, it runs work again, on the wiki as it is then.
func withEditor[T any](ctx context.Context, o Options, work func(*editor) (T, error)) (result T, err error) {
	e := &editor{Options: o}
	e.loader, err = corpus.Open(ctx, o.Root, corpus.Options{ReadOnly: o.DryRun})
	if err != nil {
		return result, err
	}
	e.Root = e.loader.Root()
	if !o.DryRun {
		e.writer, err = change.Lock(ctx, change.Place{Dir: e.Root, Repo: e.loader.Repo()})
		if err != nil {
			return result, err
		}
		defer e.writer.Unlock()
	}
	err = change.Retry(ctx, func() error {
		e.snapshot, err = e.loader.Current(ctx)
		if err != nil {
			return err
		}
		e.cfg = e.snapshot.Config
		e.names = nil
		result, err = work(e)
		return err
	})
	return result, err
}

func (e *editor) abs(file relpath.Wiki) string {
	return file.OnDisk(e.Root)
}

// document is a page's file, read for a change.
type document struct {
	*page.Page
	textfile.File
	data []byte
}

// load reads a file, which must be as the snapshot has it. It refuses one that could not be written back byte for byte.
func (e *editor) load(file relpath.Wiki) (*document, error) {
	data, err := atomicfile.ReadFile(e.abs(file))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, change.Changed(file)
	} else if err != nil {
		return nil, err
	}
	if i, isPage := e.snapshot.Find(file); isPage && !e.snapshot.WasParsedFrom(i, data) {
		return nil, change.Changed(file)
	}
	d := &document{data: data}
	d.Page, d.File = corpus.Parse(file, data, e.snapshot.ParseOptions(file))
	if again, err := d.Encode(d.Text); err != nil || !bytes.Equal(again, data) {
		return nil, fault.Failed(fault.CodeEncoding, "%s is not clean text, so a change could damage it", file).
			Then("Save it as UTF-8 first.")
	}
	return d, nil
}

// replacement returns the change that gives a document new content.
func (e *editor) replacement(d *document, data []byte) change.File {
	return change.File{Path: e.abs(d.Path), Old: change.VersionOf(d.data), New: change.Text(data), MergeAdditions: true}
}

// describe says what happens to a document that gets a new text, and perhaps a new path.
func (e *editor) describe(d *document, path relpath.Wiki, text string) FileChange {
	described := FileChange{Path: path}
	if e.DryRun {
		described.Diff = textdiff.Unified(string(d.Path), string(path), textfile.LF(d.Text), textfile.LF(text))
	}
	return described
}

// write makes a change, unless this is a dry run.
func (e *editor) write(ctx context.Context, c change.Change) error {
	if e.DryRun {
		return nil
	}
	return e.writer.Apply(ctx, c)
}

func (e *editor) encode(d *document, text string) ([]byte, error) {
	data, err := d.Encode(text)
	if err != nil {
		return nil, fault.Failed(fault.CodeEncoding, "cannot write %s: %w", d.Path, err).Then("Save the file as UTF-8 first.")
	}
	return data, nil
}
