package change

import (
	"bytes"
	"context"
	"os"
	"path/filepath"

	"wikitool/internal/atomicfile"
	"wikitool/internal/git"
	"wikitool/internal/state"
	"wikitool/internal/write/failpoint"
	"wikitool/internal/write/lock"
)

// Place is a folder in which files are changed.
type Place struct {
	Dir string
	// Repo is the repository that holds Dir, or nil. All folders of one work tree share a lock.
	Repo *git.Repo
}

// PlaceOf returns the place for a folder, which need not exist yet.
func PlaceOf(ctx context.Context, dir string) (Place, error) {
	place := Place{Dir: atomicfile.Resolve(dir)}
	// In a repository that git cannot open, no other command writes either.
	if repo, err := git.Open(ctx, nearestFolder(place.Dir)); err == nil {
		place.Repo = repo
	}
	return place, ctx.Err()
}

// In returns the place for the wiki that a repository was opened for.
func In(repo *git.Repo) Place { return Place{Dir: repo.Root(), Repo: repo} }

// top returns the folder from which the journal's paths start.
func (p Place) top() string {
	if p.Repo != nil {
		return p.Repo.Top
	}
	return p.Dir
}

// name returns a file's path for people.
func (p Place) name(file string) string {
	if relative, err := filepath.Rel(p.Dir, file); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return file
}

func (p Place) stateFile(name string) string {
	if p.Repo != nil {
		return p.Repo.LocalFile(name)
	}
	return state.FileOutsideGit(p.Dir, name)
}

// Writer holds a work tree's lock.
type Writer struct {
	Place
	// Unlock gives the lock up. The writer must not be used afterwards.
	Unlock func()
	// exchange swaps two files. Tests replace it with the way of systems that cannot do so in one step.
	exchange func(temp, file string) error
}

// lockFile keeps the name that it has in the first release, so that commands of both releases exclude each other.
const lockFile = "edit.lock"

// Lock waits for the work tree's lock, and settles what a killed command left.
// Do not hold it while waiting for a remote, a person or a commit hook.
func Lock(ctx context.Context, place Place) (*Writer, error) {
	if err := failpoint.Reach(ctx, failpoint.TakeLock); err != nil {
		return nil, err
	}
	unlock, err := lock.Take(ctx, place.stateFile(lockFile))
	if err != nil {
		return nil, err
	}
	w := &Writer{Place: place, Unlock: unlock, exchange: exchange}
	if err := w.recover(context.WithoutCancel(ctx)); err != nil {
		unlock()
		return nil, err
	}
	return w, nil
}

// Rewrite changes one file to what edit makes of its content, and reports whether that differed.
// For edit, nil stands for no file, both ways. It may be called more than once. A symlink is followed.
func (w *Writer) Rewrite(ctx context.Context, file string, mode Mode, edit func(old []byte) ([]byte, error)) (changed bool, err error) {
	file = atomicfile.Resolve(file)
	w.hideTempFiles() // now, since the file may be the very one that this adds to
	err = Retry(ctx, func() error {
		old, version, err := ReadFile(file)
		if err != nil {
			return err
		}
		data, err := edit(old)
		if err != nil {
			return err
		}
		changed = !bytes.Equal(old, data) || (old == nil) != (data == nil)
		if !changed {
			return nil
		}
		f := File{Path: file, Old: version}
		if data != nil {
			f.New = &Content{Data: data, Mode: mode}
		}
		return w.Apply(ctx, Change{Files: []File{f}})
	})
	return changed && err == nil, err
}

// Rewrite is [Writer.Rewrite] for a caller that changes only one file, and does not hold the lock.
func Rewrite(ctx context.Context, place Place, file string, edit func(old []byte) ([]byte, error)) (changed bool, err error) {
	w, err := Lock(ctx, place)
	if err != nil {
		return false, err
	}
	defer w.Unlock()
	return w.Rewrite(ctx, file, SameMode, edit)
}

// hideTempFiles has git ignore the files that a transaction puts beside the
// user's. Otherwise a `git add -A` at the wrong moment would commit one.
func (w *Writer) hideTempFiles() {
	if w.Repo == nil || w.Repo.Bare {
		return
	}
	const pattern = atomicfile.TempPrefix + "*"
	name := filepath.Join(w.Repo.CommonDir, "info", "exclude")
	patterns, err := atomicfile.ReadOptional(name)
	if err != nil || bytes.Contains(patterns, []byte(pattern)) || os.MkdirAll(filepath.Dir(name), 0o777) != nil {
		return
	}
	// If this fails, publish still leaves such files out.
	if exclude, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); err == nil {
		_, _ = exclude.WriteString("\n" + pattern + "\n")
		exclude.Close()
	}
}
