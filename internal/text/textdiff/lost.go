package textdiff

import (
	"hash/maphash"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Replacement is some text, and that which takes its place. Either may be empty.
type Replacement struct{ Removed, Added string }

// Replacements returns what differs between two versions of a file. That is by word, and for a very long text by line, which takes less memory.
func Replacements(v Versions) []Replacement {
	const longest = 2 << 20
	switch {
	case v.Old == "" || v.New == "":
		return []Replacement{{Removed: v.Old, Added: v.New}}
	case len(v.Old)+len(v.New) > longest:
		return changedLines(v.Old, v.New)
	}
	var replacements []Replacement
	for _, e := range ReviseOne(v).Edits {
		replacements = append(replacements, Replacement{Removed: e.Removed, Added: e.Added})
	}
	return replacements
}

func changedLines(old, new string) []Replacement {
	a := slices.Collect(strings.Lines(old))
	b := slices.Collect(strings.Lines(new))
	var replacements []Replacement
	for _, block := range Compare(a, b) {
		replacements = append(replacements, Replacement{Removed: strings.Join(a[block.A0:block.A1], ""), Added: strings.Join(b[block.B0:block.B1], "")})
	}
	return replacements
}

// Size returns how many bytes change. A small edit to a very long line is small.
func (r Replacement) Size() int {
	shorter := min(len(r.Removed), len(r.Added))
	head := 0
	for head < shorter && r.Removed[head] == r.Added[head] {
		head++
	}
	tail := 0
	for head+tail < shorter && r.Removed[len(r.Removed)-1-tail] == r.Added[len(r.Added)-1-tail] {
		tail++
	}
	return max(len(r.Removed), len(r.Added)) - head - tail
}

// Additions is all the text that a change adds, in which removed words may turn up again.
//
// A word has not turned up just because some new sentence has it too, as any long text has "the" and
// "of". It must come with two of its neighbours, or with the rest of its line in any order.
type Additions struct {
	// unclaimed counts the words that no removed word has been taken for yet.
	unclaimed map[uint64]int
	// contexts has the phrases and the lines, sorted.
	contexts []uint64
}

// NewAdditions indexes the added texts.
func NewAdditions(texts []string) *Additions {
	a := &Additions{unclaimed: map[uint64]int{}}
	for _, text := range texts {
		var words []uint64
		for line := range strings.Lines(text) {
			own := wordHashes(line)
			words = append(words, own...)
			a.contexts = append(a.contexts, inAnyOrder(own))
		}
		for _, word := range words {
			a.unclaimed[word]++
		}
		a.contexts = append(a.contexts, phrasesOf(words)...)
	}
	slices.Sort(a.contexts)
	return a
}

// Claim looks for the words of a removed text among the additions, and returns how many are lost.
// An added word makes up for one removed word only, in this call or a later one.
func (a *Additions) Claim(removed string) (lost int) { return a.claim(removed, nil) }

// ClaimFile is like Claim, for all the replacements in one file. A word that the
// same file gains needs no neighbours, since that is how a rephrased page keeps its words.
func (a *Additions) ClaimFile(replacements []Replacement) (lost int) {
	gained := map[uint64]int{}
	for _, r := range replacements {
		for _, word := range wordHashes(r.Added) {
			gained[word]++
		}
	}
	for _, r := range replacements {
		lost += a.claim(r.Removed, gained)
	}
	return lost
}

// claim also takes the words that are counted in nearby, whatever their context.
func (a *Additions) claim(removed string, nearby map[uint64]int) (lost int) {
	has := func(context uint64) bool {
		_, found := slices.BinarySearch(a.contexts, context)
		return found
	}
	var words []uint64
	var inContext []bool
	for line := range strings.Lines(removed) {
		own := wordHashes(line)
		words = append(words, own...)
		inContext = append(inContext, slices.Repeat([]bool{has(inAnyOrder(own))}, len(own))...)
	}
	for i, phrase := range phrasesOf(words) {
		if has(phrase) {
			copy(inContext[i:], []bool{true, true, true})
		}
	}
	for i, word := range words {
		if (inContext[i] || nearby[word] > 0) && a.unclaimed[word] > 0 {
			if nearby[word] > 0 {
				nearby[word]--
			}
			a.unclaimed[word]--
		} else {
			lost++
		}
	}
	return lost
}

// WordCount counts the words of a text as Claim does.
func WordCount(text string) int {
	count := 0
	for range countedWords(text) {
		count++
	}
	return count
}

func wordHashes(text string) []uint64 {
	var hashes []uint64
	for word := range countedWords(text) {
		hashes = append(hashes, maphash.String(lineSeed(), word))
	}
	return hashes
}

// phrasesOf returns a hash for each three words in a row.
func phrasesOf(words []uint64) []uint64 {
	phrases := make([]uint64, max(len(words)-2, 0))
	for i := range phrases {
		phrases[i] = maphash.Comparable(lineSeed(), [3]uint64(words[i:]))
	}
	return phrases
}

func inAnyOrder(words []uint64) (sum uint64) {
	for _, word := range words {
		sum += word
	}
	return sum
}

// countedWords is WordsOf without the targets of links, which change when a page is renamed.
func countedWords(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			var prose string
			prose, text = cutAtLinkTarget(text)
			for word := range WordsOf(prose) {
				for word != "" {
					size := firstWordSize(word)
					if !yield(word[:size]) {
						return
					}
					word = word[size:]
				}
			}
		}
	}
}

// firstWordSize divides the phrases of scripts that have neither spaces nor a character for each word, by a word's usual length.
func firstWordSize(word string) int {
	const usualWord = 5 * len("ก")
	first, _ := utf8.DecodeRuneInString(word)
	if first >= utf8.RuneSelf && unicode.In(first, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar) {
		return min(usualWord, len(word))
	}
	return len(word)
}

// cutAtLinkTarget returns the text before the first link's target, and that after it.
func cutAtLinkTarget(text string) (before, after string) {
	const longestTarget = 300
	for at := 0; at+1 < len(text); at++ {
		var closers string
		switch text[at : at+2] {
		case "[[":
			closers = "|]\n"
		case "](":
			closers = ")\n"
		default:
			continue
		}
		size := strings.IndexAny(text[at+2:min(at+longestTarget, len(text))], closers)
		if end := at + 2 + size; size >= 0 && text[end] != '\n' {
			return text[:at], text[end:]
		}
	}
	return text, ""
}
