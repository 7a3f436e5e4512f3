package search

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"wikitool/internal/corpus"
	"wikitool/internal/page/terms"
	"wikitool/internal/parallel"
	"wikitool/internal/text/near"
)

// Names finds the pages whose names are nearly the same as another.
type Names struct {
	stemmer terms.Stemmer
	byPage  [][]name
}

// NamesIn prepares the names of a snapshot's pages.
func NamesIn(ctx context.Context, s *corpus.Snapshot) (*Names, error) {
	n := &Names{stemmer: terms.NewStemmer(s.Config.Languages), byPage: make([][]name, s.Len())}
	return n, parallel.For(ctx, s.Len(), func(_, i int) {
		for _, text := range s.Head(i).Names() {
			n.byPage[i] = append(n.byPage[i], nameOf(text, n.stemmer))
		}
	})
}

// Like returns, in order, the pages that have a name like one of some others.
func (n *Names) Like(others ...string) []int {
	var pages []int
	for _, text := range others {
		other := nameOf(text, n.stemmer)
		for i, names := range n.byPage {
			if slices.ContainsFunc(names, other.isLike) {
				pages = append(pages, i)
			}
		}
	}
	slices.Sort(pages)
	return slices.Compact(pages)
}

// name is a page's, in the forms in which it is compared.
type name struct {
	// letters has no spaces or signs, and stems is sorted and has no stop words.
	letters, stems string
	// serials are its numbers and lone letters, which tell the parts of a series apart.
	serials string
}

func nameOf(text string, stemmer terms.Stemmer) name {
	words := strings.Fields(terms.Phrase(text))
	var stems, serials []string
	for i, word := range words {
		// An "a" that opens a name is the article.
		if strings.ContainsFunc(word, unicode.IsDigit) || len(word) == 1 && (i > 0 || word != "a") {
			serials = append(serials, word)
		} else if !stemmer.IsStop(word) {
			stems = append(stems, stemmer.Stems(word)[0])
		}
	}
	slices.Sort(stems)
	return name{letters: strings.Join(words, ""), stems: strings.Join(stems, " "), serials: strings.Join(serials, " ")}
}

// isLike reports whether two names have the same words in any order and form, or differ only by a typo.
func (a name) isLike(b name) bool {
	return a.serials == b.serials && (a.stems != "" && a.stems == b.stems || near.IsTypo(a.letters, b.letters))
}
