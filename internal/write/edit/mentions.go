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

// mentionSearch looks for what still holds an old name after a move or a merge.
type mentionSearch struct {
	*editor
	name  *oldName
	after *links.Graph
	// moved returns a file's new path, and textAfter its new text.
	moved     func(relpath.Wiki) relpath.Wiki
	textAfter func(relpath.Wiki) (text string, isChanged bool)
}

// run lists the lines of the repository's text files that hold the old name, other than in references whose fate is known.
// The likeliest come first.
func (m mentionSearch) run(ctx context.Context, res *Moved) error {
	if len(m.name.spellings) == 0 {
		return nil
	}
	files := m.snapshot.RepoFiles()
	if repo := m.snapshot.Repo; repo != nil {
		var err error
		files, err = repo.TextFilesWith(ctx, m.name.spellings)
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
		text := m.textOf(ctx, file)
		found := withoutKnownRefs(m.name.find(m.moved(file), text), m.after, m.moved(file))
		for _, mention := range mentionsOf(m.moved(file), text, found) {
			res.MentionsTotal++
			if mention.isLikely && len(res.Mentions) < mostMentions {
				res.Mentions = append(res.Mentions, mention)
			} else if len(others) < mostMentions {
				others = append(others, mention)
			}
		}
	}
	all := append(res.Mentions, others...)
	res.Mentions = all[:min(len(all), mostMentions)]
	return ctx.Err()
}

// textOf returns the text that a file will have, or "" if it is too large or no text.
func (m mentionSearch) textOf(ctx context.Context, file relpath.Wiki) string {
	if text, isChanged := m.textAfter(file); isChanged {
		return text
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

// oldPathIn returns the name of a file or a folder that the wiki no longer has.
func (e *editor) oldPathIn(source relpath.Wiki, after *links.Graph) *oldName {
	kind := attachmentName
	if !e.snapshot.HasFile(source) {
		kind = folderName
	} else if page.SyntaxOf(source) != page.NoSyntax {
		kind = pageName
	}
	name := oldPath(source, kind, after.Snapshot.Files)
	if site := e.snapshot.Sites.Of(source); site != nil && page.SyntaxOf(source) != page.AsciiDoc {
		name.needsFolder = e.snapshot.Sites.RepoPath(source.Dir()) != site.Folder
	}
	return name
}
