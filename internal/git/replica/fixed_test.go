package replica

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/text/relpath"
)

func TestMain(m *testing.M) { sandbox.Main(m, nil) }

func fixedAt(d sandbox.Dir, path string) *git.Repo {
	d.T.Helper()
	r, err := Open(Options{URL: path})
	d.Must(err)
	state, err := r.Update(context.Background())
	d.Must(err)
	return git.Fixed(state)
}

// tangledHistory makes commits on three branches that edit, move, delete and merge at random. It returns the repository.
func tangledHistory(t *testing.T, seed uint64) sandbox.Dir {
	random := rand.New(rand.NewPCG(seed, 5))
	var script strings.Builder
	script.WriteString("git branch one; git branch two\n")
	name := func() string {
		return fmt.Sprintf("%s/p%d.md", []string{"docs", "docs/old", "src"}[random.IntN(3)], random.IntN(5))
	}
	branch := func() string { return []string{"main", "one", "two"}[random.IntN(3)] }
	for step := range 60 {
		fmt.Fprintf(&script, "export GIT_COMMITTER_DATE='%d +0100'; git checkout -q %s; mkdir -p docs/old src\n", 1_700_000_000+step*40_000, branch())
		file := name()
		switch random.IntN(7) {
		case 0, 1:
			fmt.Fprintf(&script, "git merge -q -X %s %s || true\n", []string{"ours", "theirs"}[random.IntN(2)], branch())
		case 2, 3:
			fmt.Fprintf(&script, "set -- $(git ls-files '*.md'); for f; do test -e %[1]s || { mv $f %[1]s; seq -f 'moved %%g' %d >>%[1]s; }; done\n", file, 30*random.IntN(3))
		case 4:
			fmt.Fprintf(&script, "rm -f %s\n", file)
		default:
			fmt.Fprintf(&script, "seq -f 'step %d, line %%g' 20 >>%s\n", step, file)
		}
		fmt.Fprintf(&script, "git add -A; git commit -q --allow-empty -m 'Step %d'\n", step)
	}
	script.WriteString("git checkout -q main; git merge -q -s ours one two; git tag -a -m Tag v1 HEAD~2; git tag light HEAD^\n")
	d := sandbox.Repo(t, sandbox.Files{"docs/keep.txt": "Keep\n"})
	d.OK("sh", "-ec", script.String())
	return d
}

// sameAnswer puts one question to git and to a fixed repository.
func sameAnswer[T any](t *testing.T, question string, byGit, fixed *git.Repo, ask func(*git.Repo) (T, error)) T {
	t.Helper()
	want, wantErr := ask(byGit)
	got, err := ask(fixed)
	if (err == nil) != (wantErr == nil) || err == nil && fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s:\n%v, %v\nwant:\n%v, %v", question, got, err, want, wantErr)
	}
	return want
}

func TestAFixedRepositoryAnswersAsGitDoes(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			d := tangledHistory(t, seed)
			if seed == 0 {
				d.Git("gc", "-q")
			}
			byGit, err := git.Open(t.Context(), d.Path)
			d.Must(err)
			fixed := fixedAt(d, d.Path)
			compareNames(t, byGit, fixed)
			compareAncestry(t, byGit, fixed)
			for _, root := range []relpath.Repo{"", "docs"} {
				compareLogs(t, byGit.WithRoot(root), fixed.WithRoot(root))
			}
		})
	}
}

func compareNames(t *testing.T, byGit, fixed *git.Repo) {
	ctx := t.Context()
	head, _ := fixed.Head(ctx)
	for _, name := range []string{
		"HEAD", "@", "main", "heads/main", "refs/heads/main", "v1", "light", "tags/v1~1", string(head), strings.ToUpper(git.Short(head)), string(head[:3]),
		"HEAD^", "HEAD^^", "HEAD^0", "HEAD^2", "HEAD^9", "HEAD~", "HEAD~0", "main~3^2", "HEAD~999", "HEAD~x", "HEAD^{tree}", "HEAD:docs", "nothing", "", "--all",
		"2023-11-20", "2023-12-01", "2001-01-01", "7d",
	} {
		sameAnswer(t, "at "+name, byGit, fixed, func(r *git.Repo) (git.ID, error) { return r.CommitAt(ctx, name) })
		sameAnswer(t, "before "+name, byGit, fixed, func(r *git.Repo) (git.ID, error) { return r.CommitBefore(ctx, name) })
	}
	for _, file := range []relpath.Repo{"docs/keep.txt", "docs/none", "docs/keep.txt/more"} {
		sameAnswer(t, string(file), byGit, fixed, func(r *git.Repo) ([]byte, error) { return r.ReadFile(ctx, head, file, 100) })
	}
}

