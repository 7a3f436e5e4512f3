package wiki

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"

	"wikitool/internal/corpus"
	"wikitool/internal/git"
	"wikitool/internal/text/relpath"
)

// ErrTooLarge means that a file is over the limit of 16 MiB.
var ErrTooLarge = git.ErrTooLarge

// File returns the bytes of one of the wiki's files, such as an image, by its path from the root.
// For a file that git ignores, a symlink, or anything outside the wiki, the error is [fs.ErrNotExist].
func (w *Wiki) File(ctx context.Context, name string) ([]byte, error) {
	return withSnapshot(ctx, w, corpus.Pages, "", func(s *corpus.Snapshot) ([]byte, error) {
		if !s.HasFile(relpath.Wiki(name)) {
			return nil, fs.ErrNotExist
		}
		data, err := s.ReadRepoFile(ctx, s.RepoPath(relpath.Wiki(name)))
		if _, isPointer := git.ParseLFSPointer(data); isPointer && s.Repo.IsFixed() {
			return nil, git.NeedsCheckout("a file in Git LFS")
		}
		return data, err
	})
}

// OpenFile is [Wiki.File] for a file that is to be streamed. In a checkout, it has no limit of size.
func (w *Wiki) OpenFile(ctx context.Context, name string) (io.ReadSeekCloser, error) {
	w, err := w.Pin(ctx)
	if err != nil {
		return nil, err
	}
	data, err := w.File(ctx, name)
	if err == nil {
		return inMemory{Reader: bytes.NewReader(data)}, nil
	}
	if !errors.Is(err, ErrTooLarge) || w.RemoteStatus() != nil {
		return nil, err
	}
	return withSnapshot(ctx, w, corpus.Pages, "", func(s *corpus.Snapshot) (io.ReadSeekCloser, error) {
		file, err := s.OpenOnDisk(relpath.Wiki(name))
		if err != nil {
			return nil, err
		}
		return file, nil
	})
}

type inMemory struct{ *bytes.Reader }

func (inMemory) Close() error { return nil }
