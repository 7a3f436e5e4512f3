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

// Wikis returns the folders, from the top, that have settings in a commit. The commit may be "".
func Wikis(ctx context.Context, repo *git.Repo, commit string) ([]string, error) {
	out, err := repo.Output(ctx, "diff-tree", "-r", "-z", "--name-only", repo.EmptyTree(), repo.OrEmpty(commit), "--", ":(top,glob)**/"+config.FileName)
	roots := git.Records(out)
	for i, file := range roots {
		roots[i] = path.Dir(file)
	}
	return roots, err
}

// findOtherWikis notes where the change escapes a policy by being judged from another root.
func (m *measurement) findOtherWikis(ctx context.Context) error {
	change := &m.report.Change
	if len(change.Files) == 0 {
		return nil
	}
	own := path.Clean(m.repo.Prefix)
	outside := slices.ContainsFunc(change.Files, func(f gates.File) bool { return strings.HasPrefix(f.Path, "../") })
	tip := m.Remote.Tips[m.Remote.Default()]
	if _, err := m.objects.Read(m.repo.OrEmpty(tip)+":"+m.repo.Prefix+config.FileName, maxWhole); err == nil && !outside {
		return nil
	}
	roots, err := Wikis(ctx, m.repo, tip)
	judged := append([]string{own}, m.AlsoJudged...)
	for _, f := range change.Files {
		owners := slices.DeleteFunc(slices.Clone(roots), func(root string) bool { return !glob.Under(path.Join(own, f.Path), root) })
		if len(owners) > 0 && !slices.ContainsFunc(owners, func(root string) bool { return slices.Contains(judged, root) }) {
			change.OtherWikis, judged = append(change.OtherWikis, owners[0]+"/"), append(judged, owners[0])
		}
	}
	return err
}
