package lint

import (
	"context"
	"slices"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/text/glob"
)

// Most changes edit the text of a few pages. Linting the whole wiki twice for
// such a change would be most of the time of a publish, so this file finds the
// pages whose errors it can alter.

// staysLocal reports whether edits to some files can alter only the errors that runAround finds.
// That holds if every link still leads where it did, and no rule that can give an error looks further.
func staysLocal(after, before *corpus.Snapshot, edited []string) bool {
	if len(edited) == 0 || !errorRulesAreLocal(&after.Config) {
		return false
	}
	for _, file := range edited {
		i, isPage := after.Find(file)
		j, wasPage := before.Find(file)
		// Any other file may be cited as code. AsciiDoc changes the pages that include it, and a spec those of its type.
		if !isPage || !wasPage || page.SyntaxOf(file) != page.Markdown || glob.Under(file, after.Config.Types) {
			return false
		}
		if !slices.Equal(after.Page(i).Aliases, before.Page(j).Aliases) {
			return false
		}
	}
	return true
}

func errorRulesAreLocal(cfg *config.Config) bool {
	for _, rule := range Rules() {
		madeAnError := func(s config.LintSetting) bool { return s.Rule == rule.Name && s.Severity == Error }
		if !rule.local && (rule.Severity == Error || slices.ContainsFunc(cfg.Lint, madeAnError)) {
			return false
		}
	}
	return true
}

// runAround checks the edited pages, those that link to an anchor in one of
// them, and all of AsciiDoc, which may include a page of any kind.
func runAround(ctx context.Context, s *corpus.Snapshot, edited []string, opts Options) (*Report, error) {
	g, err := links.Unresolved(ctx, s)
	if err != nil {
		return nil, err
	}
	isEdited := map[string]bool{}
	for _, file := range edited {
		isEdited[file] = true
	}
	err = g.ResolveWhere(ctx, func(p *page.Page) bool {
		linksToAnchor := func(ref page.Ref) bool {
			if ref.Fragment == "" || ref.Target == "" {
				return false
			}
			edge := g.Follow(p.Path, ref)
			return edge.Page != links.NoPage && isEdited[s.Path(edge.Page)]
		}
		return isEdited[p.Path] || page.SyntaxOf(p.Path) == page.AsciiDoc || slices.ContainsFunc(p.Refs, linksToAnchor)
	})
	if err != nil {
		return nil, err
	}
	opts.Only = g.IsResolved
	return runOn(ctx, g, opts)
}
