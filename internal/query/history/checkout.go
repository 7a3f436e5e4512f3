package history

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/go-git/go-git/v5/plumbing"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/corpus/cache"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/program"
)

// Memo keeps the cache in memory between questions, for a server that may not write it.
// The zero value is empty. It is safe for concurrent use.
type Memo struct{ file atomic.Pointer[[]byte] }

// Checkout is the history of a work tree's branch. It must be closed.
type Checkout struct {
	*History
	// Repo has a session until then.
	Repo *git.Repo

	loader *corpus.Loader
	memo   *Memo
	// file is the cache on disk, or nil.
	file       *os.File
	endSession func()
}

// OpenCheckout returns the history of the wiki that a loader reads.
func OpenCheckout(ctx context.Context, loader *corpus.Loader, cfg config.Config, memo *Memo) (*Checkout, error) {
	repo := loader.Repo()
	if repo == nil {
		return nil, git.NotRepository(loader.Root())
	}
	if repo.SHA256 {
		return nil, fault.Usage(fault.CodeUnsupportedRepository, "this repository uses SHA-256, whose history go-git cannot read").
			Then("Use `git log`. `wikitool read --at` and `wikitool undo` work here too.")
	}
	head, err := repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	c := &Checkout{loader: loader, memo: memo}
	c.Repo, c.endSession = repo.OpenSession()
	source := Source{Objects: c.Repo.Storer(ctx, page.MaxSize), Head: HashOf(head), Prefix: repo.Prefix, Config: cfg}
	for _, id := range repo.ShallowCommits() {
		source.Shallow = append(source.Shallow, HashOf(id))
	}
	// A clone that has been deepened knows more of the same commits.
	signature := fmt.Sprint(program.BuildID(), source.Shallow)
	c.History = New(ctx, source, cache.OpenCommits(c.openCache(), signature))
	return c, nil
}

// openCache returns nil if there is none.
func (c *Checkout) openCache() io.ReaderAt {
	if inMemory := c.memo.file.Load(); inMemory != nil {
		return bytes.NewReader(*inMemory)
	}
	if c.Repo.IsFixed() {
		return nil
	}
	file, err := os.Open(c.cacheFile())
	if err != nil {
		return nil
	}
	c.file = file
	return file
}

// HashOf returns go-git's form of an id. That of "" is zero.
func HashOf(id git.ID) plumbing.Hash { return plumbing.NewHash(string(id)) }

func (c *Checkout) cacheFile() string { return filepath.Join(corpus.CacheDir(c.Repo), "history") }

// Close keeps what has been learnt, even by a walk that was cut short.
func (c *Checkout) Close() {
	c.endSession()
	var content []byte
	if c.commits.IsChanged() {
		content = c.commits.Encode()
	}
	// Windows cannot replace a file that is open.
	if c.file != nil {
		c.file.Close()
	}
	switch {
	case content == nil:
	case c.loader.MayWriteCache():
		cache.Save(c.cacheFile(), content)
	default:
		c.memo.file.Store(&content)
	}
}
