package publish

import (
	"context"
	"fmt"
	"slices"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/text/relpath"
)

// Undo reverses this checkout's last publish with a new commit, through the same gates.
func Undo(ctx context.Context, o Options) (*Result, error) {
	return (&job{Options: o, undoing: true}).run(ctx)
}

// lastPublish returns the newest push from here that changed the wiki on the target, and its change reversed.
func (pc *pinnedCheckout) lastPublish(ctx context.Context) (outgoing.Push, []git.Entry, error) {
	var pushes []outgoing.Push
	var err error
	if pc.remoteTip() != "" {
		pushes, err = outgoing.ArrivedPushes(ctx, pc.Repo, []git.ID{pc.remoteTip()}, func(p outgoing.Push) bool { return p.Ref == pc.Target.Ref })
	}
	if err != nil {
		return outgoing.Push{}, nil, err
	}
	for _, p := range slices.Backward(pushes) {
		if p.Old == "" {
			return p, nil, fault.Failed(fault.CodeNothingToUndo, "the last publish created the branch, so there is no earlier state of it").
				Then("Edit or delete the pages, and publish that.")
		}
		changes, err := pc.Repo.Diff(ctx, p.New, p.Old)
		if err != nil {
			return p, nil, err
		}
		var reversed []git.Entry
		for _, c := range changes {
			if pc.Repo.InWiki(c.New.Path) {
				reversed = append(reversed, c.New)
			}
		}
		if len(reversed) > 0 {
			return p, reversed, nil
		}
	}
	return outgoing.Push{}, nil, fault.Failed(fault.CodeNothingToUndo, "nothing has been published to %s/%s from this clone", pc.Target.Remote, pc.Target.RemoteBranch()).
		Then("To reverse some other commit, run `git revert COMMIT`, then `wikitool publish`.")
}

// stageUndo proposes the commit that reverses the last publish. The message may be "".
func (pc *pinnedCheckout) stageUndo(ctx context.Context, message string) (*outgoing.Staging, error) {
	last, reversed, err := pc.lastPublish(ctx)
	if err != nil {
		return nil, err
	}
	staging := &outgoing.Staging{Head: pc.position.Commit, Message: message}
	hasLastPublish := false
	if staging.Head != "" {
		hasLastPublish, err = pc.Repo.IsAncestor(ctx, last.New, staging.Head)
		if err != nil {
			return nil, err
		}
	}
	if !hasLastPublish {
		return nil, fault.Failed(fault.CodeBehind, "this branch lacks the last publish, %s", git.Short(last.New)).
			Then("Run `wikitool sync` first.")
	}
	isAppendOnly, err := pc.AppendOnlyMatcher(ctx, pc.remote)
	if err != nil {
		return nil, err
	}
	before, err := pc.Draft.Edit(ctx, last.New, reversed)
	if err != nil {
		return nil, err
	}
	merged, err := pc.Draft.Apply(ctx, last.New, before, staging.Head, isAppendOnly)
	if err != nil {
		return nil, err
	}
	if len(merged.Conflicts) > 0 {
		return nil, fault.Failed(fault.CodeConflict, "the published lines have been changed again in: %s", outgoing.ListPaths(pc.Repo, merged.Conflicts)).
			Then("Nothing was changed. See the publish with `git diff %s %s`, edit the pages by hand, and publish that.", git.Short(last.Old), git.Short(last.New))
	}
	staging.Tree = merged.Tree
	staging.Commit = staging.Head
	if changes, err := pc.Draft.Repo.Diff(ctx, staging.Head, staging.Tree); err != nil || len(changes) == 0 {
		return staging, err
	}
	state, err := pc.inspectMove(ctx, staging.Head, staging.Tree)
	if err != nil {
		return nil, err
	}
	if err := pc.refuseEditsInUndo(state.edited()); err != nil {
		return nil, err
	}
	if staging.Message == "" {
		subject, err := pc.Repo.Subject(ctx, last.New)
		if err != nil {
			return nil, err
		}
		staging.Message = fmt.Sprintf("Undo \"%s\"\n\nThis reverses the publish %s..%s.", subject, git.Short(last.Old), git.Short(last.New))
	}
	staging.Commit, err = pc.Draft.Commit(ctx, staging.Tree, staging.Message, staging.Head)
	return staging, err
}

func (j *job) commitUndo(ctx context.Context, staging *outgoing.Staging) (asMeasured bool, err error) {
	id, err := j.writeCommit(ctx, staging.Head, staging.Tree, staging.Message+"\n")
	if err != nil {
		return false, err
	}
	return true, j.move(ctx, moveRequest{to: id, reason: "undo", checkEdits: j.refuseEditsInUndo})
}

func (pc *pinnedCheckout) refuseEditsInUndo(edited []relpath.Repo) error {
	if len(edited) == 0 {
		return nil
	}
	return fault.Failed(fault.CodeConflict, "you have edited files that the undo must change: %s", outgoing.ListPaths(pc.Repo, edited)).
		Then("Nothing was changed. Set the edits aside with `git stash`, run this command again, and bring them back with `git stash pop`.")
}
