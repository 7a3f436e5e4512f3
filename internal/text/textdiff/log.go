package textdiff

import (
	"maps"
	"slices"
	"strings"

	"wikitool/internal/text/textfile"
)

// logEdit is what one side did to a log.
type logEdit struct {
	// inserted holds the new lines that go before each line of the base.
	inserted map[int][]string
	removed  map[int]bool
}

// MergeLog merges two versions of a log. Where both add in one place it keeps
// both entries whole, which a merge by lines does not when they share lines.
// Ours is the newer: last at the end of the log, and first anywhere else.
// It reports false if both sides remove or change lines.
func MergeLog(base, ours, theirs string) (string, bool) {
	eol := textfile.EOL(theirs + ours)
	split := func(text string) []string {
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += eol
		}
		return slices.Collect(strings.Lines(text))
	}
	lines := split(base)
	mine := editOf(lines, split(ours))
	other := editOf(lines, split(theirs))
	if len(mine.removed) > 0 && len(other.removed) > 0 {
		return "", false
	}
	mine.moveOutOfRemoved(lines, other)
	other.moveOutOfRemoved(lines, mine)
	var out strings.Builder
	for at := 0; at <= len(lines); at++ {
		first := mine.inserted[at]
		second := other.inserted[at]
		if slices.Equal(first, second) {
			second = nil
		} else if at == len(lines) {
			first, second = second, first
		}
		out.WriteString(strings.Join(first, "") + strings.Join(second, ""))
		if at < len(lines) && !mine.removed[at] && !other.removed[at] {
			out.WriteString(lines[at])
		}
	}
	return out.String(), true
}

func editOf(base, side []string) logEdit {
	e := logEdit{inserted: map[int][]string{}, removed: map[int]bool{}}
	for _, block := range Slide(base, side, Compare(base, side)) {
		for at := block.A0; at < block.A1; at++ {
			e.removed[at] = true
		}
		// What replaces a line stays before that line's end, ahead of the other side's additions.
		e.inserted[block.A0] = append(e.inserted[block.A0], side[block.B0:block.B1]...)
	}
	return e
}

// moveOutOfRemoved slides each addition up to the start of the run of lines that the other side removes around it, if it can.
// A diff finds an entry in the middle of its neighbour when the two start alike. It must not lose that start with the neighbour.
func (e logEdit) moveOutOfRemoved(base []string, other logEdit) {
	for _, at := range slices.Sorted(maps.Keys(e.inserted)) {
		if !other.removed[at] {
			continue
		}
		added := e.inserted[at]
		start := at
		for other.removed[start-1] && len(e.inserted[start-1]) == 0 && len(other.inserted[start-1]) == 0 {
			start--
		}
		// The lines slide if those that they pass come again at their end.
		withPassed := slices.Concat(base[start:at], added)
		if !other.removed[start-1] && slices.Equal(withPassed[len(added):], base[start:at]) {
			delete(e.inserted, at)
			e.inserted[start] = withPassed[:len(added)]
		}
	}
}
