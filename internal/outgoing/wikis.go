package outgoing

import (
	"context"
	"path"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/config"
	"wikitool/internal/git"
	"wikitool/internal/text/glob"
)

// Wikis returns the folders that have a configuration file in a commit. The commit may be "".
func Wikis(ctx context.Context, repo *git.Repo, commit git.ID) ([]string, error) {
	files, err := repo.Tree(ctx, commit)
	var roots []string
	for _, file := range files {
		if path.Base(file.Path) == config.FileName {
			roots = append(roots, path.Dir(file.Path))
		}
	}
	return roots, err
}

// findOtherWikis notes the wikis that the change touches, and whose own policy nobody is applying.
// Otherwise a push from another folder of the repository would get round that policy.
func (m *measurement) findOtherWikis(ctx context.Context) error {
	change := &m.report.Change
	if len(change.Files) == 0 {
		return nil
	}
	tip := m.Remote.DefaultTip()
	staysInside := !slices.ContainsFunc(change.Files, func(f gates.File) bool { return strings.HasPrefix(f.Path, "../") })
	_, err := m.repo.ReadFile(ctx, tip, m.repo.RepoPath(config.FileName), maxWhole)
	if hasOwnPolicy := err == nil; hasOwnPolicy && staysInside {
		return nil
	}
	roots, err := Wikis(ctx, m.repo, tip)
	if err != nil {
		return err
	}
	covered := append([]string{m.repo.RepoPath(".")}, m.AlsoChecked...)
	for _, f := range change.Files {
		file := m.repo.RepoPath(f.Path)
		owners := slices.DeleteFunc(slices.Clone(roots), func(root string) bool { return !glob.Under(file, root) })
		isCovered := slices.ContainsFunc(owners, func(root string) bool { return slices.Contains(covered, root) })
		if len(owners) > 0 && !isCovered {
			change.OtherWikis = append(change.OtherWikis, owners[0]+"/")
			covered = append(covered, owners[0])
		}
	}
	return nil
}
