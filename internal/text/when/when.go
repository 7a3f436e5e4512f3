// Package when reads the dates and spans by which people name a moment in the past.
package when

import (
	"strconv"
	"strings"
	"time"
)

// Period is the stretch of time that a text names. For a span or a time of day, both ends are the same.
type Period struct{ Start, End time.Time }

// Forms says what Parse takes, for a message.
const Forms = "a date such as 2030-01-31, or a span such as 12h, 7d, 2w, 6mo or 1y"

// Parse reads a date, a date with a time, "today", "yesterday", or a span back from now. Dates are in now's time zone.
func Parse(text string, now time.Time) (Period, bool) {
	text = strings.TrimSpace(text)
	switch strings.ToLower(text) {
	case "today":
		return dayOf(now), true
	case "yesterday":
		return dayOf(now.AddDate(0, 0, -1)), true
	}
	if day, err := time.ParseInLocation(time.DateOnly, text, now.Location()); err == nil {
		return dayOf(day), true
	}
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if moment, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), now.Location()); err == nil {
			return Period{Start: moment, End: moment}, true
		}
	}
	moment, ok := before(now, text)
	return Period{Start: moment, End: moment}, ok
}

func dayOf(t time.Time) Period {
	start := time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, t.Location())
	return Period{Start: start, End: start.AddDate(0, 0, 1).Add(-time.Second)}
}

// before goes back by a span such as "7d".
func before(now time.Time, span string) (time.Time, bool) {
	unit := strings.TrimLeft(span, "0123456789")
	// Sixteen bits keep every span within what a time can hold.
	count, err := strconv.ParseUint(strings.TrimSuffix(span, unit), 10, 16)
	n := int(count)
	switch unit {
	case "m", "min":
		return now.Add(-time.Duration(n) * time.Minute), err == nil
	case "h":
		return now.Add(-time.Duration(n) * time.Hour), err == nil
	case "d":
		return now.AddDate(0, 0, -n), err == nil
	case "w":
		return now.AddDate(0, 0, -7*n), err == nil
	case "mo":
		return now.AddDate(0, -n, 0), err == nil
	case "y":
		return now.AddDate(-n, 0, 0), err == nil
	}
	return time.Time{}, false
}
