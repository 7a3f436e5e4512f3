// Package when reads the dates and spans by which people name a moment.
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
	moment, ok := shift(now, text, -1)
	return Period{Start: moment, End: moment}, ok
}

func dayOf(t time.Time) Period {
	start := time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, t.Location())
	return Period{Start: start, End: start.AddDate(0, 0, 1).Add(-time.Second)}
}

// Relative reads "today", "yesterday", "tomorrow", or a span with a sign, such as "-60d" or "+2w".
// It returns a date, or for hours and minutes a time, in a form that frontmatter may have.
func Relative(text string, now time.Time) (date string, ok bool) {
	span := strings.TrimPrefix(strings.ReplaceAll(strings.ToLower(text), " ", ""), "today")
	switch {
	case text == "":
		return "", false
	case span == "":
		span = "+0d"
	case span == "yesterday":
		span = "-1d"
	case span == "tomorrow":
		span = "+1d"
	}
	direction := map[byte]int{'-': -1, '+': 1}[span[0]]
	moment, ok := shift(now, span[1:], direction)
	layout := time.DateOnly
	if strings.ContainsAny(span[len(span)-1:], "hmn") {
		layout = time.RFC3339
	}
	return moment.Format(layout), ok && direction != 0
}

// shift goes a span such as "7d" forwards, or with a direction of -1, back.
func shift(now time.Time, span string, direction int) (time.Time, bool) {
	unit := strings.TrimLeft(span, "0123456789")
	// Sixteen bits keep every span within what a time can hold.
	count, err := strconv.ParseUint(strings.TrimSuffix(span, unit), 10, 16)
	n := direction * int(count)
	switch unit {
	case "m", "min":
		return now.Add(time.Duration(n) * time.Minute), err == nil
	case "h":
		return now.Add(time.Duration(n) * time.Hour), err == nil
	case "d":
		return now.AddDate(0, 0, n), err == nil
	case "w":
		return now.AddDate(0, 0, 7*n), err == nil
	case "mo":
		return now.AddDate(0, n, 0), err == nil
	case "y":
		return now.AddDate(n, 0, 0), err == nil
	}
	return time.Time{}, false
}
