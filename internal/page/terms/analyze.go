package terms

import (
	"cmp"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/fields"
)

// How many times a word counts in each place. Headings are also part of the body.
const (
	weightName    = 3
	weightSummary = 2
	weightTag     = 2
	weightHeading = 1
	weightPath    = 1
	weightBody    = 1
)

// The counts under a NameKey, by how strongly the name stands for the page.
const (
	// NamedInPart is that of a name without the stop words that it opens with.
	NamedInPart = iota
	NamedByFile
	NamedByAlias
	NamedByTitle
)

// A page of more than longPage words is also indexed by region: a section, or
// regionWords words of a longer one.
const (
	longPage    = 5000
	regionWords = 400
)

// Term is a key's weighted count in one page.
type Term struct {
	Key   string
	Count int
	// Regions lists where a long page has the term. It is empty for a short
	// page, and for a term that describes the whole page, as its title's do.
	Regions []int32
}

// Analyzer counts the terms of pages. It remembers tokens between pages, and
// is not safe for concurrent use.
type Analyzer struct {
	stemmer Stemmer
	byToken map[string][]int32
	byWord  map[string][]int32
	tallies []tally
	touched []int32
	length  int
	// batches holds the counts so far of a page with very many different words.
	batches [][]Term
}

type tally struct {
	Term
	everywhere bool
}

// NewAnalyzer returns an analyzer that stems with s.
func NewAnalyzer(s Stemmer) *Analyzer {
	return &Analyzer{
		stemmer: s,
		byToken: make(map[string][]int32, 4096),
		byWord:  make(map[string][]int32, 4096),
		tallies: make([]tally, 0, 4096),
	}
}

const wholePage = -1

// remembered bounds an analyzer's memory. Most words of a large wiki come only once.
const remembered = 20000

// batchSize does the same within one page.
const batchSize = 100000

// Analyze returns the terms of a page, and its weighted length in tokens.
func (a *Analyzer) Analyze(p *page.Page, text string) (terms []Term, length int) {
	if len(a.tallies) > remembered {
		a.forget()
	}
	a.length = 0
	a.add(p.Title, weightName)
	a.add(strings.Join(p.Aliases, " "), weightName)
	a.add(p.Summary, weightSummary)
	a.add(strings.Join(p.Tags, " "), weightTag)
	a.add(string(p.Path.Dir())+" "+page.Name(p.Path), weightPath)
	if p.Fields.Kind != fields.Map {
		a.add(text[:p.Body], weightBody)
	}
	for _, field := range p.Fields.Items {
		if field.Text == "" || field.Text != p.Title && field.Text != p.Summary {
			a.add(strings.Join(field.Strings(), " "), weightBody)
		}
	}
	a.addBody(p, text)

	terms = a.take(len(p.Aliases) + 2)
	if a.batches != nil {
		terms = join(append(a.batches, terms), len(p.Aliases)+2)
		a.batches = nil
	}
	for key, strength := range a.names(p) {
		terms = append(terms, Term{Key: key, Count: strength})
	}
	if p.Status != page.Current {
		terms = append(terms, Term{Key: StatusKey, Count: int(p.Status)})
	}
	if len(p.Successors())+len(p.Predecessors()) > 0 {
		terms = append(terms, Term{Key: SuccessionKey, Count: 1})
	}
	return terms, a.length
}

// names returns the keys of a page's names, each with its strength.
func (a *Analyzer) names(p *page.Page) map[string]int {
	named := map[string]int{}
	add := func(name string, strength int) {
		phrase := Phrase(name)
		named[keyOfName(phrase)] = strength
		// "The winter garden" must be found from "winter", since no query is looked up by its stop words.
		shorter := keyOfName(a.stemmer.trimStopWords(phrase))
		named[shorter] = max(named[shorter], NamedInPart)
	}
	add(page.Name(p.Path), NamedByFile)
	if name := p.DeclaredName(); name != "" {
		add(name, NamedByFile)
	}
	for _, alias := range p.Aliases {
		add(alias, NamedByAlias)
	}
	add(p.Title, NamedByTitle)
	return named
}

