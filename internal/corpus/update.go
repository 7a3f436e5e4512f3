package corpus

import (
	"context"
	"errors"
	"sync"

	"wikitool/internal/corpus/cache"
	"wikitool/internal/git"
	"wikitool/internal/page/terms"
	"wikitool/internal/parallel"
)

// pageFile is a file that should be in the snapshot.
type pageFile struct {
	// Entry has the path, and either a blob id or stat data, if that can be trusted.
	cache.Entry
	// problem, if set, says why the page cannot be read.
	problem error
}

// update is one pass from old content to new.
type update struct {
	loader    *Loader
	snapshot  *Snapshot
	source    source
	old       *content
	docs      []doc
	problems  map[int]error
	stale     []int
	analyzers []*terms.Analyzer
	encoders  []*terms.Encoder
}

// chunk is how many pages are held parsed in memory while an index is built.
const chunk = 256

// errCacheCorrupt means that the old index was corrupt, and the work must start again without it.
var errCacheCorrupt = errors.New("the cache is corrupt")

// How many pages in a hundred may differ from an index before it is rebuilt. Pages outside
// a stored index cost every later run; a snapshot that is used once gains little from a new one.
const (
	rebuildStoredAt    = 5
	rebuildTemporaryAt = 40
)

// refresh returns the content for files. It reuses what it can of old, and
// returns old itself if nothing differs. If it built an index, it also returns its bytes.
func (l *Loader) refresh(ctx context.Context, s *Snapshot, old *content, files []pageFile, src source, rebuildAt int) (*content, []byte, error) {
	u := &update{loader: l, snapshot: s, source: src, old: old, analyzers: make([]*terms.Analyzer, parallel.Workers())}
	u.encoders = make([]*terms.Encoder, parallel.Workers())
	if s.Sites != nil {
		for i := range files {
			files[i].Dialect = s.Sites.Digest(files[i].Path)
		}
	}
	if u.match(files) {
		return old, nil, nil
	}
	src.expect(u.docs, u.stale)
	inIndex := 0
	for i := range u.docs {
		if d := &u.docs[i]; d.entry >= 0 && d.parsed == nil {
			inIndex++
		}
	}
	outside := len(u.docs) - inIndex + len(old.numbers) - inIndex + len(u.stale)
	if old.index == nil || outside > 24+len(u.docs)*rebuildAt/100 {
		c, data, err := u.build(ctx)
		if errors.Is(err, errCacheCorrupt) {
			return l.refresh(ctx, s, &content{signature: old.signature, vocabulary: old.vocabulary}, files, src, rebuildAt)
		}
		return c, data, err
	}
	if err := u.parse(ctx, u.stale); err != nil {
		return nil, nil, err
	}
	// A server searches these pages many times before they reach the index.
	if old.vocabulary != nil {
		for _, i := range u.stale {
			u.docs[i].parsed.sortTerms()
		}
	}
	c := &content{signature: old.signature, docs: u.docs, index: old.index, numbers: make([]int32, len(old.numbers)), vocabulary: old.vocabulary}
	c.renumber()
	return c, nil, nil
}

// match pairs each file with its entry in the old content, notes those that must be read, and
// reports whether there is no difference at all.
func (u *update) match(files []pageFile) (same bool) {
	isCurrent := func(old *doc, f *pageFile) bool {
		return f.problem == nil && f.Dialect == old.Dialect && (unchanged(old.Stat, f.Stat) || f.Blob != "" && f.Blob == old.Blob)
	}
	old := u.old.docs
	same = len(files) == len(old)
	for i := 0; same && i < len(files); i++ {
		same = old[i].Path == files[i].Path && isCurrent(&old[i], &files[i])
	}
	if same {
		return true
	}
	u.docs = make([]doc, len(files))
	u.problems = map[int]error{}
	for i := range files {
		f := &files[i]
		for len(old) > 0 && old[0].Path < f.Path {
			old = old[1:]
		}
		known := len(old) > 0 && old[0].Path == f.Path && old[0].Dialect == f.Dialect
		switch {
		case known && isCurrent(&old[0], f):
			u.docs[i] = old[0]
			continue
		case known && f.Blob == "":
			// It may only have been touched; the hash of its bytes will tell.
			u.docs[i] = old[0]
			u.docs[i].Stat = f.Stat
		default:
			u.docs[i] = doc{Entry: f.Entry, entry: -1}
		}
		u.stale = append(u.stale, i)
		if f.problem != nil {
			u.problems[i] = f.problem
		}
	}
	return false
}

