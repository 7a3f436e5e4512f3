package textdiff

import (
	"slices"
	"testing"
)

func TestTheAppendOnlyRule(t *testing.T) {
	for name, c := range map[string]struct {
		before, after  string
		keeps          bool
		added, removed int
	}{
		"an entry at the end":        {"a\n", "a\nb\n", true, 1, 0},
		"an entry at the top":        {"a\n", "b\na\n", true, 1, 0},
		"the first entry":            {"", "a\n", true, 1, 0},
		"after a line with no end":   {"a\nb", "a\nb\nc\n", true, 1, 0},
		"the same in CRLF":           {"a\r\nb", "a\r\nb\r\nc\r\n", true, 1, 0},
		"the same with one line":     {"a", "a\r\nb", true, 1, 0},
		"the last CRLF is taken off": {"a\r\nb\r\n", "a\r\nb", true, 0, 0},
		"the last line is extended":  {"a\r\nb", "a\r\nbc\r\n", false, 1, 1},
		"a line is removed":          {"a\nb\n", "b\n", false, 0, 1},
		"lines change places":        {"a\nb\n", "b\na\n", false, 1, 1},
		"every line end changes":     {"a\nb\n", "a\r\nb\r\n", false, 2, 2},
	} {
		before := LinesOf(c.before)
		after := LinesOf(c.after)
		if got := KeepsLines(before, after); got != c.keeps {
			t.Errorf("%s: keeps is %v", name, got)
		}
		if added, removed := CountLines(before, after); added != c.added || removed != c.removed {
			t.Errorf("%s: +%d -%d, want +%d -%d", name, added, removed, c.added, c.removed)
		}
	}
}

func TestLinesDoNotDependOnThePieces(t *testing.T) {
	const text = "one\r\n\ntwo\nthree"
	for cut := range len(text) {
		var pieces Lines
		pieces.Add([]byte(text[:cut]))
		pieces.Add([]byte(text[cut:]))
		if !slices.Equal(pieces.Hashes(), LinesOf(text).Hashes()) {
			t.Errorf("a cut at %d changes the lines", cut)
		}
	}
}
