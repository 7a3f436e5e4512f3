package terms

import (
	"strings"
	"sync"
)

// Word is one of the words that a token stands for, by its number in a Vocabulary, with how it stands in its text.
type Word uint32

// The flags of a Word.
const (
	// SameToken marks each word of a token but the first.
	SameToken Word = 1 << iota
	// StopToken marks the first word of a token that is a stop word.
	StopToken
	// InLinkTarget marks the first word of a token that no reader sees.
	InLinkTarget
	flagBits = iota
)

// Number returns the word without its flags. It is 0 for a token that stands for no word.
func (w Word) Number() uint32 { return uint32(w >> flagBits) }

// Vocabulary numbers words, so that a text need be taken apart only once. It is safe for concurrent use.
type Vocabulary struct {
	mu      sync.RWMutex
	numbers map[string]uint32
	// settled is how many it had when all were in use.
	settled int
}

// NewVocabulary returns an empty one.
func NewVocabulary() *Vocabulary { return &Vocabulary{numbers: map[string]uint32{}} }

// Find returns a word's number, if any text has had it.
func (v *Vocabulary) Find(spelling string) (number uint32, ok bool) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	number, ok = v.numbers[spelling]
	return number, ok
}

// Settle notes that every word so far is in use.
func (v *Vocabulary) Settle() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.settled = len(v.numbers)
}

// IsOvergrown reports whether so many words have come since Settle that many may be of texts which are gone.
func (v *Vocabulary) IsOvergrown() bool {
	const few = 20000
	v.mu.RLock()
	defer v.mu.RUnlock()
	return len(v.numbers)-v.settled > max(v.settled/4, few)
}

func (v *Vocabulary) add(spelling string) uint32 {
	v.mu.Lock()
	defer v.mu.Unlock()
	number, ok := v.numbers[spelling]
	if !ok {
		number = uint32(len(v.numbers) + 1)
		v.numbers[strings.Clone(spelling)] = number
	}
	return number
}

// Encoder turns texts into words. It is not safe for concurrent use.
type Encoder struct {
	vocabulary *Vocabulary
	stemmer    Stemmer
	byToken    map[string][]Word
}

// NewEncoder returns an encoder that adds to v, and takes its stop words from s.
func NewEncoder(v *Vocabulary, s Stemmer) *Encoder {
	return &Encoder{vocabulary: v, stemmer: s, byToken: map[string][]Word{}}
}

// Append adds the words of a text to a list.
func (e *Encoder) Append(words []Word, text string) []Word {
	for token, inLinkTarget := range TokensWithLinks(text) {
		first := len(words)
		words = append(words, e.wordsOf(token)...)
		if inLinkTarget {
			words[first] |= InLinkTarget
		}
	}
	return words
}

func (e *Encoder) wordsOf(token string) []Word {
	if words, ok := e.byToken[token]; ok {
		return words
	}
	spellings := Words(token)
	words := make([]Word, max(len(spellings), 1))
	for i, spelling := range spellings {
		words[i] = Word(e.vocabulary.add(spelling))<<flagBits | SameToken
	}
	words[0] &^= SameToken
	if e.stemmer.IsStop(strings.ToLower(token)) {
		words[0] |= StopToken
	}
	if len(e.byToken) > remembered {
		clear(e.byToken)
	}
	e.byToken[token] = words
	return words
}
