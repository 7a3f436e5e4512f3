package search

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/page/fields"
)

// sortKey orders numbers and dates before text, and pages without a value last.
type sortKey struct {
	class  int
	number float64
	text   string
}

const noValue = 2

// Modified returns when a page last changed: by its own word, else by its file.
func Modified(s *corpus.Snapshot, i int) time.Time {
	if t, ok := fields.ParseTime(s.Head(i).Fields.Get("updated", "last_updated", "modified", "date").Text); ok {
		return t
	}
	return s.ModTime(s.Path(i))
}

func keyOf(s *corpus.Snapshot, i int, by string) sortKey {
	switch by {
	case "path":
		return sortKey{number: float64(i)}
	case "title":
		return sortKey{text: page.Fold(s.Head(i).Title)}
	case "modified":
		return sortKey{number: -float64(Modified(s, i).UnixMilli())}
	}
	all := values(s.Head(i), by)
	if len(all) == 0 {
		return sortKey{class: noValue}
	}
	if t, ok := fields.ParseTime(all[0]); ok {
		return sortKey{number: float64(t.Unix())}
	}
	if n, ok := number(all[0]); ok {
		return sortKey{number: n}
	}
	return sortKey{class: 1, text: page.Fold(all[0])}
}

// sortHits reorders hits, which come by relevance. A leading "-" reverses the order.
func sortHits(s *corpus.Snapshot, hits []Hit, order string) error {
	by, reverse := strings.CutPrefix(order, "-")
	if isByRelevance(order) || len(hits) == 0 {
		return nil
	}
	keys := make([]sortKey, s.Len())
	known := false
	for _, h := range hits {
		keys[h.Page] = keyOf(s, h.Page, by)
		known = known || keys[h.Page].class != noValue
	}
	if !known {
		return fault.Usage(fault.CodeUsage, "cannot sort by %q: none of these pages has that field", by).
			Then("Sort by relevance, path, title, modified, or a field that `wikitool types` lists.")
	}
	slices.SortStableFunc(hits, func(a, b Hit) int {
		x := keys[a.Page]
		y := keys[b.Page]
		if reverse && x.class == y.class {
			x, y = y, x
		}
		return cmp.Or(x.class-y.class, cmp.Compare(x.number, y.number), strings.Compare(x.text, y.text))
	})
	return nil
}

func byRelevance(a, b Hit) int {
	if a.nameMatch != b.nameMatch {
		return int(b.nameMatch - a.nameMatch)
	}
	return cmp.Or(cmp.Compare(b.Score, a.Score), a.Page-b.Page)
}

// sortBest puts that many of the most relevant hits first, in order, and returns them. A common word
// has thousands of hits, and sorting them all would take a tenth of a search's time.
func sortBest(hits []Hit, count int) []Hit {
	const few = 200
	best := hits[:min(len(hits), count)]
	if count > few {
		slices.SortFunc(hits, byRelevance)
		return best
	}
	slices.SortFunc(best, byRelevance)
	last := len(best) - 1
	for i := len(best); i < len(hits); i++ {
		if hit := hits[i]; byRelevance(hit, best[last]) < 0 {
			place, _ := slices.BinarySearchFunc(best, hit, byRelevance)
			hits[i] = best[last]
			copy(best[place+1:], best[place:last])
			best[place] = hit
		}
	}
	return best
}

// isByRelevance reports whether an order leaves the hits as they were ranked.
func isByRelevance(order string) bool {
	by := strings.TrimPrefix(order, "-")
	return by == "" || by == "relevance" || by == "score"
}
