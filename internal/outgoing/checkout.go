package outgoing

import (
	"context"
	"slices"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/outgoing/conflict"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/relpath"
)

// Checkout is a wiki in a work tree, with what is needed to measure a publish from it.
type Checkout struct {
	Measurer
	Repo *git.Repo
	// Config is the wiki's, as it is on disk. The gates use the remote's instead.
	Config config.Config
	// GitConfig is git's own.
	GitConfig git.Settings
	Target    Target
	AllowList AllowList
	// Intent shapes the advice in errors.
	Intent Intent
	// MergeFrom, if set, stands in for the fork in a merge with the remote, which has the work up to there in other commits.
	MergeFrom git.ID
	// Choices settle conflicts.
	Choices []conflict.Choice
	// Merged and Settled gather what the command's merges have done beyond git's.
	Merged  []relpath.Wiki
	Settled []conflict.Settlement
}

// OpenCheckout finds the target and the allow-list, without the network. The remote may be "".
// The result must be closed.
func OpenCheckout(ctx context.Context, loader *corpus.Loader, repo *git.Repo, remote string, dir Direction) (*Checkout, error) {
	cfg, err := lint.LoadConfig(repo.Root())
	// A sync, or another's pull request, may be just what brings the repair.
	if err != nil && dir != FromRemote && dir != ToAnothersBranch {
		return nil, err
	}
	d, err := draft.New(repo)
	if err != nil {
		return nil, err
	}
	c := &Checkout{Measurer: Measurer{Draft: d, Loader: loader}, Repo: repo.WithSessionOf(d.Repo), Config: cfg}
	if err := c.findDestination(ctx, remote, dir); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Checkout) findDestination(ctx context.Context, remote string, dir Direction) (err error) {
	c.GitConfig, err = c.Repo.Settings(ctx)
	if err != nil {
		return err
	}
	c.Target, err = findTarget(ctx, c.Repo, c.GitConfig, &c.Config, remote, dir)
	if err != nil {
		return err
	}
	c.AllowList, err = LoadAllowList(ctx, c.Repo)
	return err
}

// Close removes the draft, and ends the session with git.
func (c *Checkout) Close() { c.Draft.Close() }

// MeasurePublish measures a staged commit on its way to the target, and runs the gates.
func (c *Checkout) MeasurePublish(ctx context.Context, remote Remote, s *Staging) (*report.Report, error) {
	return c.measureStaged(ctx, remote, s, false)
}

// MeasureForReview is like MeasurePublish. It also finds new warnings, and findings that the change fixes.
func (c *Checkout) MeasureForReview(ctx context.Context, remote Remote, s *Staging) (*report.Report, error) {
	return c.measureStaged(ctx, remote, s, true)
}

func (c *Checkout) measureStaged(ctx context.Context, remote Remote, s *Staging, forReview bool) (*report.Report, error) {
	req := Request{Name: c.Target.Remote, URLs: c.Target.URLs, AllowList: c.AllowList.List, Remote: remote, Hourly: true, Review: forReview, Forecast: true}
	if s.Commit == "" {
		return c.Measure(ctx, req)
	}
	if s.Commit != s.Head {
		req.Uncommitted = s.Commit
	}
	u := Update{Ref: c.Target.Ref, Old: remote.Tips[c.Target.Onto(remote)], New: s.Commit}
	if u.Old != s.Head {
		var err error
		u.Result, err = c.PredictMerge(ctx, remote, u.New)
		if err != nil {
			return nil, err
		}
	}
	req.Updates = []Update{u}
	measured, err := c.Measure(ctx, req)
	if err != nil {
		return nil, err
	}
	measured.MergedTree = u.Result
	measured.Merged = slices.Clone(c.Merged)
	return measured, nil
}
