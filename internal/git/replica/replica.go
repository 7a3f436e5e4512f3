// Package replica follows a branch of a repository through go-git, with no checkout and no git program.
//
// [Open] takes a URL or a path, and each [Replica.Update] returns the state that the branch is in. A
// remote repository is held in memory, and a local one is read in place. Nothing is written to a disk,
// and a remote is only ever fetched from.
package replica

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/text/plain"
)

// Options say what to follow, and how to get in.
type Options struct {
	// URL is an https, http or ssh URL, USER@HOST:PATH, or a path.
	URL string
	// Branch is the repository's default one if it is "".
	Branch string
	// Token, or the file that holds it, is for https. The file is read for each update, since tokens are replaced.
	Token, TokenFile string
	// KeyFile and KnownHostsFile are for ssh. The second is ~/.ssh/known_hosts if it is "".
	KeyFile, KnownHostsFile string
	// Timeout is how long a remote may send nothing.
	Timeout time.Duration
}

// Replica is a repository that is being followed. It is not safe for concurrent use, but the states that it returns are.
type Replica struct {
	// Name is the URL without any credentials.
	Name   string
	branch string
	origin origin
}

// origin is where the objects come from.
type origin interface {
	// update reads the refs, and returns the state that choose makes of them, with a store that has its commits.
	update(ctx context.Context, choose func(listing) (git.State, error)) (git.State, error)
}

// listing is a repository's refs.
type listing struct {
	refs map[git.Ref]git.ID
	// defaultBranch is the one that HEAD names. It may not exist.
	defaultBranch git.Ref
	shallow       []git.ID
}

// Open checks the options. It does not use the network.
func Open(o Options) (*Replica, error) {
	// The parser's error would repeat the URL, and so perhaps a password.
	endpoint, err := transport.NewEndpoint(o.URL)
	// A password with a slash in it leaves its @ in the path, and would be shown as a part of that.
	if err != nil || o.URL == "" || strings.HasPrefix(endpoint.Protocol, "http") && strings.Contains(endpoint.Path, "@") {
		return nil, fault.Usage(fault.CodeUsage, "the repository's address is not a valid URL").
			Then("Give https://HOST/PATH, ssh://USER@HOST/PATH, USER@HOST:PATH or a folder.")
	}
	r := &Replica{branch: strings.TrimPrefix(o.Branch, "refs/heads/")}
	if endpoint.Protocol == "file" {
		r.Name = endpoint.Path
		r.origin, err = openLocal(endpoint.Path)
	} else {
		r.Name = nameOf(endpoint, o.URL)
		r.origin, err = openRemote(r.Name, endpoint, o)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Update returns the state that the branch is in now. An error has Usage set if trying again is unlikely to help.
func (r *Replica) Update(ctx context.Context) (git.State, error) {
	return r.origin.update(ctx, r.choose)
}

// defaultTip is where a state has the default branch, whose list of approvers counts for every other.
const defaultTip git.Ref = "refs/remotes/origin/HEAD"

// choose returns the refs as a clone would have them, but for the branches other than the followed and the default one.
func (r *Replica) choose(l listing) (git.State, error) {
	state := git.State{URL: r.Name, Refs: map[git.Ref]git.ID{}, Shallow: l.shallow}
	var branches []string
	for _, ref := range slices.Sorted(maps.Keys(l.refs)) {
		if ref.IsIn(git.Tags) {
			state.Refs[ref] = l.refs[ref]
		} else if ref.IsBranch() {
			branches = append(branches, ref.Branch())
		}
	}
	switch {
	case len(branches) == 0:
		return state, emptyError(r.Name)
	case r.branch != "":
		state.Branch = r.branch
	case l.refs[l.defaultBranch] != "":
		state.Branch = l.defaultBranch.Branch()
	default:
		// Even an only branch is not taken for it. That may be a draft, left after the default was deleted.
		return state, fault.Usage(fault.CodeNoSuchRevision, "%s has no default branch", r.Name).
			Then("Give --branch with one of: %s", plain.List(branches, 10))
	}
	state.Head = l.refs[git.BranchRef(state.Branch)]
	if state.Head == "" {
		return state, fault.Usage(fault.CodeNoSuchRevision, "%s has no branch %q", r.Name, state.Branch).
			Then("Give --branch with one of: %s", plain.List(branches, 10))
	}
	state.Refs[git.BranchRef(state.Branch)] = state.Head
	state.Refs[git.TrackingRef("origin", state.Branch)] = state.Head
	if tip := l.refs[l.defaultBranch]; tip != "" {
		state.Refs[defaultTip] = tip
		state.Refs[l.defaultBranch] = tip
		state.Refs[git.TrackingRef("origin", l.defaultBranch.Branch())] = tip
	}
	return state, nil
}

func emptyError(name string) error {
	return fault.Failed(fault.CodeNotReady, "%s has no branch yet", name).Then("Push a commit to it.")
}

func sha256Error(name string) error {
	return fault.Usage(fault.CodeUnsupportedRepository, "%s uses SHA-256, which go-git cannot read", name).Then("Serve a checkout of it, without --from.")
}
