package publish

import (
	"context"
	"errors"
	"slices"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/change"
	"wikitool/internal/write/failpoint"
	gitwrite "wikitool/internal/write/git"
	"wikitool/internal/write/remotes"
)

// Options describe a publish or an undo.
type Options struct {
	Location
	// Scope is all that is committed.
	outgoing.Scope
	// Revision names the commit that an undo reverses. Without it, that is the last publish.
	Revision string
	Message  string
	Token    string
	DryRun   bool
	// PushOptions go to the server.
	PushOptions []string
	// CommandFor returns the command that does the same, but to another branch. It may be nil.
	CommandFor func(branch string) string
	// Ask, if set, puts a change that needs a token to a person.
	Ask func(*report.Report) bool
}

// The statuses of a Result.
const (
	Published = "published"
	Nothing   = "nothing"
	Planned   = "planned"
	Refused   = "refused"
)

// Result is the outcome of a publish or an undo.
type Result struct {
	Status string `json:"status"`
	report.Summary
	// Commit is the one pushed or, after a refusal, the one that stays here. It is otherwise nil.
	Commit *git.ID `json:"commit"`
	// Incoming is set if there was nothing to send, and the checkout follows the remote.
	Incoming *Synced `json:"incoming,omitempty"`
	// Branch is the one on the remote. Switched is true if the checkout has gone over to it, or would.
	Branch   string `json:"branch"`
	Switched bool   `json:"switched,omitempty"`
	// PullRequest is the address at which the forge offers to open one, or shows it.
	PullRequest string `json:"pull_request_url,omitempty"`
	// Undoes is set for an undo that has something to reverse.
	Undoes *Undone `json:"undoes,omitempty"`
	// HookMessage is the refusal of a hook, here or on the server.
	HookMessage string         `json:"hook_message,omitempty"`
	Report      *report.Report `json:"-"`
}

func newResult(status string, measured *report.Report, commit git.ID) *Result {
	r := &Result{Status: status, Summary: measured.Summary(), Report: measured}
	if commit != "" {
		r.Commit = &commit
	}
	return r
}

// job is one publish or undo.
type job struct {
	*pinnedCheckout
	Options
	// undoing is true for an undo, whose commit does not come from the work tree.
	undoing bool
	// reviewing is true for the dry run behind a review.
	reviewing bool
	// switched is true once the job has checked out another branch.
	switched bool
	// serverLines is what the server has said about the push.
	serverLines []string
	// trailer says that a token has cleared a gate, or is "".
	trailer string
	// commitID is the commit that this job has made, or "".
	commitID git.ID
	// addedByHooks are the files that commit hooks have added, to that commit or to an earlier one.
	addedByHooks []relpath.Repo
	// maintenanceDue is true once there is a commit after which git would see whether to pack the repository.
	maintenanceDue bool
}

// Publish commits the wiki's edits, brings in the remote's commits and pushes, if the gates allow.
func Publish(ctx context.Context, o Options) (*Result, error) {
	for restarts := 0; ; restarts++ {
		res, err := (&job{Options: o}).run(ctx)
		if restarts == maxRestarts || !errors.Is(err, errOvertaken) {
			return res, err
		}
	}
}

func (j *job) run(ctx context.Context) (*Result, error) {
	if err := checkPushOptions(j.PushOptions); err != nil {
		return nil, err
	}
	if err := j.begin(ctx); err != nil {
		return nil, err
	}
	defer j.close(ctx)
	if !j.DryRun {
		if err := remotes.Remember(j.Repo, j.AllowList); err != nil {
			return nil, err
		}
	}
	if refusal := j.checkRemote(); refusal != nil {
		return newResult(Refused, refusal, ""), nil
	}
	res, err := j.attemptWithRestarts(ctx)
	// Neither a refusal nor an undo says whether the checkout's own work would merge.
	if !j.DryRun && !j.undoing && (err != nil || res.Status != Refused) {
		j.recordConflict(ctx, err)
	}
	if err != nil {
		return nil, j.mentionChanges(err)
	}
	res.Branch = j.Target.RemoteBranch()
	res.Undoes = j.undoes
	res.Switched = j.switched || res.Status == Planned && j.switchTo != nil
	return res, nil
}

