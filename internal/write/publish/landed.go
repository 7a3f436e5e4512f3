package publish

import (
	"context"
	"slices"

	"wikitool/internal/git"
	"wikitool/internal/outgoing"
)

// newestLanded returns the newest of a branch's own commits up to which the default branch has all its work, or "".
func (pc *pinnedCheckout) newestLanded(ctx context.Context, head git.ID) (git.ID, error) {
	own, err := pc.Draft.Repo.Steps(ctx, git.Between(pc.remote.DefaultTip(), head))
	if err != nil {
		return "", err
	}
	return pc.firstLanded(ctx, own)
}

// newestLandedFromElsewhere is newestLanded for the commits that went out on another branch, as by `git push origin HEAD:fix`.
// An entry that never left this clone is its own, even if a colleague has written the very same.
func (pc *pinnedCheckout) newestLandedFromElsewhere(ctx context.Context, head git.ID) (git.ID, error) {
	pushes, err := outgoing.ReadLedger(pc.Repo)
	if err != nil {
		return "", err
	}
	wentOut := map[git.ID]bool{}
	note := func(ref git.Ref, tip git.ID) {
		if ref.IsBranch() && ref != pc.remote.Default() && tip != pc.tipsBeforeListing[pc.remote.Default()] {
			wentOut[tip] = true
		}
	}
	for _, p := range pushes {
		note(p.Ref, p.New)
	}
	for _, tips := range []map[git.Ref]git.ID{pc.tipsBeforeListing, pc.remote.Tips} {
		for ref, tip := range tips {
			note(ref, tip)
		}
	}
	if len(wentOut) == 0 {
		return "", nil
	}
	own, err := pc.Draft.Repo.Steps(ctx, git.Between(pc.remote.DefaultTip(), head))
	if err != nil {
		return "", err
	}
	return pc.firstLanded(ctx, slices.DeleteFunc(own, func(id git.ID) bool { return !wentOut[id] }))
}

func (pc *pinnedCheckout) firstLanded(ctx context.Context, commits []git.ID) (git.ID, error) {
	for _, commit := range commits {
		if hasLanded, err := pc.landing().HasLanded(ctx, commit); err != nil || hasLanded {
			return commit, err
		}
	}
	return "", nil
}

// landing asks about the default branch.
func (pc *pinnedCheckout) landing() outgoing.Landing {
	return outgoing.Landing{Draft: pc.Draft, Tip: pc.remote.DefaultTip()}
}
