package replica

import (
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/memfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"wikitool/internal/git"
)

// store is go-git's storage, which is not safe for concurrent use by itself.
//
// Even in memory it is the storage for a file system, which keeps packs as they came. go-git's own
// storage for memory holds every version of every file whole, which takes many times the room.
type store struct {
	mu      sync.Mutex
	storage *filesystem.Storage
	// lenders hold the objects that it borrows. go-git would read their indexes again for each one.
	lenders []*filesystem.Storage
	// isShared is true if other programs add and remove packs.
	isShared bool
}

func newStore(gitDir billy.Filesystem) *store { return &store{storage: newStorage(gitDir)} }

func newStorage(gitDir billy.Filesystem) *filesystem.Storage {
	// The cache serves chains of deltas. The text of pages is kept elsewhere.
	options := filesystem.Options{LargeObjectThreshold: 1 << 20, AlternatesFS: memfs.New()}
	return filesystem.NewStorageWithOptions(gitDir, cache.NewObjectLRU(4*cache.MiByte), options)
}

// Read implements git.Store.
func (s *store) Read(id git.ID, take func(git.Object, io.Reader) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	object, content, err := s.open(id)
	if err != nil && s.isShared {
		s.storage.Reindex()
		for _, lender := range s.lenders {
			lender.Reindex()
		}
		object, content, err = s.open(id)
	}
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		return take(git.Object{}, strings.NewReader(""))
	} else if err != nil {
		return err
	}
	defer content.Close()
	return take(object, content)
}

func (s *store) open(id git.ID) (git.Object, io.ReadCloser, error) {
	if !plumbing.IsHash(string(id)) {
		return git.Object{}, nil, plumbing.ErrObjectNotFound
	}
	hash := plumbing.NewHash(string(id))
	object, err := s.storage.EncodedObject(plumbing.AnyObject, hash)
	for _, lender := range s.lenders {
		if errors.Is(err, plumbing.ErrObjectNotFound) {
			object, err = lender.EncodedObject(plumbing.AnyObject, hash)
		}
	}
	if err != nil {
		return git.Object{}, nil, err
	}
	content, err := object.Reader()
	return git.Object{ID: id, Type: git.ObjectType(object.Type().String()), Size: object.Size()}, content, err
}

func (s *store) has(id git.ID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.storage.HasEncodedObject(plumbing.NewHash(string(id))) == nil
}

// addPack checks and indexes a pack.
func (s *store) addPack(pack []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	w, err := s.storage.PackfileWriter()
	if err != nil {
		return err
	}
	_, err = w.Write(pack)
	return errors.Join(err, w.Close())
}

func idsOf(hashes []plumbing.Hash) []git.ID {
	var ids []git.ID
	for _, hash := range hashes {
		ids = append(ids, git.ID(hash.String()))
	}
	return ids
}
