package conflict

import (
	"slices"

	"wikitool/internal/config"
	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/page"
	"wikitool/internal/page/merge"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// Rules say how the files of a wiki merge. Their methods take paths from the top.
type Rules struct {
	repo    *git.Repo
	configs []config.Config
}

// RulesOf returns the rules of a wiki that has several configurations, such as this checkout's and the remote's.
func RulesOf(repo *git.Repo, configs ...config.Config) Rules {
	return Rules{repo: repo, configs: configs}
}

// IsAppendOnly reports whether any of the configurations makes a file append-only.
func (r Rules) IsAppendOnly(name relpath.Repo) bool {
	file, inWiki := r.repo.WikiPath(name)
	return inWiki && slices.ContainsFunc(r.configs, func(c config.Config) bool { return glob.Match(c.Publish.AppendOnly, file) })
}

// appendOnlyMatcher returns IsAppendOnly, or nil if no file can be, which spares a merge the search for one.
func (r Rules) appendOnlyMatcher() func(relpath.Repo) bool {
	if !slices.ContainsFunc(r.configs, func(c config.Config) bool { return len(c.Publish.AppendOnly) > 0 }) {
		return nil
	}
	return r.IsAppendOnly
}

// SyntaxOf returns a page's syntax if all of the configurations let it merge as prose, and else NoSyntax.
func (r Rules) SyntaxOf(name relpath.Repo) page.Syntax {
	file, inWiki := r.repo.WikiPath(name)
	forbids := func(c config.Config) bool { return c.Publish.Merge == config.MergeLines || !c.IsPage(file) }
	if !inWiki || slices.ContainsFunc(r.configs, forbids) {
		return page.NoSyntax
	}
	return page.SyntaxOf(file)
}

// MergeContents merges one file as a sync would, for a caller that has no commits. It returns nil for a conflict.
func (r Rules) MergeContents(name relpath.Repo, versions merge.Sides[[]byte]) []byte {
	if max(len(versions.Base), len(versions.Mine), len(versions.Theirs)) > page.MaxSize {
		return nil
	}
	if r.IsAppendOnly(name) {
		if text, ok := draft.MergeLog(string(versions.Base), string(versions.Mine), string(versions.Theirs)); ok {
			return []byte(text)
		}
	}
	result, isText := merge.File(versions, merge.Options{Syntax: r.SyntaxOf(name)})
	if !isText {
		return nil
	}
	return result.Data
}
