package conflict

import (
	"context"
	"slices"

	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/page/merge"
	"wikitool/internal/text/textdiff"
	"wikitool/internal/text/textfile"
)

// mostCandidates bounds the new pages that are compared with one that seems deleted.
const mostCandidates = 500

// followMove finds the new name of a page that one side seems to have deleted. git knows a moved
// file by its lines, so it loses sight of a page as soon as most of its paragraphs are touched.
func (f *contested) followMove(ctx context.Context, trees merge.Sides[git.ID], taken []git.Entry) error {
	if f.syntax == page.NoSyntax || f.Base == "" || !f.isReadable || (f.Mine == "") == (f.Theirs == "") || f.InTree != f.Name {
		return nil
	}
	mover := trees.Theirs
	other := trees.Mine
	if f.Mine == "" {
		mover, other = other, mover
	}
	candidates, err := f.newPages(ctx, trees.Base, mover, other)
	if err != nil {
		return err
	}
	fingerprint := func(data []byte) textdiff.Fingerprint {
		file, _ := textfile.Decode(data) // what is not text is like no page
		return textdiff.FingerprintOf(file.Text)
	}
	old := fingerprint(f.contents.Base)
	var best git.Entry
	var content []byte
	bestScore := 0.0
	for _, e := range candidates[:min(len(candidates), mostCandidates)] {
		data, err := f.Draft.Repo.ReadObject(ctx, e.ID, page.MaxSize)
		isFree := err == nil && !slices.ContainsFunc(taken, func(t git.Entry) bool { return t.Path == e.Path })
		if score := old.Similarity(fingerprint(data)); isFree && score >= textdiff.SameText && score > bestScore {
			best = e
			content = data
			bestScore = score
		}
	}
	switch {
	case best.ID == "":
	case f.Mine == "":
		f.Ours = best
		f.Mine = best.ID
		f.contents.Mine = content
		f.Path, _ = f.Draft.Repo.WikiPath(best.Path)
	default:
		f.Other = best
		f.Theirs = best.ID
		f.contents.Theirs = content
	}
	f.movedTo = best.Path
	return ctx.Err()
}

// newPages returns the pages of the file's syntax that one tree has, and neither the base nor the other tree.
func (f *contested) newPages(ctx context.Context, base, tree, other git.ID) ([]git.Entry, error) {
	repo := f.Draft.Repo
	sinceBase, err := repo.DiffRenames(ctx, base, tree)
	if err != nil {
		return nil, err
	}
	sinceOther, err := repo.Diff(ctx, other, tree)
	onlyHere := map[git.Entry]bool{}
	for _, c := range sinceOther {
		onlyHere[c.New] = c.Old.ID == ""
	}
	var pages []git.Entry
	for _, c := range sinceBase {
		if c.Old.ID == "" && onlyHere[c.New] && c.New.IsRegular() && f.Rules.SyntaxOf(c.New.Path) == f.syntax {
			pages = append(pages, c.New)
		}
	}
	return pages, err
}
