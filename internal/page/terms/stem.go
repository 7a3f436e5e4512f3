package terms

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/turkish"
)

type language struct {
	stem func(*snowballstem.Env) bool
	// stop holds the words, folded, that say nothing about a query's subject.
	stop string
}

func languages() map[string]language {
	return map[string]language{
		"en": {
			stem: english.Stem,
			stop: " a about an and are as at be been but by can did do does for from had has have how i if in into is it its" +
				" me my no not of on or our should such than that the their then there these they this to was we were what when where" +
				" which who why will with you your ",
		},
		"de": {
			stem: germanStem,
			stop: " aber als am an auf aus bei das dem den der des die ein eine einen einer es fur ich im in ist mit nicht oder" +
				" sich sie sind und von was wie wir wo zu zum zur ",
		},
		"es": {stem: spanish.Stem, stop: " a al como con de del el en es la las lo los o para por que se un una y "},
		"fr": {stem: french.Stem, stop: " a au aux avec ce comment dans de des du en est et la le les ou par pour que qui sur un une "},
		"it": {stem: italian.Stem, stop: " a che come con da del della di e gli i il in la le lo per un una "},
		"nl": {stem: dutch.Stem, stop: " aan dat de die een en het hoe in is met op te van voor wat "},
		"pt": {stem: portuguese.Stem, stop: " a as com como da de do e em na no o os para por que um uma "},
		"ru": {stem: russian.Stem, stop: " в и из к как на не о по с что это "},
		"da": {stem: danish.Stem}, "fi": {stem: finnish.Stem}, "hu": {stem: hungarian.Stem}, "no": {stem: norwegian.Stem},
		"ro": {stem: romanian.Stem}, "sv": {stem: swedish.Stem}, "tr": {stem: turkish.Stem},
		// These are indexed by pairs of characters whatever the setting.
		"ja": {}, "ko": {}, "th": {}, "zh": {},
	}
}

// germanStem first merges ae, oe and ue with the umlauts, whose dots are already gone.
func germanStem(env *snowballstem.Env) bool {
	word := env.Current()
	for _, vowel := range [...]string{"a", "o", "u"} {
		word = strings.ReplaceAll(word, vowel+"e", vowel)
	}
	env.SetCurrent(word)
	return german.Stem(env)
}

// Languages returns the codes that a wiki may be configured with.
func Languages() []string { return slices.Sorted(maps.Keys(languages())) }

// Stemmer reduces words to their stems in a wiki's languages. It is safe for concurrent use.
type Stemmer struct{ languages []language }

// NewStemmer returns the stemmer for the given codes.
func NewStemmer(codes []string) Stemmer {
	var s Stemmer
	known := languages()
	for _, code := range codes {
		if l := known[code]; l.stem != nil {
			s.languages = append(s.languages, l)
		}
	}
	return s
}

// Stems returns the distinct stems of a folded word; there is at least one.
func (s Stemmer) Stems(word string) []string {
	if len(s.languages) == 0 || len(word) < 3 || strings.ContainsAny(word, "0123456789._#+-") {
		return []string{word}
	}
	var stems []string
	for _, l := range s.languages {
		env := snowballstem.NewEnv(word)
		l.stem(env)
		if stem := env.Current(); !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
	}
	return stems
}

// IsStop reports whether a folded word is too common to search for.
func (s Stemmer) IsStop(word string) bool {
	return slices.ContainsFunc(s.languages, func(l language) bool { return strings.Contains(l.stop, " "+word+" ") })
}

// trimStopWords drops those at the start of a Phrase, but never its last word.
func (s Stemmer) trimStopWords(phrase string) string {
	for {
		word, rest, _ := strings.Cut(phrase[1:], " ")
		if rest == "" || !s.IsStop(word) {
			return phrase
		}
		phrase = phrase[1+len(word):]
	}
}

// Key is how a word stands in the index: its stem, then the word itself. So one
// range of keys holds all the forms of a stem, and real spellings stay known.
func Key(stem, word string) string { return stem + "\x00" + word }

// SplitKey undoes Key.
func SplitKey(key string) (stem, word string) {
	stem, word, _ = strings.Cut(key, "\x00")
	return stem, word
}

const namePrefix = "\x01"

// NameKey is how a page's whole title, alias or file name stands in the index.
func NameKey(name string) string { return keyOfName(Phrase(name)) }

func keyOfName(phrase string) string { return Key(namePrefix+phrase, "") }

// NamesFrom returns the start of the keys of the names that open with a folded word.
func NamesFrom(word string) string { return namePrefix + " " + word + " " }

// NameWords yields the folded words of the name that a NameKey stands for.
func NameWords(key string) iter.Seq[string] {
	name, _ := SplitKey(strings.TrimPrefix(key, namePrefix))
	return strings.FieldsSeq(name)
}

// Keys that mark pages, so that a search need not read every page to find them.
const (
	// StatusKey is on the pages that are out of date. Its count is their page.Status.
	StatusKey = "\x02status\x00"
	// SuccessionKey is on the pages that name one which replaces them, or one which they replace.
	SuccessionKey = "\x02succession\x00"
)
