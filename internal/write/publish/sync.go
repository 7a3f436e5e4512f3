package publish

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/conflict"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/change"
)

// The statuses of a sync.
const (
	Updated = "updated"
	Current = "current"
)

// Synced is the outcome of a sync.
type Synced struct {
	Status string `json:"status"`
	Remote string `json:"remote"`
	// Paths are the files that changed.
	Paths []string `json:"paths"`
	// Commit is HEAD afterwards, and Previous is HEAD before. Either is nil if there is none.
	Commit   *git.ID `json:"commit"`
	Previous *git.ID `json:"previous"`
	// Rewritten is true if the remote had dropped commits, and the checkout followed.
	Rewritten bool `json:"rewritten"`
	// Merged are the pages that were merged as prose.
	Merged  []relpath.Wiki `json:"merged"`
	Settled []Settled      `json:"settled"`
	// Branch is the one that is checked out afterwards.
	Branch string `json:"branch"`
	// BroughtIn is the default branch, if the branch of a pull request has taken in its new commits.
	BroughtIn string `json:"brought_in,omitempty"`
	// MergedBranch is the branch that the checkout has left, because its pull request was merged.
	MergedBranch string `json:"merged_branch,omitempty"`
	// Carried counts the commits that the merge lacked, and that have come along.
	Carried int `json:"carried_commits,omitempty"`
}

// Sync brings in the remote's commits, and keeps local commits and edits on top. The choices settle conflicts.
func Sync(ctx context.Context, location Location, choices ...conflict.Choice) (*Synced, error) {
	pc, err := open(ctx, location, outgoing.FromRemote, readWrite)
	if err != nil {
		return nil, err
	}
	defer pc.Close()
	for restarts := 0; ; restarts++ {
		res, err := pc.sync(ctx, choices)
		if suggestsMissingObject(err) {
			pc.forgetVerified()
		}
		// A sync sends nothing, so it may as well build on a commit that was made meanwhile.
		if restarts == maxRestarts || !errors.Is(err, change.ErrMoved) {
			pc.recordConflict(ctx, err)
			if conflict.Of(err) != nil {
				pc.noteIdleChoices(ctx, choices)
			}
			return res, err
		}
		pc.Target = pc.home
		if err := pc.repin(ctx); err != nil {
			return nil, err
		}
	}
}

func (pc *pinnedCheckout) sync(ctx context.Context, choices []conflict.Choice) (*Synced, error) {
	if err := pc.queryRemote(ctx); err != nil {
		return nil, err
	}
	if err := pc.position.Check(ctx, pc.Repo); err != nil {
		return nil, err
	}
	isForPullRequest, err := pc.isForPullRequest(ctx)
	if err != nil {
		return nil, err
	}
	bringIn := pc.syncWithTarget
	if isForPullRequest && pc.position.Commit != "" {
		bringIn = pc.syncPullRequest
	}
	res, err := bringIn(ctx, choices)
	if err != nil {
		return nil, err
	}
	res.Branch = pc.position.Branch
	res.Merged = append(res.Merged, pc.Merged...)
	res.Settled = pc.describeSettled()
	return res, nil
}

// syncWithTarget brings in the commits of the one branch that is the target.
func (pc *pinnedCheckout) syncWithTarget(ctx context.Context, choices []conflict.Choice) (*Synced, error) {
	pc.choose(choices)
	req, err := pc.planSync(ctx)
	if err != nil {
		return nil, err
	}
	res, err := pc.describeMove(ctx, pc.position.Commit, req.to)
	if err != nil {
		return nil, err
	}
	if err := pc.move(ctx, req); err != nil {
		return nil, err
	}
	pc.recordRemoteTip(ctx, pc.remoteTip())
	return res, nil
}

// choose sets the choices for a merge with the target, together with those that wait for it.
func (pc *pinnedCheckout) choose(choices []conflict.Choice) {
	pc.Choices = nil
	if len(choices) == 0 {
		return
	}
	pc.Choices = slices.Concat(pc.waitingChoices(), choices)
	// The last choice for a file counts. One for all files is for those that have none yet, so it goes first.
	if i := slices.IndexFunc(pc.Choices, conflict.Choice.IsForAll); i >= 0 {
		forAll := pc.Choices[i]
		pc.Choices = slices.Insert(slices.Delete(pc.Choices, i, i+1), 0, forAll)
	}
}

