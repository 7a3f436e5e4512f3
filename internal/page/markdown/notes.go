package markdown

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"wikitool/internal/page"
)

const inlineNoteMark = "^["

// withNotesDefined returns the piece being read with each of Obsidian's ^[inline notes] made a footnote of the usual kind,
// so that both kinds are numbered together.
func (w *walker) withNotesDefined(tree ast.Node) string {
	notes := w.inlineNotes(tree)
	var definitions strings.Builder
	for i, note := range notes {
		label := fmt.Sprintf("[^inline-note-%d]", i)
		notes[i].Text = label
		definitions.WriteString(label + ":")
		for line := range strings.Lines(note.Text) {
			definitions.WriteString(" " + strings.Trim(line, "> \t\r\n"))
		}
		definitions.WriteString("\n\n")
	}
	// The definitions come first, where no listing can be open. The comment ends the last of them.
	return definitions.String() + "<!---->\n\n" + page.Apply(w.body, notes)
}

// inlineNotes returns the edits that replace each note with what stands between its brackets.
func (w *walker) inlineNotes(tree ast.Node) []page.Edit {
	var notes []page.Edit
	done := 0
	for node := range descendants(tree) {
		words, ok := node.(*ast.Text)
		// A note in a heading would change its anchor.
		if !ok || words.Value.IsOwned() || node.Parent().Kind() == ast.KindHeading {
			continue
		}
		span := words.Value.Index()
		for at := max(span.Start, done); at < span.Stop; at = max(at+1, done) {
			if !strings.HasPrefix(w.body[at:], inlineNoteMark) || strings.HasSuffix(w.body[:at], `\`) {
				continue
			}
			from := at + len(inlineNoteMark)
			if note, ok := inlineNote(w.body[from:max(endOfBlock(words), from)]); ok {
				done = from + len(note) + len("]")
				notes = append(notes, page.Edit{Start: at, End: done, Text: note})
			}
		}
	}
	return notes
}

// inlineNote returns what stands before the bracket that closes a note. What looks like a regular expression or a link is none.
func inlineNote(text string) (string, bool) {
	const longest = 4 * maxLink
	depth := 0
	for i := range min(len(text), longest) {
		switch {
		case text[i] == '[':
			depth++
		case text[i] == ']' && depth > 0:
			depth--
		case text[i] == ']':
			isPattern := !strings.Contains(text[:i], " ") && strings.IndexAny(text[i+1:min(i+2, len(text))], "*+{[") == 0
			return text[:i], i > 0 && !isPattern && !strings.HasPrefix(text[i+1:], "(")
		}
	}
	return "", false
}