// parse brings the given docs up to date.
func (u *update) parse(ctx context.Context, stale []int) error {
	sha256 := u.loader.repo != nil && u.loader.repo.SHA256
	fatal := make([]error, len(u.analyzers))
	err := parallel.For(ctx, len(stale), func(worker, n int) {
		d := &u.docs[stale[n]]
		var data []byte
		err := u.problems[stale[n]]
		if err == nil {
			data, err = u.source.read(d)
		}
		if _, isPointer := git.ParseLFSPointer(data); isPointer && u.loader.fixed != nil {
			err = errInLFS
		}
		if _, ok := errors.AsType[gitReadError](err); ok {
			fatal[worker] = err
		}
		var result parsed
		text := ""
		if err != nil {
			// The cause may pass without a change to the file, so it gets no stat data.
			d.Stat = cache.FileStat{}
			d.Blob = ""
			result.page = unreadable(d.Path, err)
		} else {
			blob := string(git.HashObject(git.BlobObject, data, sha256))
			if blob == d.Blob && (d.entry >= 0 || d.parsed != nil) {
				return
			}
			p, file := Parse(d.Path, data, u.snapshot.ParseOptions(d.Path))
			d.Blob = blob
			result.page = p
			text = file.Text
		}
		if u.analyzers[worker] == nil {
			stemmer := terms.NewStemmer(u.snapshot.Config.Languages)
			u.analyzers[worker] = terms.NewAnalyzer(stemmer)
			u.encoders[worker] = terms.NewEncoder(u.old.vocabulary, stemmer)
		}
		d.kept = nil
		if u.old.vocabulary != nil && err == nil {
			d.kept = keep(result.page, text, u.encoders[worker])
		}
		result.terms, d.Length = u.analyzers[worker].Analyze(result.page, text)
		d.entry = -1
		d.parsed = &result
		d.Unreadable = result.page.Unreadable != ""
	})
	for _, e := range fatal {
		if err == nil {
			err = e
		}
	}
	return err
}

// build makes a new index of all the docs. One goroutine stores a chunk while the next is parsed.
func (u *update) build(ctx context.Context) (*content, []byte, error) {
	builder := cache.NewBuilder(u.old.index)
	ready := make(chan []doc, 1)
	var storing sync.WaitGroup
	storing.Go(func() {
		for docs := range ready {
			for i := range docs {
				if d := &docs[i]; d.parsed == nil {
					builder.Keep(d.Entry, d.entry)
				} else {
					builder.Add(d.Entry, d.parsed.page, d.parsed.terms)
					d.parsed = nil
				}
			}
		}
	})
	var err error
	var done, stored int
	for err == nil && stored < len(u.docs) {
		batch := u.stale[done:min(done+chunk, len(u.stale))]
		upTo := len(u.docs)
		done += len(batch)
		if done < len(u.stale) {
			upTo = u.stale[done]
		}
		err = u.parse(ctx, batch)
		if err == nil {
			ready <- u.docs[stored:upTo]
			stored = upTo
		}
		if progress := u.loader.opts.Progress; progress != nil && len(u.stale) > 4*chunk {
			progress(done, len(u.stale))
		}
	}
	close(ready)
	storing.Wait()
	if err != nil {
		return nil, nil, err
	}
	u.analyzers = nil
	data := builder.Finish(u.old.signature)
	if u.old.CacheCorrupt() {
		return nil, nil, errCacheCorrupt
	}
	if u.old.vocabulary == nil {
		return fromIndex(cache.FromBytes(data), u.old.signature), data, nil
	}
	c := fromIndex(cache.Resident(data), u.old.signature)
	c.vocabulary = u.old.vocabulary
	for i := range c.docs {
		c.docs[i].kept = u.docs[i].kept
	}
	return c, data, nil
}
