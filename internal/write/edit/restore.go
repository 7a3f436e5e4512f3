package edit

import (
	"context"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/query/history"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textdiff"
	"wikitool/internal/text/textfile"
)

// Restored says what a restore did, and where the text came from.
type Restored struct {
	*Result
	// The text is as it was in Commit or, if Before is true, just before it.
	Commit git.ID `json:"commit"`
	Before bool   `json:"before"`
}

// Restore puts back a page or a section as it was at a revision, a date or a span ago.
// If at is "", that is before it was last changed or deleted.
func Restore(ctx context.Context, o Options, address, at string) (*Restored, error) {
	return withEditor(ctx, o, func(e *editor) (*Restored, error) {
		past, err := history.OpenCheckout(ctx, e.loader, e.cfg, &history.Memo{})
		if err != nil {
			return nil, err
		}
		defer past.Close()
		past.ParseOptions = e.snapshot.ParseOptions
		r := &restoration{editor: e, past: past}
		if at != "" {
			r.Commit, err = past.Repo.CommitAt(ctx, at)
			if err != nil {
				return nil, err
			}
		}
		r.Result, err = r.run(ctx, address)
		return &r.Restored, err
	})
}

// restoration is one attempt at a restore.
type restoration struct {
	*editor
	Restored
	past   *history.Checkout
	target history.Target
	// file is nil if the page is not on disk.
	file *document
	// These are the page or the section on disk, in HEAD, and as it is to be.
	now, committed, old history.Part
}

func (r *restoration) run(ctx context.Context, address string) (*Result, error) {
	// A commit off the branch may have a file that the branch has never had.
	r.target.Path = r.fileInCommit(ctx, address)
	if r.target.Path == "" {
		found, err := r.past.Locate(r.snapshot, address)
		if err != nil {
			return nil, err
		}
		r.target = found.Target
	} else if !r.cfg.IsPage(r.target.Path) {
		return r.restoreFile(ctx, r.target.Path)
	}
	if err := r.readPresent(); err != nil {
		return nil, err
	}
	if err := r.findOld(); err != nil {
		return nil, err
	}
	if r.old.IsSection && !r.now.IsThere() {
		r.now = r.old.In(r.now.Version) // if its heading has only been reworded, it must not come back twice
	}
	switch {
	case r.old.Equal(r.now):
		return newResult(), nil
	case r.old.Data == nil:
		return nil, fault.Failed(fault.CodeUnreadable, "%s was larger than the limit of 16 MiB", r.target.Path).Then("Choose another version with --at.")
	case r.file == nil && r.old.IsSection:
		return nil, fault.Usage(fault.CodeNoSuchPage, "%s is gone, so there is no place for the section", r.target.Path).
			Then("Restore the page: %s", plain.Shell("wikitool", "restore", string(r.target.Path)))
	case r.file == nil:
		return r.recreate(ctx, r.target.Path, r.old.Data)
	case r.old.IsSection:
		return r.restoreSection(ctx)
	case r.old.Text == "" && len(r.old.Data) > 0:
		return nil, fault.Failed(fault.CodeEncoding, "%s was not text then", r.target.Path).Then("Choose another version with --at.")
	}
	text := strings.ReplaceAll(r.old.Text, "\n", textfile.EOL(r.file.Text))
	return r.save(ctx, text, func() error { return nil }) // all of the page is meant to change
}

// readPresent reads the page on disk and in HEAD.
func (r *restoration) readPresent() (err error) {
	onDisk := &history.Version{Path: r.target.Path}
	if r.snapshot.HasFile(r.target.Path) {
		r.file, err = r.load(r.target.Path)
		if err != nil {
			return err
		}
		onDisk = r.past.VersionOf(r.target.Path, r.file.data)
	}
	r.now = history.PartOf(onDisk, r.target.Section)
	r.committed, err = r.past.Committed(r.target)
	return err
}

// findOld finds the version to put back.
func (r *restoration) findOld() (err error) {
	if r.Commit != "" {
		r.old, err = r.past.At(r.target, history.HashOf(r.Commit))
		if err == nil && !r.old.IsThere() {
			return r.notThereError("was not there at " + git.Short(r.Commit))
		}
		return err
	}
	previous, changedBy, err := r.past.Previous(r.target)
	if err != nil {
		return err
	}
	// The last change is then the one on disk, unless that is this very restore, made already.
	isEdited := r.committed.IsThere() && !r.now.Equal(r.committed)
	switch {
	case isEdited && (changedBy.IsZero() || !r.now.Equal(previous)):
		r.old = r.committed
		r.Commit = git.ID(r.past.Head.String())
	case changedBy.IsZero():
		return r.notThereError("has no earlier version")
	default:
		r.old = previous
		r.Commit = git.ID(changedBy.String())
		r.Before = true
	}
	return nil
}

func (r *restoration) name() string {
	return strings.TrimSuffix(string(r.target.Path)+"#"+r.target.Section, "#")
}

func (r *restoration) notThereError(what string) error {
	code := fault.CodeNoSuchPage
	if r.target.Section != "" {
		code = fault.CodeNoSuchSection
	}
	missing := fault.Usage(code, "%s %s", plain.Clip(r.name(), 300), what)
	if len(r.past.Shallow) > 0 {
		return missing.Then("This clone is shallow. Fetch the rest of its history with `git fetch --unshallow`.")
	}
	return missing.Then("This shows what there has been: %s", plain.Shell("wikitool", "history", string(r.target.Path)))
}

// save gives the page a new text, unless that would lose words that git does not have.
func (r *restoration) save(ctx context.Context, text string, verify func() error) (*Result, error) {
	if losesUncommitted(r.committed.Text, r.now.Text, text) {
		isSafe, err := r.past.EverWas(r.target, r.now)
		if err != nil {
			return nil, err
		}
		if !isSafe {
			return nil, uncommittedError(r.name())
		}
	}
	c := r.newChangeSet()
	c.files[r.file.Path] = &changedFile{original: r.file, text: r.file.Text}
	if text == r.file.Text {
		return c.res, nil
	}
	if err := verify(); err != nil {
		return nil, err
	}
	if err := c.setUnlessProtected(r.file.Path, text); err != nil {
		return nil, err
	}
	if err := c.check(ctx); err != nil {
		return nil, err
	}
	return c.res, c.save(ctx)
}

func uncommittedError(name string) error {
	return fault.Failed(fault.CodeUncommitted, "%s has text that is not committed, and the restore would overwrite it", plain.Clip(name, 300)).
		Then("Nothing was written. Publish that text first, or take it out, or restore only another section.")
}

// losesUncommitted reports whether the way from the present text to the next removes a word that has come since the committed one.
func losesUncommitted(committed, present, next string) bool {
	words := strings.Fields(present)
	isNew := make([]bool, len(words))
	for _, added := range textdiff.Compare(strings.Fields(committed), words) {
		for i := added.B0; i < added.B1; i++ {
			isNew[i] = true
		}
	}
	removesNew := func(removed textdiff.Block) bool { return slices.Contains(isNew[removed.A0:removed.A1], true) }
	return slices.ContainsFunc(textdiff.Compare(words, strings.Fields(next)), removesNew)
}
