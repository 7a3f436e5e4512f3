package git_test

import (
	"testing"

	"wikitool/internal/git"
	"wikitool/internal/text/relpath"
)

func TestPathsFromTheTopAndFromTheRoot(t *testing.T) {
	for _, c := range []struct {
		root     relpath.Repo
		fromTop  relpath.Repo
		fromRoot relpath.Wiki
		inWiki   bool
	}{
		{".", "notes/a.md", "notes/a.md", true},
		{"docs", "docs/notes/a.md", "notes/a.md", true},
		{"docs", "docs2/a.md", "../docs2/a.md", false},
		{"team/docs", "main.go", "../../main.go", false},
	} {
		repo := git.At("").WithRoot(c.root)
		if got, inWiki := repo.WikiPath(c.fromTop); got != c.fromRoot || inWiki != c.inWiki {
			t.Errorf("%+v: from the root it is %q, in the wiki %v", c, got, inWiki)
		}
		if got := repo.RepoPath(c.fromRoot); got != c.fromTop {
			t.Errorf("%+v: from the top it is %q", c, got)
		}
	}
}
