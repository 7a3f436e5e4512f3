// Package review shows what a publish would send, word by word.
//
// [Of] stages a checkout's edits and measures them as a publish does, and then adds
// the text of each change. It changes nothing, so the web view may use it, through
// [AsLastFetched].
package review

import (
	"context"
	"maps"

	"wikitool/gates"
	"wikitool/internal/fault"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/relpath"
)

// Review is a report with the text of every change.
type Review struct {
	report.Summary
	Diffs []Diff         `json:"diffs"`
	New   []lint.Finding `json:"new_findings"`
	Fixed []lint.Finding `json:"fixed_findings"`
	// Offline is true if the remote was taken as it was last fetched.
	Offline bool `json:"offline"`
	// Conflict is what a publish would fail with. The rest is then measured from where the two sides parted, and has no verdict.
	Conflict *fault.Error   `json:"conflict"`
	Report   *report.Report `json:"-"`
}

// Of measures what a publish of paths would send, and compares each file word by word.
func Of(ctx context.Context, c *outgoing.Checkout, remote outgoing.Remote, paths []relpath.Wiki) (*Review, error) {
	staging, err := outgoing.Stage(ctx, c.Draft, paths, "")
	if err != nil {
		return nil, err
	}
	c.Intent.Paths = paths
	r := &Review{}
	r.Report, err = c.MeasureForReview(ctx, remote, staging)
	if fault.Is(err, fault.CodeConflict) {
		r.Conflict = fault.From(err)
		r.Report, err = measureLocalSide(ctx, c, remote, staging)
	}
	if err != nil {
		return nil, err
	}
	r.Summary = r.Report.Summary()
	r.New = masked(r.Report.New)
	r.Fixed = masked(r.Report.Fixed)
	r.Diffs, err = diffsOf(ctx, c.Draft.Repo, r.Report.Change.Files)
	return r, err
}

// measureLocalSide measures a conflicting change from where the two sides parted.
// The result has no verdict, since no token can stand for a change that is yet to be merged.
func measureLocalSide(ctx context.Context, c *outgoing.Checkout, remote outgoing.Remote, s *outgoing.Staging) (*report.Report, error) {
	base, err := c.Draft.Repo.MergeBase(ctx, s.Commit, remote.Tips[c.Target.Ref])
	if err != nil {
		return nil, err
	}
	remote.Tips = maps.Clone(remote.Tips)
	remote.Tips[c.Target.Ref] = base
	measured, err := c.MeasureForReview(ctx, remote, s)
	if err != nil {
		return nil, err
	}
	measured.Verdict = gates.Verdict{}
	return measured, nil
}

// masked returns findings whose messages show no credential.
func masked(findings []lint.Finding) []lint.Finding {
	list := make([]lint.Finding, len(findings))
	for i, f := range findings {
		f.Message = secrets.Mask(f.Message)
		list[i] = f
	}
	return list
}
