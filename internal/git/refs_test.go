package git_test

import (
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/git"
)

func TestMain(m *testing.M) { sandbox.Main(m, nil) }

func TestQuickHeadAgreesWithGit(t *testing.T) {
	for name, script := range map[string]string{
		"a loose branch":       "",
		"a packed branch":      "git pack-refs --all",
		"loose over packed":    "git pack-refs --all; git commit -q --allow-empty -m More",
		"detached":             "git commit -q --allow-empty -m More; git switch -q --detach HEAD^",
		"unborn":               "git switch -q --orphan new",
		"a symbolic branch":    "git symbolic-ref refs/heads/other refs/heads/main; git symbolic-ref HEAD refs/heads/other",
		"a second work tree":   "git worktree add -q -b topic/a ../second; cd ../second; git commit -q --allow-empty -m More",
		"a SHA-256 repository": "git init -q --object-format=sha256 ../long; cd ../long; git commit -q --allow-empty -m Start",
	} {
		t.Run(name, func(t *testing.T) {
			d := sandbox.Repo(t, nil)
			d.Path = d.OK("sh", "-ec", script+"\npwd")
			repo, err := git.Open(t.Context(), d.Path)
			d.Must(err)
			want := strings.TrimSpace(d.Run("git", "rev-parse", "--quiet", "--verify", "HEAD").Stdout)
			if got, err := repo.Head(t.Context()); got != git.ID(want) || err != nil {
				t.Errorf("got %q and %v, want %q", got, err, want)
			}
		})
	}
}
