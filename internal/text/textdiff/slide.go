package textdiff

import (
	"slices"
	"strings"
)

// Slide moves each block that only adds lines, or only removes them, to where those lines are most like
// a whole entry. Such a block has several places when the lines beside it repeat its own, and a merge
// must find two equal changes in the same one.
func Slide(before, after []string, blocks []Block) []Block {
	blocks = slices.Clone(blocks)
	for n, block := range blocks {
		previous := Block{}
		if n > 0 {
			previous = blocks[n-1]
		}
		next := Block{A0: len(before), B0: len(after)}
		if n+1 < len(blocks) {
			next = blocks[n+1]
		}
		shift := 0
		switch {
		case block.A0 == block.A1:
			shift = bestShift(after, block.B0, block.B1, previous.B1, next.B0)
		case block.B0 == block.B1:
			shift = bestShift(before, block.A0, block.A1, previous.A1, next.A0)
		}
		blocks[n] = block.Shift(shift, shift)
	}
	return blocks
}

// bestShift slides lines[from:to] within low and high, over lines that
// repeat their own, to where they are most like a whole entry.
func bestShift(lines []string, from, to, low, high int) int {
	shift := 0
	for from+shift > low && lines[from+shift-1] == lines[to+shift-1] {
		shift--
	}
	best := shift
	bestScore := -1
	for ; ; shift++ {
		start := from + shift
		end := to + shift
		score := 0
		switch first := lines[start]; {
		case end == len(lines):
			score = 4
		case first[0] == '#' || first[0] == '=':
			score = 3
		case start == 0 || strings.TrimSpace(lines[start-1]) == "" && strings.TrimSpace(first) != "":
			score = 2
		case first[0] == '-' || first[0] == '*':
			score = 1
		}
		if score > bestScore {
			best = shift
			bestScore = score
		}
		if end >= high || lines[start] != lines[end] {
			return best
		}
	}
}
