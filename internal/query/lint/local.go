package lint

import (
	"context"
	"slices"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// Most changes edit the text of a few pages. Linting the whole wiki twice for
// such a change would be most of the time of a publish, so this file finds the
// pages whose errors it can alter.

// staysLocal reports whether edits to some files can alter only the errors that runAround finds.
// That holds if every link still leads where it did, and no rule that can give an error looks further.
func staysLocal(after, before *corpus.Snapshot, edited []relpath.Wiki) bool {
	if len(edited) == 0 || !errorRulesAreLocal(&after.Config) || after.Sites.Signature() != before.Sites.Signature() {
		return false
	}
	for _, file := range edited {
		i, isPage := after.Find(file)
		j, wasPage := before.Find(file)
		// Any other file may be cited as code. AsciiDoc changes the pages that include it, and a spec those of its type.
		if !isPage || !wasPage || page.SyntaxOf(file) != page.Markdown || glob.Under(file, after.Config.Types) {
			return false
		}
		now := after.Page(i)
		old := before.Page(j)
		if !slices.Equal(now.Aliases, old.Aliases) || !slices.Equal(now.Addresses, old.Addresses) {
			return false
		}
		// In a site, a page shares its anchors with those that it includes, and those that include it.
		if after.Sites != nil && (!haveSameAnchors(now, old) || !slices.Equal(includesOf(now), includesOf(old))) {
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

func includesOf(p *page.Page) []string {
	var targets []string
	for _, ref := range p.Refs {
		if ref.Kind == page.Include {
			targets = append(targets, ref.Target)
		}
	}
	return targets
}

func haveSameAnchors(a, b *page.Page) bool {
	sameHeading := func(a, b page.Section) bool { return a.Level == b.Level && a.Title == b.Title && a.Anchor == b.Anchor }
	// A page that cannot be read has no anchors, yet links to them are not reported.
	areAsKnown := a.Unreadable == b.Unreadable && a.MayHaveMoreAnchors == b.MayHaveMoreAnchors
	return areAsKnown && slices.Equal(a.IDs, b.IDs) && slices.EqualFunc(a.Sections, b.Sections, sameHeading)
}

// withNewAnchors returns those of the edited pages whose headings or anchors differ.
func withNewAnchors(after, before *corpus.Snapshot, edited []relpath.Wiki) map[relpath.Wiki]bool {
	changed := map[relpath.Wiki]bool{}
	for _, file := range edited {
		i, _ := after.Find(file)
		j, _ := before.Find(file)
		if !haveSameAnchors(after.Page(i), before.Page(j)) {
			changed[file] = true
		}
	}
	return changed
}

// runAround checks the edited pages, those that include one or link into one with new anchors,
// and all of AsciiDoc, which may include a page of any kind.
func runAround(ctx context.Context, s *corpus.Snapshot, edited []relpath.Wiki, newAnchors map[relpath.Wiki]bool, opts Options) (*Report, error) {
	isEdited := map[relpath.Wiki]bool{}
	for _, file := range edited {
		isEdited[file] = true
	}
	g := links.Unresolved(s)
	opts.Only = func(file relpath.Wiki) bool {
		if isEdited[file] || page.SyntaxOf(file) == page.AsciiDoc {
			return true
		}
		i, isPage := s.Find(file)
		if !isPage || len(newAnchors) == 0 && s.Sites == nil {
			return false
		}
		return slices.ContainsFunc(s.Page(i).Refs, func(ref page.Ref) bool {
			isInclude := ref.Kind == page.Include
			if !isInclude && (ref.Fragment == "" || len(newAnchors) == 0) {
				return false
			}
			edge := g.Follow(file, ref)
			return edge.Page != links.NoPage && (newAnchors[s.Path(edge.Page)] || isInclude && isEdited[s.Path(edge.Page)])
		})
	}
	return RunOn(ctx, g, opts)
}
