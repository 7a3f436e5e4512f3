package merge

import (
	"slices"

	"wikitool/internal/text/textdiff"
)

// lineMerge is the merge of three runs of lines.
type lineMerge struct{ Sides[lines] }

// mergeLines merges lines as prose.
func mergeLines(versions Sides[lines]) pieces {
	m := lineMerge{Sides: versions}
	regions := regionsOf(lineEdits(m.Base, m.Mine), lineEdits(m.Base, m.Theirs), touch)
	return m.combine(0, len(m.Base), regions, m.mergeNeighbours)
}

// asGitWould finds the conflicts in a file that may not be merged as prose. Git has called it a conflict,
// so if the lines show none, all that differs between the sides is one.
func asGitWould(texts Sides[string]) pieces {
	m := lineMerge{Sides: each(texts, func(text string) lines { return plainLines(text, 1) })}
	mine := textdiff.Compare(m.Base.texts(), m.Mine.texts())
	theirs := textdiff.Compare(m.Base.texts(), m.Theirs.texts())
	refuse := func(r region) pieces { return pieces{m.conflict(r)} }
	merged := m.combine(0, len(m.Base), regionsOf(mine, theirs, touch), refuse)
	if merged.hasConflict() || len(mine) == 0 || len(theirs) == 0 {
		return merged
	}
	whole := region{from: min(mine[0].A0, theirs[0].A0), to: max(lastOf(mine).A1, lastOf(theirs).A1), mine: mine, theirs: theirs}
	return m.combine(0, len(m.Base), []region{whole}, refuse)
}

// combine returns the base's lines from one index up to another, with the regions merged.
// It leaves to resolve those that the sides have changed in different ways.
func (m lineMerge) combine(from, to int, regions []region, resolve func(region) pieces) pieces {
	var merged pieces
	for _, r := range regions {
		merged = append(merged, piece{text: m.Base[from:r.from].text()})
		if text, ok := pick(each(cut(m.Sides, r), lines.text)); ok {
			merged = append(merged, piece{text: text})
		} else {
			merged = append(merged, resolve(r)...)
		}
		from = r.to
	}
	return append(merged, piece{text: m.Base[from:to].text()})
}

// mergeNeighbours merges edits that touch. Most of them are to different lines.
func (m lineMerge) mergeNeighbours(r region) pieces {
	merged := m.combine(r.from, r.to, regionsOf(r.mine, r.theirs, m.collide), m.mergeOverlap)
	if !merged.hasConflict() {
		return merged
	}
	// If a side has wrapped a paragraph anew, its words are found only by looking past the lines.
	if text, ok := m.byWord(r); ok {
		return pieces{{text: text}}
	}
	return merged
}

func (m lineMerge) collide(mine, theirs textdiff.Block) bool {
	return overlap(mine, theirs) ||
		m.losesItsHeading(mine, m.Mine, theirs, m.Theirs) ||
		m.losesItsHeading(theirs, m.Theirs, mine, m.Mine)
}

// losesItsHeading reports whether one edit adds to the end of a section that the other removes.
// The new text would silently become a part of the section before.
func (m lineMerge) losesItsHeading(addition textdiff.Block, adder lines, removal textdiff.Block, remover lines) bool {
	addsAtItsEnd := addition.A0 == addition.A1 && addition.A0 == removal.A1
	return addsAtItsEnd &&
		!adder[addition.B0:addition.B1].opensSection() &&
		m.Base[removal.A0:removal.A1].hasHeading() &&
		!remover[removal.B0:removal.B1].hasHeading()
}

// mergeOverlap merges edits to the same lines, or additions in the same place.
func (m lineMerge) mergeOverlap(r region) pieces {
	if r.from == r.to {
		return pieces{m.bothAdditions(r)}
	}
	addsLines := func(edit textdiff.Block) bool { return edit.B1 > edit.B0 }
	if !slices.ContainsFunc(slices.Concat(r.mine, r.theirs), addsLines) {
		return nil // what either side has removed is gone
	}
	if text, ok := mergeAttribute(each(cut(m.Sides, r), lines.text)); ok {
		return pieces{{text: text}}
	}
	if text, ok := m.byWord(r); ok {
		return pieces{{text: text}}
	}
	conflict := m.conflict(r)
	conflict.isProse = !m.hasCode(r)
	return pieces{conflict}
}

func (m lineMerge) hasCode(r region) bool {
	v := cut(m.Sides, r)
	return v.Base.hasCode() || v.Mine.hasCode() || v.Theirs.hasCode()
}

func (m lineMerge) byWord(r region) (string, bool) {
	if m.hasCode(r) {
		return "", false
	}
	return mergeWords(each(cut(m.Sides, r), lines.text))
}

func (m lineMerge) conflict(r region) piece {
	place := &Place{Sides: each(cut(m.Sides, r), lines.text), Line: 1}
	switch start := r.mine[0].B0 - (r.mine[0].A0 - r.from); {
	case start < len(m.Mine):
		place.Line = m.Mine[start].number
	case len(m.Mine) > 0:
		place.Line = lastOf(m.Mine).number
	}
	return piece{place: place, text: m.both(r)}
}
