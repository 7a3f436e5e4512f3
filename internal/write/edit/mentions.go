package edit

import (
	"context"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/query/code"
	"wikitool/internal/query/links"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// Mention is a line that still holds an old name after a move, in a form that was not safe to rewrite.
type Mention struct {
	// Path is the file's new one. It starts with "../" elsewhere in the repository.
	Path relpath.Wiki `json:"path"`
	Line int          `json:"line"`
	Text string       `json:"text"`
}

// The most mentions that a result lists, and the most bytes of each.
const (
	mostMentions = 1000
	mentionSize  = 160
)

// findMentions lists the lines of the repository's text files that hold the old name, other than in references whose fate is known.
func (m *mover) findMentions(ctx context.Context, after *links.Graph) error {
	name := m.oldName(ctx, after)
	if len(name.spellings) == 0 {
		return nil
	}
	files := m.snapshot.RepoFiles()
	if repo := m.snapshot.Repo; repo != nil {
		var err error
		files, err = repo.TextFilesWith(ctx, name.spellings)
		if err != nil {
			return err
		}
	}
	for _, fromTop := range files {
		file := m.snapshot.WikiPath(fromTop)
		if file == code.LockFile {
			continue // it moves with the files
		}
		text := m.textAfter(ctx, file)
		offsets := name.find(m.moved(file), text)
		m.addMentions(m.moved(file), text, withoutKnownRefs(offsets, after, m.moved(file)))
	}
	return ctx.Err()
}

// textAfter returns the text that a file will have, or "" if it is too large or no text.
func (m *mover) textAfter(ctx context.Context, file relpath.Wiki) string {
	if d := m.docs[file]; d != nil {
		return page.Apply(d.Text, m.edits[file])
	}
	data, _ := m.snapshot.ReadRepoFile(ctx, m.snapshot.RepoPath(file))
	decoded, _ := textfile.Decode(data)
	return decoded.Text
}

// withoutKnownRefs drops the offsets, which are sorted, that lie in a reference that has been checked.
func withoutKnownRefs(offsets []int, after *links.Graph, file relpath.Wiki) []int {
	referrer, hasRefs := after.Referrer(file)
	if !hasRefs || len(offsets) == 0 {
		return offsets
	}
	isKnown := map[int]bool{}
	for k, ref := range referrer.Refs {
		if referrer.Edges[k].Match == links.Unchecked {
			continue
		}
		first, _ := slices.BinarySearch(offsets, ref.Start)
		for i := first; i < len(offsets) && offsets[i] < ref.End; i++ {
			isKnown[offsets[i]] = true
		}
	}
	return slices.DeleteFunc(offsets, func(offset int) bool { return isKnown[offset] })
}

func (m *mover) addMentions(file relpath.Wiki, text string, offsets []int) {
	if len(offsets) == 0 {
		return
	}
	lines := textfile.NewLines(text)
	last := 0
	for _, offset := range offsets {
		line := lines.Line(offset)
		if line == last {
			continue
		}
		last = line
		m.res.MentionsTotal++
		if len(m.res.Mentions) == mostMentions {
			continue
		}
		// In a long line, the part around the name is what helps.
		start := max(offset-lines.Start(line)-mentionSize/2, 0)
		shown := strings.ToValidUTF8(lines.Text(line)[start:], "")
		m.res.Mentions = append(m.res.Mentions, Mention{Path: file, Line: line, Text: plain.Clip(strings.TrimSpace(shown), mentionSize)})
	}
}

// oldName returns what the move does away with: an anchor, or the name of a file or a folder.
func (m *mover) oldName(ctx context.Context, after *links.Graph) *oldName {
	if m.heading != nil {
		return oldAnchor(m.heading.lostAnchor(ctx, after.Snapshot))
	}
	kind := attachmentName
	if !m.snapshot.HasFile(m.source) {
		kind = folderName
	} else if page.SyntaxOf(m.source) != page.NoSyntax {
		kind = pageName
	}
	return oldPath(m.source, kind, after.Snapshot.Files)
}