// begin pins the checkout. Unless it fails, the job must be closed.
func (j *job) begin(ctx context.Context) (err error) {
	mode := readWrite
	if j.DryRun {
		mode = readOnly
	}
	j.pinnedCheckout, err = open(ctx, j.Location, outgoing.ToRemote, mode)
	if err != nil {
		return err
	}
	j.Scope = j.MatchedAs(j.GitConfig)
	j.Intent = outgoing.Intent{Scope: j.Scope, Message: j.Message, IsUndo: j.undoing}
	additions, err := j.readHookAdditions()
	if err != nil {
		j.Close()
		return err
	}
	j.addedByHooks = additions.Files[j.position.Branch]
	return nil
}

// checkRemote returns the refusal of a destination that is not on the allow-list, or nil.
func (j *job) checkRemote() *report.Report {
	return outgoing.CheckRemote(j.Target.Remote, j.Target.URLs, j.AllowList.List, j.Target.Ref)
}

// close ends the session with git before any packing, since Windows cannot delete a pack that is open.
func (j *job) close(ctx context.Context) {
	j.Close()
	if j.maintenanceDue {
		_ = gitwrite.Maintain(ctx, j.Repo) // as in git, it cannot fail the command
	}
}

// mentionChanges adds to an error what the job has done before it, and what stays: a switch, or a commit.
func (j *job) mentionChanges(err error) error {
	failure := fault.From(err)
	branch := plain.Line(j.position.Branch)
	var done string
	switch {
	case j.commitID != "" && !fault.Is(failure, fault.CodePushFailed): // a failed push names the commit itself
		done = "Before that, this command committed your work on " + branch + ". The commit stays, and goes with the next publish."
	case j.switched:
		done = "The checkout is now on the branch " + branch + "."
	default:
		return err
	}
	extended := fault.Failed(fault.Code(failure.Code), "%w", failure)
	extended.Usage = failure.Usage
	return extended.Then("%s\n%s", failure.Hint, done)
}

// attemptWithRestarts starts the publish over if another wikitool command has moved the branch
// meanwhile.
func (j *job) attemptWithRestarts(ctx context.Context) (*Result, error) {
	for restarts := 0; ; restarts++ {
		res, err := j.attempt(ctx)
		if suggestsMissingObject(err) {
			j.forgetVerified()
		}
		if errors.Is(err, change.ErrMoved) && j.wasOvertaken(ctx) {
			return nil, errOvertaken
		}
		if restarts == maxRestarts || !errors.Is(err, change.ErrMoved) || !j.mayStartOver(ctx) {
			return res, err
		}
		j.Target = j.home
		if err := j.repin(ctx); err != nil {
			return nil, err
		}
	}
}

// mayStartOver reports whether the branch was moved only by other wikitool commands.
// What those committed is on its way out anyway, whereas a commit that someone
// has just made by hand may not be meant to go.
func (j *job) mayStartOver(ctx context.Context) bool {
	// By now the last publish may be that other command's, which is not the one to undo.
	if j.undoing && j.commitID == "" {
		return false
	}
	return j.movedOnlyBy(ctx, gitwrite.ReflogPrefix)
}

// attempt is one whole publish, starting from where the checkout is pinned.
// Until the gates have agreed, it changes neither the branch, the index nor a file, unless there is nothing to send.
// docs/architecture.md follows it step by step.
func (j *job) attempt(ctx context.Context) (*Result, error) {
	staging, err := j.stageAndQueryRemote(ctx)
	if err != nil {
		return nil, err
	}
	return j.send(ctx, staging)
}

