package wiki_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/wiki"
)

func TestMain(m *testing.M) { sandbox.Main(m, nil) }

type files = sandbox.Files

func open(d sandbox.Dir) *wiki.Wiki {
	d.T.Helper()
	w, err := wiki.Open(d.Path)
	d.Must(err)
	return w
}

func usageCode(err error) string {
	if e, ok := errors.AsType[*wiki.Error](err); ok && e.Usage && e.Hint != "" {
		return e.Code
	}
	return fmt.Sprint("not a usage error: ", err)
}

func TestTwoRootsDoNotTouchEachOther(t *testing.T) {
	t.Parallel()
	var wg sync.WaitGroup
	for _, name := range []string{"north", "south"} {
		d := sandbox.Repo(t, files{name + ".md": "harbour\n"})
		w := open(d)
		for range 8 {
			wg.Go(func() {
				for range 10 {
					res, err := w.Search(t.Context(), wiki.SearchRequest{Query: "harbour"})
					if err != nil || res.Total != 1 || res.Results[0].Path != name+".md" {
						t.Errorf("%s: %+v, %v", name, res, err)
					}
					if _, err := w.Explore(t.Context(), wiki.ExploreRequest{Page: name}); err != nil {
						t.Error(err)
					}
				}
			})
		}
	}
	wg.Wait()
	if _, err := wiki.Open(t.TempDir() + "/missing"); usageCode(err) != "no-such-root" {
		t.Error(err)
	}
}

func TestNamingAPageOrASection(t *testing.T) {
	t.Parallel()
	w := open(sandbox.New(t, files{
		"fleet/Gull.md": "---\ntitle: The Old Gull\naliases: [OG]\n---\n# Rig\n\n## Notes\nrig notes\n\n# Hull\nhull\n\n## Notes\nhull notes\n",
		"C#.md":         "# Usage\nsharp\n", "a/Twin.md": "", "b/Twin.md": "", "raw/paper.txt": "source\n",
	}))
	for address, want := range map[string]string{
		"fleet/Gull.md#hull": "# Hull\nhull\n\n## Notes\nhull notes\n", "gull#NOTES": "## Notes\nrig notes\n\n",
		"the old gull#notes-1": "## Notes\nhull notes\n", "OG#Hull#Notes": "## Notes\nhull notes\n", "Gull#Hull > Notes": "## Notes\nhull notes\n",
		"[[Gull#hull.notes|x]]": "## Notes\nhull notes\n", "C#": "# Usage\nsharp\n", "C##usage": "# Usage\nsharp\n", "raw/paper.txt": "source\n",
	} {
		if res, err := w.Read(t.Context(), wiki.ReadRequest{Page: address}); err != nil || res.Text != want {
			t.Errorf("%s: %+v, %v", address, res, err)
		}
	}
	for address, want := range map[string]string{"Twin": "ambiguous-page", "Gul": "no-such-page", "Gull#Deck": "no-such-section"} {
		if _, err := w.Read(t.Context(), wiki.ReadRequest{Page: address}); usageCode(err) != want {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestLongTextComesWholeInParts(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	text.WriteString("The opening.\n\n")
	for i := range 900 {
		fmt.Fprintf(&text, "## Entry %d\n%s\n", i, strings.Repeat("ü", i%7*i%5000))
	}
	w := open(sandbox.New(t, files{"log.md": text.String()}))
	var joined string
	headings := 0
	for _, full := range []bool{true, false} {
		for next := new(0); next != nil; {
			req := wiki.ReadRequest{Page: "log", Full: full, Offset: *next}
			res, err := w.Read(t.Context(), req)
			if err != nil || len(res.String()) > wiki.ReplySize || (res.Etag != "") != full {
				t.Fatalf("at %d: %v, %v", *next, res, err)
			}
			next = res.NextOffset
			headings += len(res.Outline)
			if !full {
				continue
			}
			joined += res.Text
			req.Etag = res.Etag
			if again, err := w.Read(t.Context(), req); err != nil || again.Mode != wiki.ModeUnchanged || strings.Count(again.String(), "\n") != 1 {
				t.Fatalf("with its etag: %v, %v", again, err)
			}
		}
	}
	if joined != text.String() || headings != 900 {
		t.Errorf("%d of %d bytes and %d of 900 headings came", len(joined), text.Len(), headings)
	}
}
