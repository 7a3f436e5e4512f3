package outgoing

import (
	"cmp"
	"context"
	"slices"

	"wikitool/gates"
	"wikitool/internal/text/glob"
)

// protectedInResult compares the protected files at a branch's old tip with those
// at its new one. Commits that the remote has on another branch are not measured,
// yet merging them, or moving the branch to them, can drop what this one had.
//
// The report's files from the index first on are those of this update.
func (m *measurement) protectedInResult(ctx context.Context, u Update, first int) error {
	policy := &m.report.Policy
	protected := slices.Concat(policy.Immutable, policy.AppendOnly)
	if u.Old == "" || len(protected) == 0 {
		return nil
	}
	changes, err := m.repo.Diff(ctx, u.Old, cmp.Or(u.Result, u.New))
	if err != nil {
		return err
	}
	files := &m.report.Change.Files
	byFormerPath := map[string]int{}
	for i := first; i < len(*files); i++ {
		byFormerPath[cmp.Or((*files)[i].OldPath, (*files)[i].Path)] = i
	}
	for _, c := range changes {
		path, inside := m.repo.FromRoot(c.Old.Path)
		if !inside || c.Old.ID == "" || !glob.Match(protected, path) {
			continue
		}
		i, measured := byFormerPath[path]
		if measured && policy.Protects((*files)[i]) {
			continue // the gate objects already, and to a change whose token outlasts a colleague's push
		}
		var f gates.File
		f, err = m.file(c, nil)
		switch {
		case err != nil:
			return err
		case !policy.Protects(f):
		case measured:
			f.Added = max(f.Added, (*files)[i].Added)
			(*files)[i] = f
		default:
			*files = append(*files, f)
		}
	}
	return nil
}
