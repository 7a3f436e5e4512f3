package textdiff

import (
	"slices"
	"strings"

	"wikitool/internal/text/textfile"
)

// side is one of the two versions in a merge, with the blocks that are still to be merged.
type side struct {
	lines  []string
	blocks []Block
}

// Merge combines two versions of a text, line by line, and keeps every line that
// either one adds. Where both add in one place, first's lines come first. It
// reports false if they change the same lines in different ways.
func Merge(base, first, second string) (string, bool) {
	baseLines := slices.Collect(strings.Lines(base))
	sideOf := func(text string) *side {
		lines := slices.Collect(strings.Lines(text))
		return &side{lines: lines, blocks: Compare(baseLines, lines)}
	}
	a := sideOf(first)
	b := sideOf(second)
	var merged []string
	done := 0
	for len(a.blocks)+len(b.blocks) > 0 {
		var block Block
		var lines []string
		switch {
		case a.comesBefore(b):
			block, lines = a.next()
		case b.comesBefore(a):
			block, lines = b.next()
		default:
			var ok bool
			block, lines, ok = mergeOverlap(a, b)
			if !ok {
				return "", false
			}
		}
		merged = append(merged, baseLines[done:block.A0]...)
		merged = append(merged, lines...)
		done = block.A1
	}
	return joinLines(append(merged, baseLines[done:]...), textfile.EOL(first)), true
}

// comesBefore reports whether the side's next block lies wholly before the other side's.
func (s *side) comesBefore(other *side) bool {
	if len(s.blocks) == 0 || len(other.blocks) == 0 {
		return len(s.blocks) > 0
	}
	mine := s.blocks[0]
	theirs := other.blocks[0]
	addInOnePlace := mine.A0 == theirs.A1
	return mine.A1 <= theirs.A0 && !addInOnePlace
}

// next takes the side's next block, and the lines that it puts there.
func (s *side) next() (Block, []string) {
	block := s.blocks[0]
	s.blocks = s.blocks[1:]
	return block, s.lines[block.B0:block.B1]
}

// mergeOverlap merges the next blocks of two sides, which touch the same place.
func mergeOverlap(a, b *side) (block Block, lines []string, ok bool) {
	block, linesA := a.next()
	other, linesB := b.next()
	switch {
	case block.A0 != other.A0 || block.A1 != other.A1:
		return block, nil, false
	case Keeps(linesA, linesB):
		return block, linesB, true
	case Keeps(linesB, linesA):
		return block, linesA, true
	}
	onlyAdded := block.A0 == block.A1
	return block, slices.Concat(linesA, linesB), onlyAdded
}

// joinLines gives a line end to a former last line that now has others after it.
func joinLines(lines []string, eol string) string {
	var text strings.Builder
	for i, line := range lines {
		text.WriteString(line)
		if i < len(lines)-1 && !strings.HasSuffix(line, "\n") {
			text.WriteString(eol)
		}
	}
	return text.String()
}
