package outgoing

import (
	"context"
	"slices"

	"wikitool/gates"
	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/git"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/relpath"
)

// findNewErrors finds the errors that the result has, and that none of the remote's commits before it has.
func (m *measurement) findNewErrors(ctx context.Context, before []git.ID, result git.ID) error {
	if len(before) == 0 {
		before = []git.ID{""} // the empty tree
	}
	edited, err := m.editedInPlace(ctx, before, result)
	if err != nil {
		return err
	}
	load := func() (snapshots, error) { return m.loadSnapshots(ctx, before, result) }
	comparison, err := corpus.RetryIfCacheCorrupt(load, func(s snapshots) (*lint.Comparison, error) {
		return lint.Compare(ctx, s.after, s.before, lint.CompareOptions{ErrorsOnly: !m.Review, Advice: m.Review, Edited: edited})
	})
	if err != nil {
		return err
	}
	r := m.report
	r.Change.Pages = max(r.Change.Pages, comparison.PagesBefore)
	for _, f := range comparison.Added {
		if f.Severity == lint.Error {
			r.Change.Errors = append(r.Change.Errors, gates.Finding{Rule: f.Rule, Path: string(f.Path), Line: f.Line, Message: f.Message})
		}
	}
	if m.Review {
		r.New = append(r.New, comparison.Added...)
		r.Fixed = append(r.Fixed, comparison.Removed...)
	}
	return nil
}

// snapshots is the wiki after a change, and in the commits that the change is compared with.
type snapshots struct {
	after  *corpus.Snapshot
	before []*corpus.Snapshot
}

func (s snapshots) CacheCorrupt() bool {
	return s.after.CacheCorrupt() || slices.ContainsFunc(s.before, (*corpus.Snapshot).CacheCorrupt)
}

func (m *measurement) loadSnapshots(ctx context.Context, before []git.ID, result git.ID) (snapshots, error) {
	after, err := m.Loader.At(ctx, m.repo, m.cfg, corpus.Pages, result)
	if err != nil {
		return snapshots{}, err
	}
	loaded := snapshots{after: after}
	for _, commit := range before {
		old, err := m.Loader.At(ctx, m.repo, m.cfg, corpus.Pages, commit)
		if err != nil {
			return snapshots{}, err
		}
		// Both sides see the same files outside the wiki, so that a change to those adds no error.
		if m.repo.Prefix != "" {
			old.RepoFiles = after.RepoFiles
			old.ReadRepoFile = after.ReadRepoFile
		}
		loaded.before = append(loaded.before, old)
	}
	return loaded, nil
}

// editedInPlace returns the wiki's files that differ between one commit and the result,
// if the change does nothing but alter the content of regular files. Otherwise it returns nil.
func (m *measurement) editedInPlace(ctx context.Context, before []git.ID, result git.ID) ([]relpath.Wiki, error) {
	if len(before) > 1 {
		return nil, nil
	}
	changes, err := m.repo.Diff(ctx, before[0], result)
	if err != nil {
		return nil, err
	}
	var edited []relpath.Wiki
	for _, c := range changes {
		file, inWiki := m.repo.WikiPath(c.New.Path)
		if !inWiki || !c.Old.IsRegular() || !c.New.IsRegular() {
			return nil, nil
		}
		edited = append(edited, file)
	}
	return edited, nil
}

// lintsOtherwiseHere reports whether the settings on disk, which `wikitool lint` applies, differ from the gate's in what they let pass.
func (m *measurement) lintsOtherwiseHere() bool {
	if m.repo.Bare {
		return false
	}
	local, err := config.Load(m.repo.Root())
	return err == nil && !local.LintsLike(&m.cfg)
}
