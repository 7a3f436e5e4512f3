// Package corpus decides which files are pages, and hands them out parsed, as a [Snapshot]: the wiki
// at one moment, which never changes.
//
// [Open] finds the wiki's repository and returns a [Loader]. [Loader.Load] makes a snapshot of the
// working tree, [Loader.At] one of a commit, and [Loader.WithOverlay] one of a change that has not
// been made. For a loader from [NewFixedLoader], one commit is the working tree. Only pages that differ from the cache are parsed.
//
// A snapshot reads the cache lazily, so corruption may show late. Wrap its use in
// [RetryIfCacheCorrupt], or take it from [Loader.Current] or [OpenPages], which read all of it first.
package corpus

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"wikitool/internal/config"
	"wikitool/internal/corpus/cache"
	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/page/dialect"
	"wikitool/internal/page/terms"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// Snapshot is a wiki at one moment. Its pages are numbered in the order of
// their paths. It is safe for concurrent use.
type Snapshot struct {
	Config config.Config
	// Repo is nil outside git.
	Repo *git.Repo
	// Commit is HEAD, or the revision that was asked for. It is "" if there is none.
	Commit git.ID
	Dirty  bool
	// Historic is true for a snapshot of a revision.
	Historic bool
	// Files are all that a link may point at, pages too, sorted.
	Files []relpath.Wiki
	// Symlinks maps each symlink that is named like a page to the file it leads to.
	Symlinks map[relpath.Wiki]relpath.Wiki
	// Sites are the folders that are read in a dialect. It is nil if there are none.
	Sites *dialect.Sites
	// RepoFiles lists the whole repository, sorted, with paths from its top.
	RepoFiles func() []relpath.Repo
	// ReadRepoFile reads one of those. It refuses any other file, and a symlink.
	ReadRepoFile func(ctx context.Context, fromTop relpath.Repo) ([]byte, error)

	*content
	// root is the wiki's folder on disk, and checkout the repository there. A bare repository has neither.
	root     string
	checkout *git.Repo
	takenAt  time.Time
	// showsIgnored is true if the sources that git ignores are a part of it.
	showsIgnored bool
	// currentAt and commitTimes are set only if the repository is fixed.
	currentAt   func() time.Time
	commitTimes map[relpath.Repo]time.Time
	open        func(ctx context.Context) source
	// readOutside reads a file that is not under the root. Unlike ReadRepoFile, it does not first list the repository.
	readOutside func(ctx context.Context, file relpath.Repo) ([]byte, error)
	// hasOutside is as quick. It reports whether there is a file or a folder.
	hasOutside func(file relpath.Repo) bool

	listingsRead sync.Once
	listings     []*page.Page
	ignoredRead  sync.Once
	ignored      *Ignored

	includesResolved sync.Once
	bookPages        map[int]*bookPage
}

// AsOf returns the latest time at which the snapshot is known to have been the wiki that was asked for.
func (s *Snapshot) AsOf() time.Time {
	if s.currentAt != nil {
		return s.currentAt()
	}
	return s.takenAt
}

// ModTime returns the time at which a page in the working tree was last written. In a fixed repository, that is when it was last committed.
func (s *Snapshot) ModTime(file relpath.Wiki) time.Time {
	if s.Historic || s.Repo.IsFixed() {
		return s.commitTimes[s.RepoPath(file)]
	}
	return time.Unix(0, lstat(file.OnDisk(s.root)).stat.Modified)
}

// content is the parsed pages: most in an index, and those changed since in memory.
type content struct {
	signature string
	docs      []doc
	index     *cache.Index
	// numbers maps an entry of the index to its page's number, or to -1.
	numbers []int32
	// unindexed lists the pages that are not in the index.
	unindexed []int
	// vocabulary is nil unless each page is kept whole, with its words encoded.
	vocabulary *terms.Vocabulary
}

type doc struct {
	cache.Entry
	// entry is the page's place in the index, if parsed is nil.
	entry  int
	parsed *parsed
	// kept is nil unless the content has a vocabulary, and the page could be read.
	kept *keptPage
}

type parsed struct {
	page  *page.Page
	terms []terms.Term
	// isSorted is true if the terms are in the order of their keys.
	isSorted bool
}

func byKey(t terms.Term, key string) int { return strings.Compare(t.Key, key) }

func (p *parsed) sortTerms() {
	slices.SortFunc(p.terms, func(a, b terms.Term) int { return byKey(a, b.Key) })
	p.isSorted = true
}

// termsAround returns at least the terms whose keys start with prefix.
func (p *parsed) termsAround(prefix string) []terms.Term {
	if !p.isSorted {
		return p.terms
	}
	start, _ := slices.BinarySearchFunc(p.terms, prefix, byKey)
	end := start
	for end < len(p.terms) && strings.HasPrefix(p.terms[end].Key, prefix) {
		end++
	}
	return p.terms[start:end]
}

// source reads the bytes of pages.
type source interface {
	read(d *doc) ([]byte, error)
	// expect says which of some pages are about to be read.
	expect(docs []doc, numbers []int)
	close()
}

// Len returns the number of pages.
func (c *content) Len() int { return len(c.docs) }

// Path returns the path of page i.
func (c *content) Path(i int) relpath.Wiki { return c.docs[i].Path }

// Length returns the weighted number of tokens in page i.
func (c *content) Length(i int) int { return c.docs[i].Length }

// Blob returns git's binary id for the bytes of page i.
func (c *content) Blob(i int) string { return c.docs[i].Blob }

// Find returns the number of the page with exactly that path.
func (c *content) Find(path relpath.Wiki) (int, bool) {
	return slices.BinarySearchFunc(c.docs, path, func(d doc, path relpath.Wiki) int { return strings.Compare(string(d.Path), string(path)) })
}

