package dialect

import (
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// gitHubWiki also stands for the wikis of GitLab and Gitea, which have the same order in a wikilink.
const gitHubWiki Name = "github-wiki"

type forgeWiki struct{ usualRules }

func openGitHubWiki(s *setup) []*Site {
	return []*Site{{Folder: s.home, ListsEveryPage: true, rules: forgeWiki{}}}
}

func (forgeWiki) options(relpath.Repo) page.Options { return page.Options{Wikilinks: page.LabelFirst} }

// IsForgeWiki reports whether a repository's URL or folder is named as a forge names a project's wiki.
func IsForgeWiki(name string) bool {
	return strings.HasSuffix(strings.TrimRight(name, `/\`), ".wiki.git")
}
