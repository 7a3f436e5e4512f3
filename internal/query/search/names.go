package search

import (
	"slices"
	"strings"

	"wikitool/internal/page/terms"
)

// namedExactly returns the pages whose title, alias or file name is the whole text, and how strongly that names each.
func (ix *index) namedExactly(text string) map[int]int8 {
	named := map[int]int8{}
	if text == "" {
		return named
	}
	ix.snapshot.Postings(terms.NameKey(text), nil, func(page int, t terms.Term) {
		// Titles that differ only in punctuation share a key; the very one comes first.
		named[page] = int8(t.Count)
		if strings.EqualFold(ix.snapshot.Page(page).Title, text) {
			named[page] = terms.NamedByTitle + 1
		}
	})
	return named
}

// namedAmongWords returns the pages that have a name all of whose words are in a wording, as Kale
// does in "Kale sowing time". Each has the share of the wording's weight that its name takes up.
func (ix *index) namedAmongWords(w wording) map[int]float64 {
	bySpelling := map[string]term{}
	total := 0.0
	for _, word := range w.words {
		for _, t := range word.partTerms() {
			spellings := ix.find(t).spellings
			if t.prefix || len(spellings) == 0 {
				continue
			}
			total += ix.rarity(t)
			for _, spelling := range spellings {
				bySpelling[spelling] = t
			}
		}
	}
	named := map[int]float64{}
	for first := range bySpelling {
		ix.snapshot.Postings(terms.NamesFrom(first), nil, func(page int, t terms.Term) {
			if weight := ix.weighName(t.Key, bySpelling); weight > 0 {
				named[page] = max(named[page], weight/total)
			}
		})
	}
	return named
}

// weighName returns the weight of a name's words, or 0 if one that matters is not among the spellings.
func (ix *index) weighName(key string, bySpelling map[string]term) float64 {
	var counted []term
	weight := 0.0
	for word := range terms.NameWords(key) {
		t, ok := bySpelling[word]
		if !ok && !ix.stemmer.IsStop(word) {
			return 0
		}
		if ok && !slices.Contains(counted, t) {
			counted = append(counted, t)
			weight += ix.rarity(t)
		}
	}
	return weight
}

// headingShare returns how much of a heading is the query's words, or 0 unless it has every one of
// several. Such a query names the section, and must not lose to a page that is named by a part of it.
func (s *scorer) headingShare(heading string) float64 {
	if len(s.asked) < 2 {
		return 0
	}
	isAsked := func(n int) bool { return slices.Contains(s.asked, n) }
	var found []int
	matching := 0
	others := 0
	for _, token := range terms.Tokens(heading) {
		inToken := s.matcher.termsIn(token)
		found = append(found, inToken...)
		if slices.ContainsFunc(inToken, isAsked) {
			matching++
		} else if !s.stemmer.IsStop(terms.Fold(token)) {
			others++
		}
	}
	lacksOne := slices.ContainsFunc(s.asked, func(n int) bool { return !slices.Contains(found, n) })
	if lacksOne {
		return 0
	}
	return float64(matching) / float64(matching+others)
}