func (a *Analyzer) forget() {
	clear(a.byToken)
	clear(a.byWord)
	a.tallies = a.tallies[:0]
}

// take returns what has been counted, with room for more, and starts again from nothing.
func (a *Analyzer) take(room int) []Term {
	terms := make([]Term, len(a.touched), len(a.touched)+room)
	for i, id := range a.touched {
		t := &a.tallies[id]
		terms[i] = t.Term
		*t = tally{Term: Term{Key: t.Key}}
	}
	a.touched = a.touched[:0]
	return terms
}

// join adds up the batches of one page.
func join(batches [][]Term, room int) []Term {
	for _, batch := range batches {
		room += len(batch)
	}
	all := make([]Term, 0, room)
	for _, batch := range batches {
		all = append(all, batch...)
	}
	// A term with no regions describes the whole page, and so goes first.
	first := func(t Term) int32 {
		if len(t.Regions) == 0 {
			return wholePage
		}
		return t.Regions[0]
	}
	slices.SortFunc(all, func(a, b Term) int { return cmp.Or(strings.Compare(a.Key, b.Key), cmp.Compare(first(a), first(b))) })
	joined := all[:0]
	for _, t := range all {
		if len(joined) == 0 || joined[len(joined)-1].Key != t.Key {
			joined = append(joined, t)
			continue
		}
		known := &joined[len(joined)-1]
		known.Count += t.Count
		if len(known.Regions) > 0 {
			known.Regions = slices.Compact(append(known.Regions, t.Regions...))
		}
	}
	return joined
}

func (a *Analyzer) addBody(p *page.Page, text string) {
	if p.Words <= longPage {
		a.add(text[p.Body:], weightBody)
		for _, s := range p.Sections {
			if s.Title != p.Title {
				a.add(s.Title, weightHeading)
			}
		}
		return
	}
	region := int32(0)
	words := 0
	next := 0
	for at, token := range Tokens(text[p.Body:]) {
		for ; next < len(p.Sections) && p.Sections[next].Start <= p.Body+at; next++ {
			words = regionWords
		}
		words++
		if words > regionWords {
			region++
			words = 1
		}
		weight := weightBody
		if next > 0 && p.Body+at < p.Sections[next-1].Body {
			weight += weightHeading
		}
		a.count(token, weight, region)
	}
}

func (a *Analyzer) add(text string, weight int) {
	for _, token := range Tokens(text) {
		a.count(token, weight, wholePage)
	}
}

func (a *Analyzer) count(token string, weight int, region int32) {
	ids, ok := a.byToken[token]
	if !ok {
		if len(a.touched) > batchSize {
			a.batches = append(a.batches, a.take(0))
			a.forget()
		}
		ids = a.learn(token)
	}
	a.length += weight
	for _, id := range ids {
		t := &a.tallies[id]
		if t.Count == 0 {
			a.touched = append(a.touched, id)
		}
		t.Count += weight
		if region == wholePage {
			t.everywhere = true
		} else if n := len(t.Regions); !t.everywhere && (n == 0 || t.Regions[n-1] != region) {
			t.Regions = append(t.Regions, region)
		}
	}
}

func (a *Analyzer) learn(token string) []int32 {
	// The copy keeps the page's text from living as long as the analyzer.
	token = strings.Clone(token)
	var ids []int32
	words := Words(token)
	for _, word := range words {
		known, ok := a.byWord[word]
		if !ok {
			for _, stem := range a.stemmer.Stems(word) {
				known = append(known, int32(len(a.tallies)))
				a.tallies = append(a.tallies, tally{Term: Term{Key: Key(stem, word)}})
			}
			a.byWord[word] = known
		}
		if len(words) == 1 {
			ids = known
		} else {
			ids = append(ids, known...)
		}
	}
	if IsUnspaced(token) {
		// Such a run is a whole clause, which will not come again.
		a.length += len(ids) / 4
	} else {
		a.byToken[token] = ids
	}
	return ids
}
