package merge

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// bothAdditions keeps what both sides have added in one place, each whole.
func (m lineMerge) bothAdditions(r region) piece {
	v := cut(m.Sides, r)
	texts := each(v, lines.text)
	switch {
	case strings.HasPrefix(texts.Mine, texts.Theirs):
		return piece{text: texts.Mine}
	case strings.HasPrefix(texts.Theirs, texts.Mine):
		return piece{text: texts.Theirs}
	}
	theirNames := v.Theirs.definedNames()
	for name := range v.Mine.definedNames() {
		if theirNames[name] > 0 {
			return m.conflict(r)
		}
	}
	return piece{text: m.both(r)}
}

// both returns their version of a region and then mine, since theirs was published first,
// unless the other order does less harm.
func (m lineMerge) both(r region) string {
	v := cut(m.Sides, r)
	first := v.Theirs
	second := v.Mine
	startsBlock := r.from == 0 || m.Base[r.from-1].isBlank() && !m.Base[r.from-1].isCode
	if cutsOff(first, second, startsBlock) > cutsOff(second, first, startsBlock) {
		first, second = second, first
	}
	if startsBlock {
		return joinBlocks(first.text(), second.text())
	}
	return first.text() + second.text()
}

// loss is what an addition would be parted from, if another stood before it. A greater one is worse.
type loss int

const (
	losesNothing loss = iota
	// losesBlock is a row that would leave its table, or a line its paragraph or its list.
	losesBlock
	// losesParent is a nested item that would land under another.
	losesParent
	// losesSection is text that would land under another heading, and losesAll has nothing else.
	losesSection
	losesAll
)

// cutsOff returns what the second of two additions loses by coming after the first.
func cutsOff(first, second lines, startsBlock bool) loss {
	opening := slices.IndexFunc(second, func(l line) bool { return !l.isBlank() })
	if opening < 0 || second[opening].isHeading {
		return losesNothing
	}
	isFurtherLeft := func(l line) bool { return !l.isBlank() && l.indent() < second[opening].indent() }
	switch {
	case first.opensSection() || first.hasHeading() && !second.hasHeading():
		return losesAll
	case first.hasHeading():
		return losesSection
	case second[opening].isCode:
		return losesNothing
	case slices.ContainsFunc(first, isFurtherLeft):
		return losesParent
	case !startsBlock && opening == 0 && slices.ContainsFunc(first, line.isBlank):
		return losesBlock
	}
	return losesNothing
}

// An item of a list, a row of a table, or an attribute in AsciiDoc.
var listItem = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:[-*+.]+\s|\d+[.)]\s|\||:[\w-]+:)`)
})

// joinBlocks joins two texts that each start a block. Unless they make one list, a blank line keeps them two paragraphs.
func joinBlocks(first, second string) string {
	areApart := first == "" || second == "" || strings.HasSuffix("\n"+first, "\n\n") || strings.HasPrefix(second, "\n")
	areOneList := listItem().MatchString(first) && listItem().MatchString(second)
	if areApart || areOneList {
		return first + second
	}
	return first + "\n" + second
}
