package merge

import (
	"regexp"
	"slices"
	"sync"

	"wikitool/internal/text/textdiff"
)

// lineEdits returns what a side has done to the lines, as finely as can be told: a line that was
// reworded is an edit of its own, apart from the lines that were added or removed beside it.
func lineEdits(base, side lines) edits {
	before := base.texts()
	after := side.texts()
	var fine edits
	for _, block := range acrossBlankLines(textdiff.Compare(before, after), base) {
		a := aligner{before: before, after: after, whole: block}
		a.measure()
		fine = append(fine, a.split(block)...)
	}
	return textdiff.Slide(before, after, fine)
}

// acrossBlankLines joins the edits that only blank lines divide. One blank line is
// like any other, so a diff may well have paired the wrong paragraphs around them.
func acrossBlankLines(blocks edits, base lines) edits {
	var joined edits
	for _, block := range blocks {
		if len(joined) > 0 {
			last := &joined[len(joined)-1]
			if !slices.ContainsFunc(base[last.A1:block.A0], func(l line) bool { return !l.isBlank() }) {
				last.A1 = block.A1
				last.B1 = block.B1
				continue
			}
		}
		joined = append(joined, block)
	}
	return joined
}

const (
	// leastSimilarity is the share of its words that a line keeps if it is only reworded.
	leastSimilarity = 0.5
	// mostPairs bounds the lines of one edit that are compared with each other.
	mostPairs = 10_000
)

// aligner finds, within one edit, which old line has become which new one.
type aligner struct {
	before, after []string
	whole         textdiff.Block
	// similarity is by old and new line, counted from the start of whole. It is nil if there are too many.
	similarity [][]float64
}

func (a *aligner) measure() {
	old := a.before[a.whole.A0:a.whole.A1]
	now := a.after[a.whole.B0:a.whole.B1]
	if len(old) == 0 || len(old)*len(now) > mostPairs {
		return
	}
	tallies := make([]textdiff.Tally, len(now))
	for j, text := range now {
		tallies[j] = wordsOfLine(text)
	}
	for _, text := range old {
		tally := wordsOfLine(text)
		row := make([]float64, len(now))
		for j := range now {
			row[j] = textdiff.Similarity(tally, tallies[j])
		}
		a.similarity = append(a.similarity, row)
	}
}

// wordsOfLine leaves out the number of an item, which passes to another item when a list is renumbered.
func wordsOfLine(text string) textdiff.Tally {
	return textdiff.TallyOf(text[len(itemNumber().FindString(text)):])
}

var itemNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*\d+[.)]\s`) })

// split divides an edit at its most similar pair of lines, and then does so with what lies on either side.
func (a *aligner) split(block textdiff.Block) edits {
	pair, found := a.mostSimilar(block)
	if !found {
		rest := textdiff.Compare(a.before[block.A0:block.A1], a.after[block.B0:block.B1])
		for i := range rest {
			rest[i] = rest[i].Shift(block.A0, block.B0)
		}
		return rest
	}
	all := a.split(textdiff.Block{A0: block.A0, A1: pair.A0, B0: block.B0, B1: pair.B0})
	if a.before[pair.A0] != a.after[pair.B0] {
		all = append(all, pair)
	}
	return append(all, a.split(textdiff.Block{A0: pair.A1, A1: block.A1, B0: pair.B1, B1: block.B1})...)
}

func (a *aligner) mostSimilar(block textdiff.Block) (pair textdiff.Block, found bool) {
	if a.similarity == nil {
		return pair, false
	}
	best := 0.0
	for i := block.A0; i < block.A1; i++ {
		for j := block.B0; j < block.B1; j++ {
			if score := a.similarity[i-a.whole.A0][j-a.whole.B0]; score > best {
				best = score
				pair = textdiff.Block{A0: i, A1: i + 1, B0: j, B1: j + 1}
			}
		}
	}
	return pair, best >= leastSimilarity
}
