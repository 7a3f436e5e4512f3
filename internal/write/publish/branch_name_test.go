package publish

import (
	"strings"
	"testing"
)

func TestSlug(t *testing.T) {
	for message, want := range map[string]string{
		"Note the first frost\n\nIt came early.": "note-the-first-frost",
		"--force ../a.lock @{1} $(x)":            "force-a-lock-1-x",
		"Grünkohl säen":                          "grünkohl-säen",
		"?!":                                     "edits",
		strings.Repeat("kale ", 30):              strings.Repeat("kale-", 8) + "kale",
		strings.Repeat("葱", 30):                  strings.Repeat("葱", 16),
	} {
		if got := slug(message); got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
	const key = "AKIA" + "Q7RZ3M5TLW2XK4VB"
	if got := slug("Add " + key); strings.Contains(got, strings.ToLower(key)) {
		t.Errorf("%q holds the credential", got)
	}
}
