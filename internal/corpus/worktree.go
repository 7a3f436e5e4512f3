package corpus

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"wikitool/internal/atomicfile"
	"wikitool/internal/config"
	"wikitool/internal/corpus/cache"
	"wikitool/internal/text/relpath"
)

const listingFile = "listing"

// Load returns the working tree as it is now.
func (l *Loader) Load(ctx context.Context, cfg config.Config, scope Scope) (*Snapshot, error) {
	if l.fixed != nil {
		return l.loadFixed(ctx, cfg, scope)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	s := &Snapshot{Config: cfg, Repo: l.repo, root: l.root, checkout: l.repo, takenAt: time.Now(), showsIgnored: l.readsIgnored(scope)}
	// Outside git, the root stands in for the top.
	s.RepoFiles = sync.OnceValue(func() []relpath.Repo { return relpath.Convert[relpath.Repo](s.Files) })
	s.readOutside = l.readFromTop
	s.hasOutside = func(file relpath.Repo) bool { return lstat(file.OnDisk(l.repo.Top)).kind != absent }
	s.ReadRepoFile = func(ctx context.Context, file relpath.Repo) ([]byte, error) {
		if _, listed := slices.BinarySearch(s.RepoFiles(), file); !listed {
			return nil, fs.ErrNotExist
		}
		return l.readFromTop(ctx, file)
	}
	s.open = func(context.Context) source { return openFolder(l.root) }

	// Asking git, reading the cache and looking at the files do not depend on each other.
	var old *content
	var headErr error
	var wg sync.WaitGroup
	defer wg.Wait()
	wg.Go(func() { old = l.lastContent(scope, Signature(&cfg)) })
	if l.repo != nil {
		wg.Go(func() { s.Commit, headErr = l.repo.Head(ctx) })
		s.RepoFiles = sync.OnceValue(func() []relpath.Repo {
			files, _ := l.repo.Visible(context.WithoutCancel(ctx), "")
			return slices.DeleteFunc(slices.Sorted(slices.Values(files)), func(file relpath.Repo) bool {
				return lstat(file.OnDisk(l.repo.Top)).kind == absent
			})
		})
	}
	listing, relisted, err := l.currentListing(ctx)
	if err != nil {
		return nil, err
	}
	s.Files = listing.Files
	src := s.open(ctx)
	defer src.close()
	var sitesErr error
	wg.Go(func() { sitesErr = s.recogniseSites(ctx, src) })
	files, err := l.statPages(ctx, s, scope)
	wg.Wait()
	if err := errors.Join(err, headErr, sitesErr); err != nil {
		return nil, err
	}

	// If a page has been edited, git can confirm the difference while the page is parsed.
	var edited bool
	if editedFile := firstEdited(old, files); s.HasFile(editedFile) && l.repo != nil && s.Commit != "" {
		wg.Go(func() { edited = l.isEdited(ctx, s.Commit, l.repo.RepoPath(editedFile)) })
	}
	var index []byte
	s.content, index, err = l.refresh(ctx, s, old, files, src, rebuildStoredAt)
	if err != nil {
		return nil, err
	}
	l.last[scope] = s.content
	parsedSome := s.content != old && len(s.unindexed) > 0
	if index != nil || parsedSome {
		wg.Go(func() { l.saveContent(scope, s.content, index) })
	}
	wg.Wait()
	if l.repo != nil {
		check, err := l.checkDirty(ctx, s, scope, listing.LastCheck, edited)
		if err != nil {
			return nil, err
		}
		s.Dirty = check.Dirty
		hasNewCheck := check != listing.LastCheck && scope == Pages
		if relisted || hasNewCheck {
			listing.LastCheck = check
			l.save(listingFile, listing.Bytes)
		}
	}
	return s, nil
}

// readFromTop reads a file of the work tree, unless a symlink leads to it.
func (l *Loader) readFromTop(_ context.Context, file relpath.Repo) ([]byte, error) {
	top := l.root
	if l.repo != nil {
		top = l.repo.Top
	}
	if name := file.OnDisk(top); atomicfile.Resolve(name) != name {
		return nil, fs.ErrNotExist
	}
	// The top is the root of this source, so a path from the top is what it needs.
	src := openFolder(top)
	defer src.close()
	return src.read(&doc{Entry: cache.Entry{Path: relpath.Wiki(file)}})
}

func (l *Loader) currentListing(ctx context.Context) (listing *cache.Listing, relisted bool, err error) {
	if l.listing == nil && !l.opts.NoCache {
		l.listing = cache.ReadListing(cachePath(l.repo, listingFile))
	}
	if l.listingIsCurrent(ctx, l.listing) {
		return l.listing, false, nil
	}
	listing, err = l.list(ctx)
	if err != nil {
		return nil, false, err
	}
	if l.listing != nil {
		listing.LastCheck = l.listing.LastCheck
	}
	l.listing = listing
	return listing, true, nil
}

// statPages stats the files in scope, and returns those that are pages.
func (l *Loader) statPages(ctx context.Context, s *Snapshot, scope Scope) ([]pageFile, error) {
	names := make([]relpath.Wiki, 0, len(s.Files))
	for _, file := range s.Files {
		if scope.has(&s.Config, file) {
			names = append(names, file)
		}
	}
	if s.showsIgnored {
		for _, file := range s.Ignored().Sources {
			if scope.has(&s.Config, file) {
				names = append(names, file)
			}
		}
		slices.Sort(names)
	}
	states, err := statAll(ctx, l.root, names)
	if err != nil {
		return nil, err
	}
	files := make([]pageFile, 0, len(names))
	for i, name := range names {
		f := pageFile{Entry: cache.Entry{Path: name, Stat: trustedStat(states[i].stat, s.takenAt)}}
		switch states[i].kind {
		case absent, folder:
			continue
		case forbidden:
			f.problem = fs.ErrPermission
		case symlink:
			readlink := func(file relpath.Wiki) (string, bool) {
				target, err := os.Readlink(l.abs(file))
				if relative, relErr := filepath.Rel(filepath.Dir(l.abs(file)), target); relErr == nil {
					target = relative
				}
				return filepath.ToSlash(target), err == nil
			}
			f.problem = s.followSymlink(name, readlink)
			if f.problem == nil {
				continue
			}
		case regular:
		}
		files = append(files, f)
	}
	return files, nil
}

// followSymlink records where a symlink leads. It goes by names alone, so it
// never reaches a file that is ignored or outside the root. A good symlink is
// another name for its target, not a second page.
func (s *Snapshot) followSymlink(name relpath.Wiki, readlink func(file relpath.Wiki) (string, bool)) error {
	at := name
	for range 8 {
		target, ok := readlink(at)
		if !ok {
			if s.Symlinks == nil {
				s.Symlinks = map[relpath.Wiki]relpath.Wiki{}
			}
			s.Symlinks[name] = at
			return nil
		}
		at = at.Dir().Join(target)
		if path.IsAbs(target) || !s.HasFile(at) {
			return errors.New("it is a symlink to something that is missing, ignored or outside the wiki")
		}
	}
	return errors.New("it is a symlink loop")
}
