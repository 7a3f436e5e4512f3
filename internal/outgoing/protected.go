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
// The report's files from the index firstFile on are those of this update.
func (m *measurement) protectedInResult(ctx context.Context, u Update, firstFile int) error {
	policy := &m.report.Policy
	protected := slices.Concat(policy.Immutable, policy.AppendOnly, policy.AlwaysConfirm)
	objects := func(f gates.File) bool { return policy.Protects(f) || policy.AlwaysConfirms(f) }
	if u.Old == "" || len(protected) == 0 {
		return nil
	}
	changes, err := m.repo.Diff(ctx, u.Old, cmp.Or(u.Result, u.New))
	if err != nil {
		return err
	}
	change := &m.report.Change
	byFormerPath := map[string]int{}
	movedHere := map[string]bool{}
	for i := firstFile; i < len(change.Files); i++ {
		byFormerPath[cmp.Or(change.Files[i].OldPath, change.Files[i].Path)] = i
		movedHere[change.Files[i].Path] = change.Files[i].Status == gates.Renamed
	}
	for _, c := range changes {
		path, inWiki := m.repo.WikiPath(c.Old.Path)
		if !inWiki || c.Old.ID == "" && movedHere[string(path)] || !glob.Match(protected, path) {
			continue
		}
		i, measured := byFormerPath[string(path)]
		if measured && objects(change.Files[i]) {
			continue // the gate objects already, and to a change whose token outlasts a colleague's push
		}
		f, _, _, err := m.measureFile(ctx, c)
		if err != nil {
			return err
		}
		if !objects(f) {
			continue
		}
		if measured {
			f.Added = max(f.Added, change.Files[i].Added)
			f.Bytes = change.Files[i].Bytes
			change.Files[i] = f
		} else {
			change.Files = append(change.Files, f)
		}
	}
	return nil
}
