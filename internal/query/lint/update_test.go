package lint

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"wikitool/internal/corpus"
	"wikitool/internal/corpus/cache"
	"wikitool/internal/dev/sandbox"
	"wikitool/internal/query/links"
)

// scribbler writes small wikis with few names, so that most changes alter what some other page finds.
type scribbler struct {
	*rand.Rand
	// siteChanges is 2 if sites come and go too, and else 0.
	siteChanges int
}

func (s scribbler) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s scribbler) name() string {
	return s.pick("kale", "Kale", "leek bed", "leek-bed", "index", "README", "beds", "chard", "chards")
}

func (s scribbler) folder() string {
	return s.pick("", "", "beds/", "beds/old/", "kale/", "raw/", "types/")
}

func (s scribbler) file() string {
	return s.folder() + s.name() + s.pick(".md", ".md", ".md", ".md", ".adoc", ".png", ".go")
}

func (s scribbler) text(file string) string {
	switch filepath.Ext(file) {
	case ".go":
		return "package beds\n\nfunc " + s.pick("Sow", "Reap") + "() {}\n"
	case ".adoc":
		return fmt.Sprintf("= Title\n\n[[%s]]\n== Part\n\n<<sow>> xref:%s.adoc#reap[]\n\ninclude::%s.adoc[]\n", s.pick("sow", "reap"), s.name(), s.name())
	}
	var text strings.Builder
	fmt.Fprintf(&text, "---\n%s\n---\n# %s\n\n## %s\n\n", s.pick("", "", "slug: greens", "aliases: [greens]", "aliases: [chard]", "type: kale", "stale_after: 2001-01-01",
		"sources: [kale.png]", "sources: [some book.pdf]", "schema: {required: ["+s.pick("aliases", "type")+"]}"), s.pick("Title", "Greens"), s.pick("Sow", "Reap"))
	for range s.IntN(4) {
		target := s.pick("", "", "./", "../", "/") + s.pick("", s.folder()) + s.pick(s.name(), s.name(), "greens") + s.pick("", "", ".md", ".adoc", ".html", ".png", ".go", "/")
		fmt.Fprintf(&text, s.pick("[[%s]]\n", "[text](<%s>)\n", "[text](<%s>)\n", "{{#include %s}}\n", "{{< relref %q >}}\n"), target+s.pick("", "", "#sow", "#Reap"))
	}
	return text.String()
}

func (s scribbler) change(d sandbox.Dir) {
	file := s.file()
	switch s.IntN(12 + s.siteChanges) {
	case 12:
		d.Must(os.RemoveAll(d.Join(s.pick("mkdocs.yml", "hugo.toml", "book.toml", "docusaurus.config.js"))))
	case 13:
		name, text, _ := strings.Cut(s.pick(
			"mkdocs.yml|docs_dir: beds\nnav: ["+s.name()+".md]", "hugo.toml|contentDir = '"+s.pick(".", "beds")+"'", "book.toml|book.src = '.'",
			"docusaurus.config.js|x = {docs: {path: '.', routeBasePath: '/'}}"), "|")
		d.Write(sandbox.Files{name: text})
	case 0:
		d.Write(sandbox.Files{".wikitool.yml": s.pick("", "wanted_pages: true", "lint: {portability: warning}", "exclude: [beds/old]", "links: {site_root: beds}", "sources: [kale]")})
	case 1:
		d.Must(os.RemoveAll(d.Join(s.pick("beds/old", "kale", "raw", "types"))))
	case 2, 3, 4:
		d.Must(os.RemoveAll(d.Join(file)))
	case 5:
		_ = os.Symlink(s.name()+".md", d.Join(s.folder()+"link.md")) // it may be there, or its folder not
	default:
		d.Write(sandbox.Files{file: s.text(file)})
	}
}

// describe puts into words all that a caller can see of a report.
func describe(r *Report) string {
	var text strings.Builder
	for _, f := range r.Findings {
		fmt.Fprintln(&text, f.Path, f.Line, f.Column, f.Rule, f.Severity, f.Message, f.key, f.couldBeWanted, f.wantedLink, f.Fix != nil)
	}
	for i := range r.Graph.Snapshot.Len() {
		fmt.Fprintln(&text, r.Graph.Snapshot.Path(i), r.Graph.Outgoing(i))
	}
	return text.String()
}

func TestUpdatedFindingsAreThoseOfAFullRun(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := scribbler{Rand: rand.New(rand.NewPCG(seed, 3)), siteChanges: 2 * int(seed%2)}
			d := sandbox.New(t, nil)
			loader := corpus.NewLoader(d.Join("."), nil, corpus.Options{})
			linksFile := filepath.Join(t.TempDir(), "links")
			findingsFile := filepath.Join(t.TempDir(), "findings")
			for step := range 250 {
				s.change(d)
				snapshot, err := loader.Current(t.Context())
				d.Must(err)
				graph, err := links.Update(t.Context(), snapshot, cache.ReadLinks(linksFile))
				d.Must(err)
				d.Must(os.WriteFile(linksFile, graph.Kept().Bytes(), 0o666))
				// The graph may be several changes ahead of the findings, and some runs give no advice.
				if s.IntN(4) == 0 {
					continue
				}
				opts := Options{Advice: s.IntN(4) > 0}
				updated, kept, err := Update(t.Context(), graph, opts, cache.ReadFindings(findingsFile))
				d.Must(err)
				if kept != nil {
					d.Must(os.WriteFile(findingsFile, kept.Bytes(), 0o666))
				}
				// A loader that has parsed nothing yet shows if a page was not read again under a new dialect.
				fresh, err := corpus.NewLoader(d.Join("."), nil, corpus.Options{}).Current(t.Context())
				d.Must(err)
				full, err := Run(t.Context(), fresh, opts)
				d.Must(err)
				if len(updated.Findings) != len(full.Findings) || opts.Advice && describe(updated) != describe(full) {
					t.Fatalf("step %d gave:\n%s\nwant:\n%s", step, describe(updated), describe(full))
				}
			}
		})
	}
}

func TestOnlyWhatChangedIsCheckedAgain(t *testing.T) {
	t.Parallel()
	d := sandbox.New(t, sandbox.Files{"a.md": "[[b#Sow]]", "b.md": "# Sow", "c.md": "[[gone]]"})
	loader := corpus.NewLoader(d.Join("."), nil, corpus.Options{})
	var keptLinks *cache.Links
	var keptFindings *cache.Findings
	messages := func() (all []string) {
		snapshot, err := loader.Current(t.Context())
		d.Must(err)
		graph, err := links.Update(t.Context(), snapshot, keptLinks)
		d.Must(err)
		keptLinks = graph.Kept()
		var report *Report
		report, keptFindings, err = Update(t.Context(), graph, Options{}, keptFindings)
		d.Must(err)
		for _, f := range report.Findings {
			all = append(all, string(f.Path)+" "+f.Rule+" "+fmt.Sprint(f.Message == "kept"))
		}
		return all
	}
	messages()
	for _, p := range keptFindings.ByPage {
		for i := range p.Found {
			p.Found[i].Message = "kept"
		}
	}
	d.Write(sandbox.Files{"b.md": "# Reap"})
	want := []string{"a.md broken-anchor false", "c.md broken-link true", "a.md orphan false", "c.md orphan true"}
	if got := messages(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
