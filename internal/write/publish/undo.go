package publish

import (
	"context"
	"fmt"
	"slices"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/conflict"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/page/merge"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// Undo reverses a commit, or else this checkout's last publish, with a new commit that passes the same gates.
func Undo(ctx context.Context, o Options) (*Result, error) {
	return (&job{Options: o, undoing: true}).run(ctx)
}

// Undone names what an undo reverses: a commit, or a publish by its last one.
type Undone struct {
	Commit  git.ID `json:"commit"`
	Subject string `json:"subject"`
}

// reversal is a change that is to be undone.
type reversal struct {
	// It led from before, which is "" for a first commit, to after.
	before, after git.ID
	// name is what a message calls it.
	name string
	// entries are the wiki's files that it changed, as they were before.
	entries []git.Entry
}

func (pc *pinnedCheckout) reverse(ctx context.Context, before, after git.ID, name string) (reversal, error) {
	r := reversal{before: before, after: after, name: name}
	changes, err := pc.Repo.Diff(ctx, after, before)
	for _, c := range changes {
		if pc.Repo.InWiki(c.New.Path) {
			r.entries = append(r.entries, c.New)
		}
	}
	return r, err
}

// lastPublish returns the newest push from here that changed the wiki on the target.
func (pc *pinnedCheckout) lastPublish(ctx context.Context) (reversal, error) {
	if err := pc.checkLastPublishWentHere(ctx); err != nil {
		return reversal{}, err
	}
	isForPullRequest, err := pc.isForPullRequest(ctx)
	if err != nil {
		return reversal{}, err
	}
	if isForPullRequest && pc.position.Commit != "" {
		if err := pc.checkIsNotMerged(ctx); err != nil {
			return reversal{}, err
		}
	}
	var pushes []outgoing.Push
	if pc.remoteTip() != "" {
		pushes, err = outgoing.ArrivedPushes(ctx, pc.Repo, []git.ID{pc.remoteTip()}, func(p outgoing.Push) bool { return p.Ref == pc.Target.Ref })
	}
	if err != nil {
		return reversal{}, err
	}
	for _, p := range slices.Backward(pushes) {
		before := p.Old
		name := "the publish " + git.Short(p.Old) + ".." + git.Short(p.New)
		// What the push brought along from the default branch is other people's work, and stays.
		if isForPullRequest {
			own, err := pc.workSince(ctx, p.Old, p.New)
			if err != nil {
				return reversal{}, err
			}
			before = own.base
			name = "the publish of " + git.Short(p.New)
		}
		if before == "" {
			return reversal{}, fault.Failed(fault.CodeNothingToUndo, "the last publish created the branch, so there is no earlier state of it").
				Then("Edit or delete the pages, and publish that.")
		}
		r, err := pc.reverse(ctx, before, p.New, name)
		if err != nil || len(r.entries) > 0 {
			return r, err
		}
	}
	return reversal{}, fault.Failed(fault.CodeNothingToUndo, "nothing has been published to %s/%s from this clone", pc.Target.Remote, pc.Target.RemoteBranch()).
		Then("To reverse some other commit, find it with `wikitool history`, and run `wikitool undo REV`.")
}

// checkIsNotMerged refuses to undo a publish on a branch that nobody will merge again.
func (pc *pinnedCheckout) checkIsNotMerged(ctx context.Context) error {
	f, err := pc.fateOf(ctx, pc.position.Commit)
	if err != nil || f.mergedUpTo == "" {
		return err
	}
	return pc.mergedError().Then("Run `wikitool sync`. Then find the commit with `wikitool history`, and run `wikitool undo REV`.")
}

// checkLastPublishWentHere refuses to take an older publish to the default branch for the last one, if that went to a pull request.
func (pc *pinnedCheckout) checkLastPublishWentHere(ctx context.Context) error {
	if pc.Target.Ref != pc.remote.Default() {
		return nil
	}
	last, err := pc.lastPush(func(outgoing.Push) bool { return true })
	if err != nil || !last.Ref.IsBranch() || last.Ref == pc.Target.Ref {
		return err
	}
	wasProposed, err := pc.about(last.Ref).isForPullRequest(ctx)
	if err != nil || !wasProposed {
		return err
	}
	return fault.Failed(fault.CodeNothingToUndo, "the last publish went to the branch %s, for a pull request", plain.Line(last.Ref.Branch())).
		Then("If that is merged, find its commit with `wikitool history`, and run `wikitool undo REV`. If not, close it on the forge.")
}

// namedCommit returns the change of one commit. That of a merge is all that it brought to its first parent.
func (pc *pinnedCheckout) namedCommit(ctx context.Context, revision string) (reversal, error) {
	id, err := pc.Repo.Commit(ctx, revision)
	if err != nil {
		return reversal{}, err
	}
	if slices.Contains(pc.Repo.ShallowCommits(), id) {
		return reversal{}, fault.Failed(fault.CodeNothingToUndo, "this clone is shallow, and lacks what came before %s", git.Short(id)).
			Then("Run `git fetch --unshallow` first.")
	}
	commit, err := pc.Repo.ReadCommit(ctx, id)
	if err != nil {
		return reversal{}, err
	}
	var parent git.ID
	if len(commit.Parents) > 0 {
		parent = commit.Parents[0]
	}
	r, err := pc.reverse(ctx, parent, id, "the commit "+git.Short(id))
	if err == nil && len(r.entries) == 0 {
		return r, fault.Failed(fault.CodeNothingToUndo, "%s changed no file of the wiki", r.name).Then("Find the commit with `wikitool history`.")
	}
	return r, err
}

// findReversal returns the change that an undo is about. The revision may be "".
func (pc *pinnedCheckout) findReversal(ctx context.Context, revision string) (r reversal, err error) {
	if revision == "" {
		r, err = pc.lastPublish(ctx)
	} else {
		r, err = pc.namedCommit(ctx, revision)
	}
	if err != nil {
		return r, err
	}
	isOnBranch := false
	if pc.position.Commit != "" {
		isOnBranch, err = pc.Repo.IsAncestor(ctx, r.after, pc.position.Commit)
	}
	switch {
	case err != nil || isOnBranch:
		return r, err
	case revision == "":
		return r, fault.Failed(fault.CodeBehind, "this branch lacks the last publish, %s", git.Short(r.after)).Then("Run `wikitool sync` first.")
	}
	return r, fault.Failed(fault.CodeBehind, "this branch lacks %s", r.name).
		Then("Run `wikitool sync` first. If a sync has since given the commit another id, `wikitool history` shows that.")
}

// reverseOnBranch returns the branch's tree with the change taken out, and all that came later kept.
func (pc *pinnedCheckout) reverseOnBranch(ctx context.Context, r reversal) (git.ID, error) {
	merger, err := pc.Merger(ctx, pc.remote)
	if err != nil {
		return "", err
	}
	reversed, err := pc.Draft.Edit(ctx, r.after, r.entries)
	if err != nil {
		return "", err
	}
	outcome, err := merger.Apply(ctx, merge.Sides[git.ID]{Base: r.after, Mine: pc.position.Commit, Theirs: reversed})
	if err != nil {
		return "", err
	}
	if len(outcome.Open) == 0 {
		return pc.Accept(outcome)
	}
	hint := "Nothing was changed. Edit those places, and publish that."
	if r.before != "" {
		hint += "\nOr put a page or a section back as it was, which also takes out the later changes there:\n" +
			"  wikitool restore PAGE[#SECTION] --at " + git.Short(r.before)
	}
	cause := &conflict.Error{Summary: "the published lines have been changed again in", Files: outcome.Open, InUndo: true}
	return "", fault.Failed(fault.CodeConflict, "%w", cause).Then("%s", hint)
}

// stageUndo proposes the commit that reverses a change.
func (pc *pinnedCheckout) stageUndo(ctx context.Context, o Options) (*outgoing.Staging, error) {
	r, err := pc.findReversal(ctx, o.Revision)
	if err != nil {
		return nil, err
	}
	staging := &outgoing.Staging{Head: pc.position.Commit, Message: o.Message}
	staging.Tree, err = pc.reverseOnBranch(ctx, r)
	if err != nil {
		return nil, err
	}
	staging.Commit = staging.Head
	changes, err := pc.Draft.Repo.Diff(ctx, staging.Head, staging.Tree)
	// With a branch named, this may be the second try of an undo that the forge has refused.
	if err == nil && len(changes) == 0 && o.Revision != "" && o.Branch == "" {
		return nil, fault.Failed(fault.CodeNothingToUndo, "%s has been reversed already", r.name).
			Then("Nothing was changed. If that has not gone out yet, run `wikitool publish`.")
	}
	if err != nil || len(changes) == 0 {
		return staging, err
	}
	state, err := pc.inspectMove(ctx, staging.Head, staging.Tree)
	if err != nil {
		return nil, err
	}
	if err := pc.refuseEditsInUndo(state.edited()); err != nil {
		return nil, err
	}
	work, err := pc.workUnder(ctx, r.after)
	if err != nil {
		return nil, err
	}
	subject, err := pc.Repo.Subject(ctx, work.ID)
	if err != nil {
		return nil, err
	}
	pc.undoes = &Undone{Commit: r.after, Subject: secrets.Mask(subject)}
	if staging.Message == "" {
		staging.Message = fmt.Sprintf("Undo \"%s\"\n\nThis reverses %s.", subject, r.name)
	}
	staging.Commit, err = pc.Draft.Commit(ctx, staging.Tree, staging.Message, staging.Head)
	return staging, err
}

func (j *job) commitUndo(ctx context.Context, staging *outgoing.Staging) (asMeasured bool, err error) {
	id, err := j.writeCommit(ctx, staging.Head, staging.Tree, j.withTrailer(staging.Message+"\n"))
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
		Then("Nothing was changed. Publish the edits, and then name the commit to reverse: `wikitool undo REV`.\n" +
			"Or set them aside with `git stash`, run this command again, and bring them back with `git stash pop`.")
}
