package cli

import (
	"slices"
	"testing"

	"wikitool/internal/query/listblock"
)

func TestAListBlockTakesTheFlagsOfList(t *testing.T) {
	// A block shows the wiki as it is, from the first page on.
	got := []string{"at", "offset"}
	got = append(got, listblock.Flags()...)
	var want []string
	for _, f := range listCommand().flags {
		want = append(want, f.name)
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("list has %v, and a block takes or refuses %v", want, got)
	}
}
