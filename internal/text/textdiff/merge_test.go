package textdiff

import (
	"strings"
	"testing"
)

func TestMerge(t *testing.T) {
	const conflict = "conflict"
	// Each letter is a line.
	for name, c := range map[string]struct{ base, first, second, want string }{
		"changes far apart":             {"abcde", "Xbcde", "abcdY", "XbcdY"},
		"changes side by side":          {"ab", "Xb", "aY", "XY"},
		"both add at the end":           {"a", "aX", "aY", "aXY"},
		"both make the same change":     {"abc", "aXc", "aXc", "aXc"},
		"one adds what the other does":  {"a", "aX", "aXY", "aXY"},
		"an addition after a removal":   {"ab", "a", "abY", "aY"},
		"an addition before a removal":  {"ab", "a", "aYb", "aY"},
		"one rewrites what one removes": {"abc", "ac", "aYc", "aYc"},
		"both rewrite one line":         {"abc", "aXc", "aYc", conflict},
		"an addition inside a removal":  {"abcd", "ad", "abYcd", conflict},
		"removals that overlap":         {"abcd", "ad", "ab", conflict},
		"from nothing":                  {"", "X", "Y", "XY"},
	} {
		text := func(letters string) string {
			var lines strings.Builder
			for _, letter := range letters {
				lines.WriteString(string(letter) + "\n")
			}
			return lines.String()
		}
		got, ok := Merge(text(c.base), text(c.first), text(c.second))
		if ok != (c.want != conflict) || ok && got != text(c.want) {
			t.Errorf("%s: got %q, %v; want %s", name, got, ok, c.want)
		}
	}
}

func TestMergeNeverJoinsTwoLines(t *testing.T) {
	if got, _ := Merge("a\r\n", "a\r\nX", "a\r\nY\r\n"); got != "a\r\nX\r\nY\r\n" {
		t.Errorf("got %q", got)
	}
}
