package page

import "strings"

// ScanConflicts records the markers of an unfinished merge. A line of seven "="
// alone is a heading's underline, and markers in code are examples.
func (p *Page) ScanConflicts(text string, inCode func(offset int) bool) {
	if !strings.Contains(text, "<<<<<<<") && !strings.Contains(text, ">>>>>>>") {
		return
	}
	offset := 0
	n := 0
	open := false
	for line := range strings.Lines(text) {
		n++
		marker, _, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		if (marker == "<<<<<<<" || marker == ">>>>>>>" && !open) && !inCode(offset) {
			p.Problems = append(p.Problems, Problem{
				Rule: "conflict-markers", Line: n, Column: 1,
				Message: "a merge conflict was left here; keep the right text and delete the marker lines",
			})
			open = marker == "<<<<<<<"
		} else if marker == ">>>>>>>" {
			open = false
		}
		offset += len(line)
	}
}

// SilenceWord starts a comment that silences findings.
const SilenceWord = "wikitool-ignore"

// AddSilence records comment, the text inside a comment's marks, if it
// silences findings. One that is alone on its line applies to the next.
func (p *Page) AddSilence(comment string, line int, alone bool) {
	comment, _, _ = strings.Cut(comment, " -- ")
	words := strings.FieldsFunc(comment, func(r rune) bool { return strings.ContainsRune(" \t\r\n,:", r) })
	if len(words) == 0 || words[0] != SilenceWord {
		return
	}
	if alone {
		line++
	}
	if len(words) == 1 {
		words = append(words, "")
	}
	for _, rule := range words[1:] {
		p.Silences = append(p.Silences, Silence{Line: line, Rule: rule})
	}
}

// CheckFactLimit reports whether p has more facts than the limit, and if so records that the parser stops near a line.
func (p *Page) CheckFactLimit(line int) bool {
	if len(p.Sections)+len(p.IDs)+len(p.Refs)+len(p.Blocks)+len(p.Problems)+len(p.Tags)+len(p.Comments) <= maxFacts {
		return false
	}
	p.Unreadable = TooManyFacts
	p.Problems = append(p.Problems, Problem{Rule: "encoding", Line: line, Column: 1, Message: TooManyFacts + "; split the page"})
	return true
}

// TooManyFacts is why a page that is over that limit is not read in full.
const TooManyFacts = "it passes the limit of 500,000 headings, links, anchors and blocks, and the rest is only searched as text"
