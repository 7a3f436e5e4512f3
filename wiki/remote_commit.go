package wiki

import (
	"cmp"
	"context"
	"errors"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/plain"
)

// read returns a wiki that is pinned at the head of a state or, with the error, at the last good commit
// before it. So all replicas serve the same one, whenever they started. It builds on the last wiki, which may be nil.
func (f *follower) read(ctx context.Context, state git.State, last *Wiki) (*Wiki, error) {
	const mostSteps = 100
	var tipErr error
	for range mostSteps {
		repo, w, err := f.readHead(ctx, state, last)
		tipErr = cmp.Or(tipErr, err)
		if !fault.Is(err, fault.CodeBadCommit) {
			return w, tipErr
		}
		state.Head, err = repo.Resolve(ctx, "HEAD^")
		if err != nil || state.Head == "" || last != nil && last.remote.Commit == string(state.Head) {
			break
		}
	}
	return nil, tipErr
}

func (f *follower) readHead(ctx context.Context, state git.State, last *Wiki) (*git.Repo, *Wiki, error) {
	if last == nil {
		repo := git.Fixed(state).WithRoot(f.root)
		w, err := f.readCommit(ctx, repo, nil, newKeptResults())
		return repo, w, err
	}
	repo, isRewritten, err := last.loader.Repo().Next(ctx, state)
	if err != nil {
		return nil, nil, unreadableCommit(state.Head, err)
	}
	w, err := f.readCommit(ctx, repo, last.loader, last.kept.carryOn(!isRewritten))
	return repo, w, err
}

// readCommit does all the work that a first call would otherwise wait for.
func (f *follower) readCommit(ctx context.Context, repo *git.Repo, earlier *corpus.Loader, kept *keptResults) (*Wiki, error) {
	head, errHead := repo.Head(ctx)
	branch, errBranch := repo.Branch(ctx)
	root, errRoot := repo.Inspect(ctx, []string{repo.FileAt(head, repo.Prefix)})
	if err := errors.Join(errHead, errBranch, errRoot); err != nil {
		return nil, unreadableCommit(head, err)
	}
	if root[0].Type != git.TreeObject && repo.Prefix != "" {
		return nil, fault.Usage(fault.CodeBadCommit, "commit %s has no folder %s", git.Short(head), plain.Line(string(f.root))).
			Then("Give --root the wiki's folder, as a path from the top of the repository.")
	}
	cfg, err := lint.ConfigAt(ctx, repo, head)
	if fault.Is(err, fault.CodeConfig) {
		return nil, fault.Usage(fault.CodeBadCommit, "commit %s: %w", git.Short(head), err).Then("Push a commit that corrects it.")
	} else if err != nil {
		return nil, unreadableCommit(head, err)
	}
	w := &Wiki{
		loader: corpus.NewFixedLoader(repo, earlier), pinnedConfig: &cfg, kept: kept,
		remote: &RemoteStatus{URL: f.replica.Name, Branch: branch, Commit: string(head)},
	}
	s, err := w.currentSnapshot(ctx, corpus.Pages)
	if err == nil {
		_, err = w.links(ctx, s)
	}
	if err != nil {
		return nil, unreadableCommit(head, err)
	}
	return w, nil
}

func unreadableCommit(commit git.ID, cause error) error {
	return fault.Failed(fault.CodeGit, "cannot read commit %s: %w", git.Short(commit), cause).
		Then("Run `git fsck` in the repository. A partial clone cannot be read in place; give its remote's URL.")
}
