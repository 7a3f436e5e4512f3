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

	isLikely bool
}

// The most mentions that a result lists, and the most bytes of each.
const (
	mostMentions = 1000
	mentionSize  = 160
)

// findMentions lists the lines of the repository's text files that hold the old name, other than in references whose fate is known.
// The likeliest come first.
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
	var others []Mention
	for _, fromTop := range files {
		file := m.snapshot.WikiPath(fromTop)
		if file == code.LockFile {
			continue // it moves with the files
		}
		text := m.textAfter(ctx, file)
		found := withoutKnownRefs(name.find(m.moved(file), text), after, m.moved(file))
		for _, mention := range mentionsOf(m.moved(file), text, found) {
			m.res.MentionsTotal++
			if mention.isLikely && len(m.res.Mentions) < mostMentions {
				m.res.Mentions = append(m.res.Mentions, mention)
			} else if len(others) < mostMentions {
				others = append(others, mention)
			}
		}
	}
	all := append(m.res.Mentions, others...)
	m.res.Mentions = all[:min(len(all), mostMentions)]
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

// withoutKnownRefs drops the occurrences that lie in a reference which has been checked.
func withoutKnownRefs(found []occurrence, after *links.Graph, file relpath.Wiki) []occurrence {
	if len(found) == 0 {
		return nil
	}
	referrer, hasRefs := after.Referrer(file)
	if !hasRefs {
		return found
	}
	// The links of an included text start from the page that shows it, so what they do from here says nothing.
	if n, isPage := after.Snapshot.Find(file); isPage && after.Snapshot.Sites.Of(file) == nil && len(after.Hosts(n)) > 0 {
		return found
	}
	isKnown := map[int]bool{}
	for k, ref := range referrer.Refs {
		if referrer.Edges[k].Match == links.Unchecked {
			continue
		}
		first, _ := slices.BinarySearchFunc(found, ref.Start, func(o occurrence, offset int) int { return o.offset - offset })
		for i := first; i < len(found) && found[i].offset < ref.End; i++ {
			isKnown[found[i].offset] = true
		}
	}
	return slices.DeleteFunc(found, func(o occurrence) bool { return isKnown[o.offset] })
}

// mentionsOf returns one for each line that has an occurrence.
func mentionsOf(file relpath.Wiki, text string, found []occurrence) []Mention {
	if len(found) == 0 {
		return nil
	}
	lines := textfile.NewLines(text)
	var mentions []Mention
	for _, o := range found {
		line := lines.Line(o.offset)
		if last := len(mentions) - 1; last >= 0 && mentions[last].Line == line {
			mentions[last].isLikely = mentions[last].isLikely || o.isLikely
			continue
		}
		// In a long line, the part around the name is what helps.
		shown := strings.TrimSpace(lines.Text(line))
		if column := o.offset - lines.Start(line); len(shown) > mentionSize && column > mentionSize/2 {
			shown = "…" + strings.ToValidUTF8(plain.Prefix(lines.Text(line)[column-mentionSize/2:], 2*mentionSize), "")
		}
		mentions = append(mentions, Mention{Path: file, Line: line, Text: strings.Clone(plain.Clip(shown, mentionSize)), isLikely: o.isLikely})
	}
	return mentions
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
	name := oldPath(m.source, kind, after.Snapshot.Files)
	if site := m.snapshot.Sites.Of(m.source); site != nil && page.SyntaxOf(m.source) != page.AsciiDoc {
		name.needsFolder = m.snapshot.Sites.RepoPath(m.source.Dir()) != site.Folder
	}
	return name
}
