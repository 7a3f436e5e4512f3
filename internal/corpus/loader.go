package corpus

import (
	"context"
	"errors"
	"path/filepath"
	"sync"

	"wikitool/internal/config"
	"wikitool/internal/corpus/cache"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/state"
	"wikitool/internal/text/relpath"
)

// Scope selects the files that a snapshot takes as pages.
type Scope string

// The scopes. Each has its own cache, so that a search of the pages never pays for the sources.
const (
	Pages   Scope = "pages"
	Sources Scope = "sources"
	All     Scope = "all"
	// Memory is the mirror of agents' memories, which is a wiki of its own.
	Memory Scope = "memory"
)

func (s Scope) has(cfg *config.Config, file relpath.Wiki) bool {
	if s != Sources && cfg.IsPage(file) {
		return true
	}
	return s != Pages && cfg.IsSource(file) && isText(string(file))
}

// Options say how a Loader uses the cache.
type Options struct {
	// ReadOnly keeps the loader from writing the cache.
	ReadOnly bool
	// NoCache keeps it from reading or writing it.
	NoCache bool
	// Walking makes each revision build on the one before, for a caller that goes through a history. It needs ReadOnly.
	Walking bool
	// IgnoredSources adds the files under `sources` that git ignores to the scopes that have sources. No server may set it.
	IgnoredSources bool
	// Progress, if set, is told how a long parse is going.
	Progress func(done, total int)
}

// Loader makes snapshots of one wiki, and parses only what has changed since
// the last. It is safe for concurrent use.
type Loader struct {
	root string
	repo *git.Repo
	opts Options
	// fixed is nil unless the loader is from NewFixedLoader.
	fixed *fixedState

	mu      sync.Mutex
	listing *cache.Listing
	last    map[Scope]*content
}

// Open returns a loader for the wiki in the folder root, in git or not.
func Open(ctx context.Context, root string, opts Options) (*Loader, error) {
	abs, err := filepath.Abs(root)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	if err != nil || stat(abs).kind != folder {
		return nil, fault.Usage(fault.CodeNoSuchRoot, "there is no folder %s", root).Then("Name the wiki's folder with --root.")
	}
	repo, err := git.Open(ctx, abs)
	if errors.Is(err, git.ErrNotRepository) {
		return NewLoader(abs, nil, opts), nil
	} else if err != nil {
		return nil, err
	}
	if repo.Bare {
		return nil, fault.Usage(fault.CodeBareRepository, "%s is a bare repository, which has no pages on disk", root).
			Then("Clone it, and work in the clone.")
	}
	return NewLoader(abs, repo, opts), nil
}

// OpenInGit is Open for a caller that needs a repository.
func OpenInGit(ctx context.Context, root string, opts Options) (*Loader, error) {
	loader, err := Open(ctx, root, opts)
	if err != nil {
		return nil, err
	}
	if loader.repo == nil {
		return nil, git.NotRepository(root)
	}
	return loader, nil
}

// OpenPages opens the wiki at root, and takes a snapshot of its pages as [Loader.Current] does.
func OpenPages(ctx context.Context, root string, opts Options) (*Loader, *Snapshot, error) {
	loader, err := Open(ctx, root, opts)
	if err != nil {
		return nil, nil, err
	}
	s, err := loader.Current(ctx)
	return loader, s, err
}

// Current returns the working tree's pages, under the configuration that it has now.
// It reads every page's facts at once, so the caller need not fear a corrupt cache.
func (l *Loader) Current(ctx context.Context) (*Snapshot, error) {
	cfg, err := config.Load(l.root)
	if err != nil {
		return nil, err
	}
	load := func() (*Snapshot, error) { return l.Load(ctx, cfg, Pages) }
	return RetryIfCacheCorrupt(load, func(s *Snapshot) (*Snapshot, error) {
		_, err := s.Pages(ctx)
		return s, err
	})
}

// Root returns the wiki's folder.
func (l *Loader) Root() string { return l.root }

// StateFile returns the path of one of the work tree's own records. Outside git they are kept with the user's settings.
func (l *Loader) StateFile(name string) string {
	if l.repo != nil {
		return l.repo.LocalFile(name)
	}
	return state.FileOutsideGit(l.root, name)
}

// MemoryFolder starts the path of every mirrored memory.
const MemoryFolder = "memory"

// MirrorRoot returns the folder that holds MemoryFolder. It is never in a work tree, so nothing in it can be published.
func (l *Loader) MirrorRoot() string {
	if l.repo != nil {
		return l.repo.SharedFile("mirror")
	}
	return l.StateFile("mirror")
}

// MayWriteCache reports whether the loader may write the cache.
func (l *Loader) MayWriteCache() bool { return !l.opts.ReadOnly }

// Repo returns the repository, or nil outside git.
func (l *Loader) Repo() *git.Repo { return l.repo }

// NewLoader returns a loader for the wiki at root. Outside git, repo is nil.
func NewLoader(root string, repo *git.Repo, opts Options) *Loader {
	opts.NoCache = opts.NoCache || repo == nil
	opts.ReadOnly = opts.ReadOnly || opts.NoCache
	return &Loader{root: root, repo: repo, opts: opts, last: map[Scope]*content{}}
}
