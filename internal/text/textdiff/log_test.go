package textdiff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestTakingOutAnEntryLeavesItsNeighbourWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		// Entries start alike and end alike, as those of one day or one agent do.
		entries := make([]string, 2+random.IntN(4))
		for i := range entries {
			entries[i] = fmt.Sprintf("\n## Day %d\n\n- entry %d\n%s", random.IntN(2), i, strings.Repeat("- done\n", random.IntN(2)))
		}
		order := random.Perm(len(entries))
		added := order[0]
		removed := order[1]
		without := func(gone ...int) string {
			text := "# Log\n"
			for i, entry := range entries {
				if !slices.Contains(gone, i) {
					text += entry
				}
			}
			return text
		}
		got, ok := MergeLog(without(added), without(), without(added, removed))
		if want := without(removed); !ok || got != want {
			t.Fatalf("with entry %d added and %d taken out of %q:\n got %q\nwant %q", added, removed, entries, got, want)
		}
	}
}
