package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"slices"
)

// This file finds moved files by the measure of `git diff -M`, so that lint gives the same advice with
// a checkout and without. go-git's own detection reads both files again for each pair that it tries.

const (
	// mostRenamePairs is git's default limit. Past it, only files that are unchanged are paired.
	mostRenamePairs = 1000 * 1000
	largestRenamed  = 16 << 20
	leastSimilarity = 0.5
)

// renamePair is a deletion and an addition, by their places in a list of changes.
type renamePair struct {
	deleted, added int
	similarity     float64
}

// pairRenames joins the deletion and the addition of each moved file into one change.
func (r *Repo) pairRenames(ctx context.Context, changes []Change) ([]Change, error) {
	for _, sameName := range [...]bool{true, false} {
		changes = applyRenames(changes, unchangedPairs(changes, sameName))
	}
	pairs, err := r.similarPairs(ctx, changes)
	return applyRenames(changes, pairs), err
}

func unchangedPairs(changes []Change, sameName bool) []renamePair {
	keyOf := func(e Entry) string {
		if sameName {
			return string(e.ID) + e.Path.Base()
		}
		return string(e.ID)
	}
	deleted := map[string][]int{}
	for i, c := range changes {
		if c.New.ID == "" {
			deleted[keyOf(c.Old)] = append(deleted[keyOf(c.Old)], i)
		}
	}
	var pairs []renamePair
	for i, c := range changes {
		if key := keyOf(c.New); c.Old.ID == "" && len(deleted[key]) > 0 {
			pairs = append(pairs, renamePair{deleted: deleted[key][0], added: i})
			deleted[key] = deleted[key][1:]
		}
	}
	return pairs
}

// similarPairs returns the best first.
func (r *Repo) similarPairs(ctx context.Context, changes []Change) ([]renamePair, error) {
	var deleted, added []int
	for i, c := range changes {
		if c.New.ID == "" && c.Old.IsRegular() {
			deleted = append(deleted, i)
		} else if c.Old.ID == "" && c.New.IsRegular() {
			added = append(added, i)
		}
	}
	if count := len(deleted) * len(added); count == 0 || count > mostRenamePairs {
		return nil, nil
	}
	contents := map[int]chunked{}
	for _, i := range slices.Concat(deleted, added) {
		data, err := r.ReadObject(ctx, cmp.Or(changes[i].Old.ID, changes[i].New.ID), largestRenamed)
		if err != nil && !errors.Is(err, ErrTooLarge) {
			return nil, err
		}
		contents[i] = chunk(data)
	}
	var pairs []renamePair
	for _, j := range added {
		for _, i := range deleted {
			if similarity := contents[i].similarity(contents[j]); similarity >= leastSimilarity {
				pairs = append(pairs, renamePair{deleted: i, added: j, similarity: similarity})
			}
		}
	}
	nameChanges := func(p renamePair) int {
		if changes[p.deleted].Old.Path.Base() == changes[p.added].New.Path.Base() {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(pairs, func(a, b renamePair) int {
		return cmp.Or(cmp.Compare(b.similarity, a.similarity), nameChanges(a)-nameChanges(b))
	})
	return pairs, nil
}

// applyRenames joins each pair, unless an earlier one has taken one of its files.
func applyRenames(changes []Change, pairs []renamePair) []Change {
	for _, p := range pairs {
		if changes[p.deleted].Old.ID != "" && changes[p.added].Old.ID == "" {
			changes[p.added].Old = changes[p.deleted].Old
			changes[p.deleted] = Change{}
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return c == Change{} })
}

// chunked is a file's content as lines, with long ones cut into pieces.
type chunked struct {
	size int
	// bytesIn holds the bytes in all the pieces that have one checksum.
	bytesIn map[uint32]int
}

func chunk(data []byte) chunked {
	const longest = 64
	c := chunked{size: len(data), bytesIn: map[uint32]int{}}
	for line := range bytes.Lines(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))) {
		for piece := range slices.Chunk(line, longest) {
			c.bytesIn[crc32.ChecksumIEEE(piece)] += len(piece)
		}
	}
	return c
}

// similarity returns the share of the larger file that both have.
func (c chunked) similarity(other chunked) float64 {
	larger := float64(max(c.size, other.size, 1))
	if float64(min(c.size, other.size)) < leastSimilarity*larger {
		return 0
	}
	shared := 0
	for sum, size := range c.bytesIn {
		shared += min(size, other.bytesIn[sum])
	}
	return float64(shared) / larger
}
