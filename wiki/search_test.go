package wiki_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"wikitool/internal/dev/sandbox"
	"wikitool/wiki"
)

func found(t *testing.T, w *wiki.Wiki, req wiki.SearchRequest) string {
	t.Helper()
	res, err := w.Search(t.Context(), req)
	if err != nil {
		return usageCode(err)
	}
	var names []string
	for _, hit := range res.Results {
		names = append(names, strings.TrimSuffix(hit.Path, ".md"))
	}
	return strings.Join(names, " ")
}

func TestQueries(t *testing.T) {
	t.Parallel()
	filler := strings.Repeat("## Day\n\n"+strings.Repeat("calm ", 60)+"\n\n", 50)
	for _, c := range []struct {
		name    string
		files   files
		queries map[string]string
	}{
		{"no spaces", files{"a.md": "明天检查港口设备", "b.md": "港湾"}, map[string]string{"港口": "a", "设": "a"}},
		{"compounds", files{"a.md": "dry-dock load_chart parseTideTable", "b.md": "dry"}, map[string]string{
			"dry-dock": "a", "load_chart": "a", "parseTideTable": "a", "parsetidetable": "a", "dock": "a", "chart": "a", "tide": "a",
		}},
		{"versions", files{"a.md": "uses 3.8.12", "b.md": "3 ropes, 8 oars, 12 crew"}, map[string]string{`"3.8.12"`: "a"}},
		{"signs", files{"x.md": "About C#.", "y.md": "About C++.", "z.md": "About vitamin C."}, map[string]string{"C#": "x", "c++": "y", "vitamin c": "z"}},
		{"German", files{".wikitool.yml": "languages: [de, en]", "a.md": "Die Größe der Brücken, ropes"}, map[string]string{"groesse": "a", "Brücke": "a", "rope": "a"}},
		{"accents", files{"a.md": "café", "b.md": "re\u0301sume\u0301"}, map[string]string{"cafe": "a", "résumé": "b"}},
		{"stop words", files{"a.md": "# The Who", "b.md": "the rope"}, map[string]string{"the who": "a b", "the rope": "b"}},
		{"stray syntax", files{"a.md": "closed"}, map[string]string{`error: it's (not) "closed`: "a", `* - "" \`: ""}},
		{"operators", files{"a.md": "red rope, configuration", "b.md": "rope\nred flag"}, map[string]string{
			`"red rope"`: "a", `"rope red"`: "b", "rope -flags": "a", `red -"red rope"`: "b", "configurati*": "a", "fl*": "b",
		}},
		{"phrases as they read", files{"a.md": "GitHub Actions of a [[Processes|process]], [the link](b.md) text"}, map[string]string{
			`"github actions"`: "a", `"of a process"`: "a", `"link text"`: "a",
		}},
		{"nearness", files{"a.md": "table then some tide", "b.md": "then some tide table"}, map[string]string{"tide table": "b a"}},
		{"count first", files{"a.md": strings.Repeat("knot ", 50), "b.md": "a knot in a sail" + strings.Repeat(" and more", 99), "c.md": "sail " + filler[:900]},
			map[string]string{"knot sail": "b a c"}},
		{"names first", files{"a.md": "---\naliases: [TT]\n---\n# Tide Table\n" + filler[:900], "b.md": "# Tide table tide table\nTT TT TT"},
			map[string]string{"tide table": "a b", "tt": "a b"}},
		{"a huge log", files{"log.md": "anchor\n\n" + filler + "chain\n\n" + filler + "winch\n", "a.md": "The anchor chain."},
			map[string]string{"anchor chain winch": "a log"}},
		{"bad frontmatter", files{"a.md": "---\nx: [unclosed\n---\nbowline"}, map[string]string{"bowline": "a", "unclosed": "a"}},
		{"Latin-1", files{"a.md": "caf\xe9"}, map[string]string{"café": "a"}},
	} {
		w := open(sandbox.New(t, c.files))
		for query, want := range c.queries {
			if got := found(t, w, wiki.SearchRequest{Query: query}); got != want {
				t.Errorf("%s: %s found %q, want %q", c.name, query, got, want)
			}
		}
	}
}

func TestFiltersAndScopes(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, files{
		"a.md":     "---\ntype: Boat\nsize: 9\nday: 2031-03-09T10:00:00Z\nowner: {name: Ines}\ntags: rope, knots\nversion: 1.10\n---\noar #rope/hemp",
		"x/b.md":   "+++\n# a comment\ntype = 'boat'\nsize = 10\nday = 2031-11-02\n+++\noar sail",
		"c.md":     "---\ntitle: 2031-03-09\nms.topic: [one, two]\n---\nsail",
		"raw/s.md": "oar",
	})
	d.Write(files{"c.md": d.Read("c.md") + " mast"})
	w := open(d)
	for test, want := range map[string]string{
		"size>9": "x/b", "size<=9": "a", "size!=9": "c x/b", "day=2031-03-09": "a", "day>2031-4-1": "x/b", "owner.name~ine": "a", "ms.topic=two": "c",
		"day<=2031-03": "a", "day=2031": "a x/b", "day<soon": "", "size>1 and size<10": "filter",
		"size": "a x/b", "!size": "c", "version~1.10": "a", "title~2031-03-09": "c", "tags=knots": "a", "size=>1": "filter", "=1": "filter", "day<01/02/2031": "filter",
	} {
		if got := found(t, w, wiki.SearchRequest{Filter: wiki.Filter{Where: []string{test}}}); got != want {
			t.Errorf("%s found %q, want %q", test, got, want)
		}
	}
	for _, c := range []struct {
		wiki.SearchRequest
		want string
	}{
		{wiki.SearchRequest{Filter: wiki.Filter{Types: []string{"boat"}}, Sort: "-size"}, "x/b a"},
		{wiki.SearchRequest{Filter: wiki.Filter{Tags: []string{"rope", "knots", "rope/hemp"}}}, "a"},
		{wiki.SearchRequest{Query: "oar", Filter: wiki.Filter{Paths: []string{"x"}}}, "x/b"},
		{wiki.SearchRequest{Query: "oar sail", All: true}, "x/b"},
		{wiki.SearchRequest{Query: "oar", In: "sources"}, "raw/s"},
		{wiki.SearchRequest{Query: "oar", In: "all", Sort: "path", Window: wiki.Window{Offset: 1, Limit: 1}}, "raw/s"},
		{wiki.SearchRequest{Query: "mast"}, "c"},
		{wiki.SearchRequest{Query: "mast", At: "HEAD"}, ""},
		{wiki.SearchRequest{Query: "mast", At: "--all"}, "no-such-revision"},
		{wiki.SearchRequest{Query: `^OAR s\w+$`, Regex: true}, "x/b"},
		{wiki.SearchRequest{Query: "(oar", Regex: true}, "query"},
		{wiki.SearchRequest{Query: strings.Repeat("x", 4097)}, "query"},
		{wiki.SearchRequest{Query: strings.Repeat("x", 4096)}, ""},
	} {
		if got := found(t, w, c.SearchRequest); got != c.want {
			t.Errorf("%+v found %q, want %q", c.SearchRequest, got, c.want)
		}
	}
}

func TestAHitNamesItsBestSection(t *testing.T) {
	t.Parallel()
	w := open(sandbox.New(t, files{"a.md": "# Boat\n\nA winch.\n\n## Deck\n\nPaint it.\nGrease the winches.\n"}))
	res, err := w.Search(t.Context(), wiki.SearchRequest{Query: "greasing a winch"})
	if hit := res.Results[0]; err != nil || hit.Anchor != "deck" || hit.Line != 8 || hit.Snippet != "Grease the winches." {
		t.Errorf("%+v, %v", hit, err)
	}
	decisions := open(sandbox.New(t, files{"d.md": "## DEC-010\n\n## DEC-040\nDEC-001, DEC-002, DEC-003\n"}))
	if res, err := decisions.Search(t.Context(), wiki.SearchRequest{Query: "DEC-010"}); err != nil || res.Results[0].Anchor != "dec-010" {
		t.Errorf("%+v, %v", res, err)
	}
	if res, err := w.Search(t.Context(), wiki.SearchRequest{Query: "gerase"}); err != nil || res.Suggestion != "grease" {
		t.Errorf("%+v, %v", res, err)
	}
}

// A wiki that keeps its state, a new one that starts from the cache, and one that has no cache must agree, and be right.
func TestTheCacheNeverChangesAnAnswer(t *testing.T) {
	t.Parallel()
	words := strings.Fields("rope ropes sail knot tide oars keel mast")
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 2))
			name := func() string { return fmt.Sprintf("d%d/p%d.md", random.IntN(4), random.IntN(12)) }
			text := func() string {
				return fmt.Sprintf("# %s\n%s [[p%d#%s]] every\n", words[random.IntN(8)], strings.Repeat(words[random.IntN(8)]+" ", 1+random.IntN(3)), random.IntN(14), words[random.IntN(8)])
			}
			d := sandbox.Repo(t, files{"keep.md": "every"})
			d.Git("branch", "side")
			lasting := open(d)
			cache := ".git/wikitool/cache/"
			type answered struct {
				Hits     *wiki.SearchResult
				Findings *wiki.LintResult
				Explored []string
			}
			answers := func(w *wiki.Wiki) answered {
				hits, err := w.Search(t.Context(), wiki.SearchRequest{Query: "every rope tide", Window: wiki.Window{Limit: 99}})
				d.Must(err)
				findings, err := w.Lint(t.Context(), wiki.LintRequest{})
				d.Must(err)
				hits.AsOf = time.Time{}
				findings.AsOf = time.Time{}
				all := answered{Hits: hits, Findings: findings}
				for _, hit := range hits.Results[:min(len(hits.Results), 3)] {
					explored, err := w.Explore(t.Context(), wiki.ExploreRequest{Page: hit.Path})
					d.Must(err)
					all.Explored = append(all.Explored, explored.String())
				}
				return all
			}
			for step := range 40 {
				file := name()
				switch action := random.IntN(12); action {
				case 0, 1:
					for range 1 + 30*action {
						d.Write(files{name(): text()})
					}
				case 2:
					_ = os.Rename(d.Join(file), d.Join(name())) // it may not exist
				case 3:
					d.Must(os.RemoveAll(d.Join(file)))
				case 4:
					d.Write(files{[]string{".gitignore", ".git/info/exclude", "d1/.gitignore"}[random.IntN(3)]: []string{"", "d2/", "p1*"}[random.IntN(3)]})
				case 5:
					d.Commit("Step")
					d.Git("checkout", "-qf", []string{"main", "side"}[random.IntN(2)])
				case 6:
					if info, err := os.Stat(d.Join(file)); err == nil {
						d.Write(files{file: strings.NewReplacer("rope", "tide", "tide", "rope", "sail", "rope").Replace(d.Read(file))})
						d.Must(os.Chtimes(d.Join(file), info.ModTime(), info.ModTime()))
					}
				case 7:
					d.Run("git", []string{"add", "rm"}[random.IntN(2)], "-f", file)
				case 8, 9:
					which := cache + []string{"pages", "pages.recent", "listing", "links", "findings"}[random.IntN(5)]
					if data := []byte(d.Read(which)); len(data) > 0 && action == 8 {
						data[random.IntN(len(data))] ^= 0x21
						d.Write(files{which: string(data)})
					} else {
						d.Write(files{which: string(data[:len(data)/2])})
					}
				case 11:
					d.Commit("Step")
					answers(open(d))
					d.Must(os.Symlink("keep.md", d.Join(fmt.Sprint("link", step, ".markdown"))))
				case 10:
					d.Must(os.MkdirAll(d.Join(fmt.Sprint("d", random.IntN(4))), 0o777))
				}
				if random.IntN(2) == 0 {
					time.Sleep(25 * time.Millisecond) // long enough for the stamps to be trusted
				}
				fromCache := answers(open(d))
				fromLasting := answers(lasting)
				// A file in the cache folder's place makes the cache unreadable and unwritable.
				d.Must(os.Rename(d.Join(cache), d.Join("../aside")))
				d.Write(files{strings.TrimSuffix(cache, "/"): ""})
				uncached := answers(open(d))
				d.Must(os.Remove(d.Join(cache)))
				d.Must(os.Rename(d.Join("../aside"), d.Join(cache)))
				for name, got := range map[string]answered{"cached": fromCache, "lasting": fromLasting} {
					if !reflect.DeepEqual(got, uncached) {
						t.Fatalf("step %d:\n%s: %+v\n%+v\n%s\nuncached: %+v\n%+v\n%s", step, name,
							got.Hits, got.Findings, got.Explored, uncached.Hits, uncached.Findings, uncached.Explored)
					}
				}
				hits := uncached.Hits
				pages := 0
				for file := range strings.FieldsSeq(d.Git("ls-files", "--cached", "--others", "--exclude-standard", "*.md")) {
					if d.Read(file) != "" {
						pages++
					}
				}
				if dirty := d.Git("--no-optional-locks", "status", "--porcelain", "-uall", "*.md", "*.markdown") != ""; hits.Total != pages || hits.Dirty != dirty {
					t.Fatalf("step %d: %d pages and dirty %t, but git has %d and %t", step, hits.Total, hits.Dirty, pages, dirty)
				}
			}
		})
	}
}
