package links

import (
	"math/rand/v2"
	"slices"
	"testing"

	"wikitool/internal/config"
	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

func TestACrowdOfNamesakesResolvesAsIfEachWereTried(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	path := func() (text string) {
		for range random.IntN(4) {
			text += pick("a/", "A/", "b c/", "b-c/", "long/", ".hidden/")
		}
		return text + pick("the index", "the-index", "The-Index") + pick("", ".md", ".md", ".adoc")
	}
	found := 0
	for range 400 {
		files := make([]relpath.Wiki, 12+random.IntN(60))
		for i := range files {
			files[i] = relpath.Wiki(path())
		}
		files = slices.Compact(slices.Sorted(slices.Values(files)))
		indexed := resolverFor(config.Default(), files...)
		plain := resolverFor(config.Default(), files...)
		plain.byName()["the-index"] = namesakes{files: files}
		for range 100 {
			from := relpath.Wiki(path())
			ref := page.Ref{Kind: page.RefKind(random.IntN(3)), Target: pick("", "", "", "/", "../") + path()}
			want := plain.Resolve(from, ref)
			if got := indexed.Resolve(from, ref); got != want {
				t.Fatalf("%+v from %s leads to %+v, want %+v, among %q", ref, from, got, want, files)
			}
			if want.AmbiguousMatch != "" {
				found++
			}
		}
	}
	if found < 500 {
		t.Errorf("only %d links were ambiguous, which proves little", found)
	}
}
