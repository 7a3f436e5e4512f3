package wiki_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/text/plain"
	"wikitool/wiki"
)

func priceList() string {
	table := "| Part | Price |\n|---|---|\n"
	for i := range 100 {
		table += fmt.Sprintf("| part%d | %d |\n", i, i)
	}
	return table
}

func TestTheBestPassage(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, text string
		request    wiki.SearchRequest
		want       wiki.Passage
		line       int
		snippet    string
	}{
		{
			"a whole paragraph, as written", "# Boat\n\nA winch.\n\n## Deck\n\n" + strings.Repeat("Calm. ", 90) + "\n\nPaint it, and\r\ngrease the [winch](w.md).\r\n",
			wiki.SearchRequest{Query: "grease winch"},
			wiki.Passage{Anchor: "deck", Line: 9, Text: "Paint it, and\ngrease the [winch](w.md)."}, 10, "grease the winch.",
		},
		{
			"a phrase before a better score", "## A\n\nRope red rope, rope is red.\n\n## B\n\nOne red\nrope.\n",
			wiki.SearchRequest{Query: `"one red rope"`},
			wiki.Passage{Anchor: "b", Line: 5, Text: "## B\n\nOne red\nrope."}, 7, "One red",
		},
		{
			"the fields, for a word that the text lacks", "---\ntitle: Kale\nsow: May\n---\nPigeons eat it.\n",
			wiki.SearchRequest{Query: "kale may"},
			wiki.Passage{Line: 1, Text: "---\ntitle: Kale\nsow: May\n---"}, 3, "sow: May",
		},
		{
			"the opening, if only the title matches", "---\ntitle: Kale\n---\nPigeons eat it.\n\n## Nets\n\nUse one.\n",
			wiki.SearchRequest{Query: "kale"},
			wiki.Passage{Line: 4, Text: "Pigeons eat it."}, 4, "Pigeons eat it.",
		},
		{
			"an address", "Start.\n\n## Shops\n\nSee [this one](https://example.org/chandler).\n",
			wiki.SearchRequest{Query: "chandler"},
			wiki.Passage{Anchor: "shops", Line: 3, Text: "## Shops\n\nSee [this one](https://example.org/chandler)."}, 5, "See [this one](https://example.org/chandler).",
		},
		{
			"a pattern's first match", "Start.\r\n\r\n## Beds\r\n\r\nDig bed two.\r\n",
			wiki.SearchRequest{Query: `bed (one|two)\.$`, Regex: true},
			wiki.Passage{Anchor: "beds", Line: 3, Text: "## Beds\n\nDig bed two."}, 5, "Dig bed two.",
		},
	} {
		res, err := open(sandbox.New(t, files{"a.md": c.text})).Search(t.Context(), c.request)
		if err != nil || len(res.Results) != 1 || len(res.Results[0].Passages) == 0 {
			t.Fatalf("%s: %+v, %v", c.name, res, err)
		}
		if hit := res.Results[0]; hit.Passages[0] != c.want || hit.Anchor != c.want.Anchor || hit.Line != c.line || hit.Snippet != c.snippet {
			t.Errorf("%s: %+v", c.name, hit)
		}
	}
}

func TestRowsComeWithTheirHeader(t *testing.T) {
	t.Parallel()
	text := "## Prices\n\n" + priceList()
	res, err := open(sandbox.New(t, files{"a.md": text})).Search(t.Context(), wiki.SearchRequest{Query: "part70"})
	if err != nil {
		t.Fatal(err)
	}
	p := res.Results[0].Passages[0]
	rows, hasHeader := strings.CutPrefix(p.Text, "| Part | Price |\n|---|---|\n")
	fromLine := strings.SplitAfterN(text, "\n", p.Line)[p.Line-1]
	if !hasHeader || p.HeaderLine != 3 || !strings.Contains(rows, "| part70 | 70 |") || !strings.HasPrefix(fromLine, rows+"\n") {
		t.Errorf("%+v", p)
	}
}

func TestTheBestHitsGetTheRoom(t *testing.T) {
	t.Parallel()
	pages := files{}
	for i := range 30 {
		// Each quote doubles in JSON.
		pages[fmt.Sprintf("%02d.md", i)] = strings.Repeat("A winch. "+strings.Repeat(`"calm" `, 60+i*5)+"\n\n", 2)
	}
	w := open(sandbox.New(t, pages))
	for _, window := range []wiki.Window{{}, {MaxBytes: 8000}, {MaxBytes: 2500}, {Limit: 30}, {Offset: 20, MaxBytes: 8000}} {
		res, err := w.Search(t.Context(), wiki.SearchRequest{Query: "winch", Window: window})
		if err != nil {
			t.Fatal(err)
		}
		served := 0
		for i, hit := range res.Results {
			if len(hit.Passages) > 0 && served < i {
				t.Errorf("%+v: hit %d has passages, and a better one has none", window, i)
			}
			served += min(len(hit.Passages), 1)
		}
		if served == 0 || served == len(res.Results) {
			t.Errorf("%+v: %d of %d hits have passages", window, served, len(res.Results))
		}
		limit := window.MaxBytes
		if limit == 0 {
			limit = wiki.ReplySize
		}
		if reply, _ := plain.JSON(res); window.Limit == 0 && len(reply) >= limit {
			t.Errorf("%+v: the reply has %d bytes", window, len(reply))
		}
	}
}

func TestAHitSaysHowLargeAndHowOldItsPageIs(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, files{"a.md": "---\nupdated: 2031-03-09\n---\nA winch.\n", "b.md": "A winch, née capstan.\n"})
	written := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	d.Must(os.Chtimes(d.Join("b.md"), written, written))
	for at, want := range map[string]string{
		"":     "a.md 37 2031-03-09 00:00:00 +0000 UTC; b.md 23 2030-01-02 03:04:05 +0000 UTC; ",
		"HEAD": "a.md 37 2031-03-09 00:00:00 +0000 UTC; b.md 23 <nil>; ",
	} {
		res, err := open(d).Search(t.Context(), wiki.SearchRequest{Query: "winch", Sort: wiki.SortModified, At: at})
		d.Must(err)
		got := ""
		for _, hit := range res.Results {
			got += fmt.Sprintf("%s %d %v; ", hit.Path, hit.Bytes, hit.Modified)
		}
		if got != want {
			t.Errorf("at %q: %s", at, got)
		}
	}
}

func TestTheSizeOfABookIsThatOfAllThatItIncludes(t *testing.T) {
	t.Parallel()
	w := open(sandbox.New(t, files{"book.adoc": "= Winches\n\ninclude::part.adoc[]\n", "part.adoc": prose(2)}))
	res, err := w.Search(t.Context(), wiki.SearchRequest{Query: "winches"})
	if want := len("= Winches\n\n" + prose(2)); err != nil || res.Results[0].Bytes != want {
		t.Errorf("%+v, %v, want %d bytes", res, err, want)
	}
}
