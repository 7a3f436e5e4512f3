package wiki

import (
	"context"

	"wikitool/internal/corpus"
	"wikitool/internal/outgoing/conflict"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/relpath"
)

// StatusResult is the wiki at a glance.
type StatusResult struct {
	Pages int `json:"pages"`
	// Branch is empty outside git, and on a detached HEAD.
	Branch string `json:"branch"`
	// Ahead and Behind count commits against the upstream, as it was last fetched.
	Ahead  int `json:"ahead"`
	Behind int `json:"behind"`
	// Types counts the types that have a spec or a page.
	Types      int `json:"types"`
	Errors     int `json:"errors"`
	Warnings   int `json:"warnings"`
	Unreadable int `json:"unreadable_total"`
	// Conflicts are the files at which the last publish or sync stopped, and which still do not merge.
	Conflicts []string `json:"conflicts"`
	// Remote is set only for a wiki from [OpenRemote].
	Remote *RemoteStatus `json:"remote,omitempty"`
	Stamp
}

// Status counts pages, findings and unpublished commits. It does not use the network.
func (w *Wiki) Status(ctx context.Context) (*StatusResult, error) {
	w, err := w.Pin(ctx)
	if err != nil {
		return nil, err
	}
	return withSnapshot(ctx, w, corpus.Pages, "", func(s *corpus.Snapshot) (*StatusResult, error) {
		report, err := w.lint(ctx, s, lint.Options{})
		if err != nil {
			return nil, err
		}
		pages, err := s.Pages(ctx)
		if err != nil {
			return nil, err
		}
		var counts LintResult
		counts.count(report.Findings)
		res := &StatusResult{
			Pages: s.Len(), Types: len(groupByType(s, pages)), Errors: counts.Errors, Warnings: counts.Warnings,
			Unreadable: len(s.Unreadable()), Conflicts: []string{}, Stamp: stampOf(s),
		}
		if s.Repo == nil {
			return res, nil
		}
		if w.remote != nil {
			res.Remote = w.RemoteStatus()
			res.Branch = res.Remote.Branch
			return res, nil
		}
		res.Branch, err = s.Repo.Branch(ctx)
		if err != nil {
			return nil, err
		}
		conflicts, err := conflict.Known(ctx, s.Repo, res.Branch, conflict.RulesOf(s.Repo, s.Config))
		if err != nil {
			return nil, err
		}
		res.Conflicts = append(res.Conflicts, relpath.Strings(conflicts)...)
		res.Ahead, res.Behind, err = s.Repo.AheadBehind(ctx)
		return res, err
	})
}
