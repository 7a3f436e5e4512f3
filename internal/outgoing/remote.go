package outgoing

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"wikitool/internal/git"
)

// Remote is what a remote has.
type Remote struct {
	// Tips holds the id of each of its branches and tags.
	Tips map[git.Ref]git.ID
	// Head is the ref that its HEAD names, if that is known.
	Head git.Ref
	// Have lists the tips whose commits this repository has too. Nothing behind them needs to be sent.
	Have []git.ID
}

// Default returns the default branch. A new remote often names one that nobody has pushed.
func (r Remote) Default() git.Ref {
	for _, ref := range [...]git.Ref{r.Head, "refs/heads/main", "refs/heads/master"} {
		if r.Tips[ref] != "" {
			return ref
		}
	}
	var branches []git.Ref
	for ref := range r.Tips {
		if ref.IsBranch() {
			branches = append(branches, ref)
		}
	}
	if len(branches) == 1 {
		return branches[0]
	}
	return ""
}

// DefaultTip returns the commit that the default branch is at, or "".
func (r Remote) DefaultTip() git.ID { return r.Tips[r.Default()] }

// onlyDefault returns the remote as if it had no other branch, and no tag.
func (r Remote) onlyDefault() Remote { return remoteWith(r.Default(), r.DefaultTip()) }

// remoteWith returns a remote that has one branch.
func remoteWith(branch git.Ref, tip git.ID) Remote {
	return Remote{Head: branch, Tips: map[git.Ref]git.ID{branch: tip}, Have: []git.ID{tip}}
}

// FindHave fills in Have.
func (r *Remote) FindHave(ctx context.Context, repo *git.Repo) (err error) {
	r.Have, err = repo.PresentCommits(ctx, slices.Compact(slices.Sorted(maps.Values(r.Tips))))
	return err
}

// LastFetched returns the remote as its tracking refs remember it.
func LastFetched(ctx context.Context, repo *git.Repo, remote string) (Remote, error) {
	folder := git.TrackingRefs(remote)
	remoteHead := git.TrackingRef(remote, "HEAD")
	refs, err := repo.Refs(ctx, folder)
	if err != nil {
		return Remote{}, err
	}
	r := Remote{Tips: map[git.Ref]git.ID{}}
	for name, id := range refs {
		if name != remoteHead {
			r.Tips[git.BranchRef(name.NameIn(folder))] = id
			r.Have = append(r.Have, id)
		}
	}
	head, err := repo.SymbolicRef(ctx, remoteHead)
	r.Head = head
	if head.IsIn(folder) {
		r.Head = git.BranchRef(head.NameIn(folder))
	}
	return r, err
}

// ServerRefs returns what a server's repository has itself.
func ServerRefs(ctx context.Context, repo *git.Repo) (r Remote, err error) {
	r.Tips, err = repo.Refs(ctx, git.Branches, git.Tags)
	if err != nil {
		return r, err
	}
	r.Head, err = repo.SymbolicRef(ctx, git.HEAD)
	if err != nil {
		return r, err
	}
	return r, r.FindHave(ctx, repo)
}

// TipsToSignAgainst returns what a change to a branch is compared with where approvals count: the branch's own tip, if it has one, and then the default one's.
func (r Remote) TipsToSignAgainst(branch git.Ref) []git.ID {
	return slices.Compact([]git.ID{cmp.Or(r.Tips[branch], r.DefaultTip()), r.DefaultTip()})
}
