package gitwrite

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"wikitool/internal/draft"
	"wikitool/internal/git"
)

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
func Adopt(ctx context.Context, repo *git.Repo, d *draft.Draft, known string, ids ...string) error {
	pack, err := os.Create(filepath.Join(d.Dir, "adopted.pack"))
	if err != nil {
		return err
	}
	defer pack.Close()
	revs := strings.Join(ids, "\n") + "\n"
	if known != "" {
		revs += "^" + known + "\n"
	}
	if _, err := d.Repo.Run(ctx, git.Command{
		Args: []string{"pack-objects", "--revs", "--local", "--stdout", "--quiet", "--window=0", "--compression=0"}, Stdin: revs, Stdout: pack,
	}); err != nil {
		return err
	}
	if _, err := pack.Seek(0, 0); err != nil {
		return err
	}
	_, err = repo.Run(ctx, git.Command{Args: []string{"unpack-objects", "-q"}, Input: pack})
	return err
}

// Commit commits the index in indexFile with `git commit`, so that the user's
// hooks and signing apply. The work tree's own index is not touched.
func Commit(ctx context.Context, repo *git.Repo, indexFile, message string, env ...string) error {
	_, err := repo.Run(ctx, git.Command{
		Args: []string{"commit", "--quiet", "--cleanup=whitespace", "--file=-"}, Stdin: message,
		Env: append(env, "GIT_INDEX_FILE="+indexFile),
	})
	return err
}

// CommitTree writes a commit with c's tree, parents, message and, if it has one, author. It moves no ref.
func CommitTree(ctx context.Context, repo *git.Repo, c git.CommitInfo, sign bool) (string, error) {
	args := []string{"commit-tree", c.Tree}
	if c.Encoding != "" {
		args = append([]string{"-c", "i18n.commitEncoding=" + c.Encoding}, args...)
	}
	for _, parent := range c.Parents {
		args = append(args, "-p", parent)
	}
	if sign {
		args = append(args, "-S")
	}
	var env []string
	if name, rest, ok := strings.Cut(c.Author, "<"); ok {
		email, date, _ := strings.Cut(rest, "> ")
		env = []string{"GIT_AUTHOR_NAME=" + strings.TrimSpace(name), "GIT_AUTHOR_EMAIL=" + email, "GIT_AUTHOR_DATE=@" + date}
	}
	out, err := repo.Run(ctx, git.Command{Args: args, Stdin: c.Message, Env: env})
	return strings.TrimSpace(out), err
}

// UpdateRef moves a ref, but only if it is still at old; "" means that it must not exist.
func UpdateRef(ctx context.Context, repo *git.Repo, ref, old, new, reason string) error {
	_, err := repo.Output(ctx, "update-ref", "-m", "wikitool: "+reason, ref, new, old)
	return err
}

// SetIndex writes entries into the work tree's index, and removes those that are absent.
func SetIndex(ctx context.Context, repo *git.Repo, entries []git.Entry) error {
	if len(entries) > 0 {
		if _, err := repo.Run(ctx, git.Command{Args: []string{"update-index", "-z", "--index-info"}, Stdin: repo.IndexInfo(entries)}); err != nil {
			return err
		}
	}
	_, err := repo.Optional(ctx, "update-index", "-q", "--ignore-submodules", "--refresh")
	return err
}

// Switch takes the index and the files from one tree to another. It keeps edits
// to other files, and refuses if one that must change has been edited.
func Switch(ctx context.Context, repo *git.Repo, from, to string) error {
	_, err := repo.Output(ctx, "read-tree", "-m", "-u", "--no-recurse-submodules", repo.OrEmpty(from), to)
	return err
}

// Restore writes files, which are paths from the top, as the index has them.
func Restore(ctx context.Context, repo *git.Repo, files []string) error {
	if len(files) == 0 {
		return nil
	}
	_, err := repo.Run(ctx, git.Command{Args: []string{"checkout-index", "--force", "-u", "-z", "--stdin"}, Stdin: strings.Join(files, "\x00") + "\x00"})
	return err
}
