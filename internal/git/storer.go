package git

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/storer"
)

// Storer returns the repository's objects as go-git reads them, for as long as ctx lasts. The repository
// should have a session, and must use SHA-1. Unlike go-git's own storage, git can read any kind of clone.
// A blob of more than maxBlob bytes gives ErrTooLarge.
func (r *Repo) Storer(ctx context.Context, maxBlob int64) storer.EncodedObjectStorer {
	return &objectStorer{ctx: ctx, repo: r, maxBlob: maxBlob}
}

type objectStorer struct {
	// ctx is kept, since go-git's interface passes none.
	ctx     context.Context
	repo    *Repo
	maxBlob int64
}

func (s *objectStorer) EncodedObject(want plumbing.ObjectType, id plumbing.Hash) (plumbing.EncodedObject, error) {
	read := &readObject{id: id}
	err := s.repo.askObjects(s.ctx, askContents, []string{id.String()}, func(_ int, object Object, content io.Reader) error {
		read.kind, _ = plumbing.ParseObjectType(string(object.Type)) // a missing object has no type
		switch {
		case object.ID == "" || want != plumbing.AnyObject && want != read.kind:
			return plumbing.ErrObjectNotFound
		case object.Size > maxCommit || object.Type == BlobObject && object.Size > s.maxBlob:
			return ErrTooLarge
		}
		read.data = make([]byte, object.Size)
		_, err := io.ReadFull(content, read.data)
		return err
	})
	if err != nil {
		return nil, err
	}
	return read, nil
}

func (s *objectStorer) EncodedObjectSize(id plumbing.Hash) (int64, error) {
	objects, err := s.repo.Inspect(s.ctx, []string{id.String()})
	if err != nil {
		return 0, err
	}
	if objects[0].ID == "" {
		return 0, plumbing.ErrObjectNotFound
	}
	return objects[0].Size, nil
}

func (s *objectStorer) HasEncodedObject(id plumbing.Hash) error {
	_, err := s.EncodedObjectSize(id)
	return err
}

// The storer reads objects by their ids, and does nothing else.

func (*objectStorer) NewEncodedObject() plumbing.EncodedObject { return &plumbing.MemoryObject{} }
func (*objectStorer) AddAlternate(string) error                { return errors.ErrUnsupported }

func (*objectStorer) SetEncodedObject(plumbing.EncodedObject) (plumbing.Hash, error) {
	return plumbing.ZeroHash, errors.ErrUnsupported
}

func (*objectStorer) IterEncodedObjects(plumbing.ObjectType) (storer.EncodedObjectIter, error) {
	return nil, errors.ErrUnsupported
}

// readObject is an object whose id is known. go-git's MemoryObject would hash the content again.
type readObject struct {
	id   plumbing.Hash
	kind plumbing.ObjectType
	data []byte
}

func (o *readObject) Hash() plumbing.Hash       { return o.id }
func (o *readObject) Type() plumbing.ObjectType { return o.kind }
func (o *readObject) Size() int64               { return int64(len(o.data)) }
func (o *readObject) Reader() (io.ReadCloser, error) {
	return io.NopCloser(bytes.NewReader(o.data)), nil
}
func (o *readObject) Writer() (io.WriteCloser, error) { return nil, errors.ErrUnsupported }
func (o *readObject) SetType(plumbing.ObjectType)     {}
func (o *readObject) SetSize(int64)                   {}
