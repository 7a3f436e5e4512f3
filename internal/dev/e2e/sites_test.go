//go:build unix

package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/page/dialect"
	"wikitool/wiki"
)

// tinySite is a file of testdata/sites. The site in it has only good links. `make test-sites` has the real generators confirm that.
type tinySite struct {
	dialect string
	files   sandbox.Files
	// planted has a file and a dead link to add to it, moves the arguments of mv, and backlinks a page and one that links to it.
	planted, moves, backlinks []pair
	// refused has the moves after which no link could be right.
	refused []pair
	// moved holds files as the first move must leave them.
	moved sandbox.Files
}

type pair struct{ first, second string }

func readTinySite(t *testing.T, dialect string) tinySite {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", "sites", dialect+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	site := tinySite{dialect: dialect, files: sandbox.Files{}, moved: sandbox.Files{}}
	lists := map[string]*[]pair{"planted": &site.planted, "moves": &site.moves, "backlinks": &site.backlinks, "refused": &site.refused}
	for _, file := range archive.Files {
		switch folder, name, _ := strings.Cut(file.Name, "/"); folder {
		case "site":
			site.files[name] = string(file.Data)
		case "moved":
			site.moved[name] = string(file.Data)
		default:
			for line := range strings.Lines(string(file.Data)) {
				first, second, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " | ")
				*lists[folder] = append(*lists[folder], pair{first: first, second: strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(second)})
			}
		}
	}
	return site
}

// check has a judge look at the site as it is, with each planted link, and after each move. The judge returns what is dead.
func (s tinySite) check(t *testing.T, judge func(sandbox.Dir) []string) {
	d := sandbox.Repo(t, s.files)
	reset := func() {
		d.Git("reset", "-q", "--hard")
		d.Git("clean", "-q", "-f", "-d")
	}
	if dead := judge(d); len(dead) > 0 {
		t.Fatalf("the good site has dead links: %q", dead)
	}
	for _, planted := range s.planted {
		d.Write(sandbox.Files{planted.first: s.files[planted.first] + "\n" + planted.second + "\n"})
		if len(judge(d)) == 0 {
			t.Errorf("%q in %s is not found dead", planted.second, planted.first)
		}
		reset()
	}
	for i, move := range s.moves {
		out := d.OK("wikitool", "mv", move.first, move.second)
		if dead := judge(d); len(dead) > 0 {
			t.Errorf("after mv %q there are dead links: %q\n%s%s", move, dead, out, d.Git("diff"))
		}
		for name, want := range s.moved {
			if got := d.Read(name); i == 0 && got != want {
				t.Errorf("after mv %q, %s is:\n%s\nwant:\n%s", move, name, got, want)
			}
		}
		reset()
	}
}

func lintErrors(d sandbox.Dir) []string {
	var res wiki.LintResult
	d.Must(json.Unmarshal([]byte(d.Run("wikitool", "lint", "--json").Stdout), &res))
	var messages []string
	for _, f := range res.Findings[:res.Errors] {
		messages = append(messages, f.Path+": "+f.Message)
	}
	return messages
}

func TestLintAndMovesFollowEachDialect(t *testing.T) {
	t.Parallel()
	for _, name := range dialect.Names() {
		if name == dialect.None {
			continue
		}
		t.Run(string(name), func(t *testing.T) {
			t.Parallel()
			site := readTinySite(t, string(name))
			site.check(t, lintErrors)
			d := sandbox.Repo(t, site.files)
			if out := d.OK("wikitool", "lint"); strings.Contains(out, "ambiguous-link") {
				t.Errorf("the site leaves no doubt, but lint has one:\n%s", out)
			}
			for _, move := range site.refused {
				if res := d.Run("wikitool", "mv", move.first, move.second, "--json"); !strings.Contains(res.Stdout, "harmful-edit") {
					t.Fatalf("mv %q: %s", move, res)
				}
			}
			for _, link := range site.backlinks {
				var res wiki.ExploreResult
				d.Must(json.Unmarshal([]byte(d.OK("wikitool", "explore", link.first, "--json")), &res))
				if len(res.Backlinks) != 1 || res.Backlinks[0].Path != link.second {
					t.Errorf("the backlinks of %s are %+v", link.first, res.Backlinks)
				}
			}
		})
	}
}