// noteIdleChoices names each path whose choice has settled nothing, while other files are still in conflict.
func (pc *pinnedCheckout) noteIdleChoices(ctx context.Context, choices []conflict.Choice) {
	for _, choice := range choices {
		isUsed := slices.ContainsFunc(pc.Settled, func(s conflict.Settlement) bool { return glob.Under(s.Path, choice.Path) })
		if !isUsed && !choice.IsForAll() {
			change.Notify(ctx, "nothing in %s is in conflict; give a path as it is listed below", choice.Path)
		}
	}
}

// acceptEdits lets a move merge into any uncommitted edit.
func acceptEdits([]relpath.Repo) error { return nil }

func (pc *pinnedCheckout) describeMove(ctx context.Context, head, next git.ID) (*Synced, error) {
	res := &Synced{Status: Current, Remote: pc.Target.Remote, Branch: pc.Target.Branch, Paths: []string{}, Merged: []relpath.Wiki{}, Settled: []Settled{}}
	if head != "" {
		res.Commit = &head
		res.Previous = &head
	}
	if next == head {
		return res, nil
	}
	fork, err := pc.droppedAncestor(ctx, head)
	if err != nil {
		return nil, err
	}
	res.Status = Updated
	res.Commit = &next
	res.Rewritten = fork != ""
	changes, err := pc.Repo.Diff(ctx, head, next)
	for _, c := range changes {
		name, _ := pc.Repo.WikiPath(c.New.Path)
		res.Paths = append(res.Paths, string(name))
	}
	return res, err
}

// Observer hears how the rounds of SyncEvery go.
type Observer struct {
	Synced func(*Synced)
	Failed func(error)
}

// SyncEvery syncs at an interval until ctx ends. It tells the observer of each round that brings
// commits in, or ends otherwise than the one before. It gives up only if the first is asked for wrongly.
func SyncEvery(ctx context.Context, location Location, interval time.Duration, observer Observer) error {
	// A filter or a partial clone may wait for the network too, and must not stop the loop for good.
	const patience = 10 * time.Minute
	previous := ""
	for {
		round, cancel := context.WithTimeout(ctx, patience)
		res, err := Sync(round, location)
		cancel()
		outcome := Current
		if err != nil {
			outcome = err.Error()
		}
		switch {
		case err != nil && previous == "" && fault.From(err).Usage:
			return err
		case ctx.Err() != nil:
			return nil
		case err != nil && outcome != previous:
			observer.Failed(err)
		case err == nil && (outcome != previous || res.Status == Updated):
			observer.Synced(res)
		}
		previous = outcome
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(interval):
		}
	}
}

// planSync returns the move that brings in the remote's commits.
func (pc *pinnedCheckout) planSync(ctx context.Context) (moveRequest, error) {
	head := pc.position.Commit
	req := moveRequest{to: cmp.Or(pc.remoteTip(), head), reason: bringInCommits, checkEdits: acceptEdits}
	if pc.remoteTip() == "" || head == "" || head == pc.remoteTip() {
		return req, nil
	}
	fork, err := pc.droppedAncestor(ctx, head)
	if err != nil {
		return req, err
	}
	if fork != "" && fork != head {
		return req, pc.rewrittenError(fork)
	}
	if fork != "" {
		// Edits to other files are safe; one to a file that the rewrite changed might bring back the text that was taken out.
		req.checkEdits = func(edited []relpath.Repo) error {
			if len(edited) > 0 {
				return pc.rewrittenError(fork)
			}
			return nil
		}
		return req, nil
	}
	if err := pc.skipLandedWork(ctx, head); err != nil {
		return req, err
	}
	predicted, err := pc.PredictMerge(ctx, pc.remote, head)
	if inCommits := conflict.Of(err); inCommits != nil {
		return req, pc.withConflictsOnDisk(ctx, inCommits)
	}
	if err != nil || predicted == "" {
		req.to = head
		return req, err
	}
	req.to, err = pc.integrate(ctx, head, predicted)
	return req, err
}
