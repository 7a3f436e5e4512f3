package merge

import "strings"

// narrow returns what stands in a place if one side is kept. A paragraph is often a single line,
// and a choice is only about its sentences in conflict. The edits to its other sentences merge.
func narrow(place Sides[string], keep Keep) string {
	whole := place.Mine
	if keep == KeepTheirs {
		whole = place.Theirs
	}
	shortest := min(len(place.Base), len(place.Mine), len(place.Theirs))
	if shortest == 0 || max(len(place.Base), len(place.Mine), len(place.Theirs)) > maxPassage {
		return whole
	}
	m := lineMerge{Sides: each(place, sentencesOf)}
	regions := regionsOf(lineEdits(m.Base, m.Mine), lineEdits(m.Base, m.Theirs), overlap)
	merged := m.combine(0, len(m.Base), regions, func(r region) pieces {
		if text, ok := m.byWord(r); ok {
			return pieces{{text: text}}
		}
		return pieces{m.conflict(r)}
	})
	// The last sentence has the line's end, and may be one that a side has deleted.
	if text := merged.text(keep); merged.hasConflict() && strings.HasSuffix(text, "\n") {
		return text
	}
	return whole
}

// sentencesOf returns a text with one sentence to a line, each with the space after it.
func sentencesOf(text string) lines {
	p := passageOf(text)
	var sentences lines
	start := 0
	for word := 1; word < len(p); word += 2 {
		endsSentence := strings.Contains("。！？", p[word]) || strings.Contains(".!?", p[word]) && p[word+1] != ""
		if endsSentence || word+2 == len(p) {
			sentences = append(sentences, line{text: p[start : word+2].text()})
			start = word + 2
		}
	}
	if start == 0 {
		return lines{{text: text}} // it has no words
	}
	return sentences
}
