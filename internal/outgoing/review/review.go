// Package review holds all that a person reads before a change is published.
//
// Package publish reaches the verdict, by the steps of a dry run. [Of] adds the text of the change to
// it. Nothing here changes a file, so the web view may show the result.
package review

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"wikitool/gates"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/conflict"
	"wikitool/internal/outgoing/digest"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/textdiff"
)

// Status is what a publish would do now.
type Status string

// The statuses.
const (
	// Ready goes out as it is.
	Ready Status = "ready"
	// Held is refused by a gate.
	Held Status = "held"
	// Blocked fails for another reason.
	Blocked Status = "blocked"
	Nothing Status = "nothing"
)

// Review is a report with the text of every change. Its token is set wherever one would be taken, needed or not.
type Review struct {
	Status Status `json:"status"`
	report.Summary
	Moves []*textdiff.Move `json:"moves"`
	// Diffs has one for each of the summary's changes, in the same order.
	Diffs []digest.Diff  `json:"diffs"`
	New   []lint.Finding `json:"new_findings"`
	Fixed []lint.Finding `json:"fixed_findings"`
	// Offline is true if the remote was taken as it was last fetched, and Fetched is when that was, or zero.
	Offline bool      `json:"offline"`
	Fetched time.Time `json:"-"`
	// Obstacle is what a publish would fail with.
	Obstacle *fault.Error `json:"obstacle"`
	// Conflict is the obstacle again, if that is a conflict, and Conflicts are its places.
	Conflict  *fault.Error     `json:"conflict"`
	Conflicts []conflict.Place `json:"conflicts"`
	// Merges show each page that was merged as prose: how the result differs from the remote's version.
	Merges []digest.Diff `json:"merges"`
	// Hint says where to look instead, if there is nothing to publish from a branch that is not the default one.
	Hint   string         `json:"hint,omitempty"`
	Report *report.Report `json:"-"`
}

// Outcome is what a dry run has found.
type Outcome struct {
	Status Status
	// Report is measured from where the two sides parted if they cannot be merged.
	Report *report.Report
	// Obstacle is set for the status Blocked, and may be for Held.
	Obstacle error
	// Tip is where the remote's branch stands.
	Tip git.ID
}

// Of adds to an outcome the text of its change, whose blobs are in repo.
func Of(ctx context.Context, repo *git.Repo, outcome Outcome, o digest.Options) (*Review, error) {
	measured := outcome.Report
	if err := measured.ExplainWith(ctx, repo, o); err != nil {
		return nil, err
	}
	r := &Review{
		Status:    outcome.Status,
		Summary:   measured.Summary(),
		Moves:     append([]*textdiff.Move{}, measured.Digest.Moves...),
		Diffs:     measured.Digest.Diffs,
		New:       masked(measured.New),
		Fixed:     masked(withoutDeletedPages(measured.Fixed, measured.Change.Files)),
		Conflicts: conflict.Of(outcome.Obstacle).Places(),
		Report:    measured,
	}
	r.Token = ""
	switch {
	case outcome.Obstacle != nil:
		r.Obstacle = fault.From(outcome.Obstacle)
	case r.Status != Nothing:
		r.Token = measured.Verdict.Token
	}
	if conflict.Of(outcome.Obstacle) != nil {
		r.Conflict = r.Obstacle
	}
	var err error
	r.Merges, err = mergesOf(ctx, repo, outcome.Tip, measured)
	return r, err
}

// Headline words the verdict.
func (r *Review) Headline() string {
	switch {
	case r.Report.Since != "" && r.Status == Nothing:
		return "Nothing has changed"
	case r.Report.Since != "" && r.Status == Ready && r.Approval.IsGiven():
		return "This change is approved"
	case r.Report.Since != "" && r.Status == Ready:
		return "No gate objects to this change"
	case r.Report.Since != "":
		return "The gates flag this change"
	case r.Conflict != nil:
		return "This change conflicts with the remote"
	case r.Obstacle != nil:
		return "This change cannot be published yet"
	case r.Status == Held:
		return "This change is held back"
	case r.Status == Ready:
		return "Ready to publish"
	}
	return "Nothing to publish"
}

// GatesTitle heads the gates that trip. A branch that is pushed already is not held by them.
func (r *Review) GatesTitle() string {
	if r.Report.Since != "" {
		return "Flagged by"
	}
	return "Held back by"
}

// ConflictText shows every place of the conflict, if there is one.
func (r *Review) ConflictText() string {
	if len(r.Conflicts) == 0 {
		return ""
	}
	return conflict.Of(r.Conflict).Text(math.MaxInt32)
}

// mergesOf compares each page that was merged as prose with the version at the remote's tip.
func mergesOf(ctx context.Context, repo *git.Repo, tip git.ID, measured *report.Report) ([]digest.Diff, error) {
	diffs := []digest.Diff{}
	if len(measured.Merged) == 0 {
		return diffs, nil
	}
	changes, err := repo.DiffRenames(ctx, tip, measured.MergedTree)
	if err != nil {
		return nil, err
	}
	for _, c := range changes {
		name, _ := repo.WikiPath(c.New.Path)
		if !slices.Contains(measured.Merged, name) {
			continue
		}
		file := gates.File{
			Path: string(name),
			Old:  gates.Version{Mode: c.Old.Mode, Blob: string(c.Old.ID)},
			New:  gates.Version{Mode: c.New.Mode, Blob: string(c.New.ID)},
		}
		diff, err := digest.DiffOf(ctx, repo, file)
		if err != nil {
			return nil, err
		}
		diffs = append(diffs, diff)
	}
	return diffs, nil
}

// withoutDeletedPages leaves out the findings that go with their page. Deleting an orphan does not fix it.
func withoutDeletedPages(findings []lint.Finding, files []gates.File) []lint.Finding {
	gone := map[string]bool{}
	for _, f := range files {
		if f.Old.Page && !f.New.Page {
			gone[cmp.Or(f.OldPath, f.Path)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f lint.Finding) bool { return gone[string(f.Path)] })
}

// masked returns findings that show no credential.
func masked(findings []lint.Finding) []lint.Finding {
	list := make([]lint.Finding, len(findings))
	for i, f := range findings {
		f.Message = secrets.Mask(f.Message)
		f.Path = secrets.Mask(f.Path)
		list[i] = f
	}
	return list
}
