package git_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/git"
	"wikitool/internal/text/glob"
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

func TestIgnoreRulesAgreeWithGit(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	patterns := func() (text string) {
		for range 1 + random.IntN(4) {
			text += pick("", "", "", "!", "#") + pick("", "", "/", "**/", "a/", "a/**/", "*/") +
				pick("a", "b", "*", "*.md", "x.md", "[a-c]", "?", "{a,b}", "**") + pick("", "", "/", "/**", "  ") + pick("\n", "\r\n")
		}
		return text
	}
	var asked []relpath.Repo
	for _, folder := range []string{"", "a/", "b/", "a/a/", "a/b/", "b/a/b/"} {
		asked = append(asked, relpath.Repo(folder+"x.md"), relpath.Repo(folder+"c"), relpath.Repo(folder+"{a,b}"))
	}
	d := sandbox.Repo(t, sandbox.Files{"kept.md": ""})
	repo, err := git.Open(t.Context(), d.Path)
	d.Must(err)
	for range 150 {
		outer := patterns()
		inner := patterns()
		d.Write(sandbox.Files{".gitignore": outer, "a/.gitignore": inner})
		want, err := repo.Ignored(t.Context(), asked)
		d.Must(err)
		rules := glob.IgnoreRules{}.With(".", outer).With("a", inner)
		for _, file := range asked {
			if got := rules.Ignores(string(file), false); got != slices.Contains(want, file) {
				t.Fatalf("%s: got %v, with %q and in a/ %q", file, got, outer, inner)
			}
		}
	}
}
