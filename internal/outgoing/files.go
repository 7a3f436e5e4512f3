package outgoing

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"wikitool/gates"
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
	secrets []located
}

type located struct {
	secrets.Match
	line int
}

// read returns the content of an entry. With scan, it also looks for secrets.
func (m *measurement) read(e git.Entry, scan bool) (*content, error) {
	c := &content{}
	if !e.IsBlob() {
		return c, nil
	}
	if known := m.contents[e.ID]; known != nil {
		return known, nil
	}
	err := m.objects.Stream(e.ID, func(r io.Reader, size int64) error {
		if size > maxWhole {
			return c.stream(r, page.SyntaxOf(e.Path) != page.NoSyntax, scan)
		}
		data := make([]byte, size)
		if _, err := io.ReadFull(r, data); err != nil {
			return err
		}
		if file, err := textfile.Decode(data); err == nil && file.Encoding != textfile.Latin1 {
			data = []byte(file.Text)
		}
		return c.stream(bytes.NewReader(data), page.SyntaxOf(e.Path) != page.NoSyntax, scan)
	})
	if scan && len(c.lines.Hashes()) < 1<<16 {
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
			at, n := 0, line
			for _, match := range secrets.Find(ahead) {
				if match.At < len(own) {
					n, at = n+bytes.Count(own[at:match.At], []byte("\n")), match.At
					c.secrets = append(c.secrets, located{match, n})
				}
			}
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

// files adds a net change, and the versions on the way to it, to the report.
// It reports whether the net change touches the wiki.
func (m *measurement) files(changes, history []git.Change) (inWiki bool, err error) {
	final := map[string]bool{}
	for _, c := range changes {
		final[c.New.ID] = true
	}
	// passing holds, by path, the versions that only the history has.
	passing := map[string][]git.Entry{}
	var order []string
	for _, c := range history {
		if err := m.scanBlob(c); err != nil {
			return false, err
		}
		if c.New.IsBlob() && !final[c.New.ID] {
			if passing[c.New.Path] == nil {
				order = append(order, c.New.Path)
			}
			passing[c.New.Path] = append(passing[c.New.Path], c.New)
			m.report.Change.History = append(m.report.Change.History, c.New.ID)
		}
	}
	for _, c := range m.splitAtRoot(changes) {
		if err := m.scanBlob(c); err != nil {
			return false, err
		}
		f, err := m.file(c, passing[c.New.Path])
		if err != nil {
			return false, err
		}
		delete(passing, c.New.Path)
		m.report.Change.Files = append(m.report.Change.Files, f)
		inWiki = inWiki || !strings.HasPrefix(f.Path, "../")
	}
	first := map[string]git.Entry{}
	for _, c := range history {
		if _, ok := first[c.New.Path]; !ok {
			first[c.New.Path] = c.Old
		}
	}
	for _, path := range order {
		if versions := passing[path]; versions != nil {
			f, err := m.file(git.Change{Old: first[path], New: first[path]}, versions)
			if err != nil {
				return false, err
			}
			last := versions[len(versions)-1]
			f.Status, f.New.Mode, f.New.Blob = gates.Transient, last.Mode, last.ID
			m.report.Change.Files = append(m.report.Change.Files, f)
		}
	}
	return inWiki, nil
}

// splitAtRoot turns a move into or out of the wiki into what it is for the wiki: an addition or a deletion.
func (m *measurement) splitAtRoot(changes []git.Change) []git.Change {
	var split []git.Change
	for _, c := range changes {
		if strings.HasPrefix(c.Old.Path, m.repo.Prefix) == strings.HasPrefix(c.New.Path, m.repo.Prefix) {
			split = append(split, c)
		} else {
			split = append(split, git.Change{Old: c.Old, New: git.Entry{Path: c.Old.Path}}, git.Change{Old: git.Entry{Path: c.New.Path}, New: c.New})
		}
	}
	return split
}

func (m *measurement) file(c git.Change, passing []git.Entry) (gates.File, error) {
	path, inside := m.repo.FromRoot(c.New.Path)
	oldPath, _ := m.repo.FromRoot(c.Old.Path)
	f := gates.File{
		Path: path, Status: gates.Modified, Source: inside && m.cfg.IsSource(path),
		Old: gates.Version{Mode: c.Old.Mode, Blob: c.Old.ID, Page: inside && c.Old.IsBlob() && m.cfg.IsPage(oldPath)},
		New: gates.Version{Mode: c.New.Mode, Blob: c.New.ID, Page: inside && c.New.IsBlob() && m.cfg.IsPage(path)},
	}
	switch {
	case c.Old.ID == "":
		f.Status = gates.Added
	case c.New.ID == "":
		f.Status = gates.Deleted
	case path != oldPath:
		f.Status, f.OldPath = gates.Renamed, oldPath
	}
	if !inside {
		return f, nil
	}
	before, err := m.read(c.Old, false)
	if err != nil {
		return f, err
	}
	after, err := m.read(c.New, false)
	if err != nil {
		return f, err
	}
	f.Old.Lines = len(before.lines.Hashes())
	f.New.Lines = len(after.lines.Hashes())
	f.Added, f.Removed = textdiff.CountLines(&before.lines, &after.lines)
	binaryChange := f.Old.Lines+f.New.Lines == 0 && c.Old.ID != c.New.ID
	f.LosesLines = binaryChange || !textdiff.KeepsLines(&before.lines, &after.lines)
	if len(passing) == 0 {
		return f, nil
	}
	seen := map[uint64]bool{}
	for _, lines := range [...][]uint64{before.lines.Hashes(), after.lines.Hashes()} {
		for _, line := range lines {
			seen[line] = true
		}
	}
	for _, e := range passing {
		version, err := m.read(e, false)
		if err != nil {
			return f, err
		}
		for _, line := range version.lines.Hashes() {
			if !seen[line] {
				f.Added++
			}
		}
		for _, line := range version.lines.Hashes() {
			seen[line] = true
		}
	}
	return f, nil
}
