package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"sync"
)

// ErrTooLarge means that an object is over the size that the caller can take.
var ErrTooLarge = errors.New("too large")

// Objects reads objects through one git process, started on first use. It is
// safe for concurrent use, and must be closed.
type Objects struct {
	start func() error
	wait  func() error

	mu  sync.Mutex
	in  io.WriteCloser
	out *bufio.Reader
}

// Objects returns a reader that lasts as long as ctx.
func (r *Repo) Objects(ctx context.Context) *Objects {
	o := &Objects{}
	o.start = sync.OnceValue(func() error {
		c := Command{Args: []string{"cat-file", "--batch", "-z"}}
		cmd := r.command(ctx, c)
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		in, err := cmd.StdinPipe()
		if err != nil {
			return err
		}
		out, err := cmd.StdoutPipe()
		if err != nil {
			return err
		}
		if err := cmd.Start(); err != nil {
			return explain(ctx, c, err, "")
		}
		o.in, o.out = in, bufio.NewReaderSize(out, 64<<10)
		o.wait = sync.OnceValue(func() error {
			err := errors.Join(in.Close(), cmd.Wait())
			return explain(ctx, c, err, stderr.String())
		})
		return nil
	})
	return o
}

// Close ends the process. Any failure of it has already reached a reader.
func (o *Objects) Close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.wait != nil {
		_ = o.wait()
	}
}

// Stream hands an object's content to read. The name is an id or "commit:path".
// If there is no such object, the error is fs.ErrNotExist.
func (o *Objects) Stream(name string, read func(content io.Reader, size int64) error) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := o.start(); err != nil {
		return err
	}
	broken := func(err error) error {
		if exit := o.wait(); exit != nil {
			return exit
		}
		return fmt.Errorf("reading %s from git: %w", name, err)
	}
	if _, err := io.WriteString(o.in, name+"\x00"); err != nil {
		return broken(err)
	}
	header, err := o.out.ReadString('\n')
	if err != nil {
		return broken(err)
	}
	size, err := strconv.ParseInt(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]), 10, 64)
	if err != nil {
		return fmt.Errorf("git has no object %s: %w", name, fs.ErrNotExist)
	}
	content := &io.LimitedReader{R: o.out, N: size}
	readErr := read(content, size)
	if _, err := io.CopyN(io.Discard, o.out, content.N+1); err != nil {
		return broken(err)
	}
	return readErr
}

// Read returns an object of at most limit bytes.
func (o *Objects) Read(name string, limit int64) (data []byte, err error) {
	err = o.Stream(name, func(content io.Reader, size int64) error {
		if size > limit {
			return ErrTooLarge
		}
		data = make([]byte, size)
		_, err := io.ReadFull(content, data)
		return err
	})
	return data, err
}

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
func (o *Objects) ReadCommit(id string) (CommitInfo, error) {
	data, err := o.Read(id, 256<<20)
	c := CommitInfo{ID: id}
	headers, message, _ := strings.Cut(string(data), "\n\n")
	c.Message = message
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

// Object is the id and the type of an object. Both are empty for a missing one.
type Object struct{ ID, Type string }

// Inspect looks up many objects at once, by names that hold no line break.
func (r *Repo) Inspect(ctx context.Context, names []string) ([]Object, error) {
	if len(names) == 0 {
		return nil, nil
	}
	out, err := r.Run(ctx, Command{
		Args: []string{"cat-file", "--batch-check"}, Stdin: strings.Join(names, "\n") + "\n", Env: []string{"GIT_NO_LAZY_FETCH=1"},
	})
	if err != nil {
		return nil, err
	}
	objects := make([]Object, 0, len(names))
	for line := range strings.Lines(out) {
		var object Object
		if f := strings.Fields(line); len(f) == 3 && f[2] != "missing" {
			object = Object{f[0], f[1]}
		}
		objects = append(objects, object)
	}
	if len(objects) != len(names) {
		return nil, fmt.Errorf("git described %d of %d objects", len(objects), len(names))
	}
	return objects, nil
}
