package config

import (
	"testing"

	"wikitool/internal/text/relpath"
)

func TestWhichFilesArePagesAndSources(t *testing.T) {
	cfg, err := Parse([]byte("pages: [docs]\nsources: [docs/raw]\nexclude: [docs/build, '**/*.tmp.md']\n"))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		file         relpath.Wiki
		page, source bool
	}{
		{file: "docs/a.md", page: true},
		{file: "docs/deep/a.ADOC", page: true},
		{file: "docs/rawhide.md", page: true},
		{file: "types/recipe.md", page: true},
		{file: "docs/raw/a.md", source: true},
		{file: "docs/raw/a.pdf", source: true},
		{file: "README.md"},
		{file: "docs2/a.md"},
		{file: "docs/a.png"},
		{file: "docs/.obsidian/a.md"},
		{file: "docs/build/a.md"},
		{file: "docs/raw/a.tmp.md"},
	} {
		if cfg.IsPage(c.file) != c.page || cfg.IsSource(c.file) != c.source {
			t.Errorf("%s: page %v, source %v", c.file, cfg.IsPage(c.file), cfg.IsSource(c.file))
		}
	}
}