// send is the rest of an attempt, once the edits are staged and the remote has answered.
func (j *job) send(ctx context.Context, staging *outgoing.Staging) (*Result, error) {
	nothingToSend, err := j.chooseBranch(ctx, j.Branch, staging)
	if err != nil {
		return nil, err
	}
	if nothingToSend {
		return j.finishWithNothingToSend(ctx)
	}
	if !j.DryRun {
		j.recordRemoteTip(ctx, j.remoteTip())
	}
	if err := j.checkBranchName(); err != nil {
		return nil, err
	}
	if err := j.CheckLeftOut(ctx, j.remote, staging.Head); err != nil {
		return nil, err
	}
	measured, err := j.evaluate(ctx, staging)
	if err != nil {
		return nil, err
	}
	if !j.obtainConfirmation(measured) {
		return newResult(Refused, measured, ""), nil
	}
	if err := j.checkCanGoOn(ctx, staging, measured); err != nil {
		return nil, err
	}
	if j.DryRun {
		return j.finishDryRun(ctx, staging, measured)
	}
	if err := j.goOverToTarget(ctx); err != nil {
		return nil, err
	}
	hasEdits := staging.Commit != staging.Head
	if !hasEdits {
		return j.integrateAndPush(ctx, measured)
	}
	asMeasured, err := j.commitEdits(ctx, staging)
	if err != nil {
		return nil, err
	}
	if asMeasured {
		return j.integrateAndPush(ctx, measured)
	}
	return j.integrateAndPush(ctx, nil)
}

// commitEdits commits what was staged. It reports false if a commit hook has changed the commit, which must then be checked again.
func (j *job) commitEdits(ctx context.Context, staging *outgoing.Staging) (asMeasured bool, err error) {
	makeCommit := j.commitStaged
	if j.undoing {
		makeCommit = j.commitUndo
	}
	asMeasured, err = makeCommit(ctx, staging)
	if err != nil {
		return false, err
	}
	j.commitID = j.position.Commit
	if asMeasured {
		return true, nil
	}
	return false, j.CheckLeftOutByHooks(ctx, staging.Head, j.commitID)
}

// checkCanGoOn refuses an approved change for which the checkout could not move. A dry run also fails where the real one could not commit.
func (j *job) checkCanGoOn(ctx context.Context, staging *outgoing.Staging, measured *report.Report) error {
	if err := j.checkCanMoveCheckout(ctx, staging.Commit, measured.MergedTree); err != nil {
		return err
	}
	makesCommit := staging.Commit != staging.Head || measured.MergedTree != ""
	if !j.DryRun || !makesCommit {
		return nil
	}
	_, err := j.Repo.Identity(ctx, git.Committer)
	return explainCommit(err)
}

// finishDryRun says whether the real run would push anything. It would not if a colleague has pushed the same edits.
func (j *job) finishDryRun(ctx context.Context, staging *outgoing.Staging, measured *report.Report) (*Result, error) {
	isThere, err := j.replayLeavesNothing(ctx, staging.Commit, measured.MergedTree)
	if err != nil {
		return nil, err
	}
	if isThere {
		return newResult(Nothing, outgoing.EmptyReport(j.Target.Remote, j.Target.URLs, j.Target.Ref), ""), nil
	}
	return newResult(Planned, measured, ""), nil
}

// stageAndQueryRemote proposes the commit, and asks the remote what it has.
func (j *job) stageAndQueryRemote(ctx context.Context) (*outgoing.Staging, error) {
	switch {
	case j.commitID != "":
		return alreadyCommitted(j.position.Commit), j.queryRemote(ctx)
	case j.undoing:
		if err := j.queryRemote(ctx); err != nil {
			return nil, err
		}
		return j.stageUndo(ctx, j.Options)
	}
	// The edits come first, so that what goes out does not depend on how long the remote takes.
	staging, err := j.stageEdits(ctx, j.Scope, j.Message)
	if err != nil {
		return nil, err
	}
	for _, path := range staging.LeftSubmodules {
		change.Notify(ctx, "the submodule %s is not checked out at the commit that the wiki records, and is left out. "+
			"`git submodule update` catches up; to publish it as it is, name it", outgoing.ListPaths(j.Repo, []relpath.Repo{path}))
	}
	if j.offline {
		return staging, j.recallRemote(ctx)
	}
	return staging, j.queryRemote(ctx)
}

