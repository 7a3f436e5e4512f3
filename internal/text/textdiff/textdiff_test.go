package textdiff

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestLogEntriesStayWhole(t *testing.T) {
	for name, c := range map[string][4]string{
		"a shared tail":      {"#1 ok", "#1 ok #2 ok", "#1 ok #3 ok", "#1 ok #3 ok #2 ok"},
		"newest first":       {"Log #day one", "Log #day two #day one", "Log #day three #day one", "Log #day two #day three #day one"},
		"opposite ends":      {"a", "b a", "a c", "b a c"},
		"the same entry":     {"a", "a b", "a b", "a b"},
		"a new file":         {"", "a", "b", "b a"},
		"one side takes out": {"a b", "a", "a b c", "a c"},
		"takes out its twin": {"a #day x", "a", "a #day y #day x", "a #day y"},
		"and the other side": {"a #day x", "a #day y #day x", "a", "a #day y"},
		"added in its midst": {"a #day x", "a", "a #day y x", "a y"},
	} {
		lines := func(words string) string { return strings.ReplaceAll(words, " ", "\n") }
		if got, ok := MergeLog(lines(c[0]), lines(c[1]), lines(c[2])); !ok || got != lines(c[3])+"\n" {
			t.Errorf("%s: %q", name, got)
		}
	}
	if _, ok := MergeLog("a\n", "b\n", "c\n"); ok {
		t.Error("two changes of one line were merged")
	}
}

func TestAWordDiffHoldsBothTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	line := func() string {
		var b strings.Builder
		for range random.IntN(30) {
			b.WriteString([]string{"rope", "é", " ", " ", ",", "knot"}[random.IntN(6)])
		}
		return b.String() + "\n"
	}
	for range 500 {
		old := line()
		new := line()
		sides := map[Op]string{}
		for _, hunk := range Words(old, new) {
			for _, span := range hunk.Spans {
				for _, side := range []Op{Removed, Added} {
					if span.Op == Same || span.Op == side {
						sides[side] += span.Text
					}
				}
			}
		}
		if old != new && (sides[Removed] != old || sides[Added] != new) {
			t.Fatalf("%q and %q gave %q", old, new, sides)
		}
	}
}

func TestCountsAboveTheCap(t *testing.T) {
	a := make([]int, 100000)
	for i := range a {
		a[i] = i
	}
	b := append(append([]int{-1}, a[5000:]...), 3)
	if added, removed := Count(a, b); added != 2 || removed != 5000 {
		t.Errorf("+%d -%d, want +2 -5000", added, removed)
	}
}
