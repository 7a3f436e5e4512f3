package textdiff

import (
	"hash/maphash"
	"maps"
	"slices"
)

const (
	// pairWindow is how many passages of each side are weighed against each other at once.
	pairWindow = 40
	// mostPaired is the longest run of changed passages in which pairs are sought. A longer one is shown whole.
	mostPaired = 200_000
)

func (r *Revision) pairAll() {
	for _, block := range r.blocks {
		if block.A1-block.A0+block.B1-block.B0 <= mostPaired {
			r.pairPassages(block)
		}
	}
}

// pairPassages finds, among the passages that differ, those that are versions of each other.
func (r *Revision) pairPassages(block Block) {
	oldBags := bags{doc: r.old, fates: r.removed, known: map[int]Fingerprint{}}
	newBags := bags{doc: r.new, fates: r.added, known: map[int]Fingerprint{}}
	for block.A0 < block.A1 && block.B0 < block.B1 {
		window := Block{A0: block.A0, A1: min(block.A0+pairWindow, block.A1), B0: block.B0, B1: min(block.B0+pairWindow, block.B1)}
		pairs := bestPairs(window, oldBags, newBags)
		for _, pair := range pairs {
			setFate(r.removed[pair.A0:pair.A1], fate{})
			setFate(r.added[pair.B0:pair.B1], fate{})
		}
		for _, pair := range pairs {
			pair = widen(pair, block, oldBags, newBags)
			r.pairs = append(r.pairs, pair)
			block.A0 = pair.A1
			block.B0 = pair.B1
		}
		if window.A1 == block.A1 && window.B1 == block.B1 {
			return
		}
		// What follows the last pair gets another chance in the next window, but every window is a step forward.
		if window.A1 < block.A1 {
			block.A0 = max(block.A0, window.A0+pairWindow/2)
		}
		if window.B1 < block.B1 {
			block.B0 = max(block.B0, window.B0+pairWindow/2)
		}
		oldBags.forgetBefore(block.A0)
		newBags.forgetBefore(block.B0)
	}
}

// bags gives the words of a document's loose passages, in any order.
type bags struct {
	doc   *document
	fates []fate
	known map[int]Fingerprint
}

func (b bags) of(passage int) Fingerprint {
	bag, ok := b.known[passage]
	if !ok && b.fates[passage].isLoose {
		bag = bagOf(b.doc.passageText(passage))
		b.known[passage] = bag
	}
	return bag
}

func (b bags) forgetBefore(passage int) {
	maps.DeleteFunc(b.known, func(known int, _ Fingerprint) bool { return known < passage })
}

func bagOf(text string) Fingerprint {
	var bag Fingerprint
	for token := range Tokens(text) {
		if isWord(token) {
			bag = append(bag, uint32(maphash.String(lineSeed(), token)))
		}
	}
	slices.Sort(bag)
	return bag
}

// bestPairs returns the pairs of passages, in order, that together have the most in common.
func bestPairs(window Block, oldBags, newBags bags) []Block {
	rows := window.A1 - window.A0
	columns := window.B1 - window.B0
	// best[i][j] is the most that the passages from i and from j on can have in common.
	best := make([][]float64, rows+1)
	for i := range best {
		best[i] = make([]float64, columns+1)
	}
	for i := rows - 1; i >= 0; i-- {
		old := oldBags.of(window.A0 + i)
		for j := columns - 1; j >= 0; j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1])
			now := newBags.of(window.B0 + j)
			// Texts of very different lengths cannot be alike, and the longer may be very long.
			if len(old) > 3*len(now) || len(now) > 3*len(old) {
				continue
			}
			if similarity := old.overlap(now); similarity >= SameText {
				best[i][j] = max(best[i][j], best[i+1][j+1]+similarity)
			}
		}
	}
	var pairs []Block
	for i, j := 0, 0; i < rows && j < columns; {
		switch best[i][j] {
		case best[i+1][j]:
			i++
		case best[i][j+1]:
			j++
		default:
			pairs = append(pairs, Block{A0: i, A1: i + 1, B0: j, B1: j + 1}.Shift(window.A0, window.B0))
			i++
			j++
		}
	}
	return pairs
}

// widen adds to a pair the neighbours, within limits, that make its sides more alike.
// That is how a paragraph that was split, or two that were joined, come to be compared.
func widen(pair, limits Block, oldBags, newBags bags) Block {
	old := oldBags.of(pair.A0)
	now := newBags.of(pair.B0)
	take := func(side bags, passage int, own *Fingerprint, other Fingerprint) bool {
		if !side.fates[passage].isLoose {
			return false
		}
		neighbour := side.of(passage)
		wider := slices.Concat(*own, neighbour)
		slices.Sort(wider)
		// Any long text has a few of the words that are missing. The neighbour must be made of them.
		gained := wider.shared(other) - own.shared(other)
		if 4*gained <= 3*len(neighbour) {
			return false
		}
		*own = wider
		side.fates[passage] = fate{}
		return true
	}
	const reach = pairWindow / 2
	for pair.A1 < limits.A1 && pair.A1-pair.A0 < reach && take(oldBags, pair.A1, &old, now) {
		pair.A1++
	}
	for pair.A0 > limits.A0 && pair.A1-pair.A0 < reach && take(oldBags, pair.A0-1, &old, now) {
		pair.A0--
	}
	for pair.B1 < limits.B1 && pair.B1-pair.B0 < reach && take(newBags, pair.B1, &now, old) {
		pair.B1++
	}
	for pair.B0 > limits.B0 && pair.B1-pair.B0 < reach && take(newBags, pair.B0-1, &now, old) {
		pair.B0--
	}
	return pair
}
