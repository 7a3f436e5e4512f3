package git_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/git"
)

func openSession(t *testing.T, d sandbox.Dir) *git.Repo {
	repo, err := git.Open(t.Context(), d.Path)
	d.Must(err)
	repo, end := repo.OpenSession()
	t.Cleanup(end)
	return repo
}

// Trees are read and compared without git's help, so both are checked against git.
func TestTreeAndDiffAgreeWithGit(t *testing.T) {
	steps := []string{
		"mkdir -p a/b a.b; echo 1 > a/b/c; echo 2 > a.b/c; echo 3 > a-b; echo 4 > a0; echo 5 > 'line\nbreak'",
		"echo 6 >> a/b/c; git add -A; git update-index --chmod=+x a0; chmod +x a0",
		"rm -r a; echo 7 > a; cp -r a.b copy",
		"rm a a-b; mkdir a; echo 8 > a/d; ln -s a0 a-b",
		"rm -r ./*",
	}
	for _, format := range []string{"sha1", "sha256"} {
		d := sandbox.New(t, nil)
		d.Git("init", "-q", "--object-format="+format)
		repo := openSession(t, d)
		var previous git.ID
		for _, step := range steps {
			d.OK("sh", "-ec", step)
			d.Commit("Step")
			commit := git.ID(d.Git("rev-parse", "HEAD"))

			entries, err := repo.Tree(t.Context(), commit)
			d.Must(err)
			var listing strings.Builder
			for _, e := range entries {
				fmt.Fprintf(&listing, "%s blob %s\t%s\x00", e.Mode, e.ID, e.Path)
			}
			if got, want := listing.String(), d.Git("ls-tree", "-rz", "HEAD"); got != want {
				t.Errorf("the tree after %q:\ngot  %q\nwant %q", step, got, want)
			}

			changes, err := repo.Diff(t.Context(), previous, commit)
			d.Must(err)
			var paths []string
			for _, c := range changes {
				paths = append(paths, string(c.New.Path))
			}
			want := git.Records(d.Git("diff-tree", "-r", "-z", "--name-only", string(repo.OrEmpty(previous)), "HEAD"))
			if !slices.Equal(paths, want) {
				t.Errorf("the diff of %q:\ngot  %q\nwant %q", step, paths, want)
			}
			previous = commit
		}
	}
}

func TestASessionSeesRefsAndTheIndexChange(t *testing.T) {
	d := sandbox.Repo(t, sandbox.Files{"a.md": "0"})
	repo := openSession(t, d)
	for i, upkeep := range []string{"true", "git pack-refs --all", "git gc -q", "true"} {
		d.Write(sandbox.Files{"a.md": fmt.Sprint(i + 1)})
		d.Commit("Edit")
		d.OK("sh", "-ec", upkeep)
		tip, err := repo.Tip(t.Context(), git.BranchRef("main"))
		d.Must(err)
		index, err := repo.ReadIndex(t.Context())
		d.Must(err)
		if string(tip) != d.Git("rev-parse", "main") || string(index["a.md"].ID) != d.Git("rev-parse", ":a.md") {
			t.Errorf("after %q, the session gave an old answer", upkeep)
		}
	}
}

func TestASessionOutlivesAQuestionThatGoesWrong(t *testing.T) {
	d := sandbox.Repo(t, sandbox.Files{"small.md": "text", "large.md": strings.Repeat("x", 1<<20)})
	repo := openSession(t, d)
	head := git.ID(d.Git("rev-parse", "HEAD"))
	large := git.ID(d.Git("rev-parse", "HEAD:large.md"))
	for _, c := range []struct {
		name string
		ask  func() error
		want error
	}{
		{"a missing file whose name has line breaks", func() error {
			_, err := repo.ReadFile(t.Context(), head, "no\nsuch\nfile", 100)
			return err
		}, fs.ErrNotExist},
		{"an object that is left unread", func() error {
			_, err := repo.ReadObject(t.Context(), large, 100)
			return err
		}, git.ErrTooLarge},
		{"an interruption in the middle of an object", func() error {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			return repo.StreamObject(ctx, large, func(io.Reader, int64) error {
				cancel()
				return ctx.Err()
			})
		}, context.Canceled},
	} {
		if err := c.ask(); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, err, c.want)
		}
		if data, err := repo.ReadFile(t.Context(), head, "small.md", 100); string(data) != "text" || err != nil {
			t.Errorf("after %s: got %q and %v", c.name, data, err)
		}
	}
}
