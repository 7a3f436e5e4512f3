// Package review shows what a publish would send, word by word.
//
// [Of] stages a checkout's edits and measures them as a publish does, and then adds
// the text of each change. It changes nothing, so the web view may use it, through
// [AsLastFetched].
package review

import (
	"context"
	"maps"
	"math"
	"slices"

	"wikitool/gates"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/conflict"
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
	Conflict *fault.Error `json:"conflict"`
	// Conflicts are its places.
	Conflicts []conflict.Place `json:"conflicts"`
	// Merges show each page that was merged as prose: how the result differs from the remote's version.
	Merges []Diff         `json:"merges"`
	Report *report.Report `json:"-"`
}

// ConflictText shows every place of the conflict, if there is one.
func (r *Review) ConflictText() string {
	if len(r.Conflicts) == 0 {
		return ""
	}
	return conflict.Of(r.Conflict).Text(math.MaxInt32)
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
	r.Conflicts = conflict.Of(err).Places()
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
	if err != nil {
		return nil, err
	}
	r.Merges, err = mergesOf(ctx, c.Draft.Repo, remote.Tips[c.Target.Ref], r.Report)
	return r, err
}

// mergesOf compares each page that was merged as prose with the version at the remote's tip.
func mergesOf(ctx context.Context, repo *git.Repo, tip git.ID, measured *report.Report) ([]Diff, error) {
	if len(measured.Merged) == 0 {
		return []Diff{}, nil
	}
	changes, err := repo.DiffRenames(ctx, tip, measured.MergedTree)
	if err != nil {
		return nil, err
	}
	var files []gates.File
	for _, c := range changes {
		if name, _ := repo.WikiPath(c.New.Path); slices.Contains(measured.Merged, name) {
			files = append(files, gates.File{Path: string(name), Old: gates.Version{Blob: string(c.Old.ID)}, New: gates.Version{Blob: string(c.New.ID)}})
		}
	}
	return diffsOf(ctx, repo, files)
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
