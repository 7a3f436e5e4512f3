package page_test

import (
	"testing"

	"wikitool/internal/page"
	"wikitool/internal/page/markdown"
)

func TestWhereATitleComesFrom(t *testing.T) {
	for text, want := range map[string]string{
		"---\ntitle: Field\nname: Name\n---\n# Heading\n": "Field",
		"---\nname: Name\n---\n# Heading\n":               "Heading",
		"---\nname: Name\n---\n## Lower heading\n":        "Name",
		"---\nname: \"{{name}}\"\n---\n":                  "file",
		"---\nname: {first: Ines}\n---\n":                 "file",
		"Text.\n":                                         "file",
	} {
		if p := markdown.Parse("file.md", text, page.Options{}); p.Title != want {
			t.Errorf("%q has the title %q, want %q", text, p.Title, want)
		}
	}
}
