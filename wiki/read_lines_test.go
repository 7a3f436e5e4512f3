package wiki_test

import (
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/wiki"
)

func TestReadingAroundALine(t *testing.T) {
	t.Parallel()
	w := open(sandbox.New(t, files{
		"a.md":       "---\nx: 1\n---\n# A\n\nOne\ntwo.\n\n## L2\n\nThree.\n\n",
		"book.adoc":  "= Book\n\ninclude::part.adoc[]\n\n== End\n\nLast.\n",
		"part.adoc":  "== Part\n\nIncluded.\n\nMore.\n",
		"blank.md":   "\n\n",
		"raw/in.txt": "One.\n",
	}))
	for address, want := range map[string]string{
		"a#L7":          "a: # A\n\nOne\ntwo.",
		"a#l4":          "a: # A\n\nOne\ntwo.",
		"a#L1":          ": ---\nx: 1\n---",
		"a#L8":          "l2: ## L2\n\nThree.",
		"a#L12":         "l2: ## L2\n\nThree.",
		"a#L6-L7":       "a: One\ntwo.\n",
		"a#L11-99":      "l2: Three.\n\n",
		"a#L2":          "l2: ## L2\n\nThree.\n\n",
		"a#L2-L2":       ": x: 1\n",
		"book#L7":       "_end: == End\n\nLast.",
		"blank#L2":      ": \n",
		"raw/in.txt#L1": ": One.",
		"a#L13":         "no-such-section",
		"a#L0":          "no-such-section",
		"a#L-1":         "no-such-section",
	} {
		got := ""
		if res, err := w.Read(t.Context(), wiki.ReadRequest{Page: address}); err != nil {
			got = usageCode(err)
		} else {
			got = res.Anchor + ": " + res.Text
		}
		if got != want {
			t.Errorf("%s gave %q, want %q", address, got, want)
		}
	}
}

func TestAHitsLineGivesItsPassageAgain(t *testing.T) {
	t.Parallel()
	w := open(sandbox.New(t, files{"log.md": prose(100) + priceList() + "\n" + prose(100)}))
	hits, err := w.Search(t.Context(), wiki.SearchRequest{Query: "part70"})
	if err != nil || hits.Results[0].Line != 273 {
		t.Fatalf("%+v, %v", hits, err)
	}
	want := hits.Results[0].Passages[0]
	res, err := w.Read(t.Context(), wiki.ReadRequest{Page: "log#L273"})
	if err != nil || res.Mode != wiki.ModePassage || res.Text != want.Text || res.Line != want.Line || res.HeaderLine != 201 {
		t.Fatalf("%+v, %v", res, err)
	}
	if again, err := w.Read(t.Context(), wiki.ReadRequest{Page: "log#L273", Etag: res.Etag}); err != nil || again.Mode != wiki.ModeUnchanged {
		t.Errorf("with its etag: %+v, %v", again, err)
	}
}

func TestAHugeLineComesInParts(t *testing.T) {
	t.Parallel()
	line := strings.Repeat("Très long. ", 3000)
	w := open(sandbox.New(t, files{"a.md": "Start.\n\n" + line + "\n"}))
	got := ""
	for offset := new(0); offset != nil; {
		res, err := w.Read(t.Context(), wiki.ReadRequest{Page: "a#L3", Offset: *offset})
		if err != nil || len(res.String()) > wiki.ReplySize {
			t.Fatalf("%+v, %v", res, err)
		}
		got += res.Text
		offset = res.NextOffset
	}
	if got != line {
		t.Errorf("the parts have %d bytes of %d", len(got), len(line))
	}
}
