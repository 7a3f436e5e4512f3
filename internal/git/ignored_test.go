package git_test

import (
	"fmt"
	"slices"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/git"
	"wikitool/internal/text/relpath"
)

func TestIgnoredGivesOneAnswerForFewPathsAndForMany(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"out/kept.md": "", "tracked.tmp": "", "out-takes/a.md": ""})
	d.Write(sandbox.Files{".gitignore": "out\nout2\n*.tmp\n", "out2/a.md": "", "out/new.md": "", "new.tmp": ""})
	repo, err := git.Open(t.Context(), d.Path)
	d.Must(err)
	asked := []relpath.Repo{"out", "out/kept.md", "out/new.md", "out2", "out-takes", "tracked.tmp", "new.tmp"}
	for _, more := range []int{0, 100} {
		for i := range more {
			asked = append(asked, relpath.Repo(fmt.Sprint("folder", i)))
		}
		got, err := repo.Ignored(t.Context(), asked)
		if want := []relpath.Repo{"out/new.md", "out2", "new.tmp"}; err != nil || !slices.Equal(got, want) {
			t.Errorf("of %d paths: %q, %v", len(asked), got, err)
		}
	}
}
