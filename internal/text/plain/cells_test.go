package plain

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"
)

// The signs that start a formula are those that OWASP lists for CSV injection.
func TestACellIsNeverAFormula(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+A1": "'+A1", "-A1": "'-A1", "@SUM(A1)": "'@SUM(A1)", "\t=1": "'\t=1", " =1": "' =1", "\r=1": `\r=1`, "＝1": "'＝1",
		"-1+1": "'-1+1", "-": "'-", "-1.5": "-1.5", "a=b": "a=b", "": "",
		`say "hi", twice`: `say "hi", twice`, "two\nlines": "two\nlines", "a;=1": "a;=1", "\x1b[2J": `\x1b[2J`,
	} {
		got, err := csv.NewReader(strings.NewReader(CSV([]string{"first", cell}))).Read()
		if err != nil || !slices.Equal(got, []string{"first", want}) {
			t.Errorf("%q reads back as %q, %v; want %q", cell, got, err, want)
		}
	}
	if got := CSV([]string{"a;=1"}); got != "\"a;=1\"\n" {
		t.Errorf("a spreadsheet that divides at semicolons would find a formula in %q", got)
	}
}
