package gitwrite

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/git/draft"
)

// durably returns a command that syncs what it writes, which git by default does not.
func durably(args ...string) []string {
	return append([]string{"-c", "core.fsync=added,reference"}, args...)
}

// Init makes a repository in dir, with main as its branch.
func Init(ctx context.Context, dir string) error {
	_, err := git.At(dir).Output(ctx, "init", "--quiet", "--initial-branch=main")
	return err
}

// SetConfig sets a key in the repository's own configuration, or with "" removes it.
func SetConfig(ctx context.Context, repo *git.Repo, key, value string) error {
	args := []string{"config", "--local", "--replace-all", "--", key, value}
	if value == "" {
		args = []string{"config", "--local", "--unset-all", "--", key}
	}
	_, err := repo.Output(ctx, args...)
	if value == "" && git.Exited(err, 5) {
		return nil
	}
	return err
}

// Adopt copies into the repository the draft's objects that ids reach. The known commit may be "".
func Adopt(ctx context.Context, repo *git.Repo, d *draft.Draft, known git.ID, ids ...git.ID) error {
	pack, err := os.Create(filepath.Join(d.Dir, "adopted.pack"))
	if err != nil {
		return err
	}
	defer pack.Close()
	span := git.Range{Include: ids}
	if known != "" {
		span.Exclude = []git.ID{known}
	}
	args := []string{"pack-objects", "--revs", "--local", "--stdout", "--quiet", "--window=0", "--compression=0"}
	if _, err := d.Repo.Run(ctx, git.Command{Args: args, Stdin: span.Input(), Stdout: pack}); err != nil {
		return err
	}
	if _, err := pack.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err = repo.Run(ctx, git.Command{Args: durably("unpack-objects", "-q"), Input: pack})
	return err
}

// RunHook runs one of the user's hooks, if there is one.
func RunHook(ctx context.Context, repo *git.Repo, name string, args ...string) error {
	_, err := repo.Output(ctx, append([]string{"hook", "run", "--ignore-missing", name, "--"}, args...)...)
	return err
}

// TryHook runs a hook that must exist, and returns what it printed on its standard output.
func TryHook(ctx context.Context, repo *git.Repo, name string, args ...string) (string, error) {
	return repo.Output(ctx, append([]string{"hook", "run", name, "--"}, args...)...)
}

// Maintain packs the repository if that is due, as git does after a commit.
func Maintain(ctx context.Context, repo *git.Repo) error {
	_, err := repo.Output(ctx, "maintenance", "run", "--auto", "--quiet")
	return err
}

// AuthorEnv returns the variables that name an author, who is given as "name <email> seconds zone".
func AuthorEnv(author string) []string {
	name, rest, ok := strings.Cut(author, "<")
	if !ok {
		return nil
	}
	email, date, _ := strings.Cut(rest, "> ")
	return []string{"GIT_AUTHOR_NAME=" + strings.TrimSpace(name), "GIT_AUTHOR_EMAIL=" + email, "GIT_AUTHOR_DATE=@" + date}
}

// CommitTree writes a commit with c's tree, parents, message and, if it has one, author. It moves no ref.
func CommitTree(ctx context.Context, repo *git.Repo, c git.CommitInfo, sign bool) (git.ID, error) {
	args := durably("commit-tree", string(c.Tree))
	if c.Encoding != "" {
		args = append([]string{"-c", "i18n.commitEncoding=" + c.Encoding}, args...)
	}
	for _, parent := range c.Parents {
		args = append(args, "-p", string(parent))
	}
	if sign {
		args = append(args, "-S")
	}
	out, err := repo.Run(ctx, git.Command{Args: args, Stdin: c.Message, Env: AuthorEnv(c.Author)})
	return git.ID(strings.TrimSpace(out)), err
}

// ReflogPrefix starts the reason that the reflog gives for each move that wikitool makes.
const ReflogPrefix = "wikitool: "

// RefUpdate is the move of one local ref.
type RefUpdate struct {
	Ref git.Ref
	// Old is where the ref must still be, or "" if it must not exist.
	Old git.ID
	// New is "" to delete the ref.
	New git.ID
	// Reason is for the reflog.
	Reason string
}

// UpdateRef moves a ref, unless someone else has moved it first.
func UpdateRef(ctx context.Context, repo *git.Repo, u RefUpdate) error {
	args := []string{string(u.Ref), string(u.New), string(u.Old)}
	if u.New == "" {
		args = []string{"-d", string(u.Ref), string(u.Old)}
	}
	_, err := repo.Output(ctx, append(durably("update-ref", "-m", ReflogPrefix+u.Reason), args...)...)
	return err
}

// SetHead makes HEAD name another branch. It changes neither the index nor a file.
func SetHead(ctx context.Context, repo *git.Repo, branch git.Ref, reason string) error {
	_, err := repo.Output(ctx, durably("symbolic-ref", "-m", ReflogPrefix+reason, string(git.HEAD), string(branch))...)
	return err
}

// SetIndex writes entries, with their flags, into the repository's index, and removes those that are absent.
func SetIndex(ctx context.Context, repo *git.Repo, entries []git.IndexEntry) error {
	var contents []git.Entry
	var skipped, assumed strings.Builder
	for _, e := range entries {
		contents = append(contents, e.Entry)
		if e.ID != "" && e.SkipWorktree {
			skipped.WriteString(string(e.Path) + "\x00")
		}
		if e.ID != "" && e.AssumeUnchanged {
			assumed.WriteString(string(e.Path) + "\x00")
		}
	}
	for _, step := range []git.Command{
		{Args: durably("update-index", "-z", "--index-info"), Stdin: repo.IndexInfo(contents)},
		{Args: durably("update-index", "--skip-worktree", "-z", "--stdin"), Stdin: skipped.String()},
		{Args: durably("update-index", "--assume-unchanged", "-z", "--stdin"), Stdin: assumed.String()},
	} {
		if step.Stdin == "" {
			continue
		}
		if _, err := repo.Run(ctx, step); err != nil {
			return err
		}
	}
	_, err := repo.Optional(ctx, durably("update-index", "-q", "--ignore-submodules", "--unmerged", "--refresh")...)
	return err
}
