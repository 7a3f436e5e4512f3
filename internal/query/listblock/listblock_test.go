package listblock

import (
	"strings"
	"testing"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/query/links"
	"wikitool/internal/text/relpath"
)

func TestContent(t *testing.T) {
	s, err := corpus.InMemory(t.Context(), config.Config{Pages: []relpath.Wiki{"."}}, map[relpath.Wiki][]byte{
		"crops/index.md":       []byte("---\ntype: crop\n---\n"),
		"crops/Swiss Chard.md": []byte("---\ntype: crop\ncm: 30\nafter: '[[Kale]]'\n---\n"),
		"crops/Kale.md":        []byte("---\ntype: crop\ncm: 45\n---\n[[Soil]]\n"),
		"Soil.md":              []byte("# Good soil\n"),
	})
	if err != nil {
		t.Fatal(err)
	}
	g := links.Unresolved(s)
	for flags, want := range map[string]string{
		"crops":                               "- [Kale](Kale.md)\n- [Swiss Chard](Swiss%20Chard.md)\n",
		"--linked-from Kale":                  "- [Good soil](../Soil.md)\n",
		"--links-to 'Good soil'":              "- [Kale](Kale.md)\n",
		"--where cm>40":                       "- [Kale](Kale.md)\n",
		"--type=crop --sort -cm --limit 1":    "- [Kale](Kale.md)\n",
		"--tag none":                          "",
		`--where "cm < 40" --fields cm,after`: "| page | cm | after |\n| --- | --- | --- |\n| [Swiss Chard](Swiss%20Chard.md) | 30 | Kale |\n",
		"--count-by type":                     "| value | pages |\n| --- | --- |\n| crop | 2 |\n",
	} {
		if got, err := Content(t.Context(), g, "crops/index.md", flags); err != nil || got != want {
			t.Errorf("%s gives %q, %v", flags, got, err)
		}
	}
	for flags, want := range map[string]string{
		"--root /etc": "not allowed", "--at HEAD~1": "not allowed", "--json": "not allowed", "--tags a": `did you mean "tag"`,
		"--in memory": "pages or sources", "--in sources --type a": "goes only with", "--sort modified": "differ between checkouts",
		"--format csv": "only markdown", "--limit few": "whole number", "--tag": "needs a value", "--tag --unlinked": "needs a value",
		"--tag 'a": "not closed", "crops soil": "second folder", "../other": "no folder", "--links-to Nothing": "no page", "--where a=": "value is missing",
	} {
		if _, err := Content(t.Context(), g, "crops/index.md", flags); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want an error with %q", flags, err, want)
		}
	}
}

func TestAnArgumentReadsBackAsItWasWritten(t *testing.T) {
	for _, value := range []string{"plain", "two words", `it's "so"`, "-dash", "a=b"} {
		written := Argument{Flag: "tag", Value: value}.String()
		got, err := Arguments(" " + written + " ")
		if err != nil || len(got) != 1 || got[0].Value != value || got[0].Start != 1 || got[0].End != 1+len(written) {
			t.Errorf("%s reads back as %+v, %v", written, got, err)
		}
	}
}
