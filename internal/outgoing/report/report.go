// Package report holds a measured change with the gates' verdict, and words it.
//
// Package outgoing fills in a [Report]. [Report.Summary] gives the form that --json
// prints, [Report.Text] the form for a terminal, and [Report.Refusal] the whole
// message with which a publish or a hook refuses.
package report

import (
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/digest"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/relpath"
)

// Report is a measured change, and the gates' verdict on it.
type Report struct {
	// Remote is the remote's name, or its URL if it has none.
	Remote  string
	Change  gates.Change
	Policy  gates.Policy
	Verdict gates.Verdict
	// Commits are those, made earlier, that would go out; the oldest is first.
	Commits []Commit
	// Known counts the commits that a branch gains although the remote has them elsewhere. Only the protected gate looks at those.
	Known int
	// Bases are the remote's commits that they are built on. The ref's own tip comes first.
	Bases []git.ID
	// IgnoresOtherBranches is true if commits count as new although the remote has them on another branch.
	IgnoresOtherBranches bool
	// MergedTree is the result of the change on top of commits that the checkout lacks, or "" if there are none.
	MergedTree git.ID
	// Merged are the pages that were merged as prose, where git found a conflict.
	Merged []relpath.Wiki
	// New and Fixed are set for a review.
	New, Fixed []lint.Finding
	// LintSettingsDiffer is true if there are errors, and the settings on disk are not those that the gate applied.
	LintSettingsDiffer bool
	// Earlier are the versions of files that only the outgoing commits have.
	Earlier []digest.Earlier
	// Since is set for a branch that is compared with a base, and so goes nowhere. It names that base, for people.
	Since string
	// Forecast is set for a change that is left to its pull request.
	Forecast *Forecast
	// Approval is nil in a wiki without approvers. The summary's copy has the verdict in it too.
	Approval *Approval
	// Digest is nil until the report is explained.
	Digest *digest.Digest
}

// Base returns the first of the bases, or "".
func (r *Report) Base() git.ID {
	if len(r.Bases) == 0 {
		return ""
	}
	return r.Bases[0]
}

// Commit describes a commit for people.
type Commit struct {
	ID      git.ID `json:"id"`
	Subject string `json:"subject"`
	Author  string `json:"author"`
	// Message is the whole of it.
	Message string `json:"message"`
}

// Two reasons for a refusal are not gates. A report lists them with the gates, under these names.
const (
	// StaleToken is a token for some other change.
	StaleToken = "token"
	// HookChange is a commit hook that went beyond what was to be published.
	HookChange = "hook"
)

// Hold makes the change wait for its token.
func (r *Report) Hold(name, reason string) {
	r.Verdict.Trips = append(r.Verdict.Trips, gates.Trip{Gate: name, Reason: reason, Confirmable: true})
}

// NoteStaleToken adds to a refusal that the token which was given, if any, is for some other change.
func (r *Report) NoteStaleToken(token string) {
	if token != "" && r.Verdict.Token != "" && !strings.EqualFold(token, r.Verdict.Token) {
		r.Hold(StaleToken, "the token that was given is not for the change as it is now")
	}
}

// Tripped reports whether the named gate objects.
func (r *Report) Tripped(gate string) bool {
	return slices.ContainsFunc(r.Verdict.Trips, func(t gates.Trip) bool { return t.Gate == gate })
}

// Counted returns the files that count towards the hourly limit.
func (r *Report) Counted() []string {
	files := []string{}
	// A person sees these before they count for anything.
	if r.Change.Proposed {
		return files
	}
	for _, f := range r.Change.Files {
		if r.Policy.Counts(f) {
			files = append(files, f.Path)
		}
	}
	return files
}

// Narrow drops the files that are not to be shown. The verdict stays that of the whole change.
func (r *Report) Narrow(shown func(gates.File) bool) {
	var files []gates.File
	newIndex := map[int]int{}
	for i, f := range r.Change.Files {
		if shown(f) {
			newIndex[i] = len(files)
			files = append(files, f)
		}
	}
	var earlier []digest.Earlier
	for _, version := range r.Earlier {
		if i, stays := newIndex[version.File]; stays {
			version.File = i
			earlier = append(earlier, version)
		}
	}
	r.Change.Files = files
	r.Earlier = earlier
}

// MaskNames hides the credentials in the names of files and refs, if the gate refuses the change for one.
// Nothing is then done with the change but to show it.
func (r *Report) MaskNames() {
	isInName := func(s gates.Secret) bool {
		return s.Name != "" && !slices.Contains(r.Policy.AllowedSecrets, s.Fingerprint)
	}
	c := &r.Change
	if !slices.ContainsFunc(c.Secrets, isInName) {
		return
	}
	for i := range c.Files {
		c.Files[i].Path = secrets.Mask(c.Files[i].Path)
		c.Files[i].OldPath = secrets.Mask(c.Files[i].OldPath)
	}
	for i := range c.Refs {
		c.Refs[i].Name = secrets.Mask(c.Refs[i].Name)
	}
	for i := range c.Errors {
		c.Errors[i].Path = secrets.Mask(c.Errors[i].Path)
	}
	for i := range c.Secrets {
		c.Secrets[i].Path = secrets.Mask(c.Secrets[i].Path)
	}
	// The gates' reasons name files too.
	r.Verdict = gates.Evaluate(r.Change, r.Policy)
}
