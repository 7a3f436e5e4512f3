package wiki

import (
	"context"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/query/links"
	"wikitool/internal/query/selection"
	"wikitool/internal/text/relpath"
)

// sharedLoad is one reading of the files, shared by the calls that arrived before it began.
type sharedLoad struct {
	done     chan struct{}
	snapshot *corpus.Snapshot
	err      error
}

// currentSnapshot returns a snapshot that was begun after the call.
func (w *Wiki) currentSnapshot(ctx context.Context, scope corpus.Scope) (*corpus.Snapshot, error) {
	if w.pinnedConfig != nil {
		return w.loader.Load(ctx, *w.pinnedConfig, scope)
	}
	w.mu.Lock()
	l := w.waiting[scope]
	if l == nil {
		l = &sharedLoad{done: make(chan struct{})}
		w.waiting[scope] = l
		// Others may join, so the load does not end with this caller.
		go w.runLoad(context.WithoutCancel(ctx), scope, l)
	}
	w.mu.Unlock()
	select {
	case <-l.done:
		return l.snapshot, l.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (w *Wiki) runLoad(ctx context.Context, scope corpus.Scope, l *sharedLoad) {
	defer close(l.done)
	w.loading.Lock()
	defer w.loading.Unlock()
	w.mu.Lock()
	delete(w.waiting, scope)
	w.mu.Unlock()
	var cfg config.Config
	cfg, l.err = w.config()
	if l.err == nil {
		l.snapshot, l.err = w.loader.Load(ctx, cfg, scope)
	}
}

// repoFor returns the repository in which to look for a revision, a date or a span.
func (w *Wiki) repoFor(when string) (*git.Repo, error) {
	if w.loader.Repo() == nil {
		return nil, fault.Usage(fault.CodeNotARepository, "the wiki is not in git, so it has no revision %q", when).
			Then("Leave the revision out.")
	}
	return w.loader.Repo(), nil
}

// snapshotAt returns the wiki as it was, with the configuration that it had.
func (w *Wiki) snapshotAt(ctx context.Context, scope corpus.Scope, when string) (*corpus.Snapshot, error) {
	repo, err := w.repoFor(when)
	if err != nil {
		return nil, err
	}
	commit, err := repo.CommitAt(ctx, when)
	if err != nil {
		return nil, err
	}
	// Settings that were invalid then cannot be fixed now, so the defaults stand in.
	cfg, _ := corpus.ConfigAt(ctx, repo, commit)
	return w.loader.At(ctx, repo, cfg, scope, commit)
}

// snapshotBefore returns the pages from which a --since counts, read with a given configuration.
func (w *Wiki) snapshotBefore(ctx context.Context, when string, cfg config.Config) (*corpus.Snapshot, error) {
	repo, err := w.repoFor(when)
	if err != nil {
		return nil, err
	}
	commit, err := repo.CommitBefore(ctx, when)
	if err != nil {
		return nil, err
	}
	return w.loader.At(ctx, repo, cfg, corpus.Pages, commit)
}

// withSnapshot calls answer with a snapshot of the working tree or, if rev is not "", of that revision.
// Every read goes through it. If the cache turns out to be corrupt, answer is called once more.
// A caller whose answer uses w itself must have pinned that first.
func withSnapshot[T any](ctx context.Context, w *Wiki, scope corpus.Scope, rev string, answer func(*corpus.Snapshot) (T, error)) (T, error) {
	w, err := w.Pin(ctx)
	if err != nil {
		return *new(T), err
	}
	return corpus.RetryIfCacheCorrupt(func() (*corpus.Snapshot, error) {
		if scope == corpus.Memory {
			if err := w.needCheckout("reading memories"); err != nil {
				return nil, err
			}
			if w.memories == nil || rev != "" {
				return nil, fault.Usage(fault.CodeUsage, "memories cannot be read here").
					Then("They have no revisions, and a server shows them only with --tools memory.")
			}
			cfg, err := w.config()
			if err != nil {
				return nil, err
			}
			return w.memories.Load(ctx, config.Config{Pages: []relpath.Wiki{"."}, Languages: cfg.Languages}, corpus.Pages)
		}
		if rev != "" {
			return w.snapshotAt(ctx, scope, rev)
		}
		return w.currentSnapshot(ctx, scope)
	}, answer)
}

// withSelectable is withSnapshot for an answer that applies a filter, which may need the links of the pages too.
func withSelectable[T any](ctx context.Context, w *Wiki, scope corpus.Scope, rev string, filter selection.Filter, answer func(selection.Wiki) (T, error)) (T, error) {
	w, err := w.Pin(ctx)
	if err != nil {
		return *new(T), err
	}
	from := func(s, pages *corpus.Snapshot) selection.Wiki {
		return selection.Wiki{Snapshot: s, Scope: scope, Graph: func() (*links.Graph, error) {
			if rev != "" || scope == corpus.Memory {
				// The graph that is kept is that of the present pages.
				return links.Update(ctx, pages, nil)
			}
			return w.links(ctx, pages)
		}}
	}
	return withSnapshot(ctx, w, scope, rev, func(s *corpus.Snapshot) (T, error) {
		if scope == corpus.Pages || scope == corpus.Memory || !filter.MayNeedLinks() {
			return answer(from(s, s))
		}
		return withSnapshot(ctx, w, corpus.Pages, rev, func(pages *corpus.Snapshot) (T, error) { return answer(from(s, pages)) })
	})
}
