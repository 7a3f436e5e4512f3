package report

import (
	"strings"

	"wikitool/internal/git"
)

// UncommitCommand returns the command that undoes the commits since base, which may be "", and keeps the files.
func UncommitCommand(base git.ID) string {
	if base == "" {
		return "git update-ref -d HEAD"
	}
	return "git reset --soft " + git.Short(base)
}

// Uncommit says how to take back the commits that build on some of the remote's, the branch's own tip first.
//
// With several bases, a reset would turn what was merged in into edits of this branch, and the next merge would repeat
// them in a log. So the commits are folded into one merge, and amend says how to correct that.
func Uncommit(bases []git.ID, amend string) string {
	if len(bases) < 2 {
		var base git.ID
		if len(bases) == 1 {
			base = bases[0]
		}
		return "This undoes the unpushed commits and keeps your files:\n  " + UncommitCommand(base) + "\n"
	}
	var parents strings.Builder
	for _, base := range bases {
		parents.WriteString(" -p " + git.Short(base))
	}
	return "This folds the unpushed commits into one, and keeps their merge and your files:\n" +
		"  git reset --soft $(git commit-tree" + parents.String() + " -m Edits 'HEAD^{tree}')\n" + amend + "\n"
}

// SecretRemoval says how to get a credential out of the commits that build on the bases.
func SecretRemoval(bases []git.ID) string {
	return "A later commit that deletes it would still send it. " +
		Uncommit(bases, "When you have corrected a file, put it into that commit with `git commit --amend FILE`.")
}
