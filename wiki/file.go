package wiki

import (
	"context"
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
