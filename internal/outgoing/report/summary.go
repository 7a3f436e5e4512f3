package report

import (
	"fmt"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/digest"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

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
	// Token is empty unless the change is held and a person could clear it. With approvers, it only names the change.
	Token   string         `json:"token"`
	Errors  []lint.Finding `json:"errors"`
	Secrets []Secret       `json:"secrets"`
	// Merged are the pages that were merged as prose.
	Merged []relpath.Wiki `json:"merged"`
	// Attention and Groups are empty for a change that has been published.
	Attention []digest.Item  `json:"attention"`
	Groups    []digest.Group `json:"groups"`
	// Forecast is set for a change that is left to its pull request.
	Forecast *Forecast `json:"ci,omitempty"`
	// Approval is set in a wiki that has approvers.
	Approval *Approval `json:"approval,omitempty"`
}

// FileChange is one file of a summary.
type FileChange struct {
	Path      string       `json:"path"`
	Status    gates.Status `json:"status"`
	From      string       `json:"from,omitempty"`
	Added     int          `json:"added"`
	Removed   int          `json:"removed"`
	LostWords int          `json:"lost_words"`
	// Bytes is how much of the file changes. It is all that there is to count if the file is Binary.
	Bytes  int  `json:"bytes"`
	Binary bool `json:"binary,omitempty"`
	// Symlink is true if that is what the file is afterwards.
	Symlink bool `json:"symlink,omitempty"`
}

// Label says what happens to the file.
func (f FileChange) Label() string {
	label := string(f.Status)
	switch f.Status {
	case gates.Renamed:
		label += " from " + f.From
	case gates.Transient:
		label = "only in earlier commits"
	case gates.Added, gates.Modified, gates.Deleted:
	}
	if f.Symlink && f.Status == gates.Modified {
		return "now a symlink"
	} else if f.Symlink {
		return label + ", a symlink"
	}
	return label
}

// Size words how much of the file changes.
func (f FileChange) Size() string {
	if f.Binary {
		return plain.Count(f.Bytes, "byte")
	}
	return fmt.Sprintf("+%d -%d", f.Added, f.Removed)
}

// Outside reports whether the file is elsewhere in the repository than the wiki.
func (f FileChange) Outside() bool { return strings.HasPrefix(f.Path, "../") }

// Secret is a credential that the change adds.
type Secret struct {
	Kind         string     `json:"kind"`
	Path         string     `json:"path"`
	Line         int        `json:"line"`
	Commit       string     `json:"commit"`
	Masked       string     `json:"masked"`
	Fingerprint  string     `json:"fingerprint"`
	Name         gates.Name `json:"name,omitempty"`
	OnlyInCommit bool       `json:"only_in_commit,omitempty"`
}

// Summary returns what is shown of the report. Its lists are never nil, so that JSON has [] for an empty one.
func (r *Report) Summary() Summary {
	s := Summary{
		Remote:    plain.Redact(r.Remote),
		URLs:      append([]string{}, r.Change.URLs...),
		Refs:      []string{},
		Changes:   []FileChange{},
		Commits:   append([]Commit{}, r.Commits...),
		Known:     r.Known,
		Gates:     append([]gates.Trip{}, r.Verdict.Trips...),
		Errors:    []lint.Finding{},
		Secrets:   []Secret{},
		Merged:    append([]relpath.Wiki{}, r.Merged...),
		Attention: []digest.Item{},
		Groups:    []digest.Group{},
		Forecast:  r.Forecast,
		Approval:  r.approval(),
	}
	if r.Digest != nil {
		s.Attention = r.Digest.Attention
		s.Groups = r.Digest.Groups
	}
	if len(s.Gates) > 0 {
		s.Token = r.Verdict.Token
	}
	for _, ref := range r.Change.Refs {
		s.Refs = append(s.Refs, ref.Name)
	}
	for _, f := range r.Change.Files {
		change := FileChange{
			Path: f.Path, Status: f.Status, From: f.OldPath, Added: f.Added, Removed: f.Removed,
			LostWords: f.LostWords, Bytes: f.Bytes, Binary: f.Binary, Symlink: f.New.Mode == git.ModeSymlink,
		}
		s.Changes = append(s.Changes, change)
		if !change.Outside() {
			s.Files++
			s.Added += f.Added
			s.Removed += f.Removed
		}
	}
	for _, e := range r.Change.Errors {
		s.Errors = append(s.Errors, lint.Finding{
			Rule:     e.Rule,
			Severity: lint.Error,
			Path:     relpath.Wiki(e.Path),
			Line:     e.Line,
			Message:  secrets.Mask(e.Message),
		})
	}
	for _, secret := range r.Change.Secrets {
		if !slices.Contains(r.Policy.AllowedSecrets, secret.Fingerprint) {
			s.Secrets = append(s.Secrets, Secret(secret))
		}
	}
	return s
}
