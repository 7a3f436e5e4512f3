package textdiff

import (
	"cmp"
	"hash/fnv"
	"slices"
)

// SameText is the least similarity at which a page or a section that has moved is still the same one. It is git's too.
const SameText = 0.5

// Fingerprint has a hash of each pair of neighbouring words in a text, sorted.
// Any two pages share many single words, and git's lines differ as soon as a paragraph is touched.
type Fingerprint []uint32

// FingerprintOf returns the fingerprint of a text.
func FingerprintOf(text string) Fingerprint {
	var pairs Fingerprint
	hash := fnv.New32a()
	previous := ""
	for word := range WordsOf(text) {
		hash.Reset()
		_, _ = hash.Write([]byte(previous + " " + word)) // a hash cannot fail
		pairs = append(pairs, hash.Sum32())
		previous = word
	}
	slices.Sort(pairs)
	return pairs
}

// Similarity returns the share of the longer text that both have.
func (f Fingerprint) Similarity(other Fingerprint) float64 {
	return float64(f.shared(other)) / float64(max(len(f), len(other), 1))
}

// overlap is like Similarity for texts of one length, and more lenient if one is a part of the other.
func (f Fingerprint) overlap(other Fingerprint) float64 {
	return float64(2*f.shared(other)) / float64(max(len(f)+len(other), 1))
}

func (f Fingerprint) shared(other Fingerprint) int {
	shared := 0
	for len(f) > 0 && len(other) > 0 {
		order := cmp.Compare(f[0], other[0])
		if order == 0 {
			shared++
		}
		if order <= 0 {
			f = f[1:]
		}
		if order >= 0 {
			other = other[1:]
		}
	}
	return shared
}
