package gates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/text/glob"
	"wikitool/internal/text/plain"
)

// MassUpdate names the gate that holds a large or destructive change.
const MassUpdate = "mass-update"

// A page of this many lines, or of this many words, counts as emptied when a fifth or less is left.
const (
	emptiedFromLines = 20
	emptiedFromWords = 100
)

func (l Limits) orDefault() Limits {
	d := DefaultLimits()
	return Limits{
		Files:        cmp.Or(l.Files, d.Files),
		Lines:        cmp.Or(l.Lines, d.Lines),
		DeletedPages: cmp.Or(l.DeletedPages, d.DeletedPages),
		FilesPerHour: cmp.Or(l.FilesPerHour, d.FilesPerHour),
		LostWords:    cmp.Or(l.LostWords, d.LostWords),
		TextBytes:    cmp.Or(l.TextBytes, d.TextBytes),
		Bytes:        cmp.Or(l.Bytes, d.Bytes),
	}
}

// Counts reports whether the Mass-Update Gate counts a file.
func (p Policy) Counts(f File) bool {
	return !f.outside() && (!glob.Match(p.Uncounted, f.Path) || !glob.Match(p.Uncounted, f.formerPath()))
}

// Leaves reports whether a file is moved out of the pages, or to where it is not counted. That is a deletion.
func (p Policy) Leaves(f File) bool {
	becomesUncounted := !glob.Match(p.Uncounted, f.formerPath()) && glob.Match(p.Uncounted, f.Path)
	return f.Status == Renamed && (becomesUncounted || f.Old.Page && !f.New.Page)
}

// Enters reports whether a file is moved among the pages, or to where it is counted. That is an addition.
func (p Policy) Enters(f File) bool {
	becomesCounted := glob.Match(p.Uncounted, f.formerPath()) && !glob.Match(p.Uncounted, f.Path)
	return f.Status == Renamed && (becomesCounted && !f.Source || !f.Old.Page && f.New.Page)
}

// weight is the size of a change, in each of the gate's units.
type weight struct {
	lines, deletedPages, lostWords, textBytes, bytes int
	// files and emptied have paths, and losers the files that lose words.
	files, emptied []string
	losers         []File
}

func (p *Policy) weigh(files []File) weight {
	var w weight
	for _, f := range files {
		if !p.Counts(f) {
			continue
		}
		w.files = append(w.files, f.Path)
		w.bytes += f.Bytes
		if isNewSource := f.Source && f.Old.Blob == ""; !isNewSource {
			w.lines += p.changedLines(f)
			if !f.Binary {
				w.textBytes += f.Bytes
			}
		}
		if f.LostWords > 0 {
			w.lostWords += f.LostWords
			w.losers = append(w.losers, f)
		}
		switch {
		case f.Status == Transient || !f.Old.Page:
		case f.Status == Deleted || !f.New.Page || p.Leaves(f):
			w.deletedPages++
		case f.isEmptied():
			w.emptied = append(w.emptied, f.Path)
		}
	}
	return w
}

func (p *Policy) changedLines(f File) int {
	lines := f.Added + f.Removed
	switch {
	case p.Leaves(f):
		return max(lines, f.Old.Lines)
	case p.Enters(f):
		return max(lines, f.New.Lines)
	}
	return lines
}

// isEmptied goes by lines, and by words, since blank lines can take the place of text. Words that move elsewhere are still there.
func (f *File) isEmptied() bool {
	byLines := f.Old.Lines >= emptiedFromLines && 5*f.New.Lines <= f.Old.Lines
	isLong := f.Old.Lines >= emptiedFromLines || f.Old.Words >= emptiedFromWords
	wordsLeft := max(f.New.Words, f.Old.Words-f.LostWords)
	byWords := isLong && f.LostWords > 0 && 5*wordsLeft <= f.Old.Words
	return byLines || byWords
}

// biggestLoser names the file that loses the most words, and counts the others.
func (w *weight) biggestLoser() string {
	slices.SortStableFunc(w.losers, func(a, b File) int { return b.LostWords - a.LostWords })
	paths := make([]string, len(w.losers))
	for i, f := range w.losers {
		paths[i] = f.formerPath()
	}
	return plain.List(paths, 1)
}

// checkMassUpdate objects to a change that is large, that loses, empties or deletes much, or that
// rewrites the default branch.
func checkMassUpdate(c *Change, p *Policy) []string {
	w := p.weigh(c.Files)
	var reasons []string
	reached := func(n, limit int, noun, what string) {
		if n >= limit {
			reasons = append(reasons, fmt.Sprintf("%s%s (confirm at %s)", plain.Count(n, noun), what, plain.Number(limit)))
		}
	}
	reached(len(w.files), p.Limits.Files, "file", "")
	reached(w.lines, p.Limits.Lines, "changed line", "")
	reached(w.textBytes, p.Limits.TextBytes, "byte", " of text")
	reached(w.bytes, p.Limits.Bytes, "byte", "")
	reached(w.deletedPages, p.Limits.DeletedPages, "deleted page", "")
	reached(w.lostWords, p.Limits.LostWords, "lost word", ", from "+w.biggestLoser())
	// With nothing recent, the hourly limit would only repeat a reason that is already given.
	if len(w.files) > 0 && (len(c.Recent) > 0 || len(reasons) == 0) {
		hourly := slices.Compact(slices.Sorted(slices.Values(slices.Concat(w.files, c.Recent))))
		reached(len(hourly), p.Limits.FilesPerHour, "file", " within an hour, with those already published")
	}
	if w.deletedPages > 0 && c.Pages > 0 && 2*w.deletedPages >= c.Pages {
		reasons = append(reasons, fmt.Sprintf("%s of the wiki's %s would go", plain.Number(w.deletedPages), plain.Count(c.Pages, "page")))
	}
	if len(w.emptied) > 0 {
		reasons = append(reasons, "emptied: "+plain.List(w.emptied, mostNamed))
	}
	for _, ref := range c.Refs {
		name := plain.Line(strings.TrimPrefix(ref.Name, "refs/heads/"))
		if ref.Default && ref.Deleted {
			reasons = append(reasons, "the default branch, "+name+", would be deleted")
		} else if ref.Default && len(ref.Discarded) > 0 {
			reasons = append(reasons, "the default branch, "+name+", would be rewritten and lose "+plain.Count(len(ref.Discarded), "commit"))
		}
	}
	return reasons
}
