package textdiff

import (
	"slices"
	"strings"
)

// Edit is one place at which a text has changed.
type Edit struct {
	Removed, Added string
	// OldLine and Line are where it starts in each version, from 1.
	OldLine, Line int
	// Move is set if the text has only moved, away from here or to here.
	Move *Move

	// at is the offset of Added.
	at int
}

// documents are the two texts that are compared.
type documents struct{ old, new *document }

// pairing is some lines of the old text, and those of the new one that take their place.
type pairing struct{ old, new lineRange }

// compareLines returns the edits within a pairing. It goes by line first, since a paragraph may have thousands.
func (d documents) compareLines(p pairing) []Edit {
	lines := func(doc *document, r lineRange) []string { return slices.Collect(strings.Lines(doc.textOf(r))) }
	var edits []Edit
	for _, block := range Compare(lines(d.old, p.old), lines(d.new, p.new)) {
		block = block.Shift(p.old.from, p.new.from)
		changed := pairing{old: lineRange{from: block.A0, to: block.A1}, new: lineRange{from: block.B0, to: block.B1}}
		edits = append(edits, d.compareWords(changed)...)
	}
	return edits
}

// whole returns the one edit that replaces all the lines of a pairing.
func (d documents) whole(p pairing) Edit {
	return Edit{Removed: d.old.textOf(p.old), Added: d.new.textOf(p.new), OldLine: p.old.from + 1, Line: p.new.from + 1, at: d.new.offset(p.new.from)}
}

func (d documents) compareWords(p pairing) []Edit {
	// A new or a deleted page has no words to pair, and may be very long.
	if p.old.isEmpty() || p.new.isEmpty() {
		return []Edit{d.whole(p)}
	}
	a := d.old.tokens(p.old)
	b := d.new.tokens(p.new)
	blocks := joinNeighbours(a.keys, b.keys, Compare(a.keys, b.keys))
	if isRewritten(a.keys, b.keys, blocks) {
		return []Edit{d.whole(p)}
	}
	edits := make([]Edit, len(blocks))
	for i, block := range blocks {
		edits[i] = Edit{
			Removed: d.old.text[a.starts[block.A0]:a.starts[block.A1]],
			Added:   d.new.text[b.starts[block.B0]:b.starts[block.B1]],
			OldLine: d.old.lineAt(a.starts[block.A0]),
			Line:    d.new.lineAt(b.starts[block.B0]),
			at:      int(b.starts[block.B0]),
		}
	}
	return edits
}

// lineAt returns the number, from 1, of the line that has an offset.
func (d *document) lineAt(offset int32) int {
	next, _ := slices.BinarySearch(d.starts, offset+1)
	return next
}

// joinNeighbours joins the blocks between which only a space, a sign or a short word happens to
// stay, since that would chop a new sentence into bits. The same edit twice stays two edits.
func joinNeighbours(a, b []string, blocks []Block) []Block {
	isPhrase := func(block Block) bool { return block.A1-block.A0+block.B1-block.B0 > 4 }
	var joined []Block
	for _, block := range blocks {
		if len(joined) == 0 {
			joined = append(joined, block)
			continue
		}
		last := &joined[len(joined)-1]
		between := strings.Join(b[last.B1:block.B0], "")
		isShort := len(strings.TrimSpace(between)) <= 3 && !strings.Contains(between, "\n")
		isChance := isShort && (!isWord(between) || isPhrase(*last) && isPhrase(block))
		isRepeat := slices.Equal(a[last.A0:last.A1], a[block.A0:block.A1]) && slices.Equal(b[last.B0:last.B1], b[block.B0:block.B1])
		if !isChance || isRepeat {
			joined = append(joined, block)
			continue
		}
		last.A1 = block.A1
		last.B1 = block.B1
	}
	return joined
}

// isRewritten reports whether so few words stay that the two texts are easier to read one after the other.
func isRewritten(a, b []string, blocks []Block) bool {
	const shortestSentence = 6
	oldWords := countWords(a)
	kept := oldWords
	for _, block := range blocks {
		kept -= countWords(a[block.A0:block.A1])
	}
	shorter := min(oldWords, countWords(b))
	longer := max(oldWords, countWords(b))
	return longer >= shortestSentence && (2*kept < shorter || 2*kept == shorter && len(blocks) > 2)
}
