package outgoing

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"

	"wikitool/internal/git"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/page"
	"wikitool/internal/text/textdiff"
	"wikitool/internal/text/textfile"
)

// maxWhole is the size up to which a blob is read at once, and decoded. A larger one is streamed.
const maxWhole = page.MaxSize

// content is what the gates need to know of a blob. The zero value is that of an absent file.
type content struct {
	// size is that of the file, also where the blob is only its LFS pointer.
	size   int
	binary bool
	// lines and text are empty for a binary file, and text for one that is too large to be read at once.
	lines   textdiff.Lines
	text    string
	secrets []secretInBlob
}

func (c *content) hasText() bool { return !c.binary && c.size <= maxWhole }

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
	err := m.repo.StreamObject(ctx, e.ID, func(blob io.Reader, size int64) error { return c.read(blob, size, isPage, scan) })
	if err != nil {
		return nil, err
	}
	if err := m.followLFS(ctx, c, scan); err != nil {
		return nil, err
	}
	// Only a scanned content answers every later question, and a very long one is not worth its memory.
	const mostLines = 1 << 16
	if scan && len(c.lines.Hashes()) < mostLines && m.contentsSize+len(c.text) < maxKeptText/2 {
		m.contents[e.ID] = c
		m.contentsSize += len(c.text)
	}
	return c, nil
}

// followLFS gives the content of a pointer the size, the text and the credentials of the file that is sent with it.
func (m *measurement) followLFS(ctx context.Context, c *content, scan bool) error {
	pointer, isPointer := git.ParseLFSPointer([]byte(c.text[:min(len(c.text), 2048)]))
	if !isPointer {
		return nil
	}
	c.size = int(min(pointer.Size, math.MaxInt32))
	c.binary = true
	c.text = ""
	if !scan && c.size > maxWhole {
		return nil
	}
	file, err := m.repo.OpenLFS(ctx, pointer)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	var large content
	err = large.read(file, info.Size(), false, scan)
	c.binary = large.binary
	c.text = large.text
	c.secrets = append(c.secrets, large.secrets...)
	return err
}

func (c *content) read(r io.Reader, size int64, isPage, scan bool) error {
	c.size = int(size)
	if size > maxWhole {
		return c.stream(r, isPage, scan)
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(r, data); err != nil {
		return err
	}
	file, err := textfile.Decode(data)
	decoded := data
	if err == nil && file.Encoding != textfile.Latin1 {
		decoded = []byte(file.Text)
	}
	if err := c.stream(bytes.NewReader(decoded), isPage, scan); err != nil {
		return err
	}
	// What another program has appended to a UTF-16 file is lost in decoding, yet anyone can read it there.
	if isWide := file.Encoding == textfile.UTF16LE || file.Encoding == textfile.UTF16BE; isWide && scan {
		c.findSecrets(data, len(data), 1)
	}
	if err == nil {
		c.text = file.Text
	} else if !c.binary {
		c.text = string(data)
	}
	return nil
}

// stream takes in a blob piece by piece. A page has lines even with a NUL byte in it.
func (c *content) stream(r io.Reader, isPage, scan bool) error {
	const piece = 1 << 20
	bufferSize := piece + secrets.Window
	if whole, ok := r.(*bytes.Reader); ok {
		bufferSize = min(bufferSize, whole.Len()+1)
	}
	in := bufio.NewReaderSize(r, bufferSize)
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
			c.binary = !isPage && bytes.IndexByte(own[:min(len(own), 8000)], 0) >= 0
		}
		if scan {
			c.findSecrets(ahead, len(own), line)
			line += bytes.Count(own, []byte("\n"))
		}
		if !c.binary {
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
