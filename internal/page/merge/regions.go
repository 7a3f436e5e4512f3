package merge

import (
	"cmp"

	"wikitool/internal/text/textdiff"
)

// edits are what one side has done to the base, in order.
type edits = []textdiff.Block

// region is a stretch of the base, from one index up to another, with the edits that fall into it.
// It has either one edit, or edits of both sides that collide.
type region struct {
	from, to     int
	mine, theirs edits
}

// collider reports whether an edit of mine and one of theirs must be merged as one.
type collider func(mine, theirs textdiff.Block) bool

// overlap is the rule by which edits collide only if they change the same item, or add in the same place.
func overlap(a, b textdiff.Block) bool {
	addInOnePlace := a.A0 == b.A1 && a.A1 == b.A0
	return a.A0 < b.A1 && b.A0 < a.A1 || addInOnePlace
}

// touch is git's rule, by which edits to neighbouring items collide too.
func touch(a, b textdiff.Block) bool { return a.A0 <= b.A1 && b.A0 <= a.A1 }

// regionsOf groups the edits of both sides, in the order of the base.
func regionsOf(mine, theirs edits, collide collider) []region {
	var regions []region
	for len(mine)+len(theirs) > 0 {
		var next region
		if len(theirs) == 0 || len(mine) > 0 && comesFirst(mine[0], theirs[0]) {
			next = region{from: mine[0].A0, to: mine[0].A1, mine: edits{mine[0]}}
			mine = mine[1:]
		} else {
			next = region{from: theirs[0].A0, to: theirs[0].A1, theirs: edits{theirs[0]}}
			theirs = theirs[1:]
		}
		// One edit may collide with several that have been apart so far.
		first := len(regions)
		for i := len(regions) - 1; i >= 0 && regions[i].to >= next.from; i-- {
			if regions[i].collidesWith(next, collide) {
				first = i
			}
		}
		regions = append(regions, next)
		regions = append(regions[:first], joined(regions[first:]))
	}
	return regions
}

// collidesWith reports whether a region of one edit, which starts no earlier than any of r's, belongs to r.
func (r region) collidesWith(next region, collide collider) bool {
	// A line that is reworded and has more added after it makes two edits, and both can reach the next.
	const reach = 2
	for _, edit := range r.theirs[max(len(r.theirs)-reach, 0):] {
		if len(next.mine) > 0 && collide(next.mine[0], edit) {
			return true
		}
	}
	for _, edit := range r.mine[max(len(r.mine)-reach, 0):] {
		if len(next.theirs) > 0 && collide(edit, next.theirs[0]) {
			return true
		}
	}
	return false
}

func joined(regions []region) region {
	whole := regions[0]
	for _, r := range regions[1:] {
		whole.to = max(whole.to, r.to)
		whole.mine = append(whole.mine, r.mine...)
		whole.theirs = append(whole.theirs, r.theirs...)
	}
	return whole
}

func comesFirst(a, b textdiff.Block) bool { return cmp.Or(a.A0-b.A0, a.A1-b.A1) <= 0 }

func lastOf[T any](list []T) T { return list[len(list)-1] }

// cut returns a region as each version has it.
func cut[Items ~[]Item, Item any](versions Sides[Items], r region) Sides[Items] {
	base := versions.Base[r.from:r.to]
	side := func(items Items, own edits) Items {
		if len(own) == 0 {
			return base
		}
		untouchedBefore := own[0].A0 - r.from
		untouchedAfter := r.to - lastOf(own).A1
		return items[own[0].B0-untouchedBefore : lastOf(own).B1+untouchedAfter]
	}
	return Sides[Items]{Base: base, Mine: side(versions.Mine, r.mine), Theirs: side(versions.Theirs, r.theirs)}
}
