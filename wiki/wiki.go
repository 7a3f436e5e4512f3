// Package wiki reads a wiki: it searches, reads, explores, lists, lints and renders pages, and tells their history.
//
// [Open] returns a [Wiki], which has a method for each question. Its results are the structs that the
// wikitool command prints under --json, that the MCP server sends, and that the browser shows. An
// error that a caller can act on is an [Error].
//
// Every call sees the files as they are at that moment. Nothing here changes a page or a repository;
// the only file written is a cache inside the git directory, and [ReadOnly] turns that off.
//
// [OpenRemote] returns a wiki that needs no checkout, and answers from the last commit that it has fetched.
package wiki

import (
	"context"
	"sync"
	"time"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/git"
	"wikitool/internal/query/lint"
)

// Wiki is an open wiki. It is safe for concurrent use, and needs no closing.
type Wiki struct {
	// follower is set in a wiki from OpenRemote, which has nothing else. Each of its calls goes to the wiki that Pin returns.
	follower *follower
	// pinnedConfig and remote are set in such a pinned wiki.
	pinnedConfig *config.Config
	remote       *RemoteStatus

	loader *corpus.Loader
	// memories is nil unless they may be read.
	memories *corpus.Loader

	mu sync.Mutex
	// waiting holds, for each scope, the load that has not begun yet.
	waiting map[corpus.Scope]*sharedLoad
	// loading admits one load at a time.
	loading sync.Mutex

	kept *keptResults
}

// Option changes how a wiki is opened.
type Option func(*options)

type options struct {
	corpus.Options
	memories bool
}

// WithMemories lets a search and a read reach the mirror of agents' memories, which often hold credentials.
func WithMemories() Option { return func(o *options) { o.memories = true } }

// WithIgnoredSources lets a search and a read reach the files under `sources` that git ignores. They are
// often private or not the wiki's to share, so it is for the person at the machine, and not for a server.
func WithIgnoredSources() Option { return func(o *options) { o.IgnoredSources = true } }

// ReadOnly keeps the wiki from writing anything, even its cache.
func ReadOnly() Option { return func(o *options) { o.ReadOnly = true } }

// WithProgress has report called now and then during a long parse.
func WithProgress(report func(done, total int)) Option {
	return func(o *options) { o.Progress = report }
}

// Open opens the wiki in the folder root, which need not be in git.
func Open(root string, opts ...Option) (*Wiki, error) {
	return OpenContext(context.Background(), root, opts...)
}

// OpenContext is like [Open], but gives up when ctx ends. The context bounds only the opening.
func OpenContext(ctx context.Context, root string, opts ...Option) (*Wiki, error) {
	var o options
	for _, opt := range opts {
		opt(&o)
	}
	loader, err := corpus.Open(ctx, root, o.Options)
	if err != nil {
		return nil, err
	}
	w := &Wiki{loader: loader, waiting: map[corpus.Scope]*sharedLoad{}, kept: newKeptResults()}
	if o.memories {
		w.memories = corpus.NewLoader(loader.MirrorRoot(), nil, corpus.Options{})
	}
	if _, err := w.config(); err != nil {
		return nil, err
	}
	return w, nil
}

// Root returns the absolute path of the wiki's folder or, if it is from [OpenRemote], its repository's URL without credentials.
func (w *Wiki) Root() string {
	switch {
	case w.follower != nil:
		return w.follower.replica.Name
	case w.remote != nil:
		return w.remote.URL
	}
	return w.loader.Root()
}

// Stamp says which state of the wiki an answer came from.
type Stamp struct {
	// Commit is nil outside git, and before the first commit.
	Commit *string `json:"commit"`
	// Dirty is true if the pages differ from that commit.
	Dirty bool `json:"dirty"`
	// AsOf is when the files were looked at or, for a wiki from [OpenRemote], when its branch was last seen at that commit.
	AsOf time.Time `json:"as_of"`
}

func stampOf(s *corpus.Snapshot) Stamp {
	stamp := Stamp{Dirty: s.Dirty, AsOf: s.AsOf().UTC().Truncate(time.Millisecond)}
	if s.Commit != "" {
		stamp.Commit = new(string(s.Commit))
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
	if w.pinnedConfig != nil {
		return *w.pinnedConfig, nil
	}
	return lint.LoadConfig(w.Root())
}

// needCheckout returns an error if the wiki is from OpenRemote.
func (w *Wiki) needCheckout(what string) error {
	if w.follower != nil || w.remote != nil {
		return git.NeedsCheckout(what)
	}
	return nil
}
