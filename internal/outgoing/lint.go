package outgoing

import (
	"cmp"
	"context"

	"wikitool/gates"
	"wikitool/internal/corpus"
	"wikitool/internal/query/lint"
)

// lint finds the errors that the result has and none of the remote's commits before it.
func (m *measurement) lint(ctx context.Context, before []string, result string) error {
	if len(before) == 0 {
		before = []string{""}
	}
	var first *corpus.Snapshot
	check := func(treeish string, advice bool) (*lint.Report, error) {
		return corpus.Sound(func() (*corpus.Snapshot, error) {
			return m.Loader.At(ctx, m.repo, m.cfg, corpus.Pages, treeish)
		}, func(s *corpus.Snapshot) (*lint.Report, error) {
			// Both sides see the same files outside the wiki: this gate does not judge those.
			if first = cmp.Or(first, s); m.repo.Prefix != "" {
				s.RepoFiles, s.ReadRepoFile = first.RepoFiles, first.ReadRepoFile
			}
			return lint.Run(ctx, s, lint.Options{ErrorsOnly: !m.Review, Advice: advice})
		})
	}
	after, err := check(result, m.Review)
	if err != nil {
		return err
	}
	var olds []*lint.Report
	for _, commit := range before {
		old, err := check(commit, false)
		if err != nil {
			return err
		}
		olds = append(olds, old)
	}
	r := m.report
	r.Change.Pages = max(r.Change.Pages, olds[0].Graph.Snapshot.Len())
	for _, f := range lint.Added(after, olds...) {
		if f.Severity == lint.Error {
			r.Change.Errors = append(r.Change.Errors, gates.Finding{Rule: f.Rule, Path: f.Path, Line: f.Line, Message: f.Message})
		}
		if m.Review {
			r.New = append(r.New, f)
		}
	}
	if m.Review {
		r.Fixed = append(r.Fixed, lint.Removed(after, olds[0])...)
	}
	return nil
}
