package code

import (
	"context"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
)

// Changes is what differs in the code between a commit and the working tree.
type Changes struct {
	Files map[relpath.Repo]bool
	// Symbols are the numbers of those that changed or are new, and Gone are the Go symbols that no longer exist.
	Symbols []int
	Gone    []Symbol
}

// Since compares the working tree with a commit, symbol by symbol.
func (g *Graph) Since(ctx context.Context, s *corpus.Snapshot, commit git.ID) (*Changes, error) {
	repo, endSession := s.Repo.OpenSession()
	defer endSession()
	touched, err := repo.MaybeChangedSince(ctx, commit)
	if err != nil {
		return nil, err
	}
	modified, err := repo.Modified(ctx, "")
	if err != nil {
		return nil, err
	}
	c := &Changes{Files: map[relpath.Repo]bool{}}
	for _, file := range slices.Compact(slices.Sorted(slices.Values(append(touched, modified...)))) {
		// A file that is missing on either side is empty there.
		old, _ := repo.ReadFile(ctx, commit, file, page.MaxSize)
		now, _ := s.ReadRepoFile(ctx, file)
		if textHash(file, string(old)) == textHash(file, string(now)) {
			continue
		}
		c.Files[file] = true
		var before []Symbol
		changed := func(s Symbol) bool {
			return !slices.ContainsFunc(before, func(b Symbol) bool { return b.Name == s.Name && b.Hash == s.Hash })
		}
		if file.Ext() == ".go" {
			before, _ = goSymbols(Source{Path: file, Text: old})
		} else if !g.Outdated[file] {
			blocks := textdiff.Compare(strings.Split(string(old), "\n"), strings.Split(string(now), "\n"))
			changed = func(s Symbol) bool {
				return slices.ContainsFunc(blocks, func(b textdiff.Block) bool { return b.B0 < s.Last && b.B1 >= s.First })
			}
		}
		present := map[string]bool{}
		for i, symbol := range g.Symbols {
			if symbol.Path == file {
				present[symbol.Name] = true
				if changed(symbol) {
					c.Symbols = append(c.Symbols, i)
				}
			}
		}
		c.Gone = append(c.Gone, slices.DeleteFunc(before, func(b Symbol) bool { return present[b.Name] })...)
	}
	return c, ctx.Err()
}
