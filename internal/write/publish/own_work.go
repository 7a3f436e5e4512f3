package publish

import (
	"context"
	"slices"

	"wikitool/internal/git"
	"wikitool/internal/outgoing/conflict"
	"wikitool/internal/page/merge"
	gitwrite "wikitool/internal/write/git"
)

// ownWork is what a branch has done since one of its commits, apart from taking in the default branch.
type ownWork struct {
	// The work leads from base to head. Base is a commit or, where the default branch was taken in, a stand-in.
	base, head git.ID
	commits    []git.ID
}

// workSince returns the work from one commit, which may be "", up to another.
func (pc *pinnedCheckout) workSince(ctx context.Context, since, head git.ID) (ownWork, error) {
	known := []git.ID{pc.remote.DefaultTip()}
	if since != "" {
		known = append(known, since)
	}
	commits, bases, err := pc.Draft.Repo.CommitsAndBases(ctx, git.Range{Include: []git.ID{head}, Exclude: known})
	work := ownWork{base: head, head: head, commits: commits}
	if err != nil || len(commits) == 0 {
		return work, err
	}
	bases, err = pc.Draft.Repo.Independent(ctx, bases)
	if err != nil || len(bases) == 0 {
		return ownWork{head: head, commits: commits}, err
	}
	merger, err := pc.Merger(ctx, pc.remote)
	if err != nil {
		return work, err
	}
	// Where a person had to choose, any choice but the default branch's text is a part of the work.
	merger.Choices = []conflict.Choice{{Path: ".", Keep: merge.KeepTheirs}}
	// The branch's own side is "mine", as it was in the sync that merged them.
	work.base = bases[max(slices.Index(bases, since), 0)]
	for _, other := range slices.DeleteFunc(bases, func(id git.ID) bool { return id == work.base }) {
		merged, err := merger.Merge(ctx, work.base, other)
		if err != nil || len(merged.Open) > 0 {
			return work, err
		}
		work.base, err = pc.Draft.Commit(ctx, merged.Tree, "merge", work.base, other)
		if err != nil {
			return work, err
		}
	}
	return work, nil
}

// skipLandedWork prepares the merge of head, which may be "", with the remote. If the default branch has squashed the
// first of head's commits, that merge starts after those. From the fork, it would take them for new and repeat them.
func (pc *pinnedCheckout) skipLandedWork(ctx context.Context, head git.ID) error {
	pc.landed = ""
	pc.MergeFrom = ""
	tip := pc.ontoTip()
	if head == "" || tip == "" || head == tip || pc.Target.Onto(pc.remote) != pc.remote.Default() {
		return nil
	}
	if isUpToDate, err := pc.Repo.IsAncestor(ctx, tip, head); err != nil || isUpToDate {
		return err
	}
	find := pc.newestLanded
	if !pc.proposes && pc.home.Ref == pc.remote.Default() {
		find = pc.newestLandedFromElsewhere
	}
	landed, err := find(ctx, head)
	if err != nil || landed == "" {
		return err
	}
	rest, err := pc.workSince(ctx, landed, head)
	pc.landed = landed
	pc.MergeFrom = rest.base
	return err
}

// onTopOfDefault returns the tree that some work gives on the default branch's tip, or an error that names the conflicts.
func (pc *pinnedCheckout) onTopOfDefault(ctx context.Context, work ownWork) (git.ID, error) {
	merger, err := pc.Merger(ctx, pc.remote)
	if err != nil {
		return "", err
	}
	outcome, err := merger.Apply(ctx, merge.Sides[git.ID]{Base: work.base, Mine: work.head, Theirs: pc.remote.DefaultTip()})
	if err != nil {
		return "", err
	}
	return pc.Accept(outcome)
}

// carryOver returns a commit with some work on top of the default branch's tip, or that tip if the work adds nothing.
// No merge will do here, since it would bring back the commits that were squashed.
func (pc *pinnedCheckout) carryOver(ctx context.Context, work ownWork) (git.ID, error) {
	tip, err := pc.Repo.ReadCommit(ctx, pc.remoteTip())
	if err != nil || len(work.commits) == 0 {
		return tip.ID, err
	}
	predicted, err := pc.onTopOfDefault(ctx, work)
	if err != nil || predicted == tip.Tree {
		return tip.ID, err
	}
	commits, err := pc.Draft.Repo.ReadCommits(ctx, work.commits)
	if err != nil {
		return "", err
	}
	result, err := pc.replay(ctx, slices.DeleteFunc(commits, isMergeOrRoot), predicted, pc.commitInDraft)
	if err == nil && result == "" {
		message := "Carry over the later work on " + pc.position.Branch + "\n"
		result, err = pc.commitInDraft(ctx, git.CommitInfo{Tree: predicted, Parents: []git.ID{tip.ID}, Message: message})
	}
	if err != nil {
		return "", err
	}
	return result, gitwrite.Adopt(ctx, pc.Repo, pc.Draft, tip.ID, result)
}
