package corpus

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"wikitool/internal/corpus/cache"
	"wikitool/internal/git"
	"wikitool/internal/text/relpath"
)

// firstEdited returns a file whose stat data does not prove it to be the one in old, or "".
func firstEdited(old *content, files []pageFile) relpath.Wiki {
	for i, f := range files {
		if i < len(old.docs) && f.problem == nil && (old.docs[i].Path != f.Path || !unchanged(old.docs[i].Stat, f.Stat)) {
			return f.Path
		}
	}
	return ""
}

// checkDirty says whether the pages differ from HEAD. The last answer is reused if neither HEAD nor any page has changed.
func (l *Loader) checkDirty(ctx context.Context, s *Snapshot, scope Scope, last cache.DirtyCheck, edited bool) (cache.DirtyCheck, error) {
	h := sha256.New()
	buf := make([]byte, 0, 4096)
	for i := range s.docs {
		buf = append(append(buf, s.docs[i].Path...), s.docs[i].Blob...)
		if len(buf) > 2048 {
			h.Write(buf)
			buf = buf[:0]
		}
	}
	h.Write(buf)
	// A good symlink is no page of its own, but git counts a change to one.
	fmt.Fprintf(h, "%q", s.Symlinks)
	check := cache.DirtyCheck{Commit: string(s.Commit), Digest: string(h.Sum(nil)), Dirty: last.Dirty}
	if check == last {
		return check, nil
	}
	var err error
	check.Dirty = edited
	if !edited {
		check.Dirty, err = l.anyPageDiffers(ctx, s, scope)
	}
	return check, err
}

// isEdited reports whether one file certainly differs from a commit. It spares git the reading of its index.
func (l *Loader) isEdited(ctx context.Context, commit git.ID, file relpath.Repo) bool {
	committed, err := l.repo.Resolve(ctx, l.repo.FileAt(commit, file))
	if err != nil || committed == "" {
		return err == nil
	}
	id, err := l.repo.HashFile(ctx, file)
	return err == nil && id != committed
}

// anyPageDiffers asks git whether any page differs from HEAD.
func (l *Loader) anyPageDiffers(ctx context.Context, s *Snapshot, scope Scope) (bool, error) {
	modified, err := l.repo.Modified(ctx, l.repo.Prefix)
	return slices.ContainsFunc(modified, func(name relpath.Repo) bool {
		file, inside := l.repo.WikiPath(name)
		return inside && scope.has(&s.Config, file)
	}), err
}
