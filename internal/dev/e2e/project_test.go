package e2e

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"wikitool/internal/cli"
)

// importRule is a rule of depguard, the linter for imports.
type importRule struct {
	Files []string
	Allow []string
}

func importRules(t *testing.T) map[string]importRule {
	data, err := os.ReadFile(filepath.Join(projectTop, ".golangci.yml"))
	if err != nil {
		t.Fatal(err)
	}
	var settings struct {
		Linters struct {
			Settings struct {
				Depguard struct{ Rules map[string]importRule }
			}
		}
	}
	if err := yaml.Unmarshal(data, &settings); err != nil {
		t.Fatal(err)
	}
	return settings.Linters.Settings.Depguard.Rules
}

// The linter sees only what a reader imports itself. This follows those imports to their end.
func TestReadingCannotWrite(t *testing.T) {
	t.Parallel()
	listed := importRules(t)["readers"].Allow
	reached := map[string]bool{}
	var visit func(chain ...string)
	visit = func(chain ...string) {
		folder := strings.TrimPrefix(chain[len(chain)-1], "wikitool/")
		pkg, err := build.ImportDir(filepath.Join(projectTop, folder), 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, imported := range pkg.Imports {
			entry := imported + "$"
			if !strings.HasPrefix(imported, "wikitool/") || reached[entry] {
				continue
			}
			reached[entry] = true
			longer := append(slices.Clone(chain), imported)
			if !slices.Contains(listed, entry) {
				t.Errorf("these imports lead off the list of readers in .golangci.yml: %s", strings.Join(longer, " > "))
			}
			visit(longer...)
		}
	}
	for _, reader := range []string{"wiki", "mcpserve", "gates", "internal/web"} {
		visit("wikitool/" + reader)
	}
	for _, entry := range listed {
		if !reached[entry] {
			t.Errorf("no reader imports %s; take it off the list", entry)
		}
	}
}

// A folder that the linter's rules do not name could import anything, and be imported by anything.
func TestTheLinterOrdersEveryFolder(t *testing.T) {
	t.Parallel()
	rules := importRules(t)
	below := func(folder string) []string {
		var folders []string
		for _, glob := range rules["below-"+folder].Files {
			names := path.Base(strings.TrimSuffix(glob, "/**"))
			folders = append(folders, strings.Split(strings.Trim(names, "{}"), ",")...)
		}
		return slices.Sorted(slices.Values(folders))
	}
	var order []string
	for name := range productSources(t) {
		folder, _, _ := strings.Cut(strings.TrimPrefix(name, "internal/"), "/")
		if folder != "cmd" && folder != "dev" && !slices.Contains(order, folder) {
			order = append(order, folder)
		}
	}
	slices.SortFunc(order, func(a, b string) int { return len(below(b)) - len(below(a)) })
	for i, folder := range order {
		if want := slices.Sorted(slices.Values(order[i+1:])); !slices.Equal(below(folder), want) {
			t.Fatalf("every folder needs a place in the order of layers in .golangci.yml: below-%s has %v, want %v", folder, below(folder), want)
		}
	}
}

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	t.Parallel()
	if have, err := os.ReadFile("../../../docs/commands.md"); err != nil || string(have) != cli.Reference() {
		t.Errorf("run `make docs` (%v)", err)
	}
}

// projectTop leads from this package to the top of the repository.
const projectTop = "../../.."

// productSources returns the text of every Go file that is not a test, by its path from the top.
func productSources(t *testing.T) map[string]string {
	sources := map[string]string{}
	project := os.DirFS(projectTop)
	err := fs.WalkDir(project, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(project, name)
		sources[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources
}
