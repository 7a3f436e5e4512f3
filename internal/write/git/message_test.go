package gitwrite

import (
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
)

func TestMain(m *testing.M) { sandbox.Main(m, nil) }

func TestCleanMessageAgreesWithGit(t *testing.T) {
	d := sandbox.New(t, nil)
	for _, message := range []string{
		"", " \n\t\n", "Subject", "\n\n  Subject \t\n\n\n\nBody\n\n", "Subject\r\n\r\nBody\r\n", "# Not a comment\n", "a\rb\n\f\nc\v\n", "no-break\u00a0\n",
	} {
		stripspace := d.Command("git", "stripspace")
		stripspace.Stdin = strings.NewReader(message)
		want, err := stripspace.Output()
		d.Must(err)
		if got := CleanMessage(message); got != string(want) {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}
