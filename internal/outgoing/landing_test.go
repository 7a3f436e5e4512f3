package outgoing

import (
	"strings"
	"testing"

	"wikitool/internal/page/merge"
)

func TestTheirsHasMine(t *testing.T) {
	// Each letter is a line.
	lines := func(letters string) []byte {
		if letters == "" {
			return nil
		}
		return []byte(strings.Join(strings.Split(letters, ""), "\n") + "\n")
	}
	for name, c := range map[string]struct {
		base, mine, theirs string
		want               bool
	}{
		"my edit and another":       {base: "abcde", mine: "Abcde", theirs: "AbcdE", want: true},
		"only another":              {base: "abcde", mine: "Abcde", theirs: "abcdE"},
		"one of my two":             {base: "abcde", mine: "AbcdE", theirs: "Abcde"},
		"the same line, otherwise":  {base: "abc", mine: "aXc", theirs: "aYc"},
		"my entry after another":    {base: "ab", mine: "abm", theirs: "abtm", want: true},
		"another entry":             {base: "ab", mine: "abm", theirs: "abt"},
		"my new page, extended":     {mine: "ab", theirs: "abc", want: true},
		"another page of that name": {mine: "ab", theirs: "xy"},
		"a line that they reworded": {base: "abc", mine: "ac", theirs: "aYc"},
		"a line that I removed":     {base: "abc", mine: "ac", theirs: "abtc"},
	} {
		if got := theirsHasMine(merge.Sides[[]byte]{Base: lines(c.base), Mine: lines(c.mine), Theirs: lines(c.theirs)}); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
