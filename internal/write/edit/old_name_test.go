package edit

import (
	"testing"

	"wikitool/internal/text/relpath"
)

func TestAnOldNameCountsOnlyWhereItNamesAFile(t *testing.T) {
	t.Parallel()
	remaining := []relpath.Wiki{"docs/sea/water.md", "old/guide/README.md", "old/README.md"}
	tides := oldPath("docs/sea/tides.md", pageName, remaining)
	readme := oldPath("docs/sea/README.md", pageName, remaining)
	inSite := oldPath("docs/01-sea/tides.md", pageName, nil)
	inSite.needsFolder = true
	for _, c := range []struct {
		name  *oldName
		file  relpath.Wiki
		text  string
		wants bool
	}{
		{tides, "nav.yml", "- Tides: sea/tides.md", true},
		{tides, "nav.yml", "pages:\r\n  - tides\r\n", true},
		{tides, "menu.js", "['sea/tides', 'boats']", true},
		{tides, "menu.js", "{id: 'tides'}", true},
		{tides, "a.md", "https://example.org/sea/tides/#neap", true},
		{tides, "a.md", "see tides.html.", true},
		{tides, "a.md", "`[[tides]]`", true},
		{tides, "a.md", `the "tides" are high, and tides. Then`, false},
		{tides, "a.md", "- tides\n", false},
		{tides, "a.md", "sea/tides.png neap-tides.md sea/tides2 x.tides.md </tides>", false},
		{tides, "a.md", "https://example.org/tides/table", false},
		{tides, "a.md", "https://example.org/news/tides", true},
		{inSite, "a.md", "https://example.org/news/tides", false},
		{inSite, "a.md", "https://example.org/sea/tides", true},
		{readme, "nav.yml", "sea/README.md", true},
		{readme, "nav.yml", "guide/README.md", false},
		{readme, "old/notes.txt", "README.md", false},
		{readme, "elsewhere/a.md", "README.md", false},
		{oldPath("Seed bed.md", pageName, nil), "a.txt", "/seed-bed/", true},
		{oldPath("Seed bed.md", pageName, nil), "a.txt", "Seed%20bed.md", true},
		{oldPath("img", folderName, nil), "a.css", "url(img/a.png)", true},
		{oldPath("img", folderName, nil), "a.md", "<img src=x> img.md", false},
		{oldPath("img/map.png", attachmentName, nil), "a.md", "see map.png.", true},
		{oldPath("img/map.png", attachmentName, nil), "a.md", "map.png.bak", false},
		{oldAnchor("neap"), "a.js", "/tides#neap'", true},
		{oldAnchor("neap"), "a.js", "neap, #neap-tide", false},
	} {
		if found := c.name.find(c.file, c.text); len(found) > 0 != c.wants {
			t.Errorf("%q in %s, after a move of %q: found at %v", c.text, c.file, c.name.spellings, found)
		}
	}
}
