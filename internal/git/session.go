package git

import (
	"context"
	"io"
	"sync"
)

// session is what the questions of one command share: a git process that reads
// objects and refs, and the answers that cannot go out of date meanwhile.
type session struct {
	objects objectReader
	// settings is read on first use.
	settings Settings
	// trees holds the trees that have been read, by its id.
	trees map[ID][]Entry
	// treeEntries counts the entries in them.
	treeEntries int
	// kept holds the small objects that have been streamed, up to maxKept bytes. A change's blobs are measured, linted and then shown.
	kept     map[ID][]byte
	keptSize int
	// index is the last index that was read, and indexDigest identifies its file's content.
	index       Index
	indexDigest string
	// mu guards all but objects, which has a lock of its own.
	mu sync.Mutex
}

// objectReader looks objects up by any of git's names for them.
type objectReader interface {
	// ask hands the answer for each name to take, in order, and returns its first error. The function take must not ask again.
	ask(ctx context.Context, what request, names []string, take answerFunc) error
	close()
}

// OpenSession returns a copy of r that keeps one `git cat-file` running, and
// reads the configuration, each tree and each state of the index only once. Refs
// are never remembered. Call end when the work is done.
//
// If r has a session already, the copy shares it, and end does nothing.
func (r *Repo) OpenSession() (repo *Repo, end func()) {
	if r.session != nil {
		return r, func() {}
	}
	c := *r
	c.session = &session{objects: &catFile{repo: r}, trees: map[ID][]Entry{}, kept: map[ID][]byte{}}
	if r.fixed != nil {
		c.session.objects = storedObjects{repo: r}
	}
	return &c, c.session.objects.close
}

// WithSessionOf returns a copy of r that shares the session of another view of
// the same repository. That view must see every object that r sees.
func (r *Repo) WithSessionOf(other *Repo) *Repo {
	c := *r
	c.session = other.session
	return &c
}

// canLookUpInSession reports whether the session's process may be asked if an object exists.
// In a partial clone it may not, since git would fetch the object in order to answer.
func (r *Repo) canLookUpInSession(ctx context.Context) bool {
	if r.session == nil {
		return false
	}
	settings, err := r.Settings(ctx)
	return err == nil && !settings.PartialClone()
}

// The most bytes that a session keeps of one object, and of all.
const (
	largestKept = 256 << 10
	maxKept     = 32 << 20
)

// recall returns an object that the session has kept. The session may be nil.
func (s *session) recall(id ID) ([]byte, bool) {
	if s == nil {
		return nil, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	data, ok := s.kept[id]
	return data, ok
}

// readAndKeep reads an object's content, and keeps it if there is room.
func (s *session) readAndKeep(id ID, content io.Reader, size int64) ([]byte, error) {
	data := make([]byte, size)
	if _, err := io.ReadFull(content, data); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if id != "" && s.keptSize+len(data) <= maxKept {
		s.kept[id] = data
		s.keptSize += len(data)
	}
	return data, nil
}
