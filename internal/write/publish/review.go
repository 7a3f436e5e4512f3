package publish

import (
	"context"
	"errors"
	"maps"
	"slices"

	"wikitool/internal/fault"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/digest"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/review"
	"wikitool/internal/text/plain"
)

// ReviewOptions describe a review.
type ReviewOptions struct {
	Location
	outgoing.Scope
	// Offline takes the remote as it was last fetched.
	Offline bool
	// Images keeps the content of images.
	Images bool
	// Since, if set, is a base. The commits that it lacks are then reviewed, in place of a publish.
	Since string
}

// Review shows what a publish would send. It is a dry run of that publish, so it has the same verdict,
// takes no lock and changes no file. Where publish would fail, it still shows the change.
func Review(ctx context.Context, o ReviewOptions) (*review.Review, error) {
	if o.Since != "" {
		return reviewBranch(ctx, o)
	}
	j := &job{Options: Options{Location: o.Location, Scope: o.Scope, DryRun: true}, reviewing: true}
	if err := j.begin(ctx); err != nil {
		return nil, err
	}
	defer j.close(ctx)
	forbidden := slices.ContainsFunc(j.Target.URLs, func(url string) bool { return !j.AllowList.List.Allows(url) })
	j.offline = o.Offline || forbidden
	staging, err := j.stageAndQueryRemote(ctx)
	var unreachable *fault.Error
	if fault.Is(err, fault.CodeRemoteUnreachable) {
		unreachable = fault.From(err)
		err = j.recallRemote(ctx)
	}
	if err != nil {
		return nil, err
	}
	outcome, err := j.outcomeOf(ctx, staging)
	if err != nil {
		return nil, err
	}
	reviewed, err := review.Of(ctx, j.Draft.Repo, outcome, digest.Options{Images: o.Images})
	if err != nil {
		return nil, err
	}
	// The token stays, since it will be good once the remote answers, unless the remote has changed in a way that matters.
	if unreachable != nil && reviewed.Obstacle == nil && reviewed.Status != review.Nothing {
		reviewed.Obstacle = unreachable
		if reviewed.Status == review.Ready {
			reviewed.Status = review.Blocked
		}
	}
	if main := j.remote.Default(); reviewed.Status == review.Nothing && main != "" && main != j.Target.Ref {
		reviewed.Hint = "`" + plain.Shell("wikitool", "review", "--since", j.Target.Remote+"/"+main.Branch()) + "` shows all that this branch has."
	}
	reviewed.Offline = j.offline
	reviewed.Fetched = j.fetchedAt()
	return reviewed, nil
}

// outcomeOf takes a dry run to its end.
func (j *job) outcomeOf(ctx context.Context, staging *outgoing.Staging) (review.Outcome, error) {
	res, err := j.send(ctx, staging)
	outcome := review.Outcome{Tip: j.ontoTip()}
	if err != nil && !isObstacle(err) {
		return outcome, err
	}
	if err != nil {
		outcome.Status = review.Blocked
		outcome.Obstacle = err
		outcome.Report, err = j.measureLocalSide(ctx, staging)
		// No check will run on a branch that has ended.
		if err == nil && (fault.Is(outcome.Obstacle, fault.CodeBranchMerged) || fault.Is(outcome.Obstacle, fault.CodeBranchGone)) {
			outcome.Report.Forecast = nil
		}
		return outcome, err
	}
	outcome.Report = res.Report
	switch res.Status {
	case Planned:
		outcome.Status = review.Ready
	case Refused:
		outcome.Status = review.Held
		// The token would only lead on to this.
		outcome.Obstacle = j.checkCanGoOn(ctx, staging, res.Report)
	default:
		outcome.Status = review.Nothing
		// Publish refuses a wrong destination even with nothing to send.
		if refusal := j.checkRemote(); refusal != nil {
			outcome.Status = review.Held
			outcome.Report = refusal
		}
	}
	if outcome.Obstacle != nil && !isObstacle(outcome.Obstacle) {
		return outcome, outcome.Obstacle
	}
	return outcome, nil
}

// isObstacle tells a state of the checkout or the remote that stops a publish from a failure to look at them.
func isObstacle(err error) bool {
	codes := []fault.Code{
		fault.CodeConflict, fault.CodeRemoteRewritten, fault.CodeUnrelatedHistory, fault.CodeFileInTheWay,
		fault.CodePushFailed, fault.CodeNoIdentity, fault.CodeCommitted,
		fault.CodeBranchMerged, fault.CodeBranchGone, fault.CodeBranchInUse,
	}
	return !errors.Is(err, context.Canceled) && slices.ContainsFunc(codes, func(code fault.Code) bool { return fault.Is(err, code) })
}

// measureLocalSide measures a change that cannot go, from where the two sides parted.
func (j *job) measureLocalSide(ctx context.Context, staging *outgoing.Staging) (*report.Report, error) {
	remote := j.remote
	j.Target.Start = ""
	j.MergeFrom = ""
	if j.remoteTip() != "" && staging.Commit != "" {
		base, err := j.Draft.Repo.MergeBase(ctx, staging.Commit, j.remoteTip())
		if err != nil {
			return nil, err
		}
		remote.Tips = maps.Clone(remote.Tips)
		remote.Tips[j.Target.Ref] = base
	}
	j.Merged = nil
	return j.MeasureForReview(ctx, remote, staging)
}
