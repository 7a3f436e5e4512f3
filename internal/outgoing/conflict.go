package outgoing

import (
	"context"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// PredictMerge returns the tree that a local commit gives on top of the target's tip, or
// an error that names the conflicts. It returns "" if the commit builds on that tip already.
func (c *Checkout) PredictMerge(ctx context.Context, remote Remote, local git.ID) (git.ID, error) {
	t := c.Target
	tip := remote.Tips[t.Ref]
	if tip == "" {
		return "", nil
	}
	base, err := c.Draft.Repo.MergeBase(ctx, local, tip)
	if err != nil || base == tip {
		return "", err
	}
	if base == "" {
		hint := "Check that this is the right remote. To join the two, commit your edits and run: " +
			plain.Shell("git", "pull", "--no-rebase", "--allow-unrelated-histories", t.Remote, t.RemoteBranch())
		if c.Repo.Shallow() {
			hint = "This clone is shallow; run `git fetch --unshallow` first."
		}
		return "", fault.Failed(fault.CodeUnrelatedHistory, "%s/%s has no commit in common with this branch", t.Remote, t.RemoteBranch()).
			Then("%s", hint)
	}
	isAppendOnly, err := c.AppendOnlyMatcher(ctx, remote)
	if err != nil {
		return "", err
	}
	merged, err := c.Draft.Merge(ctx, local, tip, isAppendOnly)
	if err == nil && len(merged.Conflicts) > 0 {
		err = c.ConflictError(merged.Conflicts)
	}
	return merged.Tree, err
}

// ConflictError is the error for paths, from the top, that changed both here and on the remote.
func (c *Checkout) ConflictError(paths []relpath.Repo) error {
	t := c.Target
	return fault.Failed(fault.CodeConflict, "your changes and those on %s/%s conflict in: %s", t.Remote, t.RemoteBranch(), ListPaths(c.Repo, paths)).
		Then("Your files are as you left them. To choose between the two versions:\n  %s\n  %s\n"+
			"Edit the pages that git names and `git add` each of them. Then run `git commit --no-edit`, and this command again.",
			c.CommitCommand(), plain.Shell("git", "pull", "--no-rebase", t.Remote, t.RemoteBranch()))
}

// Intent is what the user has asked to publish. The zero value stands for the whole wiki.
type Intent struct {
	// Paths are from the root.
	Paths   []relpath.Wiki
	Message string
}

// CommitCommand returns the git commands that commit what the user meant to publish. They
// must take nothing else, since whatever is committed goes out with the next publish.
func (c *Checkout) CommitCommand() string {
	message := c.Intent.Message
	if message == "" || strings.Contains(message, "\n") {
		message = "My edits"
	}
	var scope []string
	for _, name := range scopeOf(c.Repo, c.Intent.Paths) {
		if strings.ContainsAny(string(name), `*?[\!^:`) {
			scope = append(scope, git.Literal(name))
		} else if name != "." {
			scope = append(scope, ":/"+string(name))
		} else {
			scope = nil
			break
		}
	}
	add := append([]string{"git", "add", "-A"}, scope...)
	commit := append([]string{"git", "commit", "-m", message}, scope...)
	return plain.Shell(add...) + " && " + plain.Shell(commit...)
}
