package textdiff

import "testing"

func TestCountWords(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		added, removed      int
	}{
		{"a new word", "Sow in May.", "Sow thinly in May.", 1, 0},
		{"another word", "Sow in May.", "Sow in June.", 1, 1},
		{"wrapped anew", "one two\nthree", "one\ntwo three", 0, 0},
		{"markup alone", "# Kale\n- net it", "## Kale\n* **net** it!", 0, 0},
		{"a repeated word", "very good", "very very good", 1, 0},
		{"Chinese", "春天播种", "夏天播种了", 2, 1},
	} {
		if added, removed := CountWords(c.before, c.after); added != c.added || removed != c.removed {
			t.Errorf("%s: got +%d -%d, want +%d -%d", c.name, added, removed, c.added, c.removed)
		}
	}
}

func TestSimilarity(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want float64
	}{
		{"a b", "b a", 1},
		{"a b", "a c", 0.5},
		{"a b", "c d", 0},
		{"", "", 0},
	} {
		if got := Similarity(TallyOf(c.a), TallyOf(c.b)); got != c.want {
			t.Errorf("%q and %q: got %v, want %v", c.a, c.b, got, c.want)
		}
	}
}
