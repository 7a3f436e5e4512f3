package textdiff

import (
	"strings"
	"testing"
)

func TestLostWords(t *testing.T) {
	for name, c := range map[string]struct {
		removed, added string
		lost           int
	}{
		"a deletion":                  {kale, "", 11},
		"a move":                      {kale + leeks, leeks + "\n" + kale, 0},
		"rewrapping":                  {kale, strings.ReplaceAll(kale, " ", "\n"), 0},
		"prose made into a list":      {kale + leeks, "- " + kale + "- **" + leeks, 0},
		"a sorted list":               {"- sage\n- dill\n", "- dill\n- sage\n", 0},
		"swapped columns":             {"| sage | May |\n", "| May | sage |\n", 0},
		"one word for another":        {leeks, strings.Replace(leeks, "June", "May", 1), 1},
		"other text with those words": {kale, "The frost is a test, and the winter after it is through.\n", 11},
		"two copies become one":       {kale + kale, kale, 11},
		"a renamed page":              {"See [[Old name]] or [it](old.md).\n", "See [[New]] or [it](new.md).\n", 0},
		"a link's label":              {"[[a|two words]]\n", "", 2},
		"Chinese, by character":       {"春天种豆，秋天收豆。\n", "", 8},
		"Japanese, moved":             {"春に豆をまく。秋に収穫する。\n", "秋に収穫する。\n春に豆をまく。\n", 0},
		"Thai, by length":             {strings.Repeat("กขคงจ", 4), "", 4},
	} {
		if lost := NewAdditions([]string{c.added}).Claim(c.removed); lost != c.lost {
			t.Errorf("%s: %d lost, want %d", name, lost, c.lost)
		}
	}
}

func TestRephrasingKeepsTheWordsThatItUsesAgain(t *testing.T) {
	r := Replacement{Removed: kale, Added: "A frost makes it sweeter, and through winter it stands.\n"}
	if lost := NewAdditions([]string{r.Added}).ClaimFile([]Replacement{r}); lost != 5 {
		t.Errorf("%d lost, want 5: Kale, the, is, after, a", lost)
	}
}

func TestTheSizeOfAChange(t *testing.T) {
	long := strings.Repeat("a", 5000)
	for name, c := range map[string]struct {
		old, new string
		size     int
	}{
		"a new line":            {"x\n", "x\n" + long + "\n", 5001},
		"a deleted line":        {"x\n" + long + "\n", "x\n", 5001},
		"an edit in a huge one": {strings.Repeat(long, 500) + " old\n", strings.Repeat(long, 500) + " newer\n", 5},
		"an edit in that line":  {long + "old" + long, long + "newer" + long, 5},
	} {
		size := 0
		for _, r := range Replacements(Versions{Old: c.old, New: c.new}) {
			size += r.Size()
		}
		if size != c.size {
			t.Errorf("%s: %d bytes, want %d", name, size, c.size)
		}
	}
}
