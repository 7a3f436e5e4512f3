package wiki

import (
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
		return fault.Usage("usage", "limit and offset cannot be negative").Then("Use 0 or more.")
	}
	return nil
}

// cut returns the items that the window shows.
func cut[T any](w Window, items []T) []T {
	items = items[min(w.Offset, len(items)):]
	if w.Limit > 0 {
		items = items[:min(w.Limit, len(items))]
	}
	return items
}

// fit shortens the list in a result to the window's size, down to one item,
// and sets next to the offset that continues it, or to nil at the end.
func fit[T any](w Window, result any, list *[]T, next **int, total int) {
	for {
		if *next = nil; w.Offset+len(*list) < total {
			*next = new(w.Offset + len(*list))
		}
		if w.MaxBytes == 0 || len(*list) <= 1 {
			return
		}
		data, err := plain.JSON(result)
		if err != nil || len(data) <= w.MaxBytes {
			return
		}
		*list = (*list)[:max(len(*list)*w.MaxBytes/len(data), 1)]
	}
}
