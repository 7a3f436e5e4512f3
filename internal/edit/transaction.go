package edit

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"wikitool/internal/atomicfile"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/lock"
	"wikitool/internal/state"
)

// transaction changes several files, all or none. The new contents are first
// written beside their files, which is all that a full disk can stop. From
// then on there are only renames, and the record lets any later command finish them.
type transaction struct {
	state.Header
	// Ready is true once every new content is on disk.
	Ready   bool     `json:"ready"`
	Writes  []write  `json:"writes"`
	Renames []Rename `json:"renames"`
}

type write struct {
	Path string `json:"path"`
	// Temp holds the new content, and Old is a digest of the content that it replaces.
	Temp string `json:"temp"`
	Old  string `json:"old"`
}

func newWrite(file string, old []byte) write {
	return write{file, path.Join(path.Dir(file), atomicfile.TempPrefix+rand.Text()), state.Digest(old)}
}

const transactionFile = "move.json"

func (t *transaction) save(loader *corpus.Loader) error {
	t.Header = state.Current()
	data, err := state.Encode(t)
	if err != nil {
		return err
	}
	return atomicfile.Write(loader.StateFile(transactionFile), data, 0o666)
}

func (t *transaction) run(loader *corpus.Loader, contents map[string][]byte) error {
	abs := func(file string) string { return filepath.Join(loader.Root(), file) }
	err := t.save(loader)
	for _, w := range t.Writes {
		if err == nil {
			err = atomicfile.Stage(abs(w.Temp), abs(w.Path), contents[w.Path])
		}
	}
	for _, r := range t.Renames {
		if err == nil {
			err = os.MkdirAll(filepath.Dir(abs(r.To)), 0o777)
		}
	}
	for _, w := range t.Writes {
		if now, _ := os.ReadFile(abs(w.Path)); err == nil && state.Digest(now) != w.Old {
			err = stale(w.Path)
		}
	}
	if t.Ready = true; err == nil {
		err = t.save(loader)
	}
	if err != nil {
		err = fault.Failed("write", "cannot write the change: %w", err).Then("Every file is as it was. Mend the cause, and run the command again.")
	}
	return errors.Join(err, settle(loader))
}

// Recover finishes or takes back a move that was interrupted, if there is one.
func Recover(ctx context.Context, loader *corpus.Loader) error {
	if _, err := os.Lstat(loader.StateFile(transactionFile)); err != nil {
		return nil
	}
	unlock, err := lock.Take(ctx, loader.StateFile(lockFile))
	if err != nil {
		return err
	}
	defer unlock()
	return settle(loader)
}

// settle does what the record says. Each step can be repeated. The caller holds the lock.
func settle(loader *corpus.Loader) error {
	record := loader.StateFile(transactionFile)
	t, err := state.Read[transaction](record)
	if err != nil || t == nil {
		return err
	}
	abs := func(file string) string { return filepath.Join(loader.Root(), file) }
	for _, w := range t.Writes {
		// A file that someone has edited since keeps their edit; lint will show its old links.
		if now, _ := os.ReadFile(abs(w.Path)); t.Ready && state.Digest(now) == w.Old {
			err = os.Rename(abs(w.Temp), abs(w.Path))
		} else {
			err = os.Remove(abs(w.Temp))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return unfinished(err)
		}
	}
	for _, r := range t.Renames {
		from, missing := os.Lstat(abs(r.From))
		// Where case does not count, a new name that differs only in case seems taken.
		if to, err := os.Lstat(abs(r.To)); t.Ready && missing == nil && (err != nil || os.SameFile(from, to)) {
			if err := errors.Join(os.MkdirAll(filepath.Dir(abs(r.To)), 0o777), os.Rename(abs(r.From), abs(r.To))); err != nil {
				return unfinished(err)
			}
		}
	}
	for _, r := range t.Renames {
		emptied := r.To
		if t.Ready {
			emptied = r.From
		}
		for dir := path.Dir(emptied); dir != "."; dir = path.Dir(dir) {
			if info, err := os.Lstat(abs(dir)); err != nil || !info.IsDir() || os.Remove(abs(dir)) != nil {
				break
			}
		}
	}
	return os.Remove(record)
}

func unfinished(err error) error {
	return fault.Failed("write", "a move could not be finished: %w", err).Then("Mend the cause; the next command that writes will finish it.")
}
