package outgoing

import (
	"testing"

	"wikitool/internal/git"
)

func TestTheDefaultBranch(t *testing.T) {
	for _, c := range []struct {
		name     string
		head     string
		branches []string
		want     string
	}{
		{"what HEAD names", "trunk", []string{"main", "trunk"}, "trunk"},
		{"main, if HEAD names one that nobody has pushed", "trunk", []string{"main", "master"}, "main"},
		{"then master", "", []string{"master", "topic"}, "master"},
		{"then the only branch", "main", []string{"notes"}, "notes"},
		{"no guess among several", "main", []string{"notes", "topic"}, ""},
		{"an empty remote", "main", nil, ""},
	} {
		remote := Remote{Head: git.BranchRef(c.head), Tips: map[git.Ref]git.ID{"refs/tags/v1": "1"}}
		for _, branch := range c.branches {
			remote.Tips[git.BranchRef(branch)] = "1"
		}
		if got := remote.Default().Branch(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
