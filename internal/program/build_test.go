package program

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestBuildsOfOneSizeAreToldApart(t *testing.T) {
	describe := func(head, tail string, modified time.Time) string {
		name := filepath.Join(t.TempDir(), "wikitool")
		if err := os.WriteFile(name, []byte(head+strings.Repeat(" ", 1<<20)+tail), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(name, modified, modified); err != nil {
			t.Fatal(err)
		}
		file, err := os.Open(name)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		var description strings.Builder
		describeExecutable(&description, file)
		return description.String()
	}
	fixed := time.Unix(1, 0)
	original := describe("id-1", "code-1", fixed)
	if describe("id-1", "code-1", fixed) != original {
		t.Error("one build has two descriptions")
	}
	if describe("id-2", "code-2", fixed) == original {
		t.Error("an upgrade by a package manager that fixes all times is not noticed")
	}
	if describe("id-1", "code-2", fixed.Add(time.Hour)) == original {
		t.Error("an upgrade to a build that has no id is not noticed")
	}
}
