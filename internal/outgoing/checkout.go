package outgoing

import (
	"context"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/query/lint"
)

// Checkout is a wiki in a work tree, with what is needed to measure a publish from it.
type Checkout struct {
	Meter
	Repo      *git.Repo
	Config    config.Config
	Settings  git.Settings
	Target    Target
	AllowList AllowList
	// Intent shapes the advice in errors.
	Intent Intent
}

// OpenCheckout finds the target and the allow-list, without the network. The remote may be "".
// The result must be closed.
func OpenCheckout(ctx context.Context, loader *corpus.Loader, repo *git.Repo, remote string, dir Direction) (*Checkout, error) {
	c := &Checkout{Meter: Meter{Loader: loader}, Repo: repo}
	var err error
	if c.Config, err = config.Load(repo.Root()); err == nil {
		err = lint.Validate(&c.Config)
	}
	// A sync may be just what brings in the repair.
	if err != nil && dir == ToRemote {
		return nil, err
	}
	if c.Settings, err = repo.Settings(ctx); err != nil {
		return nil, err
	}
	if c.Target, err = findTarget(ctx, repo, c.Settings, &c.Config, remote, dir); err != nil {
		return nil, err
	}
	if c.AllowList, err = LoadAllowList(ctx, repo); err != nil {
		return nil, err
	}
	c.Draft, err = draft.New(repo)
	return c, err
}

// Close removes the checkout's scratch space.
func (c *Checkout) Close() { c.Draft.Close() }

// IsLog returns the test for the files that are append-only here or on the remote.
func (c *Checkout) IsLog(ctx context.Context, remote Remote) (func(string) bool, error) {
	policy, _, err := Policy(ctx, c.Repo, remote)
	return isLog(c.Repo, c.Config, policy), err
}

// Judge measures a local commit on its way to the target. It also returns the
// tree that the commit gives there, or "" if the remote has not moved.
func (c *Checkout) Judge(ctx context.Context, remote Remote, s *Staging, review bool) (*report.Report, string, error) {
	req := Request{
		Name: c.Target.Remote, URLs: c.Target.URLs, AllowList: c.AllowList.List, Remote: remote, Hourly: true, Review: review,
	}
	if s.Commit != s.Head {
		req.Uncommitted = s.Commit
	}
	u := Update{Ref: c.Target.Ref, Old: remote.Tips[c.Target.Ref], New: s.Commit}
	if u.New != "" && u.Old != s.Head && u.Old != "" {
		isLog, err := c.IsLog(ctx, remote)
		if err == nil {
			u.Result, err = c.Predict(ctx, u.New, u.Old, isLog)
		}
		if err != nil {
			return nil, "", err
		}
	}
	if u.New != "" {
		req.Updates = []Update{u}
	}
	measured, err := c.Measure(ctx, req)
	if err == nil {
		measured.Merged = u.Result != ""
	}
	return measured, u.Result, err
}
