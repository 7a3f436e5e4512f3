package wiki_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/wiki"
)

func garden(t *testing.T) *wiki.Wiki {
	return open(sandbox.Repo(t, files{
		"outside.txt":          "not the wiki's",
		".gitignore":           "private.txt\n",
		"docs/private.txt":     "ignored",
		"docs/kale.png":        "picture",
		"docs/crops/README.md": "# Crops\n\nWe grow [[Kale]] and [[Leek]].\n",
		"docs/crops/Kale.md":   "# Kale\n\nPlant it beside [[Leek]].<script>alert(1)</script>\n",
		"docs/tools/Trowel.md": "# Trowel\n",
	}).In("docs"))
}

func TestViewGivesAPageOrAListing(t *testing.T) {
	t.Parallel()
	w := garden(t)
	for _, c := range []struct {
		request wiki.ViewRequest
		want    string
	}{
		{wiki.ViewRequest{}, "lists crops tools"},
		{wiki.ViewRequest{Path: "crops"}, "lists crops/Kale.md crops/README.md"},
		{wiki.ViewRequest{Path: "crops", FrontPage: true}, "shows crops/README.md"},
		{wiki.ViewRequest{Path: "tools", FrontPage: true}, "lists tools/Trowel.md"},
		{wiki.ViewRequest{Path: "kale"}, "shows crops/Kale.md"},
	} {
		res, err := w.View(t.Context(), c.request)
		if err != nil {
			t.Fatal(err)
		}
		got := "lists"
		if res.Page != nil {
			got = "shows " + res.Page.Path
			if strings.Contains(res.Page.HTML, "<script") {
				t.Errorf("%+v: the HTML has a script", c.request)
			}
		}
		for _, entry := range res.Listing {
			got += " " + entry.Path
		}
		if got != c.want {
			t.Errorf("%+v %s, want: %s", c.request, got, c.want)
		}
	}
}

func TestViewFollowsAMoveByAnyOldName(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, files{"crops/kale.md": "Hardy and green.\n", "crops/leek.md": "Tall and white.\n"})
	d.OK("sh", "-ec", "git mv crops/kale.md greens.md; git rm -q crops/leek.md; git commit -qm Tidy")
	w := open(d)
	for _, old := range []string{"crops/kale.md", "crops/kale", "Kale"} {
		if res, err := w.View(t.Context(), wiki.ViewRequest{Path: old}); err != nil || res.Page.Path != "greens.md" || res.MovedFrom != old {
			t.Errorf("%s: got %+v and %v", old, res, err)
		}
	}
	if _, err := w.View(t.Context(), wiki.ViewRequest{Path: "leek"}); err == nil {
		t.Error("a deleted page is shown")
	}
}

func TestHealthNamesTheMostWantedPage(t *testing.T) {
	t.Parallel()
	res, err := garden(t).Health(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if res.Pages != 3 || res.Errors != 2 || len(res.Wanted) != 1 || res.Wanted[0].Name != "Leek" || res.Wanted[0].Pages != 2 {
		t.Errorf("got %+v", res)
	}
}

func TestFileReadsOnlyTheWikisOwnFiles(t *testing.T) {
	t.Parallel()
	w := garden(t)
	if data, err := w.File(t.Context(), "kale.png"); string(data) != "picture" || err != nil {
		t.Errorf("got %q and %v", data, err)
	}
	for _, name := range []string{"missing.png", "private.txt", "../outside.txt", "../.git/config", "crops"} {
		if _, err := w.File(t.Context(), name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
