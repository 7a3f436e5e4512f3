package corpus

import (
	"fmt"
	"path/filepath"
	"slices"

	"wikitool/internal/config"
	"wikitool/internal/corpus/cache"
	"wikitool/internal/git"
	"wikitool/internal/program"
)

// Cached is what is read through the cache: a snapshot, or several.
type Cached interface{ CacheCorrupt() bool }

// RetryIfCacheCorrupt calls load, and then use. A corrupt record in the cache shows only when it is read.
// If use has met one, its result is thrown away, and both are called once more without the cache.
func RetryIfCacheCorrupt[S Cached, T any](load func() (S, error), use func(S) (T, error)) (result T, err error) {
	for range 2 {
		var loaded S
		loaded, err = load()
		if err != nil {
			break
		}
		result, err = use(loaded)
		if !loaded.CacheCorrupt() {
			break
		}
	}
	return result, err
}

// CacheDir returns the folder that holds the caches of the repository's work tree.
func CacheDir(repo *git.Repo) string { return repo.LocalFile("cache") }

// VerifyCache reports an error if the cache of a wiki's pages is corrupt.
func VerifyCache(repo *git.Repo) error { return cache.Verify(cachePath(repo, string(Pages))) }

func cachePath(repo *git.Repo, name string) string {
	if repo.Prefix != "" {
		name += fmt.Sprintf("-%x", git.HashObject(git.BlobObject, []byte(repo.Prefix), false)[:6])
	}
	return filepath.Join(CacheDir(repo), name)
}

func (l *Loader) save(name string, data func() []byte) {
	if !l.opts.ReadOnly {
		cache.Save(cachePath(l.repo, name), data())
	}
}

// The files that keep what has been worked out from the pages.
const (
	linksFile    = "links"
	findingsFile = "findings"
)

// ReadLinks returns the link graph that was last saved, or nil.
func (l *Loader) ReadLinks() *cache.Links {
	if l.opts.NoCache {
		return nil
	}
	return cache.ReadLinks(cachePath(l.repo, linksFile))
}

// SaveLinks stores a link graph, if the loader may write.
func (l *Loader) SaveLinks(links *cache.Links) { l.save(linksFile, links.Bytes) }

// ReadFindings returns the lint findings that were last saved, or nil.
func (l *Loader) ReadFindings() *cache.Findings {
	if l.opts.NoCache {
		return nil
	}
	return cache.ReadFindings(cachePath(l.repo, findingsFile))
}

// SaveFindings stores lint findings, if the loader may write.
func (l *Loader) SaveFindings(findings *cache.Findings) { l.save(findingsFile, findings.Bytes) }

// Signature covers all that decides how a file is parsed, the program itself included, apart from its site.
func Signature(cfg *config.Config) string {
	return fmt.Sprint(program.BuildID(), cfg.Languages, cfg.Links.LabelFirst, cfg.Links.HasLabelOrder)
}

// lastContent returns the best content to start from. It may be empty.
func (l *Loader) lastContent(scope Scope, sig string) *content {
	last := l.last[scope]
	switch {
	case last != nil && last.signature == sig && !last.CacheCorrupt():
		return last
	case l.opts.NoCache, last != nil && last.CacheCorrupt():
		return &content{signature: sig}
	}
	c := fromIndex(cache.Open(cachePath(l.repo, l.indexFile(scope)), sig), sig)
	if recent := cache.ReadRecent(cachePath(l.repo, l.recentFile(scope)), sig); c.index != nil && len(recent) > 0 {
		for _, r := range recent {
			d := doc{Entry: r.Entry, entry: -1, parsed: &parsed{page: r.Page, terms: r.Terms}}
			if i, ok := c.Find(r.Path); ok {
				c.docs[i] = d
			} else {
				c.docs = slices.Insert(c.docs, i, d)
			}
		}
		c.renumber()
	}
	return c
}

// indexFile names a scope's cache. The words of ignored files stay out of the one that a server reads.
func (l *Loader) indexFile(scope Scope) string {
	if l.readsIgnored(scope) {
		return string(scope) + "-local"
	}
	return string(scope)
}

func (l *Loader) recentFile(scope Scope) string { return l.indexFile(scope) + ".recent" }

func (l *Loader) readsIgnored(scope Scope) bool { return l.opts.IgnoredSources && scope != Pages }

// saveContent stores a new index, or else the pages that are newer than the stored one.
func (l *Loader) saveContent(scope Scope, c *content, index []byte) {
	if index != nil {
		l.save(l.indexFile(scope), func() []byte { return index })
	}
	l.save(l.recentFile(scope), func() []byte {
		recent := make([]cache.Recent, len(c.unindexed))
		for n, i := range c.unindexed {
			recent[n] = cache.Recent{Entry: c.docs[i].Entry, Page: c.docs[i].parsed.page, Terms: c.docs[i].parsed.terms}
		}
		return cache.EncodeRecent(c.signature, recent)
	})
}

// renumber fills in numbers and fresh from docs.
func (c *content) renumber() {
	for i := range c.numbers {
		c.numbers[i] = -1
	}
	for i := range c.docs {
		if d := &c.docs[i]; d.parsed != nil {
			c.unindexed = append(c.unindexed, i)
		} else {
			c.numbers[d.entry] = int32(i)
		}
	}
}

func fromIndex(index *cache.Index, sig string) *content {
	c := &content{signature: sig, index: index}
	if index != nil {
		c.docs = make([]doc, len(index.Entries))
		c.numbers = make([]int32, len(index.Entries))
		for i, e := range index.Entries {
			c.docs[i] = doc{Entry: e, entry: i}
			c.numbers[i] = int32(i)
		}
	}
	return c
}
