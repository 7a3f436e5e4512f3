package search

import (
	"math"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/page/terms"
)

// The usual constants of BM25.
const (
	k1 = 1.2
	b  = 0.75
)

// occurrences is where one term or word is found.
type occurrences struct {
	// pages lists the pages that have it, in no particular order.
	pages []int32
	// counts is by page number.
	counts []int32
	// regions is set for the long pages that have it only in some places.
	regions map[int32][]int32
}

// ranker scores one query against one snapshot.
type ranker struct {
	snapshot      *corpus.Snapshot
	stemmer       terms.Stemmer
	averageLength float64
	// weights holds the rarity of each word, for choosing a snippet.
	weights map[string]float64
}

func newRanker(s *corpus.Snapshot) *ranker {
	total := 0
	for i := range s.Len() {
		total += s.Length(i)
	}
	return &ranker{
		snapshot:      s,
		stemmer:       terms.NewStemmer(s.Config.Languages),
		averageLength: float64(max(total, 1)) / float64(max(s.Len(), 1)),
		weights:       map[string]float64{},
	}
}

// find returns the pages that have any form of a folded word.
func (r *ranker) find(text string, prefix bool) occurrences {
	p := occurrences{counts: make([]int32, r.snapshot.Len())}
	add := func(page int, t terms.Term) {
		n := int32(page)
		first := p.counts[n] == 0
		p.counts[n] += int32(t.Count)
		if first {
			p.pages = append(p.pages, n)
		}
		switch _, partial := p.regions[n]; {
		case len(t.Regions) == 0:
			delete(p.regions, n)
		case first || partial:
			if p.regions == nil {
				p.regions = map[int32][]int32{}
			}
			p.regions[n] = append(p.regions[n], t.Regions...)
		}
	}
	// With several languages a word stands under each of its stems, and must count once.
	stems := r.stemmer.Stems(text)
	once := func(key string) bool {
		stem, spelling := terms.SplitKey(key)
		own := r.stemmer.Stems(spelling)
		return stem == own[max(slices.IndexFunc(own, func(s string) bool { return prefix || slices.Contains(stems, s) }), 0)]
	}
	if prefix {
		// A stem starts as its word does, apart from the odd spelling that a stemmer changes.
		r.snapshot.Postings(text[:1], func(key string) bool {
			_, spelling := terms.SplitKey(key)
			return strings.HasPrefix(spelling, text) && once(key)
		}, add)
		return p
	}
	if len(r.snapshot.Config.Languages) < 2 {
		once = nil
	}
	for _, stem := range stems {
		r.snapshot.Postings(terms.Key(stem, ""), once, add)
	}
	return p
}

func (r *ranker) idf(p occurrences) float64 {
	n := float64(r.snapshot.Len())
	df := float64(len(p.pages))
	return math.Log(1 + (n-df+0.5)/(df+0.5))
}

// score adds a term's BM25 to the pages that have it.
func (r *ranker) score(p occurrences, share float64, scores []float64) {
	weight := share * r.idf(p)
	for _, n := range p.pages {
		count := float64(p.counts[n])
		scores[n] += weight * count * (k1 + 1) / (count + k1*(1-b+b*float64(r.snapshot.Length(int(n)))/r.averageLength))
	}
}

// match returns the pages that have w. If scores is not nil, it adds w's score to them.
func (r *ranker) match(w word, scores []float64) occurrences {
	var all occurrences
	for i, part := range w.parts {
		p := r.find(part, w.prefix)
		if scores != nil {
			r.score(p, 1, scores)
		}
		if i == 0 {
			all = p
			continue
		}
		all.pages = slices.DeleteFunc(all.pages, func(n int32) bool { return p.counts[n] == 0 })
		for n, regions := range p.regions {
			if known, ok := all.regions[n]; ok {
				all.regions[n] = slices.DeleteFunc(known, func(x int32) bool { return !slices.Contains(regions, x) })
			}
		}
	}
	if w.whole != "" {
		// "GitHub" must also find "github", which has no parts.
		whole := r.find(w.whole, false)
		if scores != nil {
			r.score(whole, 1, scores)
		}
		for _, n := range all.pages {
			if regions, ok := all.regions[n]; whole.counts[n] == 0 {
				whole.pages = append(whole.pages, n)
				if ok {
					whole.regions = withRegions(whole.regions, n, regions)
				}
			}
		}
		all = whole
	}
	r.weights[w.typed] = r.idf(all)
	return all
}

func withRegions(m map[int32][]int32, page int32, regions []int32) map[int32][]int32 {
	if m == nil {
		m = map[int32][]int32{}
	}
	m[page] = regions
	return m
}

// withAll reports, for each page, whether it has every one of words.
func (r *ranker) withAll(words []word) []bool {
	counts := make([]int, r.snapshot.Len())
	for _, w := range words {
		for _, n := range r.match(w, nil).pages {
			counts[n]++
		}
	}
	has := make([]bool, len(counts))
	for n, count := range counts {
		has[n] = count == len(words)
	}
	return has
}

// shortQuery is the most words for which the number matched outranks the score.
// In a longer query most words are incidental, and counting them ranks worse.
const shortQuery = 4

// rank returns a hit, unsorted, for each page that has any word, or with all set, every word.
func (r *ranker) rank(q query, text string, all bool) []Hit {
	n := r.snapshot.Len()
	scores := make([]float64, n)
	anywhere := make([]int32, n)
	together := make([]int32, n)
	inRegion := map[int32]map[int32]int32{}
	for _, w := range q.words {
		p := r.match(w, scores)
		for _, page := range p.pages {
			anywhere[page]++
			regions, partial := p.regions[page]
			if !partial {
				together[page]++
				continue
			}
			if inRegion[page] == nil {
				inRegion[page] = map[int32]int32{}
			}
			slices.Sort(regions)
			for _, region := range slices.Compact(regions) {
				inRegion[page][region]++
			}
		}
	}
	for page, counts := range inRegion {
		best := int32(0)
		for _, count := range counts {
			best = max(best, count)
		}
		together[page] += best
	}
	named := make([]int8, n)
	r.snapshot.Postings(terms.NameKey(text), nil, func(page int, t terms.Term) {
		// Titles that differ only in punctuation share a key; the very one comes first.
		named[page] = int8(t.Count)
		if strings.EqualFold(r.snapshot.Page(page).Title, text) {
			named[page] = terms.NamedByTitle + 1
		}
	})
	var hits []Hit
	for page, words := range anywhere {
		if named[page] == 0 && (words == 0 || all && int(words) < len(q.words)) {
			continue
		}
		hit := Hit{Page: page, Score: scores[page], nameMatch: named[page], wordsMatched: together[page]}
		if len(q.words) > shortQuery && int(hit.wordsMatched) < len(q.words) {
			hit.wordsMatched = 0
		}
		hits = append(hits, hit)
	}
	return hits
}
