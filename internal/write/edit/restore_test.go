package edit

import "testing"

func TestLosesUncommitted(t *testing.T) {
	for _, c := range []struct {
		name, committed, present, next string
		want                           bool
	}{
		{"no edit", "a b", "a b", "c", false},
		{"a new word", "a b", "a b new", "a", true},
		{"a new word that stays", "a b", "a b new", "c b new", false},
		{"a new sign", "a b", "a b?", "a b", true},
		{"a new order", "a b", "b a", "c", true},
		{"only a deletion", "a b c", "a c", "a b c", false},
		{"only a new wrapping", "a b", "a\nb", "c", false},
		{"a page that was never committed", "", "a", "b", true},
	} {
		if got := losesUncommitted(c.committed, c.present, c.next); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}
