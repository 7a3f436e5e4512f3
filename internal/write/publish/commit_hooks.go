package publish

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/outgoing"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/failpoint"
	gitwrite "wikitool/internal/write/git"
)

// The hooks of a commit, in the order in which git runs them.
const (
	preCommit        = "pre-commit"
	prepareCommitMsg = "prepare-commit-msg"
	commitMsg        = "commit-msg"
	postCommit       = "post-commit"
)

// postCommitReason is what the reflog says of a commit that the post-commit hook makes or amends.
const postCommitReason = gitwrite.ReflogPrefix + "post-commit hook"

// commitHooks runs the user's hooks as `git commit` would. No lock is held meanwhile, so they may call wikitool.
type commitHooks struct {
	*pinnedCheckout
	dir string
}

func (pc *pinnedCheckout) findCommitHooks(ctx context.Context) (*commitHooks, error) {
	dir, err := pc.Repo.HooksDir(ctx)
	return &commitHooks{pinnedCheckout: pc, dir: dir}, err
}

// has reports whether there may be a hook of that name. Newer versions of git also find hooks in the configuration.
func (h *commitHooks) has(name string) bool {
	for key, events := range h.GitConfig {
		if strings.HasPrefix(key, "hook.") && slices.Contains(events, name) {
			return true
		}
	}
	return slices.ContainsFunc([]string{name, name + ".exe"}, func(file string) bool {
		_, err := os.Stat(filepath.Join(h.dir, file))
		return err == nil
	})
}

// withCommitEnv returns the repository with the variables that git gives a commit's hooks.
func (h *commitHooks) withCommitEnv(ctx context.Context) (*git.Repo, error) {
	author, err := h.Repo.Identity(ctx, git.Author)
	return h.Repo.WithEnv(gitwrite.AuthorEnv(author)...).WithEnv("GIT_EDITOR=:"), err
}

// runBeforeCommit returns the tree and the message that the hooks make of the staged ones.
func (h *commitHooks) runBeforeCommit(ctx context.Context, staging *outgoing.Staging) (tree git.ID, message string, err error) {
	if err := failpoint.Reach(ctx, failpoint.RunCommitHooks); err != nil {
		return "", "", err
	}
	tree = staging.Tree
	message = staging.Message
	if slices.ContainsFunc([]string{preCommit, prepareCommitMsg, commitMsg}, h.has) {
		tree, message, err = h.run(ctx, staging)
		if err != nil {
			return "", "", err
		}
	}
	message = gitwrite.CleanMessage(message)
	if message == "" {
		return "", "", commitFailed("a hook has emptied the message")
	}
	return tree, message, nil
}

func (h *commitHooks) run(ctx context.Context, staging *outgoing.Staging) (tree git.ID, message string, err error) {
	index, err := h.indexForHooks(ctx, staging)
	if err != nil {
		return "", "", err
	}
	stagedByUser, err := index.Staged(ctx, staging.Tree)
	if err != nil {
		return "", "", err
	}
	shownTree, err := index.Tree(ctx)
	if err != nil {
		return "", "", err
	}
	// The hooks see the repository's objects, not the draft's.
	if err := gitwrite.Adopt(ctx, h.Repo, h.Draft, staging.Head, staging.Tree, shownTree); err != nil {
		return "", "", err
	}
	repo, err := h.withCommitEnv(ctx)
	if err != nil {
		return "", "", err
	}
	repo = repo.WithIndex(index.File).WithEnv(PassEnv + "=" + CommitPass(h.Repo, staging.Head, shownTree))
	if err := gitwrite.RunHook(ctx, repo, preCommit); err != nil {
		return "", "", err
	}
	tree, err = h.treeAfterHook(ctx, staging, index, stagedByUser)
	if err != nil {
		return "", "", err
	}
	message, err = h.runOnMessage(ctx, repo, staging.Message)
	return tree, message, err
}

// indexForHooks returns a copy of the user's index with the commit's files added.
// It lacks nothing that the user has staged, which a hook that runs `git gc` would delete.
func (h *commitHooks) indexForHooks(ctx context.Context, staging *outgoing.Staging) (*draft.Index, error) {
	index, err := h.Draft.CopyIndex()
	if err != nil {
		return nil, err
	}
	var entries, onlyStaged []git.Entry
	for _, c := range staging.Changes {
		entries = append(entries, c.New)
		staged := staging.UserIndex.Entry(c.New.Path)
		if staged.IsBlob() && staged != c.Old && staged != c.New {
			onlyStaged = append(onlyStaged, staged)
		}
	}
	if err := index.Supersede(ctx, onlyStaged, entries); err != nil {
		return nil, err
	}
	return index, index.Refresh(ctx)
}

// treeAfterHook returns the measured tree with what the hook has staged. The files that the user had
// staged for another commit stay out, whatever the hook did to them, and so do submodules that are behind.
func (h *commitHooks) treeAfterHook(ctx context.Context, staging *outgoing.Staging, index *draft.Index, stagedByUser []git.Change) (git.ID, error) {
	measuredTree := staging.Tree
	differences, err := index.Staged(ctx, measuredTree)
	if err != nil {
		return "", err
	}
	leftOut := map[relpath.Repo]bool{}
	for _, c := range stagedByUser {
		leftOut[c.New.Path] = true
	}
	for _, path := range staging.LeftSubmodules {
		leftOut[path] = true
	}
	var stagedByHook []git.Entry
	for _, c := range differences {
		if !leftOut[c.New.Path] {
			stagedByHook = append(stagedByHook, c.New)
		}
	}
	if len(stagedByHook) == 0 {
		return measuredTree, nil
	}
	return h.Draft.Edit(ctx, measuredTree, stagedByHook)
}

func (h *commitHooks) runOnMessage(ctx context.Context, repo *git.Repo, message string) (string, error) {
	// The file in the git directory may hold a message that someone is writing just now.
	file := filepath.Join(h.Draft.Dir, "COMMIT_EDITMSG")
	if err := os.WriteFile(file, []byte(message+"\n"), 0o600); err != nil {
		return "", err
	}
	if err := gitwrite.RunHook(ctx, repo, prepareCommitMsg, file, "message"); err != nil {
		return "", err
	}
	if err := gitwrite.RunHook(ctx, repo, commitMsg, file); err != nil {
		return "", err
	}
	edited, err := os.ReadFile(file)
	return string(edited), err
}

// runPostCommit runs on the real index, which has the commit by now.
func (h *commitHooks) runPostCommit(ctx context.Context) {
	if !h.has(postCommit) {
		return
	}
	if repo, err := h.withCommitEnv(ctx); err == nil {
		_ = gitwrite.RunHook(ctx, repo.WithEnv("GIT_REFLOG_ACTION="+postCommitReason), postCommit)
	}
}
