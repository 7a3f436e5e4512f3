package links

import (
	"slices"
	"testing"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// resolverFor returns a resolver for a wiki in the folder docs of a repository that also has src/main.go.
// Its file crops/Kale.md, if it has one, goes by the alias Borecole.
func resolverFor(cfg config.Config, files ...relpath.Wiki) *Resolver {
	repoFiles := []relpath.Repo{"src/main.go"}
	for _, file := range files {
		repoFiles = append(repoFiles, relpath.Repo("docs").Join(string(file)))
	}
	slices.Sort(repoFiles)
	return NewResolver(LinkTargets{
		Config:    &cfg,
		Files:     slices.Sorted(slices.Values(files)),
		Prefix:    "docs/",
		RepoFiles: func() []relpath.Repo { return repoFiles },
		Names:     slices.Values([]PageNames{{Path: "crops/Kale.md", Aliases: []string{"Borecole"}}}),
	})
}

// onlyRef parses a page that has one reference.
func onlyRef(t *testing.T, file relpath.Wiki, text string) page.Ref {
	t.Helper()
	p, _ := corpus.Parse(file, []byte(text), page.Options{})
	if len(p.Refs) != 1 {
		t.Fatalf("%q has %d references", text, len(p.Refs))
	}
	return p.Refs[0]
}

func sourcesField(entry string) string { return "---\nsources: [" + entry + "]\n---\n" }

func TestResolve(t *testing.T) {
	resolver := resolverFor(config.Default(),
		"index.md", "crops/Kale.md", "crops/README.md", "crops/Seed bed.md", "crops/Café.md", "crops/notes.md",
		"tools/notes.md", "tools/Long-handled-hoe.md", "a/plan.md", "b/c/plan.md", "img/kale.png", "raw/survey.pdf", ".trash/old.md")
	broken := Target{Match: Broken}
	unchecked := Target{Match: Unchecked}
	for _, c := range []struct {
		// written stands in crops/Kale.md.
		written string
		want    Target
	}{
		{"[x](README.md)", Target{Match: Exact, File: "crops/README.md"}},
		{"[x](../index.md#top)", Target{Match: Exact, File: "index.md"}},
		{"[x](#top)", Target{Match: Exact, File: "crops/Kale.md"}},
		{"[x](Seed%20bed.md)", Target{Match: Exact, File: "crops/Seed bed.md"}},
		{"![x](../img/kale.png?raw=true)", Target{Match: Exact, File: "img/kale.png"}},
		{"[x](../tools)", Target{Match: Folder, File: "tools"}},
		{"[x](../index)", Target{Match: SiteURL, File: "index.md"}},
		{"[x](../index.html)", Target{Match: SiteURL, File: "index.md"}},
		{"[x](../../index)", Target{Match: SiteURL, File: "index.md"}},
		{"[x](readme.MD)", Target{Match: Case, File: "crops/README.md"}},
		{"[x](Cafe\u0301.md)", Target{Match: Case, File: "crops/Café.md"}},
		{"[x](kale.png)", Target{Match: Name, File: "img/kale.png"}},
		{"[x](./kale.png)", broken},
		{"[x](missing.md)", broken},

		{"[x](/index.md)", Target{Match: Exact, File: "index.md"}},
		{"[x](/docs/index.md)", Target{Match: Exact, File: "index.md"}},
		{"[x](/missing.md)", broken},
		{"[x](/pricing)", unchecked},

		{"[x](../../src/main.go)", Target{Match: Exact, File: "../src/main.go"}},
		{"[x](../../src/gone.go)", broken},
		{"[x](../../../issues/3)", unchecked},

		{"[[INDEX]]", Target{Match: Name, File: "index.md"}},
		{"[[tools/notes]]", Target{Match: Name, File: "tools/notes.md"}},
		{"[[notes]]", Target{Match: Name, File: "crops/notes.md", AmbiguousMatch: "tools/notes.md"}},
		{"[[plan]]", Target{Match: Name, File: "a/plan.md", AmbiguousMatch: "b/c/plan.md", IsGuess: true}},
		{"[[c/plan]]", Target{Match: Name, File: "b/c/plan.md"}},
		{"[[Long handled hoe]]", Target{Match: Name, File: "tools/Long-handled-hoe.md"}},
		{"[[borecole]]", Target{Match: Alias, File: "crops/Kale.md"}},
		{"[[old]]", broken},
		{"[[../tools]]", broken},

		{sourcesField("raw/survey.pdf"), Target{Match: Exact, File: "raw/survey.pdf"}},
		{sourcesField("survey.pdf"), Target{Match: Exact, File: "raw/survey.pdf"}},
		{sourcesField("src/main.go"), Target{Match: Exact, File: "../src/main.go"}},
		{sourcesField("raw/gone.pdf"), broken},
		{sourcesField("A book about kale"), unchecked},
	} {
		const from = "crops/Kale.md"
		if got := resolver.Resolve(from, onlyRef(t, from, c.written)); got != c.want {
			t.Errorf("%q: got %+v, want %+v", c.written, got, c.want)
		}
	}
}

func TestResolveOnASite(t *testing.T) {
	cfg := config.Default()
	cfg.Links = config.Links{SiteRoot: "content", SitePrefix: "/manual"}
	resolver := resolverFor(cfg, "content/setup.md", "other.md")
	for written, want := range map[string]Target{
		"[x](/manual/setup/)": {Match: SiteURL, File: "content/setup.md"},
		"[x](/manual/other)":  {Match: Broken},
		"[x](/manuals/setup)": {Match: Unchecked},
	} {
		if got := resolver.Resolve("other.md", onlyRef(t, "other.md", written)); got != want {
			t.Errorf("%q: got %+v, want %+v", written, got, want)
		}
	}
}
