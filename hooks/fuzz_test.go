package hooks

import (
	"slices"
	"strings"
	"testing"
)

// What is read here goes into git's arguments, and a line that was skipped would pass the gates unseen.
func FuzzInput(f *testing.F) {
	id := strings.Repeat("a", 40)
	none := strings.Repeat("0", 40)
	f.Add("refs/heads/a "+id+" refs/heads/b "+none+"\n(delete) "+none+" refs/tags/c "+id+"\n", false)
	f.Add(none+" "+id+" refs/heads/main\r\n", true)
	f.Fuzz(func(t *testing.T, input string, server bool) {
		hook := PrePush
		if server {
			hook = PreReceive
		}
		lines, err := parseInput(strings.NewReader(input), hook)
		if err != nil {
			return
		}
		given := 0
		for line := range strings.Lines(input) {
			// A line that names one commit twice moves nothing.
			words := strings.Fields(strings.ReplaceAll(line, none+strings.Repeat("0", 24), none))
			if len(words) > 0 && len(slices.Compact(slices.Sorted(slices.Values(words)))) == len(words) {
				given++
			}
		}
		if len(lines) < given {
			t.Errorf("%d of %d lines were read", len(lines), given)
		}
		for _, l := range lines {
			if strings.Trim(string(l.Old)+string(l.New), "0123456789abcdef") != "" || l.Old == l.New {
				t.Errorf("%+v was accepted", l)
			}
		}
	})
}
