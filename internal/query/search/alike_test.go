package search

import (
	"testing"

	"wikitool/internal/page/terms"
)

func TestNamesThatAreAlike(t *testing.T) {
	stemmer := terms.NewStemmer([]string{"en"})
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"Swiss Chard", "swiss-chard", true},
		{"Tomatoes", "Tomato", true},
		{"Rotation of crops", "The crop rotation", true},
		{"Tool chain", "Toolchain", true},
		{"Courgete", "Courgette", true},
		{"Café", "Cafe", true},
		{"Kale", "Sale", false},
		{"Chard", "Swiss Chard", false},
		{"Meeting 2030-01-30", "Meeting 2030-01-31", false},
		{"Plan A", "Plan B", false},
		{"?", "!", false},
	} {
		if nameOf(c.a, stemmer).isLike(nameOf(c.b, stemmer)) != c.want {
			t.Errorf("%q and %q: want %v", c.a, c.b, c.want)
		}
	}
}
