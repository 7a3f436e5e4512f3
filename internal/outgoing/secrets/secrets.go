// Package secrets finds credentials by a list of exact patterns.
//
// [Find] serves the secrets gate, and [Mask] hides credentials in all that a review or a refusal
// shows. Both see through escapes, colour codes, markup and UTF-16. To add a kind, give it a row in
// patterns, and a sample in the test, which tries it in every context.
package secrets

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"sync"
)

// Window is the most bytes that one credential takes up.
const Window = 16 << 10

// Match is a credential in a text.
type Match struct {
	Kind string
	// At is where the match begins. Start and End enclose the secret itself.
	At, Start, End int
	Masked         string
	Fingerprint    string
	// Needle is text that a file has if the same credential is written there in the same way.
	Needle string

	// rank is the lower the plainer the view is, and the earlier the pattern.
	rank int
}

// Find returns the credentials in data, in order.
func Find(data []byte) []Match {
	var found []Match
	for n, v := range viewsOf(data) {
		for _, m := range findIn(v.text) {
			m.rank += n * len(patterns())
			m.At, _ = v.source(m.At)
			m.Start, _ = v.source(m.Start)
			_, m.End = v.source(m.End - 1)
			if written := data[m.Start:m.End]; !bytes.ContainsAny(written, "\x00\n") && m.Kind != privateKey {
				m.Needle = string(written)
			}
			found = append(found, m)
		}
	}
	return withoutRepeats(found)
}

// withoutRepeats joins the matches that are one credential, as several views or patterns have seen it.
func withoutRepeats(found []Match) []Match {
	slices.SortFunc(found, func(a, b Match) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), a.Start-b.Start) })
	var distinct []Match
	for _, m := range found {
		last := len(distinct) - 1
		if last < 0 || distinct[last].Kind != m.Kind || distinct[last].End <= m.Start {
			distinct = append(distinct, m)
			continue
		}
		earlier := distinct[last]
		if m.rank < earlier.rank {
			distinct[last] = m
		}
		distinct[last].Start = earlier.Start
		distinct[last].End = max(earlier.End, m.End)
	}
	slices.SortStableFunc(distinct, func(a, b Match) int { return a.At - b.At })
	return distinct
}

// cue is a text to search for, with the index of its pattern.
type cue struct {
	text    []byte
	pattern int
}

// cueIndex lets one pass over a text find all cues. Groups has those that begin alike, and groupOf the
// number of that group for each pair of bytes. The first group is empty.
type cueIndex struct {
	groupOf [256][256]uint8
	groups  [][]cue
}

var cues = sync.OnceValue(func() *cueIndex {
	index := &cueIndex{groups: make([][]cue, 1)}
	for n, p := range patterns() {
		for _, text := range p.cues {
			group := &index.groupOf[text[0]][text[1]]
			if *group == 0 {
				*group = uint8(len(index.groups))
				index.groups = append(index.groups, nil)
			}
			index.groups[*group] = append(index.groups[*group], cue{text: []byte(text), pattern: n})
		}
	}
	return index
})

func findIn(text []byte) []Match {
	index := cues()
	all := patterns()
	var found []Match
	// matchedUpTo has, for each pattern, the end of its last match.
	matchedUpTo := map[int]int{}
	for at := 0; at+1 < len(text); at++ {
		group := index.groupOf[text[at]][text[at+1]]
		if group == 0 {
			continue
		}
		for _, c := range index.groups[group] {
			if !bytes.HasPrefix(text[at:], c.text) || at < matchedUpTo[c.pattern] {
				continue
			}
			if m, ok := all[c.pattern].match(text, at); ok {
				m.rank = c.pattern
				found = append(found, m)
				matchedUpTo[c.pattern] = m.End
			}
		}
	}
	return found
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// match tries the pattern at one of its cues.
func (p *pattern) match(text []byte, cue int) (Match, bool) {
	// A token's prefix starts a word: "task-..." is no key.
	followsLetter := cue > 0 && isAlphanumeric(text[cue]) && isAlphanumeric(text[cue-1])
	if followsLetter && !p.midWord && !endsInEscape(text[:cue]) {
		return Match{}, false
	}
	from := max(cue-p.before, 0)
	window := text[from:min(from+p.longest, len(text))]
	if p.kind == urlPassword && bytes.IndexByte(window[:min(len(window), 300)], '@') < 0 {
		return Match{}, false
	}
	span := p.compile().FindSubmatchIndex(window)
	if span == nil {
		return Match{}, false
	}
	const context = 512
	c := candidate{
		value:  string(window[span[2]:span[3]]),
		whole:  string(window[span[0]:span[1]]),
		around: text[max(from-context, 0):min(from+span[1]+context, len(text))],
	}
	if p.accepts != nil && !p.accepts(c) {
		return Match{}, false
	}
	m, ok := describe(p.kind, c)
	m.At = from + span[0]
	m.Start = from + span[2]
	m.End = from + span[3]
	return m, ok
}

// describe returns all of a match but its place. It reports false for a sample.
func describe(kind string, c candidate) (Match, bool) {
	m := Match{Kind: kind, Needle: c.value, Masked: "****"}
	identity := c.value
	switch kind {
	case privateKey:
		identity = strings.Join(strings.Fields(strings.NewReplacer(`\n`, " ", `\r`, " ", ">", " ").Replace(c.value)), "")
		m.Needle = "PRIVATE KEY"
		if len(identity) < 40 {
			return Match{}, false
		}
	case urlPassword:
		identity = c.whole
	default:
		if isSample(c.value) {
			return Match{}, false
		}
		m.Masked = c.value[:min(len(c.value)/5, 4)] + "****"
	}
	sum := sha256.Sum256([]byte(kind + "\x00" + identity))
	m.Fingerprint = hex.EncodeToString(sum[:8])
	return m, true
}

// Mask returns text with each credential masked. It keeps the number of lines.
func Mask[S ~string](text S) S {
	found := Find([]byte(text))
	if len(found) == 0 {
		return text
	}
	slices.SortStableFunc(found, func(a, b Match) int { return a.Start - b.Start })
	var b strings.Builder
	done := 0
	for _, m := range found {
		if m.Start >= done {
			b.WriteString(string(text[done:m.Start]) + m.Masked)
			done = m.Start
		}
		if m.End > done {
			b.WriteString(strings.Repeat("\n", strings.Count(string(text[done:m.End]), "\n")))
			done = m.End
		}
	}
	return S(b.String()) + text[done:]
}
