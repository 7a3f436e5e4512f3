package outgoing

import (
	"cmp"
	"context"
	"slices"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/conflict"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/text/plain"
)

// Branch is the commits that a pull request would bring to its base.
type Branch struct {
	// Base is where they are to land, and has the policy. Head need not descend from it.
	Base, Head git.ID
	// Onto is the branch that Base is the tip of, or "" if that is not known. An approval must name it.
	Onto git.Ref
	// Uncommitted is the stand-in commit that holds the working tree's edits, if there is one.
	Uncommitted git.ID
	// Review also finds new warnings, and findings that the change fixes.
	Review bool
}

// BranchSince returns the commits that HEAD has, and a revision, a date or a span lacks.
// Edits that are not committed are no part of a pull request, and so are left out.
func BranchSince(ctx context.Context, repo *git.Repo, since string) (Branch, error) {
	// git prefers a tag to a branch, and whoever proposes a change may be able to push a tag.
	if err := repo.CheckUnambiguous(ctx, since); err != nil {
		return Branch{}, err
	}
	base, err := repo.CommitBefore(ctx, since)
	if err != nil {
		return Branch{}, err
	}
	head, err := repo.Commit(ctx, string(git.HEAD))
	if err != nil {
		return Branch{}, err
	}
	onto, err := branchOfBase(ctx, repo, since, base)
	return Branch{Base: base, Onto: onto, Head: head}, err
}

// branchOfBase returns the remote's branch that a base stands for, or "". A base that is not given
// as a branch, such as the commit before a push, stands for the default branch if it is one of that branch's commits.
func branchOfBase(ctx context.Context, repo *git.Repo, since string, base git.ID) (git.Ref, error) {
	settings, err := repo.Settings(ctx)
	if err != nil {
		return "", err
	}
	ref, _ := repo.FullName(ctx, since) // a date is no name at all
	if ref.IsBranch() {
		return ref, nil
	}
	for _, remote := range settings.Remotes() {
		if folder := git.TrackingRefs(remote); ref.IsIn(folder) {
			return git.BranchRef(ref.NameIn(folder)), nil
		}
	}
	for _, name := range settings.Remotes() {
		remote, err := LastFetched(ctx, repo, name)
		if err != nil {
			return "", err
		}
		if remote.Default() == "" {
			continue
		}
		if isOnDefault, err := repo.IsAncestor(ctx, base, remote.DefaultTip()); err != nil || isOnDefault {
			return remote.Default(), err
		}
	}
	return "", nil
}

// unnamedBase stands for a base whose branch is not known. No real branch can have the name.
const unnamedBase git.Ref = "refs/heads/the base"

// Fork returns the newest commit that the branch shares with its base. It fails if this clone lacks any of the
// branch's commits, since one of those could hold a credential.
func (b Branch) Fork(ctx context.Context, repo *git.Repo) (git.ID, error) {
	fork, err := repo.MergeBase(ctx, b.Head, b.Base)
	if err != nil {
		return "", err
	}
	if repo.Shallow() {
		commits, err := repo.Commits(ctx, git.Between(b.Base, b.Head))
		if err != nil {
			return "", err
		}
		isCutOff := slices.ContainsFunc(repo.ShallowCommits(), func(id git.ID) bool { return slices.Contains(commits, id) })
		if fork == "" || isCutOff {
			return "", fault.Usage(fault.CodeNoSuchRevision, "this clone is shallow, and lacks commits between %s and %s", git.Short(b.Base), git.Short(b.Head)).
				Then("Fetch the history first: git fetch --unshallow origin")
		}
	}
	if fork == "" {
		return "", fault.Failed(fault.CodeUnrelatedHistory, "%s and %s have no commit in common", git.Short(b.Base), git.Short(b.Head)).
			Then("Name the branch that this one is to be merged into.")
	}
	return fork, nil
}

// MeasureBranch runs every gate but the remote's on a branch, as if it were pushed to a remote that has only its base.
// Nothing is pushed, so the report has no destination, and no token to give.
func (measurer Measurer) MeasureBranch(ctx context.Context, b Branch) (*report.Report, error) {
	measured, err := measurer.MeasureForApproval(ctx, b)
	if err != nil {
		return nil, err
	}
	measured.Verdict.Token = ""
	return measured, nil
}

// MeasureForApproval is MeasureBranch with a token, which stands for the branch's content and clears nothing.
func (measurer Measurer) MeasureForApproval(ctx context.Context, b Branch) (*report.Report, error) {
	ref := cmp.Or(b.Onto, unnamedBase)
	repo := measurer.Draft.Repo
	fork, err := b.Fork(ctx, repo)
	if err != nil {
		return nil, err
	}
	req := Request{Remote: remoteWith(ref, b.Base), Review: b.Review, Uncommitted: b.Uncommitted}
	rules, err := measurer.rulesFor(ctx, req)
	if err != nil {
		return nil, err
	}
	u := Update{Ref: ref, Old: fork, New: b.Head}
	// If the base has moved on, the result is what counts. With a conflict there is none, and the branch's own side is judged.
	if fork != b.Base && fork != b.Head {
		merger := conflict.Merger{Draft: measurer.Draft, Rules: conflict.RulesOf(repo, rules.Config)}
		merged, err := merger.Merge(ctx, b.Head, b.Base)
		if err != nil {
			return nil, err
		}
		if len(merged.Open) == 0 {
			u.Old = b.Base
			u.Result = merged.Tree
		}
	}
	req.Updates = []Update{u}
	measured, err := measurer.measure(ctx, req, rules, checking)
	if err != nil {
		return nil, err
	}
	measured.Change.Refs = nil
	measured.Since = git.Short(b.Base)
	return measured, nil
}

// UncommittedNote says that the checkout has edits which a branch's commits lack, or is "".
func UncommittedNote(ctx context.Context, repo *git.Repo) (string, error) {
	edited, err := repo.Modified(ctx, repo.Prefix)
	if err != nil || len(edited) == 0 {
		return "", err
	}
	return "only commits count, so the edits to " + plain.Count(len(edited), "file") + " here are left out", nil
}
