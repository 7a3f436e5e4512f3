package mcpserve

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/mark3labs/mcp-go/server"

	"wikitool/internal/httpguard"
	"wikitool/wiki"
)

// StdioOptions are the streams of one client, and what is remembered for it.
type StdioOptions struct {
	In  io.Reader
	Out io.Writer
	// Dedup answers a repeated read of unchanged text with one line. It suits
	// only clients that run one conversation on a connection.
	Dedup bool
}

// ServeStdio serves one client until its input or ctx ends. Only protocol goes to Out.
func (s *Server) ServeStdio(ctx context.Context, o StdioOptions) error {
	out := &lockedWriter{w: o.Out}
	in := &limitedLines{in: bufio.NewReaderSize(o.In, httpguard.MaxRequest+1), out: out}
	err := server.NewStdioServer(s.protocol(&connection{stdio: true, dedup: o.Dedup})).Listen(ctx, in, out)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// connection is what a transport adds to a call.
type connection struct {
	stdio, dedup bool
	// sent holds the etags of the texts that the client has had.
	sent sync.Map
}

// read is a read that, with dedup, knows what the client has been sent.
func (c *connection) read(ctx context.Context, w *wiki.Wiki, req wiki.ReadRequest) (*wiki.ReadResult, error) {
	res, err := w.Read(ctx, req)
	if err != nil || !c.dedup || res.Etag == "" || res.Mode == wiki.ModeUnchanged {
		return res, err
	}
	type place struct {
		path, anchor string
		offset       int
	}
	if before, _ := c.sent.Swap(place{
		path:   res.Path,
		anchor: res.Anchor,
		offset: req.Offset,
	}, res.Etag); before == res.Etag && !req.Full && req.Etag == "" {
		res.Mode = wiki.ModeUnchanged
		res.Text = ""
	}
	return res, nil
}

type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(p)
}

// limitedLines passes on the lines that fit its buffer, and answers a longer one with an error.
type limitedLines struct {
	in      *bufio.Reader
	out     io.Writer
	pending []byte
}

func (l *limitedLines) Read(p []byte) (int, error) {
	for len(l.pending) == 0 {
		line, err := l.in.ReadSlice('\n')
		if !errors.Is(err, bufio.ErrBufferFull) {
			l.pending = line
			if len(line) == 0 {
				return 0, err
			}
			break
		}
		id := requestID(line)
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = l.in.ReadSlice('\n')
		}
		const reply = `{"jsonrpc":"2.0","id":%s,"error":{"code":-32600,"message":"the request is larger than the limit of 1 MiB"}}` + "\n"
		if _, err := fmt.Fprintf(l.out, reply, id); err != nil {
			return 0, err
		}
	}
	n := copy(p, l.pending)
	l.pending = l.pending[n:]
	return n, nil
}

// requestID finds the id in the start of a request, so that the client does not wait for ever.
func requestID(start []byte) json.RawMessage {
	dec := json.NewDecoder(bytes.NewReader(start))
	if _, err := dec.Token(); err == nil {
		for dec.More() {
			var value json.RawMessage
			key, err := dec.Token()
			if err != nil || dec.Decode(&value) != nil {
				break
			}
			if key == "id" {
				return value
			}
		}
	}
	return json.RawMessage("null")
}
