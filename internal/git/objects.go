package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
)

// ErrTooLarge means that an object is over the size that the caller can take.
var ErrTooLarge = errors.New("too large")

// ObjectType is the kind of an object.
type ObjectType string

// The kinds of object.
const (
	BlobObject   ObjectType = "blob"
	TreeObject   ObjectType = "tree"
	CommitObject ObjectType = "commit"
	TagObject    ObjectType = "tag"
)

// Object describes an object. It is zero for a missing one.
type Object struct {
	ID   string
	Type ObjectType
	Size int64
}

// FileAt returns git's name for a file in a commit or a tree; "" is the empty tree.
func (r *Repo) FileAt(treeish, file string) string { return r.OrEmpty(treeish) + ":" + file }

// askObjects puts questions to the session's process, or else to one that lasts for this call.
func (r *Repo) askObjects(ctx context.Context, what request, names []string, take answerFunc) error {
	repo, end := r.OpenSession()
	defer end()
	return repo.session.objects.ask(ctx, what, names, take)
}

// Inspect looks up many objects at once. It never fetches one.
func (r *Repo) Inspect(ctx context.Context, names []string) ([]Object, error) {
	if len(names) == 0 {
		return nil, nil
	}
	if !r.canLookUpInSession(ctx) {
		r = r.WithEnv("GIT_NO_LAZY_FETCH=1")
		r.session = nil
	}
	objects := make([]Object, len(names))
	err := r.askObjects(ctx, askInfo, names, func(i int, object Object, _ io.Reader) error {
		objects[i] = object
		return nil
	})
	if err != nil {
		return nil, err
	}
	return objects, nil
}

// InspectIDs is Inspect for objects that are known by their ids.
func (r *Repo) InspectIDs(ctx context.Context, ids []string) ([]Object, error) {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = id
	}
	return r.Inspect(ctx, names)
}

// PresentCommits returns the commits among ids that the repository has. A tag stands for its commit.
func (r *Repo) PresentCommits(ctx context.Context, ids []string) ([]string, error) {
	var names []string
	for _, id := range ids {
		if id != "" {
			names = append(names, id+"^{commit}")
		}
	}
	objects, err := r.Inspect(ctx, names)
	var commits []string
	for _, object := range objects {
		if object.Type == CommitObject {
			commits = append(commits, object.ID)
		}
	}
	return commits, err
}

func missingObject(name string) error {
	return fmt.Errorf("git has no object %s: %w", name, fs.ErrNotExist)
}

// StreamObject hands an object's content to read, which must not use the repository.
// The name is an id, or one from FileAt. If there is no such object, the error is fs.ErrNotExist.
func (r *Repo) StreamObject(ctx context.Context, name string, read func(content io.Reader, size int64) error) error {
	return r.askObjects(ctx, askContents, []string{name}, func(_ int, object Object, content io.Reader) error {
		if object.ID == "" {
			return missingObject(name)
		}
		return read(content, object.Size)
	})
}

// ReadObject returns the content of an object of at most limit bytes.
func (r *Repo) ReadObject(ctx context.Context, name string, limit int64) (data []byte, err error) {
	err = r.StreamObject(ctx, name, func(content io.Reader, size int64) error {
		if size > limit {
			return ErrTooLarge
		}
		data = make([]byte, size)
		_, err := io.ReadFull(content, data)
		return err
	})
	return data, err
}

// maxCommit is the size of the largest commit or tag that is read.
const maxCommit = 256 << 20

// CommitInfo is the content of a commit.
type CommitInfo struct {
	ID, Tree string
	Parents  []string
	// Author is "name <email> seconds zone".
	Author   string
	Encoding string
	Message  string
}

// ReadCommit parses a commit.
func (r *Repo) ReadCommit(ctx context.Context, id string) (CommitInfo, error) {
	data, err := r.ReadObject(ctx, id, maxCommit)
	headers, message, _ := strings.Cut(string(data), "\n\n")
	c := CommitInfo{ID: id, Message: message}
	for line := range strings.SplitSeq(headers, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			c.Tree = value
		case "parent":
			c.Parents = append(c.Parents, value)
		case "author":
			c.Author = value
		case "encoding":
			c.Encoding = value
		}
	}
	return c, err
}

// ReadTag returns the object that an annotated tag points at, and the tag's message.
func (r *Repo) ReadTag(ctx context.Context, id string) (target, message string, err error) {
	data, err := r.ReadObject(ctx, id, maxCommit)
	headers, message, _ := strings.Cut(string(data), "\n\n")
	first, _, _ := strings.Cut(strings.TrimPrefix(headers, "object "), "\n")
	return first, message, err
}

// FilesContaining returns, as names for ReadObject, the files of some commits that hold any of the needles.
func (r *Repo) FilesContaining(ctx context.Context, commits, needles []string) ([]string, error) {
	args := []string{"grep", "--no-color", "--no-recurse-submodules", "--no-textconv", "-F", "-l", "-z", "-f", "-"}
	for _, commit := range commits {
		args = append(args, commit)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(needles)))
	out, err := r.Run(ctx, Command{Args: append(args, "--"), Stdin: strings.Join(distinct, "\n") + "\n"})
	if Exited(err, 1) {
		return nil, nil
	}
	return Records(out), err
}
