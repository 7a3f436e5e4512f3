// Package wiki reads a wiki: it searches, reads, explores, lists and lints pages.
//
// Its results are the structs that the wikitool command prints under --json and
// that the MCP server sends. Every call sees the files as they are at that
// moment. Nothing here changes a page or a repository; the only file written is
// a cache inside the git directory, and [ReadOnly] turns that off.
package wiki

import (
	"context"
	"sync"
	"time"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/query/links"
	"wikitool/internal/query/lint"
)

// Error is the type of the errors that a caller can act on. Its Code is stable,
// its Message names the cause, and its Hint the next step. Usage is true if the
// request or the configuration was wrong.
type Error = fault.Error

// Wiki is an open wiki. It is safe for concurrent use, and needs no closing.
type Wiki struct {
	loader *corpus.Loader
	// memories is nil unless they may be read.
	memories *corpus.Loader

	mu sync.Mutex
	// waiting holds, for each scope, the load that has not begun yet.
	waiting map[corpus.Scope]*load
	// loading admits one load at a time.
	loading sync.Mutex

	graphMu sync.Mutex
	graph   *links.Graph
}

// Option changes how a wiki is opened.
type Option func(*options)

type options struct {
	corpus.Options
	memories bool
}

// WithMemories lets a search and a read reach the mirror of agents' memories, which often hold credentials.
func WithMemories() Option { return func(o *options) { o.memories = true } }

// ReadOnly keeps the wiki from writing anything, even its cache.
func ReadOnly() Option { return func(o *options) { o.ReadOnly = true } }

// WithProgress has report called now and then during a long parse.
func WithProgress(report func(done, total int)) Option {
	return func(o *options) { o.Progress = report }
}

// Open opens the wiki in the folder root, which need not be in git.
func Open(root string, opts ...Option) (*Wiki, error) {
	var o options
	for _, opt := range opts {
		opt(&o)
	}
	loader, err := corpus.Open(context.Background(), root, o.Options)
	if err != nil {
		return nil, err
	}
	w := &Wiki{loader: loader, waiting: map[corpus.Scope]*load{}}
	if o.memories {
		w.memories = corpus.NewLoader(loader.MirrorRoot(), nil, corpus.Options{})
	}
	if _, err := w.config(); err != nil {
		return nil, err
	}
	return w, nil
}

// Root returns the absolute path of the wiki's folder.
func (w *Wiki) Root() string { return w.loader.Root() }

// Stamp says which state of the wiki an answer came from.
type Stamp struct {
	// Commit is nil outside git, and before the first commit.
	Commit *string `json:"commit"`
	// Dirty is true if the pages differ from that commit.
	Dirty bool      `json:"dirty"`
	AsOf  time.Time `json:"as_of"`
}

func stampOf(s *corpus.Snapshot) Stamp {
	stamp := Stamp{Dirty: s.Dirty, AsOf: s.AsOf.UTC().Truncate(time.Millisecond)}
	if s.Commit != "" {
		stamp.Commit = new(s.Commit)
	}
	return stamp
}

// describe words the stamp for the text forms.
func (s Stamp) describe() string {
	switch {
	case s.Commit == nil:
		return "no commit"
	case s.Dirty:
		return "commit " + git.Short(*s.Commit) + " with edits"
	}
	return "commit " + git.Short(*s.Commit)
}

func (w *Wiki) config() (config.Config, error) {
	cfg, err := config.Load(w.Root())
	if err == nil {
		err = lint.Validate(&cfg)
	}
	return cfg, err
}

// load is one look at the files, shared by the calls that arrived before it began.
type load struct {
	done     chan struct{}
	snapshot *corpus.Snapshot
	err      error
}

// current returns a snapshot that was begun after the call.
func (w *Wiki) current(ctx context.Context, scope corpus.Scope) (*corpus.Snapshot, error) {
	w.mu.Lock()
	l := w.waiting[scope]
	if l == nil {
		l = &load{done: make(chan struct{})}
		w.waiting[scope] = l
		// Others may join, so the load does not end with this caller.
		go w.run(context.WithoutCancel(ctx), scope, l)
	}
	w.mu.Unlock()
	select {
	case <-l.done:
		return l.snapshot, l.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (w *Wiki) run(ctx context.Context, scope corpus.Scope, l *load) {
	defer close(l.done)
	w.loading.Lock()
	defer w.loading.Unlock()
	w.mu.Lock()
	delete(w.waiting, scope)
	w.mu.Unlock()
	var cfg config.Config
	if cfg, l.err = w.config(); l.err == nil {
		l.snapshot, l.err = w.loader.Load(ctx, cfg, scope)
	}
}

// historic returns the wiki at a revision. It is read with the given configuration, or with nil, with its own.
func (w *Wiki) historic(ctx context.Context, scope corpus.Scope, rev string, cfg *config.Config) (*corpus.Snapshot, error) {
	repo := w.loader.Repo()
	if repo == nil {
		return nil, fault.Usage("not-a-repository", "the wiki is not in git, so it has no revision %q", rev).Then("Leave the revision out.")
	}
	commit, err := repo.Commit(ctx, rev)
	if err != nil {
		return nil, err
	}
	if cfg == nil {
		objects := repo.Objects(ctx)
		defer objects.Close()
		// Settings that were invalid then cannot be mended now, so the defaults stand in.
		own, _ := corpus.ConfigAt(repo, objects, commit)
		cfg = &own
	}
	return w.loader.At(ctx, repo, *cfg, scope, commit)
}

// ask answers from a sound snapshot of the working tree or, if rev is not "", of that revision.
func ask[T any](ctx context.Context, w *Wiki, scope corpus.Scope, rev string, answer func(*corpus.Snapshot) (T, error)) (T, error) {
	return corpus.Sound(func() (*corpus.Snapshot, error) {
		if scope == corpus.Memory {
			if w.memories == nil || rev != "" {
				return nil, fault.Usage("usage", "memories cannot be read here").Then("They have no revisions, and a server shows them only with --tools memory.")
			}
			cfg, err := w.config()
			if err != nil {
				return nil, err
			}
			return w.memories.Load(ctx, config.Config{Pages: []string{"."}, Languages: cfg.Languages}, corpus.Pages)
		}
		if rev != "" {
			return w.historic(ctx, scope, rev, nil)
		}
		return w.current(ctx, scope)
	}, answer)
}

// links returns the graph of s, and keeps it for as long as the pages stay the same.
func (w *Wiki) links(ctx context.Context, s *corpus.Snapshot) (*links.Graph, error) {
	w.graphMu.Lock()
	defer w.graphMu.Unlock()
	if w.graph == nil || !w.graph.Snapshot.Same(s) || w.graph.Snapshot.Config.Links != s.Config.Links {
		g, err := links.Build(ctx, s)
		if err != nil {
			return nil, err
		}
		w.graph = g
	}
	return w.graph, nil
}
