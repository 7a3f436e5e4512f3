package outgoing

import (
	"context"
	"slices"

	"wikitool/gates"
	"wikitool/internal/page"
	"wikitool/internal/parallel"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
	"wikitool/internal/text/textfile"
)

// maxKeptText bounds the text that is held in memory. Past it, words that have moved to another file count as lost.
const maxKeptText = 128 << 20

// changedText is a file's text before and after. Its words are weighed together with those of all others, since they may have moved there.
type changedText struct {
	// file is its index in the report.
	file     int
	old, new string
	// countsBytes is false if one side has no text, and the size has been taken from the blobs.
	countsBytes, countsWords bool
	replacements             []textdiff.Replacement
}

// weigh notes the change to a file in bytes and in words. The file is to be the report's next.
func (m *measurement) weigh(f *gates.File, before, after *content) {
	policy := &m.report.Policy
	f.Binary = before.binary || after.binary
	switch {
	case policy.Leaves(*f):
		after = &content{}
	case policy.Enters(*f):
		before = &content{}
	case f.Old.Blob == f.New.Blob:
		return
	}
	// An editor's settings and a drawing are text too, but nobody's words.
	isWriting := f.Old.Page || !relpath.Wiki(f.Path).IsHidden() && page.MediaType(f.Path) == ""
	text := changedText{
		file: len(m.report.Change.Files), old: before.text, new: after.text,
		countsBytes: before.hasText() && after.hasText(), countsWords: isWriting && policy.Counts(*f),
	}
	switch {
	case text.countsBytes:
	case !f.Binary && f.Removed == 0:
		f.Bytes += max(after.size-before.size, before.size-after.size)
		return
	case !f.Binary && f.Added == 0:
		f.Bytes += before.size - after.size
	default:
		f.Bytes += max(before.size, after.size)
	}
	if size := len(text.old) + len(text.new); m.textsSize+size <= maxKeptText {
		m.textsSize += size
		m.texts = append(m.texts, text)
		return
	}
	if text.compare(f) {
		f.LostWords = textdiff.NewAdditions(text.added()).ClaimFile(text.replacements)
	}
}

// compare finds the replacements, and adds their size to the file. It reports whether the file may lose words.
func (t *changedText) compare(f *gates.File) (mayLose bool) {
	t.replacements = textdiff.Replacements(textdiff.Versions{Old: textfile.LF(t.old), New: textfile.LF(t.new), Prose: f.Old.Page})
	if t.countsBytes {
		for _, r := range t.replacements {
			f.Bytes += r.Size()
		}
	}
	if !t.countsWords || !slices.ContainsFunc(t.replacements, func(r textdiff.Replacement) bool { return r.Removed != "" }) {
		return false
	}
	f.Old.Words = textdiff.WordCount(t.old)
	f.New.Words = textdiff.WordCount(t.new)
	return true
}

// added returns the text in which words that were removed anywhere may turn up.
func (t *changedText) added() []string {
	if !t.countsWords {
		return nil
	}
	texts := make([]string, len(t.replacements))
	for i, r := range t.replacements {
		texts[i] = r.Added
	}
	return texts
}

// weighTexts gives each file its changed bytes, and the number of its removed words that the change puts nowhere else.
func (m *measurement) weighTexts(ctx context.Context) error {
	files := m.report.Change.Files
	mayLose := make([]bool, len(m.texts))
	err := parallel.For(ctx, len(m.texts), func(_, i int) { mayLose[i] = m.texts[i].compare(&files[m.texts[i].file]) })
	if err != nil || !slices.Contains(mayLose, true) {
		return err
	}
	var added []string
	for i := range m.texts {
		added = append(added, m.texts[i].added()...)
	}
	additions := textdiff.NewAdditions(added)
	for i, text := range m.texts {
		if mayLose[i] {
			files[text.file].LostWords = additions.ClaimFile(text.replacements)
		}
	}
	return nil
}
