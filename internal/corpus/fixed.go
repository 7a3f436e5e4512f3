package corpus

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"wikitool/internal/config"
	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/page/passage"
	"wikitool/internal/page/terms"
	"wikitool/internal/text/relpath"
)

// fixedState is what the loader of a fixed repository has beyond another. Its snapshots can never
// go out of date, so each is made once.
type fixedState struct {
	snapshots sync.Map
	// confirmed is when the commit was last known to be the one to serve.
	confirmed atomic.Pointer[time.Time]
}

// NewFixedLoader returns a loader for which the commit of a fixed repository stands in for the working
// tree. It uses no cache on disk, but starts from what an earlier loader has parsed. That may be nil.
func NewFixedLoader(repo *git.Repo, earlier *Loader) *Loader {
	l := NewLoader("", repo, Options{NoCache: true})
	l.fixed = &fixedState{}
	l.Confirm(time.Now())
	if earlier != nil {
		earlier.mu.Lock()
		defer earlier.mu.Unlock()
		maps.Copy(l.last, earlier.last)
	}
	return l
}

// Confirm notes that a fixed loader's commit was still the one to serve at a time.
func (l *Loader) Confirm(at time.Time) { l.fixed.confirmed.Store(&at) }

// CurrentAt returns the latest time for which the loader's view of the wiki is known to hold.
func (l *Loader) CurrentAt() time.Time {
	if l.fixed == nil {
		return time.Now()
	}
	return *l.fixed.confirmed.Load()
}

func (l *Loader) loadFixed(ctx context.Context, cfg config.Config, scope Scope) (*Snapshot, error) {
	// The load serves every later call too, so it does not end with this one.
	load, _ := l.fixed.snapshots.LoadOrStore(scope, sync.OnceValues(func() (*Snapshot, error) {
		return l.buildFixed(context.WithoutCancel(ctx), cfg, scope)
	}))
	s, err := load.(func() (*Snapshot, error))()
	if err != nil {
		l.fixed.snapshots.Delete(scope)
	}
	return s, err
}

func (l *Loader) buildFixed(ctx context.Context, cfg config.Config, scope Scope) (*Snapshot, error) {
	head, err := l.repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	src := openRevision(ctx, l.repo, head)
	defer src.close()
	s, files, err := listRevision(ctx, l.repo, src, cfg, scope)
	if err != nil {
		return nil, err
	}
	s.Historic = false
	s.currentAt = l.CurrentAt

	l.mu.Lock()
	old := l.lastContent(scope, Signature(&cfg))
	l.mu.Unlock()
	// A vocabulary never forgets a word, so now and then all is read anew.
	isAnew := old.vocabulary == nil || old.vocabulary.IsOvergrown()
	if isAnew {
		old = &content{signature: old.signature, vocabulary: terms.NewVocabulary()}
	}
	s.content, _, err = l.refresh(ctx, s, old, files, src, rebuildStoredAt)
	if err != nil {
		return nil, err
	}
	if isAnew {
		s.vocabulary.Settle()
	}
	l.mu.Lock()
	l.last[scope] = s.content
	l.mu.Unlock()
	return s, s.findCommitTimes(ctx)
}

// findCommitTimes gives each page the time of its last commit, in place of that of a file.
func (s *Snapshot) findCommitTimes(ctx context.Context) error {
	pages := make([]relpath.Repo, s.Len())
	for i := range pages {
		pages[i] = s.Repo.Prefix + relpath.Repo(s.Path(i))
	}
	var err error
	s.commitTimes, err = s.Repo.LastChanges(ctx, s.Commit, pages)
	return err
}

// keptPage is a page that can never change, held in the forms that calls need.
type keptPage struct {
	text string
	// encoded is nil for AsciiDoc, whose sections depend on other files.
	encoded *passage.Encoded
}

func keep(p *page.Page, text string, encoder *terms.Encoder) *keptPage {
	switch {
	case p.Size != len(text):
		return nil
	case page.SyntaxOf(p.Path) == page.AsciiDoc:
		return &keptPage{text: text}
	}
	return &keptPage{text: text, encoded: passage.Encode(p, text, encoder)}
}

// Vocabulary returns the one in which pages are encoded, or nil if none are.
func (c *content) Vocabulary() *terms.Vocabulary { return c.vocabulary }

// Encoded returns the passages of page i with their words, or nil unless the snapshot keeps them.
func (r *Reader) Encoded(i int) *passage.Encoded {
	if kept := r.snapshot.docs[i].kept; kept != nil {
		return kept.encoded
	}
	return nil
}
