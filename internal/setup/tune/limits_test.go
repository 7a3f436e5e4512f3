package tune

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"wikitool/gates"
)

// commitsOf returns commits that are some time apart, and change that many files each. No two share a file.
func commitsOf(apart time.Duration, sizes ...[]int) []commit {
	var commits []commit
	for i, size := range slices.Concat(sizes...) {
		c := commit{time: time.Unix(0, 0).Add(time.Duration(i) * apart)}
		for n := range size {
			c.files = append(c.files, fmt.Sprint(i, "/", n))
		}
		commits = append(commits, c)
	}
	return commits
}

func TestLimits(t *testing.T) {
	const day = 24 * time.Hour
	times := func(count, size int) []int { return slices.Repeat([]int{size}, count) }
	for name, c := range map[string]struct {
		commits []commit
		now     gates.Limits
		want    []string
	}{
		"too little history":        {commits: commitsOf(day, times(19, 30))},
		"small commits":             {commits: commitsOf(day, times(40, 9))},
		"two imports in forty":      {commits: commitsOf(day, times(38, 3), times(2, 400))},
		"large commits are usual":   {commits: commitsOf(day, times(30, 3), times(10, 14)), want: []string{"files 15", "files_per_hour 30"}},
		"the limit is above them":   {commits: commitsOf(day, times(20, 15)), want: []string{"files 20", "files_per_hour 40"}},
		"there is a ceiling":        {commits: commitsOf(day, times(20, 400)), want: []string{"files 50", "files_per_hour 200"}},
		"small ones, in busy hours": {commits: commitsOf(10*time.Minute, times(40, 4)), want: []string{"files_per_hour 25"}},
		"higher limits stay":        {commits: commitsOf(day, times(20, 15)), now: gates.Limits{Files: 60, FilesPerHour: 70}},
	} {
		if c.now == (gates.Limits{}) {
			c.now = gates.DefaultLimits()
		}
		var got []string
		for _, s := range limitSettings(c.commits, c.now) {
			got = append(got, s.keys[2]+" "+s.Value)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
