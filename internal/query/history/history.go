// Package history tells what has happened to a wiki's pages, in their own terms: sections and words.
//
// It reads commits and trees through go-git's object model, from any storer, and so needs no git program.
// [OpenCheckout] feeds it from one. [History.List] lists changes, and [History.Previous] and [History.At]
// find the old text of a page or a section, which [History.Locate] finds even if it is gone.
//
// A walk goes from HEAD through every parent, newest first. What each commit did to which files is cached.
// Only the commits that are listed have their pages read.
package history

import (
	"context"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"

	"wikitool/internal/config"
	"wikitool/internal/corpus/cache"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// Source is a wiki in a repository.
type Source struct {
	Objects storer.EncodedObjectStorer
	// Head is zero before the first commit.
	Head plumbing.Hash
	// Shallow lists the commits whose parents the repository lacks.
	Shallow []plumbing.Hash
	// Prefix is the wiki's folder from the top, with a trailing slash, or "".
	Prefix relpath.Repo
	Config config.Config
}

// History answers one caller's questions. It is not safe for concurrent use.
type History struct {
	Source
	// ParseOptions may be set before any page is read. Without it, anchors are GitHub's.
	ParseOptions func(relpath.Wiki) page.Options
	// ctx is that of the caller. A walk through the cache would otherwise never notice its end.
	ctx      context.Context
	commits  *cache.Commits
	trees    recent[[]object.TreeEntry]
	versions recent[*Version]
}

// New returns the history of a wiki. It adds what it learns to the cache, which may be empty.
func New(ctx context.Context, source Source, commits *cache.Commits) *History {
	return &History{Source: source, ctx: ctx, commits: commits}
}

// commit returns a commit's place in the graph. Its files may not have been compared yet.
func (h *History) commit(id plumbing.Hash) (*cache.Commit, error) {
	if c := h.commits.Find(id); c != nil {
		return c, nil
	}
	read, err := object.GetCommit(h.Objects, id)
	if err != nil {
		return nil, h.unreadable(id, err)
	}
	c := &cache.Commit{ID: id, Tree: read.TreeHash, Parents: read.ParentHashes, Time: read.Committer.When.Unix()}
	h.commits.ReadBackTo(c.Time)
	if stored := h.commits.Find(id); stored != nil {
		return stored, nil
	}
	// There is no telling what the oldest commit of a shallow clone has changed.
	if slices.Contains(h.Shallow, id) {
		c.Parents = nil
		c.IsCompared = true
	}
	h.commits.Put(c)
	return c, nil
}

// compare works out which pages a commit has changed, unless that is known.
func (h *History) compare(c *cache.Commit) error {
	if c.IsCompared {
		return nil
	}
	trees := make([]plumbing.Hash, max(len(c.Parents), 1))
	for i, id := range c.Parents {
		parent, err := h.commit(id)
		if err != nil {
			return err
		}
		trees[i] = parent.Tree
	}
	var err error
	if len(trees) == 1 {
		c.Files, err = h.changesBetween(trees[0], c.Tree)
	} else {
		c.Files, c.Moves, err = h.compareMerge(c, trees)
	}
	if err != nil {
		return err
	}
	c.IsCompared = true
	h.commits.Put(c)
	return nil
}

func (h *History) unreadable(id plumbing.Hash, cause error) error {
	if h.ctx.Err() != nil {
		return h.ctx.Err()
	}
	return fault.Failed(fault.CodeGit, "cannot read the object %s: %w", git.Short(id.String()), cause).
		Then("If this is a partial clone, check the network. Otherwise run `git fsck`.")
}

// wikiPath turns a path from the top into one from the wiki's root.
func (h *History) wikiPath(file relpath.Repo) relpath.Wiki {
	fromRoot, _ := (&git.Repo{Prefix: h.Prefix}).WikiPath(file)
	return fromRoot
}

func (h *History) repoPath(file relpath.Wiki) relpath.Repo { return h.Prefix.Join(string(file)) }

func (h *History) isPage(file relpath.Repo) bool {
	fromRoot := h.wikiPath(file)
	return !fromRoot.IsOutside() && h.Config.IsPage(fromRoot)
}

// isHidden reports whether the wiki's settings keep a file from its readers. Its past is not shown either.
func (h *History) isHidden(file relpath.Repo) bool {
	fromRoot := h.wikiPath(file)
	if fromRoot.IsOutside() {
		return relpath.Wiki(file).IsHidden()
	}
	return h.Config.IsHidden(fromRoot)
}

// recent remembers what was last read. A commit's old trees and blobs are mostly the new ones of a commit soon after it in a walk.
type recent[T any] struct {
	young, old map[plumbing.Hash]T
	// size is about the bytes in young.
	size int
}

func (r *recent[T]) find(id plumbing.Hash) (value T, ok bool) {
	value, ok = r.young[id]
	if !ok {
		value, ok = r.old[id]
	}
	return value, ok
}

func (r *recent[T]) add(id plumbing.Hash, value T, size int) {
	const generation = 16 << 20
	if r.young == nil || r.size > generation {
		r.old = r.young
		r.young = map[plumbing.Hash]T{}
		r.size = 0
	}
	r.young[id] = value
	r.size += size
}
