package outgoing

import (
	"context"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/config"
	"wikitool/internal/git"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// Wikis returns the folders that have a configuration file in a commit. The commit may be "".
func Wikis(ctx context.Context, repo *git.Repo, commit git.ID) ([]relpath.Repo, error) {
	files, err := repo.Tree(ctx, commit)
	var roots []relpath.Repo
	for _, file := range files {
		if file.Path.Base() == config.FileName {
			roots = append(roots, file.Path.Dir())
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
	covered := append([]relpath.Repo{m.repo.RepoPath(".")}, m.AlsoChecked...)
	for _, f := range change.Files {
		file := m.repo.RepoPath(relpath.Wiki(f.Path))
		owners := slices.DeleteFunc(slices.Clone(roots), func(root relpath.Repo) bool { return !glob.Under(file, root) })
		isCovered := slices.ContainsFunc(owners, func(root relpath.Repo) bool { return slices.Contains(covered, root) })
		if len(owners) > 0 && !isCovered {
			change.OtherWikis = append(change.OtherWikis, string(owners[0])+"/")
			covered = append(covered, owners[0])
		}
	}
	return nil
}