// standalone returns the facts of page i that depend on no other file.
func (c *content) standalone(i int) *page.Page {
	if d := &c.docs[i]; d.parsed != nil {
		return d.parsed.page
	}
	return c.index.Page(c.docs[i].entry)
}

// Unreadable returns the numbers of the pages that could not be read in full.
func (c *content) Unreadable() []int {
	var found []int
	for i := range c.docs {
		if c.docs[i].Unreadable {
			found = append(found, i)
		}
	}
	return found
}

// Postings calls fn for each page that has a key which starts with prefix and
// which want, if it is not nil, accepts. The order is not defined.
func (c *content) Postings(prefix string, want func(key string) bool, fn func(page int, t terms.Term)) {
	if c.index != nil {
		c.index.Scan(prefix, func(key string, postings cache.Postings) {
			if want != nil && !want(key) {
				return
			}
			postings.Each(func(entry, count int, regions []int32) {
				if n := c.numbers[entry]; n >= 0 {
					fn(int(n), terms.Term{Key: key, Count: count, Regions: regions})
				}
			})
		})
	}
	for _, n := range c.unindexed {
		for _, t := range c.docs[n].parsed.termsAround(prefix) {
			if strings.HasPrefix(t.Key, prefix) && (want == nil || want(t.Key)) {
				fn(n, t)
			}
		}
	}
}

// CacheCorrupt reports whether the cache has turned out to be corrupt, so that all
// that was learnt from the snapshot must be thrown away. The next load does not use that cache.
func (c *content) CacheCorrupt() bool { return c.index.Corrupt() }

// WasParsedFrom reports whether data is what page i was parsed from.
func (s *Snapshot) WasParsedFrom(i int, data []byte) bool {
	return string(git.HashObject(git.BlobObject, data, s.Repo != nil && s.Repo.SHA256)) == s.docs[i].Blob
}

// RepoPath turns a path from the root into one from the top of the repository.
func (s *Snapshot) RepoPath(file relpath.Wiki) relpath.Repo {
	if s.Repo == nil {
		return relpath.Repo(file)
	}
	return s.Repo.RepoPath(file)
}

// WikiPath turns a path from the top of the repository into one from the root.
func (s *Snapshot) WikiPath(file relpath.Repo) relpath.Wiki {
	if s.Repo == nil {
		return relpath.Wiki(file)
	}
	fromRoot, _ := s.Repo.WikiPath(file)
	return fromRoot
}

// HasFile reports whether the wiki has a file with exactly that path.
func (s *Snapshot) HasFile(path relpath.Wiki) bool {
	_, ok := slices.BinarySearch(s.Files, path)
	return ok
}

// HasFileOrFolder reports whether a path is that of a file, of a folder that holds one, or of the root.
func (s *Snapshot) HasFileOrFolder(path relpath.Wiki) bool {
	i, _ := slices.BinarySearch(s.Files, path+"/")
	return path == "." || s.HasFile(path) || i < len(s.Files) && glob.Under(s.Files[i], path)
}

// OtherSources returns the files under `sources` that the snapshot has not read as pages, such as PDFs, sorted.
func (s *Snapshot) OtherSources() []relpath.Wiki {
	files := slices.Clone(s.Files)
	if s.showsIgnored {
		files = append(files, s.Ignored().Sources...)
		slices.Sort(files)
	}
	return slices.DeleteFunc(files, func(file relpath.Wiki) bool {
		if !s.Config.IsSource(file) {
			return true
		}
		_, isRead := s.Find(file)
		return isRead || s.Symlinks[file] != ""
	})
}

// textOf returns the text of a file, which need be no page, and may stand outside the root.
func (s *Snapshot) textOf(ctx context.Context, src source, fromTop relpath.Repo) (string, error) {
	var data []byte
	err := fs.ErrNotExist
	if file := s.WikiPath(fromTop); file.IsOutside() {
		data, err = s.readOutside(ctx, fromTop)
	} else if s.HasFile(file) {
		data, err = src.read(&doc{Entry: cache.Entry{Path: file}})
	}
	if err != nil {
		return "", err
	}
	decoded, err := textfile.Decode(data)
	return decoded.Text, err
}

// Reader reads the text of a snapshot's pages. It is safe for concurrent use, and must be closed.
type Reader struct {
	snapshot *Snapshot
	source   source
}

// Reader returns a reader that lasts as long as ctx.
func (s *Snapshot) Reader(ctx context.Context) *Reader {
	return &Reader{snapshot: s, source: s.open(ctx)}
}

// Close releases the reader.
func (r *Reader) Close() { r.source.close() }

// Read returns the text of page i, and facts that fit that very text even if
// the file has changed since the snapshot. A page that cannot be read has no text.
func (r *Reader) Read(i int) (*page.Page, string) {
	s := r.snapshot
	d := &s.docs[i]
	if d.kept != nil {
		return s.Page(i), d.kept.text
	}
	data, err := r.source.read(d)
	switch {
	case d.Blob == "":
		return s.Page(i), ""
	case err != nil:
		return unreadable(d.Path, err), ""
	}
	if s.WasParsedFrom(i, data) {
		file, err := textfile.Decode(data)
		if p := s.Page(i); err == nil && p.Size == len(file.Text) {
			return p, file.Text
		}
	}
	p, file := Parse(d.Path, data, s.ParseOptions(d.Path))
	return p, file.Text
}

// Text returns the text of page i alone.
func (r *Reader) Text(i int) string {
	if kept := r.snapshot.docs[i].kept; kept != nil {
		return kept.text
	}
	data, _ := r.source.read(&r.snapshot.docs[i])
	file, _ := textfile.Decode(data)
	return file.Text
}
