package wiki

import (
	"cmp"
	"math"
	"slices"
	"time"

	"wikitool/internal/query/search"
)

// Passage is whole paragraphs, list items or table rows of one section, to be quoted and cited.
type Passage struct {
	// Anchor is empty before the first heading.
	Anchor string `json:"anchor"`
	// Line is the one on which Text starts or, if Text opens with a header from further up, on which the rows do.
	Line int `json:"line"`
	// HeaderLine is the line of that header, if there is one.
	HeaderLine int `json:"header_line,omitempty"`
	// Text is as it was written, with Unix line ends.
	Text string `json:"text"`
}

// offer is a passage that a hit could have.
type offer struct {
	hit      int
	isFirst  bool
	passage  Passage
	priority float64
}

// offersOf lists the passages of the hits in the order in which they get room.
func offersOf(hits []Hit, excerpts []*search.Excerpt) []offer {
	var offers []offer
	score := math.Inf(1)
	for i, e := range excerpts {
		// An exact title or another order can put a hit before one that scores more. The earlier hit is still served first.
		score = min(score, hits[i].Score)
		for n, p := range e.Passages {
			offers = append(offers, offer{
				hit:      i,
				isFirst:  n == 0,
				passage:  Passage{Anchor: anchorOf(e.Page, p.Section), Line: p.Line, HeaderLine: p.Header.Line, Text: p.Header.Text + p.Text},
				priority: score * e.ShareOfScore(n),
			})
		}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(b.priority, a.priority) })
	return offers
}

// fit cuts the hits to the window's size, and fills the room that is left with passages.
func (r *SearchResult) fit(w Window, excerpts []*search.Excerpt) {
	// The reply is measured with the longest stamp, so that the moment of a search does not decide what fits.
	// It has one digit to spare, which is for the line end that the command prints.
	stamp := r.Stamp
	defer func() { r.Stamp = stamp }()
	r.Dirty = false
	r.AsOf = r.AsOf.Truncate(time.Second).Add(100 * time.Microsecond)
	r.NextOffset = nextOffset(w.Offset+len(r.Results), r.Total)

	offers := r.takeBest(offersOf(r.Results, excerpts), w.MaxBytes)
	fitWindow(w, r, &r.Results, &r.NextOffset, r.Total)
	room := w.MaxBytes - r.sizeWith(len(r.Results))
	if w.MaxBytes == 0 {
		// Whoever asks for more hits gets the passages of a default reply, and not fewer.
		room = ReplySize - r.sizeWith(defaultHits)
	}
	// No hit has a passage while a better one has had to go without.
	served := len(r.Results)
	for _, o := range offers {
		if o.hit >= served {
			continue
		}
		// Most offers find no room, which their text alone shows.
		size := len(o.passage.Text)
		if size <= room {
			size = jsonSize(o.passage) + len(",")
		}
		switch {
		case size <= room:
			r.take(o)
			room -= size
		case o.isFirst:
			served = o.hit
		}
	}
}

// takeBest gives the first offer its place before any hits are cut, since it is worth more than the
// last of them. It returns the other offers, or none if even that one is too large.
func (r *SearchResult) takeBest(offers []offer, maxBytes int) []offer {
	if len(offers) == 0 {
		return nil
	}
	best := offers[0]
	if maxBytes > 0 && r.sizeWith(best.hit+1)+jsonSize(best.passage) > maxBytes {
		return nil
	}
	r.take(best)
	return offers[1:]
}

func (r *SearchResult) take(o offer) {
	r.Results[o.hit].Passages = append(r.Results[o.hit].Passages, o.passage)
}

// sizeWith returns the size that the reply would have with only its first hits.
func (r *SearchResult) sizeWith(hits int) int {
	shorter := *r
	shorter.Results = r.Results[:min(len(r.Results), hits)]
	return jsonSize(&shorter)
}
