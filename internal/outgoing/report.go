package outgoing

import (
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/plain"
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
	// Known counts the commits that a branch gains although the remote has them elsewhere. Only the protected gate judges those.
	Known int
	// Base is a commit of the remote's that they are built on, or "".
	Base string
	// Merged is true if it was measured on top of commits that the checkout lacks.
	Merged bool
	// New and Fixed are set for a review.
	New, Fixed []lint.Finding
}

// Commit names a commit for people.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

func subject(message string) string {
	first, _, _ := strings.Cut(secrets.Mask(message), "\n")
	return plain.Clip(first, 100)
}

// The names under which two things that are no gates are listed among them.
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

// Refuses reports whether the change is held back, given a token or "".
// If the token is for some other change, it adds that to the verdict.
func (r *Report) Refuses(token string) bool {
	if r.Verdict.Allows(token) {
		return false
	}
	if token != "" && r.Verdict.Token != "" {
		r.Hold(StaleToken, "the token that was given is not for the change as it is now")
	}
	return true
}

// Tripped reports whether the named gate objects.
func (r *Report) Tripped(gate string) bool {
	return slices.ContainsFunc(r.Verdict.Trips, func(t gates.Trip) bool { return t.Gate == gate })
}

// Counted returns the files that count towards the hourly limit.
func (r *Report) Counted() []string {
	files := []string{}
	for _, f := range r.Change.Files {
		if r.Policy.Counts(f) {
			files = append(files, f.Path)
		}
	}
	return files
}

// Summary is a report as JSON has it.
type Summary struct {
	Remote string   `json:"remote"`
	URLs   []string `json:"urls"`
	Refs   []string `json:"refs"`
	// Files, Added and Removed cover the wiki. Changes also lists files outside it.
	Files   int          `json:"files"`
	Added   int          `json:"added"`
	Removed int          `json:"removed"`
	Changes []FileChange `json:"changes"`
	Commits []Commit     `json:"commits"`
	// Known counts the commits that the branch gains from the remote's other branches.
	Known int          `json:"known_commits"`
	Gates []gates.Trip `json:"gates"`
	// Token is empty unless a token is needed and would help.
	Token   string   `json:"token"`
	Errors  []Issue  `json:"errors"`
	Secrets []Secret `json:"secrets"`
}

// FileChange is one file of a summary.
type FileChange struct {
	Path    string       `json:"path"`
	Status  gates.Status `json:"status"`
	From    string       `json:"from,omitempty"`
	Added   int          `json:"added"`
	Removed int          `json:"removed"`
}

// Outside reports whether the file is elsewhere in the repository than the wiki.
func (f FileChange) Outside() bool { return strings.HasPrefix(f.Path, "../") }

// Issue is a lint finding.
type Issue struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Message  string `json:"message"`
}

// Secret is a credential that the change adds.
type Secret struct {
	Kind        string `json:"kind"`
	Path        string `json:"path"`
	Line        int    `json:"line"`
	Commit      string `json:"commit"`
	Masked      string `json:"masked"`
	Fingerprint string `json:"fingerprint"`
}

// Summary returns what is shown of the report.
func (r *Report) Summary() Summary {
	s := Summary{
		Remote: plain.Redact(r.Remote), Known: r.Known, URLs: append([]string{}, r.Change.URLs...), Refs: []string{}, Changes: []FileChange{},
		Commits: append([]Commit{}, r.Commits...), Gates: append([]gates.Trip{}, r.Verdict.Trips...), Errors: []Issue{}, Secrets: []Secret{},
	}
	if len(s.Gates) > 0 {
		s.Token = r.Verdict.Token
	}
	for _, ref := range r.Change.Refs {
		s.Refs = append(s.Refs, ref.Name)
	}
	for _, f := range r.Change.Files {
		change := FileChange{f.Path, f.Status, f.OldPath, f.Added, f.Removed}
		if s.Changes = append(s.Changes, change); !change.Outside() {
			s.Files, s.Added, s.Removed = s.Files+1, s.Added+f.Added, s.Removed+f.Removed
		}
	}
	for _, e := range r.Change.Errors {
		s.Errors = append(s.Errors, Issue{e.Rule, lint.Error, e.Path, e.Line, secrets.Mask(e.Message)})
	}
	for _, secret := range r.Change.Secrets {
		if !slices.Contains(r.Policy.AllowedSecrets, secret.Fingerprint) {
			s.Secrets = append(s.Secrets, Secret(secret))
		}
	}
	return s
}
