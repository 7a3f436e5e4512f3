package near

import (
	"math/rand/v2"
	"testing"
)

func TestBest(t *testing.T) {
	t.Parallel()
	names := []string{"Harbour", "harbours", "arbour", "tide", "tides", "ox"}
	for word, want := range map[string]string{
		"HARBOUR": "Harbour", "habrour": "Harbour", "hrbor": "", "harbr": "", "harboursss": "harbours", "harboursxyz": "",
		"tidse": "tide", "ides": "tides", "ax": "", "": "",
	} {
		if got := Best(word, names); got != want {
			t.Errorf("Best(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestTheIndexFindsWhatAScanDoes(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	word := func(letters string) string {
		text := make([]byte, 1+random.IntN(11))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	found := 0
	for _, letters := range []string{"ab", "abC", "abcde"} {
		for _, count := range []int{3, 60, 600} {
			names := make([]string, count)
			for i := range names {
				names[i] = word(letters)
			}
			index := New(names)
			for range 1500 {
				typed := word(letters)
				want := Best(typed, names)
				if got := index.Best(typed); got != want {
					t.Fatalf("%q among %d names: %q, want %q", typed, count, got, want)
				}
				if want != "" {
					found++
				}
			}
		}
	}
	if found < 3000 {
		t.Errorf("only %d words were near a name, which proves little", found)
	}
}
