package outgoing

import (
	"slices"

	"wikitool/gates"
	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
	"wikitool/internal/text/textfile"
)

// maxKeptText bounds the text that is held in memory for one purpose. Past it, words that have moved count as lost.
const maxKeptText = 128 << 20

// wordFlow gathers the text that a change removes and adds, since words may leave one file for any other.
type wordFlow struct {
	losers []loser
	added  []string
	size   int
}

// loser is a file from which text is removed.
type loser struct {
	// file is its index in the report.
	file         int
	replacements []textdiff.Replacement
}

// weigh fills in how many bytes of a file change, and notes its words. The file is to be the report's next.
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
	replacements := textdiff.Replacements(textdiff.Versions{Old: textfile.LF(before.text), New: textfile.LF(after.text), Prose: f.Old.Page})
	onlyGrowsOrShrinks := !f.Binary && (f.Added == 0 || f.Removed == 0)
	switch {
	case before.hasText() && after.hasText():
		for _, r := range replacements {
			f.Bytes += r.Size()
		}
	case onlyGrowsOrShrinks:
		f.Bytes += max(after.size-before.size, before.size-after.size)
		if f.Removed == 0 {
			return
		}
	default:
		f.Bytes += max(before.size, after.size)
	}
	// An editor's settings and a drawing are text too, but nobody's words.
	isWriting := f.Old.Page || !relpath.Wiki(f.Path).IsHidden() && page.MediaType(f.Path) == ""
	if !isWriting || !policy.Counts(*f) {
		return
	}
	removes := slices.ContainsFunc(replacements, func(r textdiff.Replacement) bool { return r.Removed != "" })
	if removes {
		f.Old.Words = textdiff.WordCount(before.text)
		f.New.Words = textdiff.WordCount(after.text)
	}
	if !m.words.hasRoomFor(len(before.text) + len(after.text)) {
		f.LostWords = textdiff.NewAdditions(nil).ClaimFile(replacements)
		return
	}
	for _, r := range replacements {
		m.words.added = append(m.words.added, r.Added)
	}
	if removes {
		m.words.losers = append(m.words.losers, loser{file: len(m.report.Change.Files), replacements: replacements})
	}
}

func (w *wordFlow) hasRoomFor(size int) bool {
	if w.size+size > maxKeptText {
		return false
	}
	w.size += size
	return true
}

// countLost gives each file the number of its removed words that the change puts nowhere else.
func (w *wordFlow) countLost(files []gates.File) {
	if len(w.losers) == 0 {
		return
	}
	additions := textdiff.NewAdditions(w.added)
	for _, l := range w.losers {
		files[l.file].LostWords = additions.ClaimFile(l.replacements)
	}
}
