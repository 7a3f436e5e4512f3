package review

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"wikitool/gates"
	"wikitool/internal/fault"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/parallel"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/textdiff"
)

// Review is a report with the text of every change.
type Review struct {
	report.Summary
	Diffs []Diff         `json:"diffs"`
	New   []report.Issue `json:"new_findings"`
	Fixed []report.Issue `json:"fixed_findings"`
	// Offline is true if the remote was taken as it was last fetched.
	Offline bool `json:"offline"`
	// Conflict is what a publish would fail with. The rest is then measured from where the two sides parted, and has no verdict.
	Conflict *fault.Error   `json:"conflict"`
	Report   *report.Report `json:"-"`
}

// Diff is the word-level change of one file.
type Diff struct {
	Path string `json:"path"`
	// Note says why there are no hunks, if there are none.
	Note  string          `json:"note,omitempty"`
	Hunks []textdiff.Hunk `json:"hunks"`
}

// Of measures what a publish of paths would send, and compares each file word by word.
func Of(ctx context.Context, c *outgoing.Checkout, remote outgoing.Remote, paths []string) (*Review, error) {
	staging, err := outgoing.Stage(ctx, c.Draft, paths, "")
	if err != nil {
		return nil, err
	}
	c.Intent.Paths = paths
	measured, _, err := c.Judge(ctx, remote, staging, true)
	conflict, ok := errors.AsType[*fault.Error](err)
	if ok && conflict.Code == "conflict" {
		measured, err = judgeApart(ctx, c, remote, staging)
	}
	if err != nil {
		return nil, err
	}
	r := &Review{Summary: measured.Summary(), Conflict: conflict, Diffs: make([]Diff, len(measured.Change.Files)), New: issues(measured.New), Fixed: issues(measured.Fixed), Report: measured}
	objects := c.Draft.Repo.Objects(ctx)
	defer objects.Close()
	failures := make([]error, len(r.Diffs))
	err = parallel.For(ctx, len(r.Diffs), func(_, i int) { r.Diffs[i], failures[i] = diffOf(objects, measured.Change.Files[i]) })
	return r, cmp.Or(append(failures, err)...)
}

// judgeApart measures the local side of a conflict. No token can stand for a change that is yet to be merged.
func judgeApart(ctx context.Context, c *outgoing.Checkout, remote outgoing.Remote, s *outgoing.Staging) (*report.Report, error) {
	base, err := c.Draft.Repo.MergeBase(ctx, s.Commit, remote.Tips[c.Target.Ref])
	if err != nil {
		return nil, err
	}
	remote.Tips = maps.Clone(remote.Tips)
	remote.Tips[c.Target.Ref] = base
	measured, _, err := c.Judge(ctx, remote, s, true)
	if err == nil {
		measured.Verdict = gates.Verdict{}
	}
	return measured, err
}

func issues(findings []lint.Finding) []report.Issue {
	list := make([]report.Issue, len(findings))
	for i, f := range findings {
		list[i] = report.Issue{Rule: f.Rule, Severity: f.Severity, Path: f.Path, Line: f.Line, Message: secrets.Mask(f.Message)}
	}
	return list
}
