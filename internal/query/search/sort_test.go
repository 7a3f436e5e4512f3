package search

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortingTheBestAgreesWithSortingAll(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		hits := make([]Hit, random.IntN(400))
		for i := range hits {
			hits[i] = Hit{Page: i, Score: float64(random.IntN(50)), nameMatch: int8(random.IntN(100) / 98)}
		}
		want := slices.SortedFunc(slices.Values(hits), byRelevance)
		count := 1 + random.IntN(250)
		if best := sortBest(hits, count); !slices.Equal(best, want[:min(count, len(want))]) {
			t.Fatalf("the best %d are %v", count, best)
		}
		slices.SortFunc(hits, byRelevance)
		if !slices.Equal(hits, want) {
			t.Fatal("a hit was lost")
		}
	}
}
