package wiki

import (
	"sort"

	"wikitool/internal/fault"
	"wikitool/internal/text/plain"
)

// ReplySize is the most bytes that a reply has unless more is asked for.
const ReplySize = 8000

// maxTitle is the most bytes of a title that a list shows.
const maxTitle = 200

// Window selects a part of a long list.
type Window struct {
	// Limit is the most items to return. Zero means the request's default.
	Limit int
	// Offset is the number of items to skip. A result's NextOffset continues it.
	Offset int
	// MaxBytes, if not zero, ends the list early enough for the result's JSON to fit.
	MaxBytes int
}

func (w Window) check() error {
	if w.Limit < 0 || w.Offset < 0 {
		return fault.Usage(fault.CodeUsage, "limit and offset cannot be negative").Then("Use 0 or more.")
	}
	return nil
}

// applyWindow returns the items that the window shows.
func applyWindow[T any](w Window, items []T) []T {
	items = items[min(w.Offset, len(items)):]
	if w.Limit > 0 {
		items = items[:min(w.Limit, len(items))]
	}
	return items
}

// showMostThatFit is the one way in which a reply is cut to its size. It finds the
// largest n from least to most for which show reports that the reply fits, and
// leaves the reply as show makes it for that n. If none fits, it is left at least,
// and the result is false.
func showMostThatFit(least, most int, show func(n int) (fits bool)) bool {
	// The whole is tried by itself, since it has no note that more follows, and may be the shorter for that.
	if show(most) {
		return true
	}
	fitting := sort.Search(most-least, func(i int) bool { return !show(least + i) })
	return show(least + max(fitting-1, 0))
}

// fitsAsJSON reports whether a result has at most maxBytes. Zero is no limit.
func fitsAsJSON[Result any](result Result, maxBytes int) bool {
	return maxBytes == 0 || jsonSize(result) <= maxBytes
}

func jsonSize[T any](value T) int {
	data, err := plain.JSON(value)
	if err != nil {
		return 0 // the error shows when the caller encodes the result
	}
	return len(data)
}

// nextOffset returns the offset that continues a list after end, or nil if nothing follows.
func nextOffset(end, total int) *int {
	if end >= total {
		return nil
	}
	return &end
}

// fitWindow shortens a list in a result to the window's size, down to one item, and sets the
// result's next offset. Total is the length of the list before the window was applied.
func fitWindow[Result, Item any](w Window, result Result, list *[]Item, next **int, total int) {
	items := *list
	showMostThatFit(min(len(items), 1), len(items), func(n int) bool {
		*list = items[:n]
		*next = nextOffset(w.Offset+n, total)
		return fitsAsJSON(result, w.MaxBytes)
	})
}
