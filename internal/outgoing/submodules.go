package outgoing

import (
	"context"
	"slices"

	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/text/relpath"
)

// leaveStaleSubmodules takes back what staging did to submodules that the user
// has not moved. git leaves a submodule's checkout behind when a pull or a switch
// moves its entry, and staging that checkout would move the entry back.
func (s *Staging) leaveStaleSubmodules(ctx context.Context, repo *git.Repo, index *draft.Index, named []relpath.Repo) error {
	var submodules []git.Entry
	for path, entry := range s.UserIndex {
		if entry.Mode == git.ModeGitlink && !slices.Contains(named, path) {
			submodules = append(submodules, entry.Entry)
		}
	}
	if len(submodules) == 0 {
		return nil
	}
	staged, err := index.Read(ctx)
	if err != nil {
		return err
	}
	var stale []git.Entry
	for _, recorded := range submodules {
		checkedOut := staged.Entry(recorded.Path)
		if checkedOut.Mode != git.ModeGitlink || checkedOut == recorded {
			continue
		}
		moved, err := userMovedOn(ctx, repo, recorded, checkedOut)
		if err != nil {
			return err
		}
		if !moved {
			stale = append(stale, recorded)
			s.LeftSubmodules = append(s.LeftSubmodules, recorded.Path)
		}
	}
	slices.Sort(s.LeftSubmodules)
	return index.Set(ctx, stale)
}

// userMovedOn reports whether a submodule's checkout builds on the recorded commit, and is new to the wiki's history.
func userMovedOn(ctx context.Context, repo *git.Repo, recorded, checkedOut git.Entry) (bool, error) {
	// An error mostly means that the submodule has not even fetched the recorded commit.
	buildsOnIt, _ := git.At(repo.Abs(recorded.Path)).IsAncestor(ctx, recorded.ID, checkedOut.ID)
	if !buildsOnIt {
		return false, ctx.Err()
	}
	known, err := repo.EverHad(ctx, checkedOut)
	return !known, err
}
