package lint

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/page/dialect"
	"wikitool/internal/text/relpath"
)

// randomPage returns a page whose headings, aliases and links often meet those of another such page.
func randomPage(random *rand.Rand) []byte {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	var text strings.Builder
	text.WriteString(pick("", "", "", "---\naliases: [other]\n---\n", "---\nbroken: [\n---\n", "---\nsources: [raw/gone.md]\n---\n"))
	for range random.IntN(6) {
		target := pick("a", "b", "c", "sub/d", "other", "nowhere", "")
		heading := pick("One", "Two", "Three")
		text.WriteString(pick(
			"# "+heading, "## "+heading, "Text ^block", `<a id="one"></a>`,
			"{{#include "+target+".md}}", "[["+target+"#"+heading+"]]", "[["+target+"#One#Two]]", "[["+target+"#^block]]", "[x]("+target+".md#"+strings.ToLower(heading)+")",
		) + "\n\n")
	}
	return []byte(text.String())
}

// The lint gate checks only the pages around an edit. It must find just what a check of all pages finds.
func TestCheckingAroundAnEditMissesNothing(t *testing.T) {
	files := []relpath.Wiki{"a.md", "b.md", "c.md", "sub/d.md"}
	narrowed := 0
	brokeAnotherPage := 0
	for seed := range uint64(1000) {
		cfg := config.Default()
		if seed%2 == 1 {
			cfg.Links.Dialects = []dialect.Choice{{Folder: ".", Dialect: "mdbook"}}
		}
		random := rand.New(rand.NewPCG(seed, 0))
		snapshot := func(pages map[relpath.Wiki][]byte) *corpus.Snapshot {
			s, err := corpus.InMemory(t.Context(), cfg, pages)
			if err != nil {
				t.Fatal(err)
			}
			return s
		}
		oldPages := map[relpath.Wiki][]byte{}
		for _, file := range files {
			oldPages[file] = randomPage(random)
		}
		edited := files[random.IntN(len(files))]
		newPages := maps.Clone(oldPages)
		newPages[edited] = randomPage(random)
		before := snapshot(oldPages)
		after := snapshot(newPages)
		addedErrors := func(edited ...relpath.Wiki) (places []string) {
			comparison, err := Compare(t.Context(), after, []*corpus.Snapshot{before}, CompareOptions{ErrorsOnly: true, Edited: edited})
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range comparison.Added {
				places = append(places, fmt.Sprintf("%s:%d %s", f.Path, f.Line, f.Rule))
			}
			return places
		}
		want := addedErrors()
		if got := addedErrors(edited); !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %q, want %q", seed, got, want)
		}
		if staysLocal(after, before, []relpath.Wiki{edited}) {
			narrowed++
			if slices.ContainsFunc(want, func(place string) bool { return !strings.HasPrefix(place, string(edited)) }) {
				brokeAnotherPage++
			}
		}
	}
	if brokeAnotherPage < 10 {
		t.Errorf("only %d of %d narrowed checks had an error in another page, which proves little", brokeAnotherPage, narrowed)
	}
}
