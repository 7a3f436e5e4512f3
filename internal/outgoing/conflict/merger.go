// Package conflict merges two people's commits, and words what cannot be merged.
//
// A [Merger] lets git merge first. Where git reports a conflict in a page, it tries again as prose, and
// settles what is left if the user has chosen a side. The rest becomes an [Error] that shows each [Place].
// [Record] is what a checkout remembers of such an error. Everything here works in a draft.
package conflict

import (
	"context"
	"slices"

	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/page"
	"wikitool/internal/page/merge"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// Choice says whose version stays in the places of a file, or of all the files in a folder.
type Choice struct {
	// Path is "." for every file of the repository, in the wiki or not.
	Path relpath.Wiki `json:"path"`
	Keep merge.Keep   `json:"keep"`
}

// IsForAll reports whether the choice names no path.
func (c Choice) IsForAll() bool { return c.Path == "." }

// Merger merges commits.
type Merger struct {
	Draft *draft.Draft
	Rules Rules
	// Of the Choices that cover a file, the last one counts.
	Choices []Choice
}

// Outcome is the result of a merge.
type Outcome struct {
	// Tree must not be used if there are Open files.
	Tree git.ID
	// Merged are the pages that only the rules for prose could merge.
	Merged []relpath.Wiki
	// Settled are the files in which a choice has decided.
	Settled []Settlement
	// Open are the files that are still in conflict.
	Open []File
}

// Settlement is a choice that has been applied to a file.
type Settlement struct {
	Choice
	// DropsText is false if both versions stay, or if the one that goes is a deletion.
	DropsText bool `json:"-"`
}

// Merge merges two commits.
func (m *Merger) Merge(ctx context.Context, mine, theirs git.ID) (Outcome, error) {
	byGit, err := m.Draft.Merge(ctx, mine, theirs, m.Rules.appendOnlyMatcher())
	if err != nil || len(byGit.Conflicts) == 0 {
		return Outcome{Tree: byGit.Tree}, err
	}
	base, err := m.Draft.Repo.MergeBase(ctx, mine, theirs)
	if err != nil {
		return Outcome{}, err
	}
	return m.resolve(ctx, byGit, merge.Sides[git.ID]{Base: base, Mine: mine, Theirs: theirs})
}

// Apply merges two trees or commits that both come from a given base.
func (m *Merger) Apply(ctx context.Context, trees merge.Sides[git.ID]) (Outcome, error) {
	byGit, err := m.Draft.Apply(ctx, trees.Base, trees.Mine, trees.Theirs, m.Rules.appendOnlyMatcher())
	if err != nil {
		return Outcome{}, err
	}
	return m.resolve(ctx, byGit, trees)
}

// resolve takes up the conflicts that git has left.
func (m *Merger) resolve(ctx context.Context, byGit draft.Merged, trees merge.Sides[git.ID]) (Outcome, error) {
	outcome := Outcome{Tree: byGit.Tree}
	var resolved []git.Entry
	for _, conflict := range byGit.Conflicts {
		f := &contested{Merger: m, Conflict: conflict, mergedTree: byGit.Tree}
		if err := f.load(ctx, trees); err != nil {
			return outcome, err
		}
		if err := f.followMove(ctx, trees, resolved); err != nil {
			return outcome, err
		}
		keep := m.choiceFor(f.Path)
		entries, err := f.resolve(ctx, keep)
		if err != nil {
			return outcome, err
		}
		switch {
		case entries == nil:
			outcome.Open = append(outcome.Open, f.File)
		case len(f.Places) > 0:
			settled := Settlement{Choice: Choice{Path: f.Path, Keep: keep}, DropsText: f.dropsText(keep)}
			outcome.Settled = append(outcome.Settled, settled)
		case f.syntax != page.NoSyntax && f.Mine != "":
			outcome.Merged = append(outcome.Merged, f.Path)
		}
		resolved = append(resolved, entries...)
	}
	if len(resolved) == 0 || len(outcome.Open) > 0 {
		return outcome, nil
	}
	var err error
	outcome.Tree, err = m.Draft.Edit(ctx, byGit.Tree, resolved)
	return outcome, err
}

func (m *Merger) choiceFor(file relpath.Wiki) merge.Keep {
	for _, choice := range slices.Backward(m.Choices) {
		if choice.IsForAll() || glob.Under(file, choice.Path) {
			return choice.Keep
		}
	}
	return ""
}
