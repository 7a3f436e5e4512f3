package cli

import (
	"bufio"
	"strings"
	"testing"

	"wikitool/internal/git"
	"wikitool/internal/text/relpath"
)

func TestAPrintedLineEscapesTextOfEveryType(t *testing.T) {
	const hostile = "a\x1b[2J\nb"
	var out strings.Builder
	p := &printer{out: bufio.NewWriter(&out)}
	p.line("%s %s %s", hostile, relpath.Wiki(hostile), git.Ref(hostile))
	if err := p.out.Flush(); err != nil {
		t.Fatal(err)
	}
	if got := strings.TrimSuffix(out.String(), "\n"); strings.ContainsAny(got, "\x1b\n") || strings.Count(got, "[2J") != 3 {
		t.Errorf("got %q", got)
	}
}
