package conflict

import (
	"slices"
	"strings"
	"testing"
)

func TestALongPlaceIsShownWhereItDiffers(t *testing.T) {
	paragraph := func(word string) string {
		return strings.Repeat("très long ", 500) + word + strings.Repeat(" and on", 500) + "\n"
	}
	for _, place := range []Place{
		{Kind: BothEdited, Base: paragraph("May"), Mine: paragraph("June"), Theirs: paragraph("April")},
		{Kind: DeletedByThem, Base: paragraph("May"), Mine: paragraph("June")},
	} {
		text := (&Error{Files: []File{{Places: []Place{place}}}}).Text(1000)
		if !strings.Contains(text, "long May and") || !strings.Contains(text, "long June and") || len(text) > 2500 {
			t.Errorf("%s: %s", place.Kind, text)
		}
	}
}

func TestPlacesThatDoNotFitAreCounted(t *testing.T) {
	places := slices.Repeat([]Place{{Path: "a.md", Line: 1, Kind: BothEdited, Mine: "m\n", Theirs: "t\n"}}, 10)
	got := (&Error{Files: []File{{Places: places}}}).Text(1)
	if want := "\na.md:1\n  mine:   m\n  theirs: t\n\nand 9 more places; --json lists them all\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
