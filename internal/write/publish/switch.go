package publish

import (
	"context"
	"errors"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/write/change"
	"wikitool/internal/write/failpoint"
	gitwrite "wikitool/internal/write/git"
)

// goOverToTarget checks out the target's branch at the present commit, which changes no file.
func (j *job) goOverToTarget(ctx context.Context) error {
	left := j.home
	if j.proposes {
		if err := j.markProposed(ctx, j.Target.RemoteBranch()); err != nil {
			return err
		}
	}
	if j.switchTo != nil {
		// Whatever a hook had added there has been approved by now.
		j.forgetHookAdditions()
		move := &change.CheckoutMove{From: j.position, To: j.position.Commit, SwitchTo: j.switchTo, Reason: "take over from " + j.position.Branch}
		if err := j.apply(ctx, change.Change{Checkout: move}); err != nil {
			return err
		}
		j.switchTo = nil
		j.switched = true
	}
	if !j.proposes {
		return nil
	}
	localDefault := j.remote.Default()
	if left.Ref == j.remote.Default() {
		localDefault = git.BranchRef(left.Branch)
	}
	return j.releaseDefault(ctx, localDefault, j.position.Commit)
}

// markProposed notes that a branch is for a pull request, and on which remote. A publish that is run again must not go to another.
func (pc *pinnedCheckout) markProposed(ctx context.Context, branch string) error {
	if pc.GitConfig.Bool(proposedKey(branch)) {
		return nil
	}
	if key := "branch." + branch + ".remote"; pc.GitConfig.Get(key) == "" {
		if err := gitwrite.SetConfig(ctx, pc.Repo, key, pc.Target.Remote); err != nil {
			return err
		}
	}
	return gitwrite.SetConfig(ctx, pc.Repo, proposedKey(branch), "true")
}

// releaseDefault puts the local default branch where the remote has it, if the holder has every commit that it would lose.
func (pc *pinnedCheckout) releaseDefault(ctx context.Context, local git.Ref, holder git.ID) error {
	remoteTip := pc.remote.DefaultTip()
	if remoteTip == "" {
		return nil
	}
	if err := failpoint.Reach(ctx, failpoint.ReleaseDefault); err != nil {
		return err
	}
	view := pc.about(pc.remote.Default())
	view.recordRemoteTip(ctx, remoteTip)
	tip, err := pc.Repo.Tip(ctx, local)
	if err != nil || tip == "" || tip == remoteTip {
		return err
	}
	own, err := pc.Repo.Commits(ctx, git.Range{Include: []git.ID{tip}, Exclude: []git.ID{holder, remoteTip}})
	if err != nil || len(own) > 0 {
		return err
	}
	workTree, err := pc.Repo.WorkTreeOn(ctx, local)
	if err != nil || workTree != "" {
		return err
	}
	return gitwrite.UpdateRef(ctx, pc.Repo, gitwrite.RefUpdate{Ref: local, Old: tip, New: remoteTip, Reason: "as on the remote"})
}

// followTarget makes the target the branch's upstream, if it has none. The branch of a pull request that was made from
// the remote's default branch follows that one, and must follow itself from now on. git works without, so this cannot fail.
func (pc *pinnedCheckout) followTarget(ctx context.Context) {
	section := "branch." + pc.Target.Branch
	remote := pc.GitConfig.Get(section + ".remote")
	merge := git.Ref(pc.GitConfig.Get(section + ".merge"))
	followsOther := pc.proposes && remote == pc.Target.Remote && merge != pc.Target.Ref
	if remote != "" && !followsOther {
		return
	}
	if err := gitwrite.SetConfig(ctx, pc.Repo, section+".remote", pc.Target.Remote); err == nil {
		_ = gitwrite.SetConfig(ctx, pc.Repo, section+".merge", string(pc.Target.Ref))
	}
}

// errOvertaken means that another wikitool command has switched branches. The edits are then published from there.
var errOvertaken = errors.New("other wikitool commands keep switching branches")

// wasOvertaken reports whether another wikitool command has taken the checkout to another branch, before this one did anything.
func (j *job) wasOvertaken(ctx context.Context) bool {
	if j.undoing || j.Branch != "" || j.switched || j.commitID != "" {
		return false
	}
	if branch, err := j.Repo.Branch(ctx); err != nil || branch == j.position.Branch {
		return false
	}
	moves, _ := j.Repo.Reflog(ctx, git.HEAD) // without one, nobody knows who it was
	for _, move := range moves {
		if !strings.HasPrefix(move.Reason, gitwrite.ReflogPrefix) {
			return false
		}
		if strings.HasPrefix(move.Reason, gitwrite.ReflogPrefix+change.SwitchReason(j.position.Branch)) {
			return true
		}
	}
	return false
}
