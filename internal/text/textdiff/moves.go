package textdiff

import "strings"

// Place is a line of a file.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// Move is text that has gone from one place and come up in another.
type Move struct {
	// From is a place in the old text, and To one in the new.
	From Place `json:"from"`
	To   Place `json:"to"`
	// Spans are the text, with what has changed on the way.
	Spans []Span `json:"spans"`
	// Edits are those changes.
	Edits []Edit `json:"-"`
	// Target is the revision that the text has moved to, and in which the edits lie.
	Target *Revision `json:"-"`
}

// Shorter texts than these, in words, are alike by chance too often.
const (
	shortestMove       = 5
	shortestEditedMove = 8
)

// spot is a passage of one of the revisions.
type spot struct {
	*Revision
	passage int
}

// newMove records that count passages have moved. If they are not the same, it finds their edits.
func newMove(from, to spot, count int, edited bool) *Move {
	lines := pairing{old: from.old.linesOf(from.passage, from.passage+count), new: to.new.linesOf(to.passage, to.passage+count)}
	m := &Move{From: Place{Path: from.oldPath, Line: lines.old.from + 1}, To: Place{Path: to.path, Line: lines.new.from + 1}, Target: to.Revision}
	if edited {
		m.Edits = documents{old: from.old, new: to.new}.compareLines(lines)
	}
	m.Spans = to.new.spans(to.new.offset(lines.new.from), to.new.offset(lines.new.to), m.Edits)
	setFate(from.removed[from.passage:from.passage+count], fate{move: m})
	setFate(to.added[to.passage:to.passage+count], fate{move: m})
	return m
}

// findExactMoves finds the runs of passages that are removed in one place and added, word for word, in another.
func findExactMoves(revisions []*Revision) []*Move {
	removed := map[uint64][]spot{}
	for _, r := range revisions {
		for i, f := range r.removed {
			if f.isLoose {
				key := r.old.passages[i].key
				removed[key] = append(removed[key], spot{Revision: r, passage: i})
			}
		}
	}
	var moves []*Move
	for _, r := range revisions {
		for i := 0; i < len(r.added); i++ {
			key := r.new.passages[i].key
			if !r.added[i].isLoose || len(removed[key]) == 0 {
				continue
			}
			for len(removed[key]) > 1 && !removed[key][0].isStillRemoved() {
				removed[key] = removed[key][1:]
			}
			from, to, count := longestRun(removed[key][0], spot{Revision: r, passage: i})
			if count > 0 && hasWords(to.new.textOf(to.new.linesOf(to.passage, to.passage+count)), shortestMove) {
				moves = append(moves, newMove(from, to, count, false))
			}
			i = max(i, to.passage+count-1)
		}
	}
	return moves
}

func (s spot) isStillRemoved() bool { return s.removed[s.passage].isLoose }

// longestRun returns the start and the length of the run of equal, loose passages around two spots.
func longestRun(from, to spot) (_, _ spot, count int) {
	agree := func(step int) bool {
		i := from.passage + step
		j := to.passage + step
		inRange := min(i, j) >= 0 && i < len(from.removed) && j < len(to.added)
		return inRange && from.removed[i].isLoose && to.added[j].isLoose && from.old.passages[i].key == to.new.passages[j].key
	}
	// The passages before were too short to be a move by themselves, so there cannot be many worth having.
	for back := 0; back < shortestMove && agree(0) && agree(-1); back++ {
		from.passage--
		to.passage--
	}
	for agree(count) {
		count++
	}
	return from, to, count
}

func hasWords(text string, least int) bool {
	for range WordsOf(text) {
		least--
		if least <= 0 {
			return true
		}
	}
	return false
}

// findEditedMoves finds the passages that have moved, and kept most of their phrases.
func findEditedMoves(revisions []*Revision) []*Move {
	// A longer passage is no paragraph, and its phrases would take much memory.
	const longest = 16 << 10
	phrasesIn := func(doc *document, passage int, f fate) []uint64 {
		text := doc.passageText(passage)
		if !f.isLoose || len(text) > longest || !hasWords(text, shortestEditedMove) {
			return nil
		}
		return phrasesOf(wordHashes(text))
	}
	// owners has the index in removed of a passage with each phrase.
	owners := map[uint64]int32{}
	var removed []spot
	for _, r := range revisions {
		for i, f := range r.removed {
			phrases := phrasesIn(r.old, i, f)
			for _, phrase := range phrases {
				owners[phrase] = int32(len(removed))
			}
			if len(phrases) > 0 {
				removed = append(removed, spot{Revision: r, passage: i})
			}
		}
	}
	if len(removed) == 0 {
		return nil
	}
	var moves []*Move
	for _, r := range revisions {
		for i, f := range r.added {
			owner, found := ownerOfMost(phrasesIn(r.new, i, f), owners)
			if !found || !removed[owner].isStillRemoved() {
				continue
			}
			from := removed[owner]
			const mostlySame = 0.7
			if bagOf(from.old.passageText(from.passage)).Similarity(bagOf(r.new.passageText(i))) >= mostlySame {
				moves = append(moves, newMove(from, spot{Revision: r, passage: i}, 1, true))
			}
		}
	}
	return moves
}

// ownerOfMost returns the owner of the most phrases, if that is a third of them or more.
func ownerOfMost(phrases []uint64, owners map[uint64]int32) (best int32, found bool) {
	votes := map[int32]int{}
	for _, phrase := range phrases {
		if owner, ok := owners[phrase]; ok {
			votes[owner]++
			if votes[owner] > votes[best] {
				best = owner
			}
		}
	}
	return best, votes[best] > 0 && 3*votes[best] >= len(phrases)
}

// findMovedLines finds the moves that are left among the edits: lines that are taken out of a paragraph, or put into one.
func findMovedLines(revisions []*Revision) []*Move {
	type removal struct {
		*Edit
		path string
	}
	// linesOf returns "" unless text is whole lines, and all of its edit.
	linesOf := func(e *Edit, text string) string {
		const longest = 64 << 10
		isAlone := e.Move == nil && len(text) == len(e.Removed)+len(e.Added)
		if !isAlone || len(text) > longest || !strings.HasSuffix(text, "\n") || !hasWords(text, shortestMove) {
			return ""
		}
		return strings.Trim(text, "\n")
	}
	removed := map[string][]removal{}
	for _, r := range revisions {
		for i := range r.Edits {
			if lines := linesOf(&r.Edits[i], r.Edits[i].Removed); lines != "" {
				removed[lines] = append(removed[lines], removal{Edit: &r.Edits[i], path: r.oldPath})
			}
		}
	}
	var moves []*Move
	for _, r := range revisions {
		for i := range r.Edits {
			to := &r.Edits[i]
			lines := linesOf(to, to.Added)
			if len(removed[lines]) == 0 {
				continue
			}
			from := removed[lines][0]
			removed[lines] = removed[lines][1:]
			to.Move = &Move{
				From: Place{Path: from.path, Line: from.OldLine}, To: Place{Path: r.path, Line: to.Line},
				Spans: []Span{{Op: Same, Text: lines + "\n"}}, Target: r,
			}
			from.Move = to.Move
			moves = append(moves, to.Move)
		}
	}
	return moves
}
