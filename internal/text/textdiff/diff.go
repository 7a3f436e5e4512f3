// Package textdiff compares texts by line and by word, and merges them.
//
// [CountLines], [KeepsLines] and [Additions] measure a change for the gates. [Words] and [Unified] show
// one, and [Revise] one of many files, between which text may have moved.
// [CountWords] and [Similarity] weigh one as a writer would. [Merge] and [MergeLog] combine two versions.
package textdiff

import (
	"slices"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Block says that old[A0:A1] became new[B0:B1].
type Block struct{ A0, A1, B0, B1 int }

// Shift returns the block as it stands a items further on in the old sequence, and b in the new.
func (block Block) Shift(a, b int) Block {
	return Block{A0: block.A0 + a, A1: block.A1 + a, B0: block.B0 + b, B1: block.B1 + b}
}

// maxItems bounds the exact comparison, whose time can grow with the square.
// Beyond it, items are paired in linear time, which may report more than the least change.
const maxItems = 20000

// Compare returns the blocks that differ between two sequences.
func Compare[T comparable](a, b []T) []Block {
	head := 0
	for head < len(a) && head < len(b) && a[head] == b[head] {
		head++
	}
	endA := len(a)
	endB := len(b)
	for endA > head && endB > head && a[endA-1] == b[endB-1] {
		endA--
		endB--
	}
	var blocks []Block
	i := head
	j := head
	same := func(x, y int) {
		if x > i || y > j {
			blocks = append(blocks, Block{A0: i, A1: x, B0: j, B1: y})
		}
		i = x + 1
		j = y + 1
	}
	pair(a[head:endA], b[head:endB], func(x, y int) { same(head+x, head+y) })
	same(endA, endB)
	return blocks
}

// pair calls same for each pair of items that stay, in order.
func pair[T comparable](a, b []T, same func(i, j int)) {
	if len(a) == 0 || len(b) == 0 {
		return
	}
	// An item that only one side has cannot stay, and leaving those out makes a rewrite cheap.
	const onlyInB = -1
	codes := make(map[T]rune, len(b))
	for _, item := range b {
		codes[item] = onlyInB
	}
	var lastCode rune
	fromA := make([]int, 0, len(a))
	fromB := make([]int, 0, len(b))
	runesA := make([]rune, 0, len(a))
	runesB := make([]rune, 0, len(b))
	for i, item := range a {
		code, inB := codes[item]
		if !inB {
			continue
		}
		if code == onlyInB {
			lastCode++
			code = lastCode
			codes[item] = code
		}
		fromA = append(fromA, i)
		runesA = append(runesA, code)
	}
	for j, item := range b {
		if code := codes[item]; code != onlyInB {
			fromB = append(fromB, j)
			runesB = append(runesB, code)
		}
	}
	if len(runesA)+len(runesB) > maxItems && !slices.Equal(runesA, runesB) {
		pairGreedily(a, b, same)
		return
	}
	dmp := diffmatchpatch.New()
	dmp.DiffTimeout = 0 // a timeout would make the counts depend on the machine's load
	i := 0
	j := 0
	for _, d := range dmp.DiffMainRunes(runesA, runesB, false) {
		switch n := utf8.RuneCountInString(d.Text); d.Type {
		case diffmatchpatch.DiffDelete:
			i += n
		case diffmatchpatch.DiffInsert:
			j += n
		case diffmatchpatch.DiffEqual:
			for range n {
				same(fromA[i], fromB[j])
				i++
				j++
			}
		}
	}
}

// Count returns how many items are added and removed on the way from a to b.
func Count[T comparable](a, b []T) (added, removed int) {
	for _, block := range Compare(a, b) {
		added = added + block.B1 - block.B0
		removed = removed + block.A1 - block.A0
	}
	return added, removed
}

// Keeps reports whether b has every item of a, in order.
func Keeps[T comparable](a, b []T) bool {
	for _, item := range b {
		if len(a) > 0 && a[0] == item {
			a = a[1:]
		}
	}
	return len(a) == 0
}

// pairGreedily pairs each item of a with its next place in b, in linear time.
func pairGreedily[T comparable](a, b []T, same func(i, j int)) {
	inB := map[T][]int{}
	for j, item := range b {
		inB[item] = append(inB[item], j)
	}
	// A far jump would give up all the items in between for the sake of one.
	const reach = 1000
	next := 0
	for i, item := range a {
		places := inB[item]
		k, _ := slices.BinarySearch(places, next)
		if k == len(places) {
			continue
		}
		j := places[k]
		nextAgrees := i+1 < len(a) && j+1 < len(b) && a[i+1] == b[j+1]
		isCertain := len(places) == 1 && nextAgrees
		if j-next < reach || isCertain {
			same(i, j)
			next = j + 1
		}
	}
}
