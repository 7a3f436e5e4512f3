package search

import (
	"cmp"
	"context"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strings"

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
	// leastSimilarity is above what pages have in common that only share a subject or a template.
	leastSimilarity = 0.3
	// alikeNameBonus lets two pages of nearly one name pass on less text, as two writers' pages on one thing must.
	alikeNameBonus = 0.15
)

// Similar returns those of the accepted pages that are near duplicates of a document, each with a score of at most 1.
func Similar(ctx context.Context, s *corpus.Snapshot, doc *page.Document, accept func(page int) bool) (map[int]float64, error) {
	ix := newIndex(s)
	own := wordSetOf(doc.Page, doc.Text, ix.stemmer)
	var candidates []int
	for _, i := range ix.rankBySharedWords(own) {
		if s.Path(i) != doc.Path && accept(i) {
			candidates = append(candidates, i)
		}
		if len(candidates) == mostCompared {
			break
		}
	}
	reader := s.Reader(ctx)
	defer reader.Close()
	title := nameOf(doc.Title, ix.stemmer)
	scores := make([]float64, len(candidates))
	err := parallel.For(ctx, len(candidates), func(_, k int) {
		p, text := reader.Read(candidates[k])
		scores[k] = own.similarity(wordSetOf(p, text, ix.stemmer))
		if title.isLike(nameOf(p.Title, ix.stemmer)) {
			scores[k] += alikeNameBonus * (1 - scores[k])
		}
	})
	similar := map[int]float64{}
	for k, score := range scores {
		if score >= leastSimilarity {
			similar[candidates[k]] = score
		}
	}
	return similar, err
}

// wordSet is the distinct words of a page, less the stop words, and the distinct pairs of them that stand side by side.
type wordSet struct {
	words map[string]bool
	pairs map[[2]string]bool
	// length counts the words with their repeats.
	length int
}

// wordSetOf leaves out the frontmatter, which pages of one type share, and the list blocks, which nobody wrote.
func wordSetOf(p *page.Page, text string, stemmer terms.Stemmer) wordSet {
	set := wordSet{words: map[string]bool{}, pairs: map[[2]string]bool{}}
	previous := ""
	add := func(token string) {
		_, parts := terms.Split(token)
		for _, word := range parts {
			set.length++
			if stemmer.IsStop(word) {
				continue
			}
			set.words[word] = true
			if previous != "" {
				set.pairs[[2]string{previous, word}] = true
			}
			previous = word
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
	return set
}

// similarity is the mean of two measures. Words survive a rewording, and pairs tell a copy from a page on the same subject.
func (a wordSet) similarity(b wordSet) float64 {
	if len(a.pairs) == 0 && len(b.pairs) == 0 {
		return cosine(a.words, b.words)
	}
	return (cosine(a.words, b.words) + cosine(a.pairs, b.pairs)) / 2
}

// cosine is 1 for equal sets. Unlike Jaccard's measure, it stays high if one is a large part of the other.
func cosine[T comparable](a, b map[T]bool) float64 {
	if len(a) > len(b) {
		a, b = b, a
	}
	shared := 0
	for item := range a {
		if b[item] {
			shared++
		}
	}
	return float64(shared) / math.Sqrt(max(float64(len(a))*float64(len(b)), 1))
}

// rankBySharedWords returns the pages that have any of a sample of the words, first those with most of the rare ones.
func (ix *index) rankBySharedWords(set wordSet) []int {
	// A hash draws the sample evenly from a long page, and the same one each time.
	sample := slices.SortedFunc(maps.Keys(set.words), func(a, b string) int {
		return cmp.Or(cmp.Compare(crc32.ChecksumIEEE([]byte(a)), crc32.ChecksumIEEE([]byte(b))), strings.Compare(a, b))
	})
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
			scores[i] /= math.Sqrt(float64(max(ix.snapshot.Length(i), set.length, 1)))
			pages = append(pages, i)
		}
	}
	slices.SortFunc(pages, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	return pages
}
