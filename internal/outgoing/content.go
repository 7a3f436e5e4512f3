package outgoing

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"wikitool/internal/git"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/page"
	"wikitool/internal/text/textdiff"
	"wikitool/internal/text/textfile"
)

// maxWhole is the size up to which a blob is read at once, and decoded. A larger one is streamed.
const maxWhole = page.MaxSize

// content is what the gates need to know of a blob.
type content struct {
	// lines is empty for a binary file.
	lines   textdiff.Lines
	secrets []secretInBlob
}

// secretInBlob is a credential with the line on which it starts.
type secretInBlob struct {
	secrets.Match
	line int
}

// readContent returns the content of an entry. With scan, it also looks for credentials.
func (m *measurement) readContent(ctx context.Context, e git.Entry, scan bool) (*content, error) {
	if known := m.contents[e.ID]; known != nil {
		return known, nil
	}
	c := &content{}
	if !e.IsBlob() {
		return c, nil
	}
	isPage := page.SyntaxOf(e.Path) != page.NoSyntax
	err := m.repo.StreamObject(ctx, e.ID, func(blob io.Reader, size int64) error {
		if size > maxWhole {
			return c.stream(blob, isPage, scan)
		}
		data := make([]byte, size)
		if _, err := io.ReadFull(blob, data); err != nil {
			return err
		}
		if file, err := textfile.Decode(data); err == nil && file.Encoding != textfile.Latin1 {
			data = []byte(file.Text)
		}
		return c.stream(bytes.NewReader(data), isPage, scan)
	})
	// Only a scanned content answers every later question, and a very long one is not worth its memory.
	const mostLines = 1 << 16
	if scan && len(c.lines.Hashes()) < mostLines {
		m.contents[e.ID] = c
	}
	return c, err
}

// stream takes in a blob piece by piece. A page has lines even with a NUL byte in it.
func (c *content) stream(r io.Reader, isPage, scan bool) error {
	const piece = 1 << 20
	bufferSize := piece + secrets.Window
	if whole, ok := r.(*bytes.Reader); ok {
		bufferSize = min(bufferSize, whole.Len()+1)
	}
	in := bufio.NewReaderSize(r, bufferSize)
	binary := false
	line := 1
	for first := true; ; first = false {
		// Each piece is seen with the start of the next, so that no secret is cut in two.
		ahead, err := in.Peek(in.Size())
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return err
		}
		own := ahead
		if !last {
			own = ahead[:piece]
		}
		if first {
			binary = !isPage && bytes.IndexByte(own[:min(len(own), 8000)], 0) >= 0
		}
		if scan {
			c.findSecrets(ahead, len(own), line)
			line += bytes.Count(own, []byte("\n"))
		}
		if !binary {
			c.lines.Add(own)
		}
		if last {
			return nil
		}
		if _, err := in.Discard(len(own)); err != nil {
			return err
		}
	}
}

// findSecrets records the credentials that start in the first size bytes of text, which begins on a given line.
func (c *content) findSecrets(text []byte, size, line int) {
	counted := 0
	for _, match := range secrets.Find(text) {
		if match.At >= size {
			break
		}
		line += bytes.Count(text[counted:match.At], []byte("\n"))
		counted = match.At
		c.secrets = append(c.secrets, secretInBlob{Match: match, line: line})
	}
}
