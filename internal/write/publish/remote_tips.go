package publish

import (
	"context"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/state"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/change"
	"wikitool/internal/write/failpoint"
	gitwrite "wikitool/internal/write/git"
	"wikitool/internal/write/lock"
)

// seenTips is the record of where branches last stood on remotes that no tracking ref describes.
type seenTips struct {
	state.Header
	// Tips is keyed by a URL, a space and a ref.
	Tips map[string]git.ID `json:"tips"`
}

func (pc *pinnedCheckout) seenKey(ref git.Ref) string {
	return plain.Redact(pc.Target.URLs[0]) + " " + string(ref)
}

func (pc *pinnedCheckout) readSeenTips() (*seenTips, error) {
	record, err := state.Read[seenTips](pc.Repo.SharedFile("seen.json"))
	if record == nil || record.Tips == nil {
		record = &seenTips{Header: state.Current(), Tips: map[string]git.ID{}}
	}
	return record, err
}

// recordRemoteTip remembers where the target stands. That is bookkeeping, which the
// next command would put right, so its failure is not the command's.
func (pc *pinnedCheckout) recordRemoteTip(ctx context.Context, tip git.ID) {
	if tip == "" || failpoint.Reach(ctx, failpoint.NoteTip) != nil {
		return
	}
	if !pc.Target.Tracked {
		if err := pc.saveSeenTip(ctx, tip); err != nil {
			change.Notify(ctx, "cannot record where the remote stands: %v", err)
		}
		return
	}
	// If the tracking ref has moved since the remote was listed, whoever moved it knows better.
	if tracking := pc.Target.TrackingRef(); pc.trackingTips[tracking] != tip {
		update := gitwrite.RefUpdate{Ref: tracking, Old: pc.trackingTips[tracking], New: tip, Reason: "fetch"}
		if err := gitwrite.UpdateRef(ctx, pc.Repo, update); err != nil {
			return
		}
		pc.trackingTips[tracking] = tip
	}
	pc.markFetched()
}

func (pc *pinnedCheckout) saveSeenTip(ctx context.Context, tip git.ID) error {
	// All work trees share the record.
	unlock, err := lock.Take(ctx, pc.Repo.SharedFile("seen.lock"))
	if err != nil {
		return err
	}
	defer unlock()
	record, err := pc.readSeenTips()
	if err != nil || record.Tips[pc.seenKey(pc.Target.Ref)] == tip {
		return err
	}
	record.Tips[pc.seenKey(pc.Target.Ref)] = tip
	return state.Write(pc.Repo.SharedFile("seen.json"), record)
}

// readKnownTips notes where this clone believes the remote's branches to be. It must come before the remote is
// asked: a push that arrives after the listing would otherwise look like a commit that the remote has dropped.
func (pc *pinnedCheckout) readKnownTips(ctx context.Context) (err error) {
	folder := git.TrackingRefs(pc.Target.Remote)
	pc.trackingTips, err = pc.Repo.Refs(ctx, folder)
	if err != nil {
		return err
	}
	pc.tipsBeforeListing = map[git.Ref]git.ID{}
	if pc.Target.Tracked {
		for tracking, tip := range pc.trackingTips {
			pc.tipsBeforeListing[git.BranchRef(tracking.NameIn(folder))] = tip
		}
		return nil
	}
	record, err := pc.readSeenTips()
	if err != nil {
		return err
	}
	for key, tip := range record.Tips {
		if ref, ok := strings.CutPrefix(key, pc.seenKey("")); ok {
			pc.tipsBeforeListing[git.Ref(ref)] = tip
		}
	}
	return nil
}

// tipBeforeListing is where this clone believed the target to be, or "".
func (pc *pinnedCheckout) tipBeforeListing() git.ID { return pc.tipsBeforeListing[pc.Target.Ref] }

// formerTips returns where the target had stood before the remote was asked.
// The reflog remembers that even if an editor has fetched a rewritten branch since.
func (pc *pinnedCheckout) formerTips(ctx context.Context) ([]git.ID, error) {
	tips := []git.ID{pc.tipBeforeListing()}
	if pc.Target.Tracked && pc.tipBeforeListing() != "" {
		logged := pc.Repo.FormerTips(ctx, pc.Target.TrackingRef())
		// The moves that were logged after the listing come first, and do not count.
		tips = append(tips, logged[max(slices.Index(logged, pc.tipBeforeListing()), 0):]...)
	}
	return pc.Repo.PresentCommits(ctx, tips)
}

// droppedAncestor returns the newest commit behind head that the target once had and has dropped, or "".
// Someone may have rewritten the branch to get rid of that commit, so it must not be pushed again.
func (pc *pinnedCheckout) droppedAncestor(ctx context.Context, head git.ID) (git.ID, error) {
	if head == "" || pc.remoteTip() == "" || head == pc.remoteTip() {
		return "", nil
	}
	former, err := pc.formerTips(ctx)
	if err != nil {
		return "", err
	}
	dropped, err := pc.Repo.Commits(ctx, git.Range{Include: former, Exclude: []git.ID{pc.remoteTip()}})
	if err != nil || len(dropped) == 0 {
		return "", err
	}
	local, err := pc.Repo.Commits(ctx, git.Between(pc.remoteTip(), head))
	for _, id := range slices.Backward(local) {
		if slices.Contains(dropped, id) {
			return id, err
		}
	}
	return "", err
}

func (pc *pinnedCheckout) rewrittenError(fork git.ID) *fault.Error {
	return fault.Failed(fault.CodeRemoteRewritten, "%s/%s was rewritten, and this branch still has commits that were taken out of it", pc.Target.Remote, pc.Target.RemoteBranch()).
		Then("Going on would bring them back. To carry over only your own work:\n"+
			"  %s\n  git rebase --onto %s %s\n"+
			"Then run this command again.", pc.CommitCommand(), git.Short(pc.remoteTip()), git.Short(fork))
}

// compareWithRemote finds out whether the remote has all of the staged work already. It refuses
// work that is built on commits which the remote has dropped, or on none of the remote's.
func (pc *pinnedCheckout) compareWithRemote(ctx context.Context, staging *outgoing.Staging) (nothingToSend bool, err error) {
	dropped, err := pc.droppedAncestor(ctx, staging.Head)
	switch {
	case err != nil:
		return false, err
	case dropped != "" && staging.Commit != dropped:
		rewritten := pc.rewrittenError(dropped)
		if dropped == staging.Head {
			rewritten = rewritten.Then("%s\nOr, since you have no commit of your own, try `wikitool sync` first.", rewritten.Hint)
		}
		return false, rewritten
	case dropped != "" || staging.Commit == "":
		return true, nil
	case staging.Head == "" && pc.remoteTip() != "":
		return false, fault.Failed(fault.CodeUnrelatedHistory, "this branch has no commit yet, but the remote has").
			Then("Run `wikitool sync` first.")
	case staging.Commit != staging.Head || pc.remoteTip() == "":
		return false, nil
	}
	return pc.Repo.IsAncestor(ctx, staging.Head, pc.remoteTip())
}
