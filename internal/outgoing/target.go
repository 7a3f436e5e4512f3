package outgoing

import (
	"cmp"
	"context"
	"slices"

	"wikitool/internal/config"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/text/plain"
)

// Target is the branch on a remote that the checked-out branch goes to.
type Target struct {
	Remote string
	// URLs may hold credentials.
	URLs []string
	// Branch is the local branch.
	Branch string
	// Ref is the branch on the remote.
	Ref git.Ref
	// Start is the branch on the remote that the work is put on top of while Ref does not exist, or "".
	Start git.Ref
	// Tracked is true if the remote's tracking refs describe the first URL.
	Tracked bool
}

// TrackingRef returns the local ref that mirrors the target.
func (t Target) TrackingRef() git.Ref {
	return git.TrackingRef(t.Remote, t.RemoteBranch())
}

// RemoteBranch returns the short name of the branch on the remote.
func (t Target) RemoteBranch() string { return t.Ref.Branch() }

// Onto returns the remote's branch that the work must be put on top of.
func (t Target) Onto(remote Remote) git.Ref {
	if remote.Tips[t.Ref] == "" && t.Start != "" {
		return t.Start
	}
	return t.Ref
}

// DefaultRemote returns the remote that a publish from branch goes to.
func DefaultRemote(settings git.Settings, cfg *config.Config, branch string) string {
	own := settings.Get("branch." + branch + ".remote")
	if own == "." {
		own = ""
	}
	return cmp.Or(settings.Get("branch."+branch+".pushremote"), settings.Get("remote.pushdefault"), own, cfg.Publish.Remote)
}

// Direction says whether a target is pushed to or fetched from.
type Direction int

// The directions.
const (
	ToRemote Direction = iota
	// ToNamedBranch is a push for which the user has named the branch, so it does not matter which one is followed.
	ToNamedBranch
	FromRemote
	// ToAnothersBranch is a push that has nothing to do with the checkout, whose HEAD may be detached. The caller sets the ref.
	ToAnothersBranch
)

// findTarget works out the target, without the network. The remote may be "".
func findTarget(ctx context.Context, repo *git.Repo, settings git.Settings, cfg *config.Config, remote string, dir Direction) (Target, error) {
	branch, err := repo.Branch(ctx)
	if err != nil {
		return Target{}, err
	}
	if branch == "" && dir != ToAnothersBranch {
		return Target{}, fault.Failed(fault.CodeDetachedHead, "HEAD is detached, so there is no branch to use").
			Then("Run `git switch BRANCH`, or `git switch -c NAME` to keep commits made here.")
	}
	upstream := settings.Get("branch." + branch + ".remote")
	merge := git.Ref(settings.Get("branch." + branch + ".merge"))
	if remote == "" && dir == FromRemote && upstream != "." {
		remote = upstream
	}
	t := Target{Remote: cmp.Or(remote, DefaultRemote(settings, cfg, branch)), Branch: branch, Ref: git.BranchRef(branch)}
	if remotes := settings.Remotes(); !slices.Contains(remotes, t.Remote) {
		missing := fault.Usage(fault.CodeNoSuchRemote, "there is no remote called %q", plain.Redact(t.Remote))
		if len(remotes) == 0 {
			return t, missing.Then("Add one with `git remote add origin URL`.")
		}
		return t, missing.Then("Choose one with --remote: %s", plain.List(remotes, 10))
	}
	if upstream == t.Remote && merge != "" && merge != t.Ref {
		switch mode := settings.Get("push.default"); {
		case dir == FromRemote, mode == "upstream", mode == "tracking":
			t.Ref = merge
		case dir == ToNamedBranch, dir == ToAnothersBranch, cfg.Publish.PullRequests:
			// A branch made from origin/main follows that, and is meant for a pull request under its own name.
		case mode != "current":
			return t, fault.Failed(fault.CodeAmbiguousBranch, "the branch %s follows %s/%s, which has another name", branch, t.Remote, merge.Branch()).
				Then("To publish there, run `git config push.default upstream`. To publish as %s, run `git branch --unset-upstream`.", branch)
		}
	}
	fetchURL, pushURLs, err := repo.RemoteURLs(ctx, t.Remote)
	if err != nil {
		return t, err
	}
	t.URLs = pushURLs
	if dir == FromRemote {
		t.URLs = []string{fetchURL}
	}
	t.Tracked = t.URLs[0] == fetchURL
	return t, nil
}
