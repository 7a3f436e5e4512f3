package search

import (
	"math"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/page/terms"
)

// term is what the index is asked for: a word, or the whole or a part of a compound.
type term struct {
	text   string
	prefix bool
}

// occurrences is where one term or word is found.
type occurrences struct {
	// pages lists the pages that have it, in no particular order.
	pages []int32
	// counts goes with pages. It is nil for a compound.
	counts []int32
	// regions is set for the long pages that have it only in some places.
	regions map[int32][]int32
}

// lookup is what the index knows of a term.
type lookup struct {
	occurrences
	// spellings are the words of the wiki that stand for the term.
	spellings []string
}

// index answers for one snapshot which pages have a term. It is not safe for concurrent use.
type index struct {
	snapshot *corpus.Snapshot
	stemmer  terms.Stemmer
	known    map[term]*lookup
	// slots is room to work in, with a zero for each page.
	slots []int32
}

func newIndex(s *corpus.Snapshot) *index {
	return &index{
		snapshot: s,
		stemmer:  terms.NewStemmer(s.Config.Languages),
		known:    map[term]*lookup{},
		slots:    make([]int32, s.Len()),
	}
}

// find returns the pages that have any form of a term.
func (ix *index) find(t term) *lookup {
	if found, ok := ix.known[t]; ok {
		return found
	}
	found := &lookup{occurrences: occurrences{regions: map[int32][]int32{}}}
	add := func(page int, posting terms.Term) {
		n := int32(page)
		first := ix.slots[n] == 0
		ix.slots[n] += int32(posting.Count)
		if first {
			found.pages = append(found.pages, n)
		}
		switch _, partial := found.regions[n]; {
		case len(posting.Regions) == 0:
			delete(found.regions, n)
		case first || partial:
			found.regions[n] = append(found.regions[n], posting.Regions...)
		}
		if _, spelling := terms.SplitKey(posting.Key); len(found.spellings) == 0 || found.spellings[len(found.spellings)-1] != spelling {
			found.spellings = append(found.spellings, spelling)
		}
	}
	ix.scan(t, add)
	found.counts = make([]int32, len(found.pages))
	for i, n := range found.pages {
		found.counts[i] = ix.slots[n]
		ix.slots[n] = 0
	}
	ix.known[t] = found
	return found
}

// scan calls add for each posting of a term.
func (ix *index) scan(t term, add func(page int, posting terms.Term)) {
	// With several languages a word stands under each of its stems, and must count once.
	stems := ix.stemmer.Stems(t.text)
	once := func(key string) bool {
		stem, spelling := terms.SplitKey(key)
		own := ix.stemmer.Stems(spelling)
		return stem == own[max(slices.IndexFunc(own, func(s string) bool { return t.prefix || slices.Contains(stems, s) }), 0)]
	}
	if t.prefix {
		// A stem starts as its word does, apart from the odd spelling that a stemmer changes.
		ix.snapshot.Postings(t.text[:1], func(key string) bool {
			_, spelling := terms.SplitKey(key)
			return strings.HasPrefix(spelling, t.text) && once(key)
		}, add)
		return
	}
	if len(ix.snapshot.Config.Languages) < 2 {
		once = nil
	}
	for _, stem := range stems {
		ix.snapshot.Postings(terms.Key(stem, ""), once, add)
	}
}

// rarity returns the inverse document frequency of a term.
func (ix *index) rarity(t term) float64 {
	n := float64(ix.snapshot.Len())
	df := float64(len(ix.find(t).pages))
	return math.Log(1 + (n-df+0.5)/(df+0.5))
}

// match returns the pages that have a word: the whole of it, or every part. So "GitHub" also finds "github".
func (ix *index) match(w word) occurrences {
	if w.whole == "" {
		return ix.find(w.terms()[0]).occurrences
	}
	whole := ix.find(term{text: w.whole})
	parts := make([]*lookup, len(w.parts))
	for i, part := range w.parts {
		parts[i] = ix.find(term{text: part})
	}
	found := occurrences{pages: slices.Clone(whole.pages), regions: map[int32][]int32{}}
	for n, regions := range whole.regions {
		found.regions[n] = regions
	}
	for _, part := range parts {
		for _, n := range part.pages {
			ix.slots[n]++
		}
	}
	for _, n := range whole.pages {
		ix.slots[n] = 0
	}
	for _, n := range parts[0].pages {
		if int(ix.slots[n]) < len(parts) {
			continue
		}
		found.pages = append(found.pages, n)
		if regions, partial := sharedRegions(parts, n); partial {
			found.regions[n] = regions
		}
	}
	clear(ix.slots)
	return found
}

// sharedRegions returns the regions of a page that have all the parts, and false if that is the whole page.
func sharedRegions(parts []*lookup, page int32) (shared []int32, partial bool) {
	for _, part := range parts {
		regions, ok := part.regions[page]
		if !ok {
			continue
		}
		regions = slices.Sorted(slices.Values(regions))
		if partial {
			regions = slices.DeleteFunc(regions, func(r int32) bool {
				_, isShared := slices.BinarySearch(shared, r)
				return !isShared
			})
		}
		shared = regions
		partial = true
	}
	return shared, partial
}

// withAll reports, for each page, whether it has every one of words.
func (ix *index) withAll(words []word) []bool {
	counts := make([]int, ix.snapshot.Len())
	for _, w := range words {
		for _, n := range ix.match(w).pages {
			counts[n]++
		}
	}
	has := make([]bool, len(counts))
	for n, count := range counts {
		has[n] = count == len(words)
	}
	return has
}

// countTogether returns, for each page, how many of the words it has. A huge log has every word
// somewhere, so a long page counts only those that stand together in its best region.
func (ix *index) countTogether(words []word) []int32 {
	type place struct{ page, region int32 }
	counts := make([]int32, ix.snapshot.Len())
	inRegion := map[place]int32{}
	for _, w := range words {
		found := ix.match(w)
		for _, page := range found.pages {
			counts[page]++
		}
		for page, regions := range found.regions {
			counts[page]--
			for _, region := range slices.Compact(slices.Sorted(slices.Values(regions))) {
				inRegion[place{page: page, region: region}]++
			}
		}
	}
	best := map[int32]int32{}
	for at, count := range inRegion {
		best[at.page] = max(best[at.page], count)
	}
	for page, count := range best {
		counts[page] += count
	}
	return counts
}
