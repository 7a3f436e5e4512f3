package approval

import "testing"

func TestWhereATrailerGoes(t *testing.T) {
	for message, want := range map[string]string{
		"Subject":                           "Subject\n\nT: x\n",
		"docs: a subject\n":                 "docs: a subject\n\nT: x\n",
		"Subject\n\nWhy this is so: this\n": "Subject\n\nWhy this is so: this\n\nT: x\n",
		"Subject\n\nNote: a\nand prose\n":   "Subject\n\nNote: a\nand prose\n\nT: x\n",
		"Subject\n\nA-b: c\n d\nE: f\n":     "Subject\n\nA-b: c\n d\nE: f\nT: x\n",
	} {
		if got := WithTrailer(message, "T: x"); got != want {
			t.Errorf("%q: got %q", message, got)
		}
	}
}
