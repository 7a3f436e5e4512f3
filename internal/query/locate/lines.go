package locate

import (
	"strconv"
	"strings"
)

// Lines are a line or a range of them, as a forge's links write it: L478, or L470-L490.
type Lines struct {
	First, Last int
	IsRange     bool
}

// ParseLines reads the part of an address after its "#", and reports whether that names lines.
func ParseLines(fragment string) (Lines, bool) {
	rest, isMarked := strings.CutPrefix(strings.ToUpper(fragment), "L")
	first, last, isRange := strings.Cut(rest, "-")
	if !isRange {
		last = first
	}
	from, firstErr := strconv.ParseUint(first, 10, 31)
	to, lastErr := strconv.ParseUint(strings.TrimPrefix(last, "L"), 10, 31)
	lines := Lines{First: int(min(from, to)), Last: int(max(from, to)), IsRange: isRange}
	return lines, isMarked && firstErr == nil && lastErr == nil
}
