package publish

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/gitwrite"
	"wikitool/internal/outgoing"
)

// Undo reverses this checkout's last publish with a new commit, through the same gates.
func Undo(ctx context.Context, o Options) (*Result, error) {
	return run(ctx, o, func(j *job) { j.stage, j.commit = j.stageUndo, j.commitUndo })
}

// lastPublish returns the newest push from here that changed the wiki on the target, and its change reversed.
func (j *job) lastPublish(ctx context.Context) (outgoing.Push, []git.Entry, error) {
	var pushes []outgoing.Push
	var err error
	if j.tip() != "" {
		pushes, err = outgoing.Landed(ctx, j.Repo, []string{j.tip()}, func(p outgoing.Push) bool { return p.Ref == j.Target.Ref })
	}
	if err != nil {
		return outgoing.Push{}, nil, err
	}
	for _, p := range slices.Backward(pushes) {
		if p.Old == "" {
			return p, nil, fault.Failed("nothing-to-undo", "the last publish created the branch, so there is no earlier state of it").
				Then("Edit or delete the pages, and publish that.")
		}
		changes, err := j.Repo.Diff(ctx, p.New, p.Old)
		if err != nil {
			return p, nil, err
		}
		var reversed []git.Entry
		for _, c := range changes {
			if strings.HasPrefix(c.New.Path, j.Repo.Prefix) {
				reversed = append(reversed, c.New)
			}
		}
		if len(reversed) > 0 {
			return p, reversed, nil
		}
	}
	return outgoing.Push{}, nil, fault.Failed("nothing-to-undo", "nothing has been published to %s/%s from this clone", j.Target.Remote, j.Target.RemoteBranch()).
		Then("To reverse some other commit, run `git revert COMMIT`, then `wikitool publish`.")
}

func (j *job) stageUndo(ctx context.Context) (*outgoing.Staging, error) {
	last, reversed, err := j.lastPublish(ctx)
	if err != nil {
		return nil, err
	}
	s := &outgoing.Staging{Message: j.Message}
	if s.Head, err = j.Repo.Head(ctx); err != nil {
		return nil, err
	}
	if has, err := j.Repo.IsAncestor(ctx, last.New, s.Head); err != nil || !has {
		return nil, fault.Failed("behind", "this branch lacks the last publish, %s", git.Short(last.New)).Then("Run `wikitool sync` first.")
	}
	isLog, err := j.IsLog(ctx, j.remote)
	if err != nil {
		return nil, err
	}
	before, err := j.Draft.Edit(ctx, last.New, reversed)
	if err != nil {
		return nil, err
	}
	merged, err := j.Draft.Apply(ctx, last.New, before, s.Head, isLog)
	if err != nil {
		return nil, err
	}
	if len(merged.Conflicts) > 0 {
		return nil, fault.Failed("conflict", "the published lines have been changed again in: %s", outgoing.NameAll(j.Repo, merged.Conflicts)).
			Then("Nothing was changed. See the publish with `git diff %s %s`, edit the pages by hand, and publish that.", git.Short(last.Old), git.Short(last.New))
	}
	s.Tree, s.Commit = merged.Tree, s.Head
	if changes, err := j.Draft.Repo.Diff(ctx, s.Head, s.Tree); err != nil || len(changes) == 0 {
		return s, err
	}
	if edited, err := j.checkMove(ctx, s.Head, s.Tree, mergeEdits, nil); err != nil {
		return nil, err
	} else if len(edited) > 0 {
		return nil, fault.Failed("conflict", "you have edited files that the undo must change: %s", outgoing.NameAll(j.Repo, edited)).
			Then("Nothing was changed. Set the edits aside with `git stash`, run this command again, and bring them back with `git stash pop`.")
	}
	if s.Message == "" {
		subject, err := j.Repo.Output(ctx, "rev-list", "--max-count=1", "--no-commit-header", "--format=%s", last.New, "--")
		if err != nil {
			return nil, err
		}
		s.Message = fmt.Sprintf("Undo \"%s\"\n\nThis reverses the publish %s..%s.", subject, git.Short(last.Old), git.Short(last.New))
	}
	s.Commit, err = j.Draft.Commit(ctx, s.Tree, s.Message, s.Head)
	return s, err
}

func (j *job) commitUndo(ctx context.Context, s *outgoing.Staging) error {
	id, err := j.write(ctx, git.CommitInfo{Tree: s.Tree, Parents: []string{s.Head}, Message: s.Message + "\n"})
	if err != nil {
		return err
	}
	if err := gitwrite.Adopt(ctx, j.Repo, j.Draft, s.Head, id); err != nil {
		return err
	}
	return j.move(ctx, s.Head, id, refuseEdits)
}
