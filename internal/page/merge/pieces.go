package merge

import (
	"slices"
	"strings"
)

// piece is a run of a merged text, or a place that is in conflict.
type piece struct {
	// For a place, text is what stands there if both versions are kept.
	text  string
	place *Place
	// isProse is true for a place that may be divided into sentences.
	isProse bool
}

// pieces is a merged text, in order.
type pieces []piece

func (ps pieces) hasConflict() bool {
	return slices.ContainsFunc(ps, func(p piece) bool { return p.place != nil })
}

func (ps pieces) places() []Place {
	var places []Place
	for _, p := range ps {
		if p.place != nil {
			places = append(places, *p.place)
		}
	}
	return places
}

// text joins the pieces. With no choice, it leaves the places out.
func (ps pieces) text(keep Keep) string {
	var text strings.Builder
	for _, p := range ps {
		switch {
		case p.place == nil, keep == KeepBoth:
			text.WriteString(p.text)
		case keep != "" && p.isProse:
			text.WriteString(narrow(p.place.Sides, keep))
		case keep == KeepMine:
			text.WriteString(p.place.Mine)
		case keep == KeepTheirs:
			text.WriteString(p.place.Theirs)
		}
	}
	return text.String()
}