func alreadyCommitted(commit git.ID) *outgoing.Staging {
	return &outgoing.Staging{Head: commit, Commit: commit}
}

// evaluate measures a commit on its way to the remote's present tip, and runs the gates.
func (j *job) evaluate(ctx context.Context, staging *outgoing.Staging) (*report.Report, error) {
	if err := failpoint.Reach(ctx, failpoint.Evaluate); err != nil {
		return nil, err
	}
	if err := j.skipLandedWork(ctx, staging.Head); err != nil {
		return nil, err
	}
	measure := j.MeasurePublish
	if j.reviewing {
		measure = j.MeasureForReview
	}
	measured, err := measure(ctx, j.remote, staging)
	if err != nil {
		return nil, err
	}
	j.holdForHookAdditions(measured)
	// Only a change that someone will read needs its digest. A review makes a fuller one.
	isShown := j.DryRun || j.Ask != nil || !measured.Verdict.Allows(j.Token)
	if isShown && !j.reviewing {
		err = measured.Explain(ctx, j.Draft.Repo)
	}
	return measured, err
}

// finishWithNothingToSend ends a publish that has nothing to send. The checkout still follows the remote.
func (j *job) finishWithNothingToSend(ctx context.Context) (*Result, error) {
	res := newResult(Nothing, outgoing.EmptyReport(j.Target.Remote, j.Target.URLs, j.Target.Onto(j.remote)), "")
	if j.remoteTip() == "" {
		return res, nil
	}
	var err error
	if j.position.Commit != j.remoteTip() {
		res.Incoming, err = j.describeMove(ctx, j.position.Commit, j.remoteTip())
		if err != nil {
			return nil, err
		}
	}
	if j.DryRun {
		return res, j.checkCanMoveCheckout(ctx, j.position.Commit, j.remoteTip())
	}
	if j.switchTo != nil {
		if err := j.goOverToTarget(ctx); err != nil {
			return nil, err
		}
		j.followTarget(ctx)
	}
	if err := j.moveCheckoutTo(ctx, j.remoteTip()); err != nil {
		return nil, err
	}
	j.recordRemoteTip(ctx, j.remoteTip())
	res.Merged = append(res.Merged, j.Merged...)
	return res, nil
}

// checkCanMoveCheckout refuses, before anything is changed, if the checkout has moved or
// could not go between two trees. The second is "" if it need not move at all.
func (j *job) checkCanMoveCheckout(ctx context.Context, from, to git.ID) error {
	if to == "" {
		return j.position.Check(ctx, j.Repo)
	}
	state, err := j.inspectMove(ctx, from, to)
	if err != nil {
		return err
	}
	return j.refuseUnpublished(state.edited())
}

// moveCheckoutTo moves the checkout to a commit.
func (j *job) moveCheckoutTo(ctx context.Context, to git.ID) error {
	return j.move(ctx, moveRequest{to: to, reason: bringInCommits, checkEdits: j.refuseUnpublished})
}

// refuseUnpublished refuses to merge into edits that are not being published, since those
// stay byte for byte. Any other edit was saved while the publish was under way.
func (pc *pinnedCheckout) refuseUnpublished(edited []relpath.Repo) error {
	isPublished := func(path relpath.Repo) bool { return !pc.Intent.IsUndo && pc.Intent.Covers(pc.Repo, path) }
	unpublished := slices.DeleteFunc(slices.Clone(edited), isPublished)
	if len(unpublished) == 0 {
		return nil
	}
	return fault.Failed(fault.CodeConflict, "you have edits that are not being published in files that must change: %s", outgoing.ListPaths(pc.Repo, unpublished)).
		Then("Run `wikitool sync` to merge the remote's changes into them, or publish them too.")
}
