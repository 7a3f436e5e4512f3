package when

import (
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	now := time.Date(2030, 3, 15, 10, 30, 0, 0, time.FixedZone("east", 2*60*60))
	for _, c := range []struct{ text, start, end string }{
		{"2030-01-31", "2030-01-31 00:00:00", "2030-01-31 23:59:59"},
		{"today", "2030-03-15 00:00:00", "2030-03-15 23:59:59"},
		{"Yesterday", "2030-03-14 00:00:00", "2030-03-14 23:59:59"},
		{"2030-01-31 08:15", "2030-01-31 08:15:00", "2030-01-31 08:15:00"},
		{"2030-01-31T08:15:00Z", "2030-01-31 10:15:00", "2030-01-31 10:15:00"},
		{"90m", "2030-03-15 09:00:00", "2030-03-15 09:00:00"},
		{"12h", "2030-03-14 22:30:00", "2030-03-14 22:30:00"},
		{"7d", "2030-03-08 10:30:00", "2030-03-08 10:30:00"},
		{"2w", "2030-03-01 10:30:00", "2030-03-01 10:30:00"},
		{"6mo", "2029-09-15 10:30:00", "2029-09-15 10:30:00"},
		{"1y", "2029-03-15 10:30:00", "2029-03-15 10:30:00"},
	} {
		got, ok := Parse(c.text, now)
		start := got.Start.In(now.Location()).Format(time.DateTime)
		end := got.End.In(now.Location()).Format(time.DateTime)
		if !ok || start != c.start || end != c.end {
			t.Errorf("%q: got %s to %s, %v", c.text, start, end, ok)
		}
	}
	for _, text := range []string{"", "d", "7", "-7d", "7 days", "1.5d", "99999999y", "2030-02-30", "main"} {
		if got, ok := Parse(text, now); ok {
			t.Errorf("%q was taken for %v", text, got)
		}
	}
}

func TestRelative(t *testing.T) {
	now := time.Date(2030, 3, 1, 23, 30, 0, 0, time.FixedZone("", -5*60*60))
	for text, want := range map[string]string{
		"today": "2030-03-01", "Yesterday": "2030-02-28", "tomorrow": "2030-03-02",
		"-60d": "2029-12-31", "+2w": "2030-03-15", "-1mo": "2030-02-01", "+1y": "2031-03-01", "today - 1d": "2030-02-28",
		"-12h": "2030-03-01T11:30:00-05:00",
		"":     "", "60d": "", "-60": "", "-d": "", "-": "", "todays": "", "x5d": "", "-99999d": "",
	} {
		if got, ok := Relative(text, now); ok != (want != "") || ok && got != want {
			t.Errorf("%q gives %q, %v; want %q", text, got, ok, want)
		}
	}
}
