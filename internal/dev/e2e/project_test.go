package e2e

import (
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"wikitool/internal/cli"
)

func TestReadingCannotWrite(t *testing.T) {
	t.Parallel()
	writers := []string{"hooks", "internal/write/publish", "internal/write/edit", "internal/write/git", "internal/setup", "internal/write/install", "internal/write/memory",
		"internal/write/change", "internal/write/settings"}
	seen := map[string]bool{}
	var visit func(chain ...string)
	visit = func(chain ...string) {
		name := chain[len(chain)-1]
		if slices.Contains(writers, name) {
			t.Errorf("imports that lead to a writer: %s", strings.Join(chain, " > "))
		}
		if seen[name] {
			return
		}
		seen[name] = true
		pkg, err := build.ImportDir(filepath.Join("../../..", name), 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, imported := range pkg.Imports {
			if own, ok := strings.CutPrefix(imported, "wikitool/"); ok {
				visit(append(slices.Clone(chain), own)...)
			}
		}
	}
	for _, reader := range []string{"wiki", "mcpserve", "gates", "internal/web"} {
		visit(reader)
	}
	if !seen["internal/git"] {
		t.Error("the walk did not follow the imports")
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