func compareAncestry(t *testing.T, byGit, fixed *git.Repo) {
	ctx := t.Context()
	head, _ := fixed.Head(ctx)
	all, _ := byGit.Commits(ctx, git.Range{Include: []git.ID{head}})
	for i := 0; i+4 < len(all); i += 5 {
		sameAnswer(t, "IsAncestor", byGit, fixed, func(r *git.Repo) (bool, error) { return r.IsAncestor(ctx, all[i], all[i+4]) })
		sameAnswer(t, "Independent", byGit, fixed, func(r *git.Repo) ([]git.ID, error) { return r.Independent(ctx, all[i:i+5]) })
	}
}

func compareLogs(t *testing.T, byGit, fixed *git.Repo) {
	ctx := t.Context()
	head, _ := fixed.Head(ctx)
	sameAnswer(t, "Log", byGit, fixed, func(r *git.Repo) ([]git.Change, error) { return r.Log(ctx, head) })
	for _, commits := range []int{5, 200} {
		sameAnswer(t, "LogRenames", byGit, fixed, func(r *git.Repo) ([]git.Change, error) { return r.LogRenames(ctx, head, commits) })
	}
	var files []relpath.Repo
	want := map[relpath.Repo]time.Time{}
	for _, entry := range sameAnswer(t, "Tree", byGit, fixed, func(r *git.Repo) ([]git.Entry, error) { return r.Tree(ctx, head) }) {
		files = append(files, entry.Path)
		changed, _ := byGit.LastChanged(ctx, head, entry.Path)
		want[entry.Path] = time.Unix(changed.Unix(), 0)
	}
	if got, err := fixed.LastChanges(ctx, head, files); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("LastChanges: %v, %v\nwant %v", got, err, want)
	}
}

func TestEveryKindOfLocalRepository(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"a.md": "A\n"})
	d.Commit("Second")
	d.Git("push", "-q")
	d.Git("worktree", "add", "-q", "-b", "side", "../linked")
	d.Git("clone", "-q", "--shared", ".", "../borrowing")
	d.Git("clone", "-q", "--depth=1", "file://"+d.Path, "../shallow")
	for path, branch := range map[string]string{".": "main", ".git": "main", "../remote.git": "main", "../linked": "side", "../borrowing": "main", "../shallow": "main"} {
		repo := fixedAt(d, d.Join(path))
		head, _ := repo.Head(t.Context())
		got, _ := repo.Branch(t.Context())
		text, err := repo.ReadFile(t.Context(), head, "a.md", 10)
		times, timesErr := repo.LastChanges(t.Context(), head, []relpath.Repo{"a.md"})
		if string(text) != "A\n" || got != branch || len(times) != 1 || err != nil || timesErr != nil {
			t.Errorf("%s: %q on %s, %v, %v", path, text, got, err, timesErr)
		}
	}
}

func TestALocalRepositoryMayBeRepackedWhileItIsRead(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"a.md": "A\n", "b.md": "B\n"})
	d.Git("gc", "-q")
	repo := fixedAt(d, d.Path)
	head, _ := repo.Head(t.Context())
	for i, file := range []relpath.Repo{"a.md", "b.md"} {
		if text, err := repo.ReadFile(t.Context(), head, file, 10); err != nil || string(text) != d.Read(string(file)) {
			t.Errorf("%s: %q, %v", file, text, err)
		}
		d.Commit(fmt.Sprint("Commit ", i))
		d.Git("gc", "-q")
	}
}

func TestAFixedRepositoryStartsNoProcess(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"a.md": "A\n"})
	if _, err := fixedAt(d, d.Path).Modified(t.Context(), ""); !fault.Is(err, fault.CodeNeedsCheckout) {
		t.Error(err)
	}
}

func TestChoosingTheBranch(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		asked, byDefault string
		branches         []string
		want             string
	}{
		{byDefault: "main", branches: []string{"draft", "main"}, want: "main"},
		{asked: "draft", byDefault: "main", branches: []string{"draft", "main"}, want: "draft"},
		{byDefault: "master", branches: []string{"draft"}, want: "wiki has no default branch"},
		{asked: "darft", byDefault: "main", branches: []string{"draft", "main"}, want: `wiki has no branch "darft"`},
		{byDefault: "main", want: "wiki has no branch yet"},
	} {
		l := listing{refs: map[git.Ref]git.ID{"refs/pull/1/head": "1"}, defaultBranch: git.BranchRef(c.byDefault)}
		for _, branch := range c.branches {
			l.refs[git.BranchRef(branch)] = git.ID(branch)
		}
		state, err := (&Replica{Name: "wiki", branch: c.asked}).choose(l)
		got := string(state.Head)
		if err != nil {
			got = err.Error()
		}
		if got != c.want || err == nil && slices.Contains(c.branches, c.byDefault) && state.Refs[defaultTip] != git.ID(c.byDefault) {
			t.Errorf("%+v: %s, %v", c, got, state.Refs)
		}
	}
}
