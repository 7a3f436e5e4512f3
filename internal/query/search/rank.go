package search

import (
	"context"
	"math"

	"wikitool/internal/page"
)

// The usual constants of BM25.
const (
	k1 = 1.2
	b  = 0.75
)

// How the parts of a score are weighed. docs/search.md gives the rules in words.
const (
	// pageShare is what the whole page counts for, beside its best passage.
	pageShare = 0.35
	// leastOfWhole is the least that the whole counts for, as a share of its best passage. Length alone would leave a huge log nothing.
	leastOfWhole = 0.5
	// wordingsPower gives the weight of a term that several wordings have. They are not independent, so it is less than their number.
	wordingsPower = 0.7
	// missingWordsCost is what a page would lose if it had none of the words. BM25 already rewards each word, so it is small.
	missingWordsCost = 0.2
	// loneWordWeight takes back the most that BM25 gives for repeating a word.
	loneWordWeight = 1 / (k1 + 1)
	// nameBonus is what a page gains if the query and one of its names are the same words.
	nameBonus = 1.5
	// outdatedWeight is that of a page which is superseded, deprecated or archived.
	outdatedWeight = 0.5
)

// pagesRead is how many pages are read for their passages. Twice as many found no more answers.
const pagesRead = 30

// saturate returns BM25's share of a term's weight, for a text that has it count times. A length of 1 is the usual one.
func saturate(count, length float64) float64 {
	return count * (k1 + 1) / (count + k1*(1-b+b*length))
}

// weightedTerm is a term of the query, with what a match of it is worth.
type weightedTerm struct {
	term
	weight float64
}

// weigh lists the terms of all the wordings. A term counts for more if it is rare, and if several wordings have it.
func (ix *index) weigh(wordings []wording) []weightedTerm {
	var all []term
	uses := map[term]int{}
	for _, w := range wordings {
		for _, t := range w.terms() {
			if uses[t] == 0 {
				all = append(all, t)
			}
			uses[t]++
		}
	}
	weighted := make([]weightedTerm, len(all))
	for i, t := range all {
		weighted[i] = weightedTerm{term: t, weight: ix.rarity(t) * math.Pow(float64(uses[t]), wordingsPower)}
	}
	return weighted
}

// rankByIndex returns a hit, unsorted, for each page that has any word, or with all set, every word of some wording.
func (ix *index) rankByIndex(q *query, weighted []weightedTerm, all bool) []Hit {
	s := ix.snapshot
	total := 0
	for i := range s.Len() {
		total += s.Length(i)
	}
	usualLength := float64(max(total, 1)) / float64(max(s.Len(), 1))
	hits, places := ix.matchingPages(q, all)
	for _, t := range weighted {
		found := ix.find(t.term)
		for i, n := range found.pages {
			if place := places[n]; place != noPlace {
				hits[place].pageScore += t.weight * saturate(float64(found.counts[i]), float64(s.Length(int(n)))/usualLength)
				hits[place].passageEstimate += t.weight
			}
		}
	}
	ix.weighByCount(hits, q.wordings)
	// The other wordings are guesses at a page's text, and do not name one.
	for n, share := range ix.namedAmongWords(q.wordings[0]) {
		if place := places[n]; place != noPlace {
			hits[place].weight = nameWeight(share)
			hits[place].hasLoneWord = false
		}
	}
	return hits
}

const noPlace = -1

// matchingPages returns the hits with no scores yet, and for each page its place among them.
func (ix *index) matchingPages(q *query, all bool) (hits []Hit, places []int32) {
	matches := make([]bool, ix.snapshot.Len())
	for _, w := range q.wordings {
		if all {
			for n, has := range ix.withAll(w.words) {
				matches[n] = matches[n] || has
			}
			continue
		}
		for _, word := range w.words {
			for _, n := range ix.match(word).pages {
				matches[n] = true
			}
		}
	}
	named := ix.namedExactly(q.text)
	for n := range named {
		matches[n] = true
	}
	places = make([]int32, len(matches))
	count := int32(0)
	for n, isMatch := range matches {
		places[n] = noPlace
		if isMatch {
			places[n] = count
			count++
		}
	}
	hits = make([]Hit, count)
	for n, place := range places {
		if place != noPlace {
			hits[place].Page = n
		}
	}
	for n, strength := range named {
		hits[places[n]].nameMatch = strength
	}
	return hits, places
}

// weighByCount gives each hit its weight for the wording of which it has the greatest share.
func (ix *index) weighByCount(hits []Hit, wordings []wording) {
	hasSeveral := make([]bool, len(hits))
	oneHasMost := false
	for _, w := range wordings {
		counts := ix.countTogether(w.words)
		for i := range hits {
			count := int(counts[hits[i].Page])
			missing := float64(len(w.words)-count) / float64(len(w.words))
			hits[i].weight = max(hits[i].weight, 1-missingWordsCost*missing)
			hasSeveral[i] = hasSeveral[i] || count > 1 || count == len(w.words)
			oneHasMost = oneHasMost || count > 1 && 2*count > len(w.words)
		}
	}
	// If no page has most of the words, as is usual with a long question, one rare word may well be the best lead.
	for i := range hits {
		hits[i].hasLoneWord = oneHasMost && !hasSeveral[i]
	}
}

// nameWeight returns the weight of a page for a name or a heading that has a share of its words in common with the query.
func nameWeight(share float64) float64 { return 1 + nameBonus*share }

// rankByPassages reads the most promising pages, and puts the wanted number of hits in order. The index knows
// nothing of passages, so a page that is not read keeps only the share of its score as a whole.
func (res *Result) rankByPassages(ctx context.Context, wanted int) error {
	outdated := res.outdated()
	setScore := func(h *Hit, bestPassage float64) {
		whole := max(h.pageScore, leastOfWhole*bestPassage)
		h.Score = h.weight * (pageShare*whole + (1-pageShare)*bestPassage)
		if h.hasLoneWord {
			h.Score *= loneWordWeight
		}
		if len(outdated) > 0 && outdated[h.Page].Status != page.Current {
			h.Score *= outdatedWeight
		}
	}
	for i := range res.Hits {
		setScore(&res.Hits[i], res.Hits[i].passageEstimate)
	}
	promising := sortBest(res.Hits, pagesRead)
	excerpts, err := res.readPassages(ctx, promising)
	if err != nil {
		return err
	}
	for i := range res.Hits {
		setScore(&res.Hits[i], 0)
	}
	for i, e := range excerpts {
		h := &res.Hits[i]
		h.excerpt = e
		if e.headingShare > 0 {
			h.weight = max(h.weight, nameWeight(e.headingShare))
		}
		// A page that has the word in its title is about it, and does not merely repeat it.
		if h.hasLoneWord && len(res.matcher.Spans(e.Page.Title)) > 0 {
			h.hasLoneWord = false
		}
		setScore(h, e.bestScore())
	}
	sortBest(res.Hits, wanted)
	res.Hits = liftSuccessors(res.Hits, outdated)
	return nil
}
