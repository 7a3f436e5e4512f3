package textdiff

import (
	"context"
	"strings"

	"wikitool/internal/parallel"
)

// Versions are a file's text before a change and after it, with Unix line ends.
type Versions struct {
	OldPath, Path string
	Old, New      string
	// Prose is true for a page, in which rewrapping a paragraph changes nothing.
	Prose bool
}

// Revision is the change to one file.
type Revision struct {
	// Edits are in the order of the text.
	Edits []Edit
	// Rewrapped is true if a paragraph has the same words on other lines. That is no edit.
	Rewrapped bool

	documents
	oldPath, path string
	// blocks are the passages that differ, and pairs those among them that are versions of each other.
	blocks, pairs []Block
	// removed and added say what has become of each passage of the old and the new text.
	removed, added []fate
}

// fate is what has become of a passage. The zero value stands for one that stays, changed or not.
type fate struct {
	// isLoose is true while the passage has no counterpart.
	isLoose bool
	move    *Move
}

// Revise compares the versions of each file, and finds the text that has moved within and between them.
func Revise(ctx context.Context, files []Versions) ([]*Revision, []*Move, error) {
	revisions := make([]*Revision, len(files))
	moves, err := revise(files, revisions, func(step func(i int)) error {
		return parallel.For(ctx, len(files), func(_, i int) { step(i) })
	})
	return revisions, moves, err
}

// ReviseOne compares the versions of a single file. Text that moves within it is removed in one place and added in another.
func ReviseOne(file Versions) *Revision {
	revisions := make([]*Revision, 1)
	_, _ = revise([]Versions{file}, revisions, func(step func(i int)) error {
		step(0)
		return nil // so that nothing can fail
	})
	r := revisions[0]
	for i := range r.Edits {
		r.Edits[i].Move = nil
	}
	return r
}

// revise fills in the revisions. It leaves the steps that concern only one file to forEach.
// The more alike two passages are, the earlier they are paired.
func revise(files []Versions, revisions []*Revision, forEach func(step func(i int)) error) ([]*Move, error) {
	if err := forEach(func(i int) { revisions[i] = newRevision(files[i]) }); err != nil {
		return nil, err
	}
	moves := findExactMoves(revisions)
	if err := forEach(func(i int) { revisions[i].pairAll() }); err != nil {
		return nil, err
	}
	moves = append(moves, findEditedMoves(revisions)...)
	if err := forEach(func(i int) { revisions[i].findEdits() }); err != nil {
		return nil, err
	}
	return append(moves, findMovedLines(revisions)...), nil
}

func newRevision(f Versions) *Revision {
	r := &Revision{documents: documents{old: newDocument(f.Old, f.Prose), new: newDocument(f.New, f.Prose)}, oldPath: f.OldPath, path: f.Path}
	r.blocks = Compare(r.old.keys(), r.new.keys())
	r.removed = make([]fate, len(r.old.passages))
	r.added = make([]fate, len(r.new.passages))
	for _, block := range r.blocks {
		setFate(r.removed[block.A0:block.A1], fate{isLoose: true})
		setFate(r.added[block.B0:block.B1], fate{isLoose: true})
	}
	return r
}

func setFate(fates []fate, to fate) {
	for i := range fates {
		fates[i] = to
	}
}

// findEdits walks along the passages that stay or are paired, and compares those and what lies between them.
func (r *Revision) findEdits() {
	// done ends at the passages that come next.
	var done Block
	pairs := r.pairs
	stays := func(f fate) bool { return f == fate{} }
	for {
		next := Block{A0: done.A1, B0: done.B1}
		for next.A0 < len(r.removed) && !stays(r.removed[next.A0]) {
			next.A0++
		}
		for next.B0 < len(r.added) && !stays(r.added[next.B0]) {
			next.B0++
		}
		r.compareGap(Block{A0: done.A1, A1: next.A0, B0: done.B1, B1: next.B0})
		if next.A0 == len(r.removed) {
			return
		}
		next.A1 = next.A0 + 1
		next.B1 = next.B0 + 1
		isPair := len(pairs) > 0 && pairs[0].A0 == next.A0
		if isPair {
			next = pairs[0]
			pairs = pairs[1:]
		}
		lines := pairing{old: r.old.linesOf(next.A0, next.A1), new: r.new.linesOf(next.B0, next.B1)}
		if isPair {
			r.Edits = append(r.Edits, r.compareLines(lines)...)
		} else if r.old.textOf(lines.old) != r.new.textOf(lines.new) {
			r.Rewrapped = true
		}
		done = next
	}
}

// linesAround returns the lines of some passages, of which there may be none, with the blank lines on both sides.
func (d *document) linesAround(from, to int) lineRange {
	lines := lineRange{from: 0, to: d.lineCount()}
	if from > 0 {
		lines.from = int(d.passages[from-1].to)
	}
	if to < len(d.passages) {
		lines.to = int(d.passages[to].from)
	}
	return lines
}

// compareGap adds the edits for the passages between two that stay.
func (r *Revision) compareGap(gap Block) {
	p := r.withoutSharedBlankLines(pairing{old: r.old.linesAround(gap.A0, gap.A1), new: r.new.linesAround(gap.B0, gap.B1)})
	if p.old.isEmpty() && p.new.isEmpty() {
		return
	}
	removed := r.old.divideByMove(p.old, r.removed[:gap.A1], gap.A0)
	added := r.new.divideByMove(p.new, r.added[:gap.B1], gap.B0)
	// No two of these passages are alike. A short gap may still have words in common that are worth showing.
	const longestCompared = 64 << 10
	isShort := len(r.old.textOf(p.old))+len(r.new.textOf(p.new)) <= longestCompared
	if isShort && len(removed) == 1 && len(added) == 1 && removed[0].move == nil && added[0].move == nil {
		r.Edits = append(r.Edits, r.compareWords(p)...)
		return
	}
	for _, part := range removed {
		edit := r.whole(pairing{old: part.lines, new: lineRange{from: p.new.from, to: p.new.from}})
		edit.Move = part.move
		r.Edits = append(r.Edits, edit)
	}
	for _, part := range added {
		edit := r.whole(pairing{old: lineRange{from: p.old.to, to: p.old.to}, new: part.lines})
		edit.Move = part.move
		r.Edits = append(r.Edits, edit)
	}
}

func (d documents) withoutSharedBlankLines(p pairing) pairing {
	isShared := func(oldLine, newLine int) bool {
		return d.old.line(oldLine) == d.new.line(newLine) && strings.TrimSpace(d.old.line(oldLine)) == ""
	}
	for !p.old.isEmpty() && !p.new.isEmpty() && isShared(p.old.from, p.new.from) {
		p.old.from++
		p.new.from++
	}
	for !p.old.isEmpty() && !p.new.isEmpty() && isShared(p.old.to-1, p.new.to-1) {
		p.old.to--
		p.new.to--
	}
	return p
}

// part is some lines that all belong to one move, or to none.
type part struct {
	lines lineRange
	move  *Move
}

// divideByMove divides some lines, whose passages have the fates from the index first on.
func (d *document) divideByMove(lines lineRange, fates []fate, first int) []part {
	if lines.isEmpty() {
		return nil
	}
	parts := []part{{lines: lines}}
	for i := first; i < len(fates); i++ {
		last := &parts[len(parts)-1]
		if i == first {
			last.move = fates[i].move
		} else if fates[i].move != last.move {
			last.lines.to = int(d.passages[i].from)
			parts = append(parts, part{lines: lineRange{from: last.lines.to, to: lines.to}, move: fates[i].move})
		}
	}
	return parts
}
