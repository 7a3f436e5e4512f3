package config

import (
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/text/relpath"
)

func TestMain(m *testing.M) { sandbox.Main(m, nil) }

func TestATypedPathIsTakenFromTheCurrentFolderFirst(t *testing.T) {
	root := sandbox.New(t, sandbox.Files{"a.md": "", "b.md": "", "notes/a.md": ""})
	for typed, want := range map[string]relpath.Wiki{
		"a.md":            "notes/a.md",
		"b.md":            "b.md",
		"new.md":          "notes/new.md",
		"../a.md":         "a.md",
		".":               "notes",
		"..":              ".",
		root.Join("a.md"): "a.md",
	} {
		if got := FromRoot(root.Path, root.Join("notes"), typed); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}
