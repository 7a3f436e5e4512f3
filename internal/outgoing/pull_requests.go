package outgoing

import (
	"context"
	"maps"
	"slices"

	"wikitool/gates"
	"wikitool/internal/config"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/report"
)

// route is how a change travels, which decides what it is compared with and who must see it.
type route int

const (
	// direct is measured against all that the remote has, and waits for a token if a gate objects.
	direct route = iota
	// proposing goes to the branch of a pull request, where a person will see it. It needs no token.
	proposing
	// landing reaches the default branch of a wiki that works by pull request, or has approvers. What the other
	// branches have may not have been approved for this one, so it is measured as if there were none.
	landing
	// checking is a pull request in CI, where there is nobody to give a token.
	checking
)

// asksForTokens reports whether a person confirms a change of the policy before it goes.
func (r route) asksForTokens() bool { return r == direct || r == landing }

func routeOf(req Request, rules rules) route {
	// A policy that cannot be read may be one that has let the other branches fill up without a token.
	if !rules.Publish.PullRequests && rules.invalid == "" && !rules.approvers.Required {
		return direct
	}
	defaultBranch := req.Remote.Default()
	if slices.ContainsFunc(req.Updates, func(u Update) bool { return u.Ref == defaultBranch && u.Ref.IsBranch() }) {
		return landing
	}
	onlyBranches := !slices.ContainsFunc(req.Updates, func(u Update) bool { return !u.Ref.IsBranch() })
	if rules.Publish.PullRequests && onlyBranches && keepsDefault(req.Remote, req.Updates) {
		return proposing
	}
	return direct
}

// keepsDefault reports whether the same branch is the default one after a push. Where the remote's
// HEAD names no branch, a new one could take that place, and its policy with it.
func keepsDefault(remote Remote, updates []Update) bool {
	after := remote
	after.Tips = maps.Clone(after.Tips)
	for _, u := range updates {
		after.Tips[u.Ref] = u.New
	}
	return after.Default() == remote.Default()
}

// cannotAwaitReview reports whether a proposed change needs a person now. Another wiki's policy has not asked for
// pull requests. And a credential that the change itself calls a false alarm is out before anyone reviews it.
func cannotAwaitReview(measured *report.Report) bool {
	isConfig := func(f gates.File) bool { return f.Path == config.FileName }
	mayExcuseSecret := measured.Tripped(gates.Secrets) && slices.ContainsFunc(measured.Change.Files, isConfig)
	return len(measured.Change.OtherWikis) > 0 || mayExcuseSecret
}

// forecast runs the check of CI on each branch that a push proposes. It returns nil if none can be checked.
func (measurer Measurer) forecast(ctx context.Context, req Request) (*report.Forecast, error) {
	var forecast *report.Forecast
	base := req.Remote.DefaultTip()
	for _, u := range req.Updates {
		head, err := measurer.tipAfter(ctx, u)
		if err != nil {
			return nil, err
		}
		if head == "" {
			continue
		}
		checked, err := measurer.MeasureBranch(ctx, Branch{Base: base, Onto: req.Remote.Default(), Head: head, Uncommitted: req.Uncommitted})
		if fault.Is(err, fault.CodeUnrelatedHistory) || fault.Is(err, fault.CodeNoSuchRevision) {
			continue // no pull request can be made of it, or this clone is too shallow to say
		} else if err != nil {
			return nil, err
		}
		byGit, err := measurer.Draft.Merge(ctx, head, base, nil)
		if err != nil {
			return nil, err
		}
		if forecast == nil {
			forecast = report.NewForecast(req.Remote.Default())
		}
		forecast.Add(u.Ref, checked, len(byGit.Conflicts) > 0)
	}
	return forecast, nil
}

// tipAfter returns a commit that has what the ref will have after the update, or "" if it is deleted.
func (measurer Measurer) tipAfter(ctx context.Context, u Update) (git.ID, error) {
	if u.Result == "" {
		return u.New, nil
	}
	return measurer.Draft.Commit(ctx, u.Result, "merge", u.Old, u.New)
}
