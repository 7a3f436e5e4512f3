package attrlist

import (
	"fmt"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		`source, go`:                       `["source" "go"] map[]`,
		`,go`:                              `["" "go"] map[]`,
		`cols="1,2" options="header"`:      `["" ""] map[cols:1,2 options:header]`,
		`quote, "Quay, Ada", title = Log`:  `["quote" "Quay, Ada" ""] map[title:Log]`,
		`alt='a \'b\' c', the boat's name`: `["" "the boat's name"] map[alt:a 'b' c]`,
		`"never closed, a b=c`:             `["\"never closed" "a b=c"] map[]`,
	} {
		list := Parse(text)
		if got := fmt.Sprintf("%q %v", list.positional, list.named); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestABlockAddsUpItsLists(t *testing.T) {
	var b Block
	for _, text := range []string{"source#first.wide%nowrap,go", "#second", `role=lead,opts="open,header"`} {
		b.Add(Parse(text))
	}
	if got := fmt.Sprint(b.Style, " ", b.At(1), " ", b.ID, " ", b.Roles, b.options); got != "source go second [wide lead] [nowrap open header]" {
		t.Error(got)
	}
}
