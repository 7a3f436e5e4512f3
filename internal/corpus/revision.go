package corpus

import (
	"context"
	"encoding/hex"
	"errors"
	"io/fs"
	"slices"
	"time"

	"wikitool/internal/config"
	"wikitool/internal/corpus/cache"
	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// At returns the wiki as it is in a commit or a tree; "" is the empty tree.
// The repo is the loader's own, or a view of it that sees more objects.
func (l *Loader) At(ctx context.Context, repo *git.Repo, cfg config.Config, scope Scope, treeish git.ID) (*Snapshot, error) {
	src := openRevision(ctx, repo, treeish)
	defer src.close()
	s, files, err := listRevision(ctx, repo, src, cfg, scope)
	if err != nil {
		return nil, err
	}
	if !l.repo.Bare {
		s.root = l.root
		s.checkout = l.repo
	}
	return s, l.fill(ctx, s, scope, files, src)
}

// listRevision returns a snapshot of the source's revision that has no content yet, and the files for that.
func listRevision(ctx context.Context, repo *git.Repo, src objectSource, cfg config.Config, scope Scope) (*Snapshot, []pageFile, error) {
	treeish := src.treeish
	entries, err := src.repo.Tree(ctx, treeish)
	if err != nil {
		return nil, nil, err
	}
	s := &Snapshot{Config: cfg, Repo: repo, Commit: treeish, takenAt: time.Now(), Historic: true}
	s.open = func(ctx context.Context) source { return openRevision(ctx, repo, treeish) }
	all := make([]relpath.Repo, len(entries))
	s.RepoFiles = func() []relpath.Repo { return all }
	s.ReadRepoFile = func(ctx context.Context, file relpath.Repo) ([]byte, error) {
		i, found := slices.BinarySearch(all, file)
		if !found || !entries[i].IsRegular() {
			return nil, fs.ErrNotExist
		}
		return repo.ReadObject(ctx, entries[i].ID, page.MaxSize)
	}
	s.readOutside = s.ReadRepoFile
	s.hasOutside = func(file relpath.Repo) bool {
		_, isFile := slices.BinarySearch(all, file)
		i, _ := slices.BinarySearch(all, file+"/")
		return isFile || i < len(all) && glob.Under(all[i], file)
	}
	symlinks := map[relpath.Wiki]git.ID{}
	var pages []git.Entry
	for i, e := range entries {
		all[i] = e.Path
		file, inside := repo.WikiPath(e.Path)
		if !inside {
			continue
		}
		s.Files = append(s.Files, file)
		if e.Mode == git.ModeSymlink {
			symlinks[file] = e.ID
		}
		if e.IsBlob() && scope.has(&cfg, file) {
			pages = append(pages, e)
		}
	}
	readlink := func(file relpath.Wiki) (string, bool) {
		if id, ok := symlinks[file]; ok {
			target, err := src.repo.ReadObject(ctx, id, 4096)
			return string(target), err == nil
		}
		return "", false
	}
	files := make([]pageFile, 0, len(pages))
	for _, e := range pages {
		blob, err := hex.DecodeString(string(e.ID))
		if err != nil {
			return nil, nil, err
		}
		file, _ := repo.WikiPath(e.Path)
		f := pageFile{Entry: cache.Entry{Path: file, Blob: string(blob)}}
		if e.Mode == git.ModeSymlink {
			f.problem = s.followSymlink(file, readlink)
			if f.problem == nil {
				continue
			}
		}
		files = append(files, f)
	}
	return s, slices.Clip(files), s.recogniseSites(ctx, src)
}

func (l *Loader) fill(ctx context.Context, s *Snapshot, scope Scope, files []pageFile, src source) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	old := l.lastContent(scope, Signature(&s.Config))
	// A bare repository has no working tree for the cache to belong to.
	ownsCache := l.repo.Bare && l.fixed == nil
	rebuildAt := rebuildTemporaryAt
	if ownsCache {
		rebuildAt = rebuildStoredAt
	}
	content, index, err := l.refresh(ctx, s, old, files, src, rebuildAt)
	if err != nil {
		return err
	}
	s.content = content
	// The cache belongs to the working tree, so a revision replaces only a missing one.
	if old.index == nil || old.CacheCorrupt() || ownsCache || l.opts.Walking {
		old = content
		if index != nil && len(files) > 0 {
			l.save(l.indexFile(scope), func() []byte { return index })
		}
	}
	if len(old.docs) > 0 {
		l.last[scope] = old
	}
	return nil
}

// MaxConfig is the size of the largest configuration file that is read from a commit.
const MaxConfig = 1 << 20

// ConfigAt returns the configuration in a commit or a tree, or the defaults if it has none.
func ConfigAt(ctx context.Context, repo *git.Repo, treeish git.ID) (config.Config, error) {
	if treeish == "" {
		return config.Default(), nil
	}
	data, err := repo.ReadFile(ctx, treeish, repo.RepoPath(config.FileName), MaxConfig)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return config.Default(), nil
	case errors.Is(err, git.ErrTooLarge):
		return config.Default(), config.ErrorAt(1, "it is larger than the limit of 64 KiB")
	case err != nil:
		return config.Default(), err
	}
	return config.Parse(data)
}

// gitReadError is a failure of git, as opposed to a problem with one page.
type gitReadError struct{ error }

func (e gitReadError) Unwrap() error { return e.error }

// objectSource reads files from a commit or a tree.
type objectSource struct {
	// ctx is that of the call which opened the source, and which it does not outlive.
	ctx        context.Context
	repo       *git.Repo
	treeish    git.ID
	endSession func()
}

func openRevision(ctx context.Context, repo *git.Repo, treeish git.ID) objectSource {
	repo, end := repo.OpenSession()
	return objectSource{ctx: ctx, repo: repo, treeish: treeish, endSession: end}
}

func (o objectSource) close() { o.endSession() }

func (o objectSource) expect(docs []doc, numbers []int) {
	ids := make([]git.ID, len(numbers))
	for n, i := range numbers {
		ids[n] = git.IDFromHash(docs[i].Blob)
	}
	o.repo.Download(o.ctx, ids)
}

func (o objectSource) read(d *doc) (data []byte, err error) {
	if d.Blob != "" {
		data, err = o.repo.ReadObject(o.ctx, git.IDFromHash(d.Blob), page.MaxSize)
	} else {
		// Only pages have their ids noted, and this is some other file that one includes.
		data, err = o.repo.ReadFile(o.ctx, o.treeish, o.repo.RepoPath(d.Path), page.MaxSize)
	}
	if err != nil && !errors.Is(err, git.ErrTooLarge) {
		return nil, gitReadError{error: err}
	}
	return data, err
}
