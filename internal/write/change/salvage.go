package change

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"wikitool/internal/atomicfile"
	"wikitool/internal/write/failpoint"
)

// keptFolder holds, in a folder for each transaction, the text that fitted nowhere. Only the user deletes it.
const keptFolder = "kept"

// mergedSuffix names the temporary file of a salvage.
const mergedSuffix = ".merged"

// displacedText is text that has come out of a file, and that the file may lack.
type displacedText struct {
	// temp holds the text.
	temp string
	file string
	// base is the text from which both descend, or nil if that is not known.
	base []byte
}

// salvage merges displaced text into its file, or else keeps it. Until then the
// text stays under a name that the journal has, so a crash on the way loses nothing.
func (t *transaction) salvage(ctx context.Context, s displacedText) error {
	scratch := s.temp + mergedSuffix
	for range maxTries {
		text, textErr := versionWhenClosed(s.temp)
		current, currentErr := versionWhenClosed(s.file)
		if textErr != nil || currentErr != nil {
			break
		}
		if text.digest == current.digest {
			return t.discardMerged(ctx, s, text)
		}
		merged, ok := merge(s.base, current.text, text.text)
		if !ok {
			break
		}
		if err := t.swapMerged(ctx, scratch, s.file, merged); err != nil {
			return err
		}
		if err := t.discardMerged(ctx, s, text); err != nil {
			return err
		}
		displaced, err := versionWhenClosed(scratch)
		if err == nil && displaced.digest == current.digest {
			return os.Remove(scratch)
		}
		// The file was saved yet again, and that save is now the displaced text.
		if err := os.Rename(scratch, s.temp); err != nil {
			return err
		}
		s.base = current.text
	}
	return t.keep(ctx, s.temp, s.file)
}

// discardMerged removes displaced text that its file now has. If it has changed since it was read, it is kept instead.
func (t *transaction) discardMerged(ctx context.Context, s displacedText, read Version) error {
	if now, err := versionWhenClosed(s.temp); err != nil || now.digest != read.digest {
		return t.keep(ctx, s.temp, s.file)
	}
	return os.Remove(s.temp)
}

func (t *transaction) swapMerged(ctx context.Context, scratch, file string, merged []byte) error {
	sync, err := writeTemp(scratch, file, Text(merged))
	if err == nil {
		err = sync()
	}
	if err == nil {
		err = failpoint.Reach(ctx, failpoint.SwapMerged)
	}
	if err != nil {
		return errors.Join(err, removeIfThere(scratch))
	}
	if err := t.exchange(scratch, file); err != nil {
		return err
	}
	return atomicfile.SyncFolder(filepath.Dir(file))
}

func (t *transaction) keptDir() string { return filepath.Join(t.stateFile(keptFolder), t.ID) }

// placeToKeep returns a free name for a version of file.
func (t *transaction) placeToKeep(file string) string {
	name := filepath.FromSlash(string(t.store(file)))
	if filepath.IsAbs(name) {
		name = filepath.Base(name)
	}
	kept := filepath.Join(t.keptDir(), name)
	for n := 2; exists(kept); n++ {
		kept = filepath.Join(t.keptDir(), fmt.Sprint(name, ".", n))
	}
	return kept
}

// keep moves temp, which holds a version of file, among the kept files.
func (t *transaction) keep(ctx context.Context, temp, file string) error {
	if err := failpoint.Reach(ctx, failpoint.KeepText); err != nil {
		return err
	}
	kept := t.placeToKeep(file)
	if err := atomicfile.MakeFolder(filepath.Dir(kept)); err != nil {
		return err
	}
	// A rename needs no space, and a program that still has the file open goes on writing to it there.
	err := os.Rename(temp, kept)
	if errors.Is(err, syscall.EXDEV) {
		err = moveAcrossDisks(temp, kept)
	}
	if err != nil {
		return err
	}
	return atomicfile.SyncFolder(filepath.Dir(kept))
}

func moveAcrossDisks(from, to string) error {
	sync, err := writeTemp(to, from, &Content{CopyOf: from})
	if err == nil {
		err = sync()
	}
	if err == nil {
		err = atomicfile.SyncFolder(filepath.Dir(to))
	}
	if err != nil {
		return errors.Join(err, removeIfThere(to))
	}
	return os.Remove(from)
}

// reportKept names each file that the transaction has kept, in this run or in one that was killed.
func (t *transaction) reportKept(ctx context.Context) {
	for _, kept := range filesUnder(t.keptDir()) {
		name, _ := filepath.Rel(t.keptDir(), kept) // it is under that folder
		Notify(ctx, "a version of %s could not be merged into the file, and is kept in %s", filepath.ToSlash(name), kept)
	}
}

// Kept returns the files in which text has been kept, and that the user has not deleted yet.
func Kept(place Place) []string { return filesUnder(place.stateFile(keptFolder)) }

func filesUnder(dir string) []string {
	var files []string
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, name)
		}
		return nil // mostly there is no such folder
	})
	return files
}
