// Package edit changes pages without harming them. It keeps a file's encoding,
// line ends and mode, writes atomically, stays inside the root, and respects
// what the policy protects.
package edit

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/glob"
	"wikitool/internal/lock"
	"wikitool/internal/page"
	"wikitool/internal/textdiff"
	"wikitool/internal/textfile"
)

// Options are common to every change.
type Options struct {
	Root string
	// DryRun works the change out, and writes nothing.
	DryRun bool
}

// FileChange is what happened, or would happen, to one file.
type FileChange struct {
	Path string `json:"path"`
	// Diff is in the form of `diff -u`. It is set for a dry run.
	Diff string `json:"diff,omitempty"`
}

// Skip is a file that was left alone, and why.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// editor is one command's hold on a wiki.
type editor struct {
	Options
	loader   *corpus.Loader
	cfg      config.Config
	snapshot *corpus.Snapshot
	unlock   func()
}

const lockFile = "edit.lock"

func open(ctx context.Context, o Options) (_ *editor, err error) {
	e := &editor{Options: o, unlock: func() {}}
	if e.loader, err = corpus.Open(ctx, o.Root, corpus.Options{ReadOnly: o.DryRun}); err != nil {
		return nil, err
	}
	if e.Root = e.loader.Root(); !o.DryRun {
		if e.unlock, err = lock.Take(ctx, e.loader.StateFile(lockFile)); err != nil {
			return nil, err
		}
		err = settle(e.loader)
	}
	if err == nil {
		e.cfg, err = config.Load(e.Root)
	}
	if err == nil {
		err = e.reload(ctx)
	}
	if err != nil {
		e.unlock()
		return nil, err
	}
	return e, nil
}

// reload takes a new snapshot, and reads all of it, so that a damaged cache shows now.
func (e *editor) reload(ctx context.Context) (err error) {
	e.snapshot, err = corpus.Sound(func() (*corpus.Snapshot, error) { return e.loader.Load(ctx, e.cfg, corpus.Pages) },
		func(s *corpus.Snapshot) (*corpus.Snapshot, error) {
			_, err := s.Pages(ctx)
			return s, err
		})
	return err
}

func (e *editor) abs(file string) string { return filepath.Join(e.Root, filepath.FromSlash(file)) }

// document is a page's file, read for a change.
type document struct {
	*page.Page
	textfile.File
	data []byte
}

// load reads a file afresh. It refuses one that could not be written back byte for byte.
func (e *editor) load(file string) (*document, error) {
	data, err := os.ReadFile(e.abs(file))
	if err != nil {
		return nil, err
	}
	d := &document{data: data}
	d.Page, d.File = corpus.Parse(file, data, e.cfg.ParseOptions())
	if again, err := d.Encode(d.Text); err != nil || !bytes.Equal(again, data) {
		return nil, fault.Failed("encoding", "%s is not clean text, so a change could damage it", file).Then("Save it as UTF-8 first.")
	}
	return d, nil
}

// apply makes edits, which must not overlap, to text.
func apply(text string, edits []page.Edit) string {
	slices.SortStableFunc(edits, func(a, b page.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var b strings.Builder
	done := 0
	for _, edit := range edits {
		if edit.Start >= done {
			b.WriteString(text[done:edit.Start] + edit.Text)
			done = edit.End
		}
	}
	return b.String() + text[done:]
}

// checkProtected refuses a change from old to new that the policy forbids.
func (e *editor) checkProtected(file, old, new string) error {
	switch {
	case old == new:
	case glob.Match(e.cfg.Publish.Immutable, file):
		return fault.Failed("protected", "%s is immutable", file).Then("Write a new page instead, or change publish.immutable in %s.", config.FileName)
	case glob.Match(e.cfg.Publish.AppendOnly, file) && !textdiff.KeepsLines(textdiff.LinesOf(old), textdiff.LinesOf(new)):
		return fault.Failed("protected", "%s is append-only, and this would change or remove a line", file).Then("Add a new entry instead.")
	}
	return nil
}

// save replaces a document's text, unless some other program has changed the file meanwhile.
func (e *editor) save(d *document, text string) (FileChange, error) {
	change := FileChange{Path: d.Path}
	if err := e.checkProtected(d.Path, d.Text, text); err != nil {
		return change, err
	}
	data, err := e.encode(d, text)
	if err != nil {
		return change, err
	}
	if e.DryRun {
		change.Diff = textdiff.Unified(d.Path, d.Path, textfile.LF(d.Text), textfile.LF(text))
	}
	if e.DryRun || text == d.Text {
		return change, nil
	}
	if now, err := os.ReadFile(e.abs(d.Path)); err != nil || !bytes.Equal(now, d.data) {
		return change, stale(d.Path)
	}
	// As a transaction, so that the next command clears away what a crash leaves.
	t := transaction{Writes: []write{newWrite(d.Path, d.data)}}
	return change, t.run(e.loader, map[string][]byte{d.Path: data})
}

func (e *editor) encode(d *document, text string) ([]byte, error) {
	data, err := d.Encode(text)
	if err != nil {
		return nil, fault.Failed("encoding", "cannot write %s: %w", d.Path, err).Then("Save the file as UTF-8 first.")
	}
	return data, nil
}

func stale(file string) error {
	return fault.Failed("stale", "%s changed while it was being edited", file).Then("Nothing was written. Read it again, and repeat the change.")
}
