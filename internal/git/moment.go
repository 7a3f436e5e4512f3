package git

import (
	"context"
	"fmt"
	"time"

	"wikitool/internal/fault"
	"wikitool/internal/text/when"
)

// Moment is what a user's revision, date or span names: a commit, or else a period.
type Moment struct {
	Commit ID
	when.Period
}

// Moment reads a revision, a date or a span. A revision wins, so that a tag such as 2030-01-31 keeps its meaning.
func (r *Repo) Moment(ctx context.Context, text string) (Moment, error) {
	commit, err := r.Commit(ctx, text)
	if !fault.Is(err, fault.CodeNoSuchRevision) {
		return Moment{Commit: commit}, err
	}
	period, ok := when.Parse(text, time.Now())
	if !ok {
		unknown := fault.From(err)
		return Moment{}, unknown.Then("%s\nOr give %s.", unknown.Hint, when.Forms)
	}
	return Moment{Period: period}, nil
}

// CommitAt returns the commit for an --at. For a date, that is the branch as the day ended.
func (r *Repo) CommitAt(ctx context.Context, text string) (ID, error) {
	m, err := r.Moment(ctx, text)
	if err != nil || m.Commit != "" {
		return m.Commit, err
	}
	return r.lastCommitBy(ctx, m.End)
}

// CommitBefore returns the commit for a --since. For a date, that is the branch as the day began.
func (r *Repo) CommitBefore(ctx context.Context, text string) (ID, error) {
	m, err := r.Moment(ctx, text)
	if err != nil || m.Commit != "" {
		return m.Commit, err
	}
	return r.lastCommitBy(ctx, m.Start.Add(-time.Second))
}

// lastCommitBy follows first parents only. A commit of another branch was no state of this one until it was merged.
func (r *Repo) lastCommitBy(ctx context.Context, moment time.Time) (ID, error) {
	found, err := r.Head(ctx)
	if err == nil && found != "" {
		found, err = r.firstParentBy(ctx, found, moment)
	}
	if err != nil || found != "" {
		return found, err
	}
	tooEarly := fault.Usage(fault.CodeNoSuchRevision, "this branch has no commit as early as %s", moment.Format(time.DateTime))
	if r.Shallow() {
		return "", tooEarly.Then("This clone is shallow. Fetch the rest with `git fetch --unshallow`.")
	}
	return "", tooEarly.Then("Give a later time; `wikitool history` shows what there is.")
}

// firstParentBy returns the newest commit on a line of first parents that is no later than a moment, or "".
func (r *Repo) firstParentBy(ctx context.Context, tip ID, moment time.Time) (ID, error) {
	if r.fixed != nil {
		return r.firstParentByFixed(ctx, tip, moment)
	}
	found, err := r.Output(ctx, "rev-list", "--max-count=1", "--first-parent", fmt.Sprint("--min-age=", max(moment.Unix(), 0)), string(tip), "--")
	return ID(found), err
}
