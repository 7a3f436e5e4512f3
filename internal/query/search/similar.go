package search

import (
	"cmp"
	"context"
	"hash/fnv"
	"maps"
	"math"
	"math/bits"
	"slices"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/page/terms"
	"wikitool/internal/parallel"
)

// How near duplicates are found. docs/upkeep.md gives the rules in words.
const (
	// mostCompared is how many pages are read and compared, once the index has named the likeliest.
	mostCompared = 50
	// mostLookedUp is how many of a page's words the index is asked for.
	mostLookedUp = 200
	// leastSimilarity is the least that is listed. Pages that only share a subject or a template have less.
	leastSimilarity = 0.25
	// fewPages is how many of the compared pages may have a word before it counts for less, as a part of their template.
	fewPages = 3
	// alikeNameBonus lets two pages of nearly one name pass on less text, as two writers' pages on one thing must.
	alikeNameBonus = 0.15
)

// Similar returns those of the accepted pages that are near duplicates of a document, each with a score of at most 1.
func Similar(ctx context.Context, s *corpus.Snapshot, doc *page.Document, accept func(page int) bool) (map[int]float64, error) {
	ix := newIndex(s)
	words := map[string]bool{}
	own := wordSetOf(doc.Page, doc.Text, ix.stemmer, func(word string) { words[word] = true })
	var candidates []int
	for _, i := range ix.rankBySharedWords(words, own.length) {
		if s.Path(i) != doc.Path && accept(i) {
			candidates = append(candidates, i)
		}
		if len(candidates) == mostCompared {
			break
		}
	}
	reader := s.Reader(ctx)
	defer reader.Close()
	sets := make([]wordSet, len(candidates))
	err := parallel.For(ctx, len(candidates), func(_, k int) {
		p, text := reader.Read(candidates[k])
		sets[k] = wordSetOf(p, text, ix.stemmer, func(string) {})
	})
	weights := weightsAmong(sets)
	title := nameOf(doc.Title, ix.stemmer)
	similar := map[int]float64{}
	for k, i := range candidates {
		score := weights.similarity(own, sets[k])
		if title.isLike(nameOf(s.Head(i).Title, ix.stemmer)) {
			score += alikeNameBonus * (1 - score)
		}
		if score >= leastSimilarity {
			similar[i] = score
		}
	}
	return similar, err
}

// wordSet is the words of a page, less the stop words, and the pairs of them that stand side by side.
// Both are sorted hashes, without repeats.
type wordSet struct {
	words, pairs []uint64
	// length counts the words with their repeats.
	length int
}

// wordSetOf leaves out the frontmatter, which pages of one type share, and the list blocks, which nobody wrote.
// It hands each word that it takes to see.
func wordSetOf(p *page.Page, text string, stemmer terms.Stemmer, see func(word string)) wordSet {
	var set wordSet
	add := func(token string) {
		_, parts := terms.Split(token)
		for _, word := range parts {
			set.length++
			if stemmer.IsStop(word) {
				continue
			}
			see(word)
			hash := hashOf(word)
			if last := len(set.words) - 1; last >= 0 {
				set.pairs = append(set.pairs, bits.RotateLeft64(set.words[last], 1)^hash)
			}
			set.words = append(set.words, hash)
		}
	}
	body := min(p.Body, len(text))
	for offset, token := range terms.Tokens(text[body:]) {
		if !p.InListBlock(body + offset) {
			add(token)
		}
	}
	if set.length == 0 {
		// A stub has only its name to be known by.
		for _, token := range terms.Tokens(p.Title) {
			add(token)
		}
	}
	slices.Sort(set.words)
	slices.Sort(set.pairs)
	return wordSet{words: slices.Compact(set.words), pairs: slices.Compact(set.pairs), length: set.length}
}

func hashOf(word string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(word)) // a hash takes everything
	return h.Sum64()
}

// weights holds, for each word or pair, how many of the compared pages have it.
type weights map[uint64]int32

func weightsAmong(sets []wordSet) weights {
	w := weights{}
	for _, set := range sets {
		for _, hash := range slices.Concat(set.words, set.pairs) {
			w[hash]++
		}
	}
	return w
}

func (w weights) of(hash uint64) float64 { return fewPages / float64(max(w[hash], fewPages)) }

// similarity is the mean of two measures. Words survive a rewording, and pairs tell a copy from a page on the same subject.
func (w weights) similarity(a, b wordSet) float64 {
	if len(a.pairs) == 0 && len(b.pairs) == 0 {
		return w.cosine(a.words, b.words)
	}
	return (w.cosine(a.words, b.words) + w.cosine(a.pairs, b.pairs)) / 2
}

// cosine is 1 for equal sets. Unlike Jaccard's measure, it stays high if one is a large part of the other.
func (w weights) cosine(a, b []uint64) float64 {
	var inA, inB, inBoth float64
	for _, hash := range a {
		inA += w.of(hash)
	}
	for _, hash := range b {
		weight := w.of(hash)
		inB += weight
		if _, isShared := slices.BinarySearch(a, hash); isShared {
			inBoth += weight
		}
	}
	if inBoth == 0 {
		return 0
	}
	return inBoth / math.Sqrt(inA*inB)
}

// rankBySharedWords returns the pages that have any of a sample of the words, first those with most of the rare ones.
func (ix *index) rankBySharedWords(words map[string]bool, length int) []int {
	// The hash draws the sample evenly from a long page, and the same one each time.
	sample := slices.SortedFunc(maps.Keys(words), func(a, b string) int { return cmp.Compare(hashOf(a), hashOf(b)) })
	scores := make([]float64, ix.snapshot.Len())
	for _, word := range sample[:min(len(sample), mostLookedUp)] {
		t := term{text: word}
		rarity := ix.rarity(t)
		for _, n := range ix.find(t).pages {
			scores[n] += rarity
		}
	}
	var pages []int
	for i := range scores {
		if scores[i] > 0 {
			// A long page has many words by chance.
			scores[i] /= math.Sqrt(float64(max(ix.snapshot.Length(i), length, 1)))
			pages = append(pages, i)
		}
	}
	slices.SortFunc(pages, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	return pages
}
