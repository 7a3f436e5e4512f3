package e2e

import (
	"go/build"
	"io/fs"
	"os"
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
		files := rules["below-"+folder].Files
		if len(files) == 0 {
			return nil
		}
		names := strings.TrimSuffix(strings.TrimPrefix(files[0], "**/internal/"), "/**")
		return strings.Split(strings.Trim(names, "{}"), ",")
	}
	order := append([]string{"cli"}, below("cli")...)
	for i, folder := range order {
		if want := order[i+1:]; !slices.Equal(below(folder), want) {
			t.Errorf("the rule below-%s in .golangci.yml must list %v", folder, want)
		}
	}
	folders, err := os.ReadDir(filepath.Join(projectTop, "internal"))
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		if folder.IsDir() && folder.Name() != "dev" && !slices.Contains(order, folder.Name()) {
			t.Errorf("give internal/%s a place in the order in .golangci.yml, or move it into another folder", folder.Name())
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
