package corpus

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"wikitool/internal/atomicfile"
	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// folderSource reads files through an os.Root, which no symlink can lead out of.
type folderSource struct {
	root *os.Root
	err  error
}

func openFolder(dir string) source {
	root, err := os.OpenRoot(dir)
	return folderSource{root: root, err: err}
}

func (f folderSource) close() {
	if f.err == nil {
		_ = f.root.Close() // it was only read
	}
}

func (folderSource) expect([]doc, []int) {}

// OpenOnDisk opens one of the Files of a work tree's snapshot, whatever its size. It refuses a symlink.
func (s *Snapshot) OpenOnDisk(file relpath.Wiki) (*os.File, error) {
	if s.Historic || s.root == "" || !s.HasFile(file) {
		return nil, fs.ErrNotExist
	}
	root, err := os.OpenRoot(s.root)
	folder := folderSource{root: root, err: err}
	defer folder.close()
	return folder.openPlain(file)
}

func (f folderSource) openPlain(file relpath.Wiki) (*os.File, error) {
	if f.err != nil {
		return nil, f.err
	}
	name := filepath.FromSlash(string(file))
	before, err := f.root.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !atomicfile.IsPlainFile(before) {
		return nil, errors.New("it is not a regular file")
	}
	return f.root.OpenFile(name, openFlags, 0)
}

func (f folderSource) read(d *doc) ([]byte, error) {
	file, err := f.openPlain(d.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > page.MaxSize {
		return nil, git.ErrTooLarge
	}
	data := make([]byte, info.Size())
	n, err := io.ReadFull(file, data)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil // it is being written; the next load will see that it has changed
	}
	return data[:n], err
}
