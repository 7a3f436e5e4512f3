package textdiff

import (
	"bytes"
	"hash/maphash"
	"slices"
	"sync"
)

// Lines holds a hash of each line of a text. The text is added in pieces, so a
// file of any size can be compared. The zero value is an empty text.
type Lines struct {
	ended []uint64
	// open is true if the text so far ends in the middle of a line, and current has that line.
	open    bool
	current maphash.Hash
}

// The seed is random, so nobody can write a line that passes for another.
var lineSeed = sync.OnceValue(maphash.MakeSeed)

// LinesOf returns the lines of a whole text.
func LinesOf(text string) *Lines {
	var lines Lines
	lines.Add([]byte(text))
	return &lines
}

// Add takes the next piece of the text.
func (l *Lines) Add(piece []byte) {
	for len(piece) > 0 {
		line, rest, ended := bytes.Cut(piece, []byte("\n"))
		if !l.open {
			l.current.SetSeed(lineSeed())
		}
		_, _ = l.current.Write(line) // a hash cannot fail
		if ended {
			l.ended = append(l.ended, l.current.Sum64())
		}
		l.open = !ended
		piece = rest
	}
}

// Hashes returns a hash for each line.
func (l *Lines) Hashes() []uint64 {
	if !l.open {
		return l.ended
	}
	return append(slices.Clip(l.ended), l.current.Sum64())
}

// hashesIfEndedByCRLF is like Hashes, as if a last line that has no end had CRLF.
func (l *Lines) hashesIfEndedByCRLF() []uint64 {
	if !l.open {
		return l.ended
	}
	last := l.current
	_ = last.WriteByte('\r') // a hash cannot fail
	return append(slices.Clip(l.ended), last.Sum64())
}

// CountLines returns how many lines are added and removed on the way from before to after.
func CountLines(before, after *Lines) (added, removed int) {
	added, removed = Count(before.Hashes(), after.Hashes())
	if removed == 0 || !before.open && !after.open {
		return added, removed
	}
	addedIfCRLF, removedIfCRLF := Count(before.hashesIfEndedByCRLF(), after.hashesIfEndedByCRLF())
	return min(added, addedIfCRLF), min(removed, removedIfCRLF)
}

// KeepsLines is the rule for an append-only file: after has every line of
// before, in order. Giving the last line an end, or taking it off, changes no line.
func KeepsLines(before, after *Lines) bool {
	return Keeps(before.Hashes(), after.Hashes()) || Keeps(before.hashesIfEndedByCRLF(), after.hashesIfEndedByCRLF())
}
