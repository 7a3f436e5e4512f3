package publish

import (
	"context"
	"errors"
	"maps"
	"slices"

	"wikitool/internal/config"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/failpoint"
	gitwrite "wikitool/internal/write/git"
)

// QueryRemote asks a remote what it has now, since a tracking ref may be stale. It
// fetches the default branch, the given refs, and the branches that this clone
// follows under that name, and moves no ref.
func QueryRemote(ctx context.Context, repo *git.Repo, name string, a gitwrite.Address, refs ...git.Ref) (outgoing.Remote, error) {
	var r outgoing.Remote
	objects, err := openObjectCheck(ctx, repo)
	if err != nil {
		return r, err
	}
	lacking := func(ref git.Ref) bool { return r.Tips[ref] != "" && !slices.Contains(r.Have, r.Tips[ref]) }
	// A branch may move between the listing and the fetch.
	for range 4 {
		if err := failpoint.Reach(ctx, failpoint.ListRemote); err != nil {
			return r, unreachableError(name, err)
		}
		r.Tips, r.Head, err = gitwrite.List(ctx, repo, a)
		if err != nil {
			return r, unreachableError(name, err)
		}
		if err := objects.findHave(ctx, &r); err != nil {
			return r, err
		}
		needed := slices.DeleteFunc(append(slices.Clone(refs), r.Default()), func(ref git.Ref) bool { return !lacking(ref) })
		wanted, err := movedTrackedBranches(ctx, repo, name, r, lacking)
		wanted = slices.Compact(slices.Sorted(slices.Values(slices.Concat(wanted, needed))))
		if err != nil || len(wanted) == 0 {
			return r, err
		}
		if err := failpoint.Reach(ctx, failpoint.Fetch); err != nil {
			return r, unreachableError(name, err)
		}
		fetchErr := gitwrite.Fetch(ctx, repo, a, wanted)
		if err := objects.findHave(ctx, &r); err != nil {
			return r, err
		}
		// git asks for nothing that a local ref reaches, so a plain fetch fills no hole there.
		if slices.ContainsFunc(wanted, lacking) && !isSilence(fetchErr) && objects.refsHaveHoles(ctx) {
			fetchErr = gitwrite.Refetch(ctx, repo, a, wanted)
			if err := objects.findHave(ctx, &r); err != nil {
				return r, err
			}
		}
		if fetchErr != nil {
			return r, unreachableError(name, fetchErr)
		}
		if !slices.ContainsFunc(needed, lacking) {
			return r, nil
		}
	}
	return r, unreachableError(name, errors.New("its branches keep moving"))
}

func isSilence(err error) bool {
	_, silent := errors.AsType[*git.SilenceError](err)
	return silent
}

// slowRemoteHint is the next step for a remote that is slow rather than gone.
const slowRemoteHint = "If it is only slow, raise publish.network_timeout in " + config.FileName + ", or set " + config.NetworkTimeoutEnv + "."

// movedTrackedBranches returns the remote's branches that have moved and that this clone has a tracking ref for.
func movedTrackedBranches(ctx context.Context, repo *git.Repo, name string, r outgoing.Remote, lacking func(git.Ref) bool) ([]git.Ref, error) {
	moved := slices.DeleteFunc(slices.Collect(maps.Keys(r.Tips)), func(ref git.Ref) bool { return !ref.IsBranch() || !lacking(ref) })
	if len(moved) == 0 {
		return nil, nil
	}
	tracked, err := repo.Refs(ctx, git.TrackingRefs(name))
	return slices.DeleteFunc(moved, func(ref git.Ref) bool { return tracked[git.TrackingRef(name, ref.Branch())] == "" }), err
}

func unreachableError(name string, err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	hint := "Nothing was lost. Check the network, the URL and your credentials, then run the command again."
	if isSilence(err) {
		hint += " " + slowRemoteHint
	}
	return fault.Failed(fault.CodeRemoteUnreachable, "cannot reach %s: %w", plain.Redact(name), err).Then("%s", hint)
}

// queryRemote asks the target what it has. With several push URLs, only what all of them have counts as sent.
func (pc *pinnedCheckout) queryRemote(ctx context.Context) error {
	return pc.queryRemoteThrough(ctx, pc.Repo)
}

// queryRemoteThrough is queryRemote, with the time limit that repo has.
func (pc *pinnedCheckout) queryRemoteThrough(ctx context.Context, repo *git.Repo) error {
	t := pc.Target
	err := pc.readKnownTips(ctx)
	if err != nil {
		return err
	}
	pc.remote, err = QueryRemote(ctx, repo, t.Remote, pc.address(), t.Ref)
	if err != nil {
		return err
	}
	for _, url := range t.URLs[1:] {
		other, err := QueryRemote(ctx, repo, t.Remote, gitwrite.Address{URL: url}, t.Ref)
		if err != nil {
			return err
		}
		if other.Tips[t.Ref] != pc.remoteTip() {
			return fault.Failed(fault.CodeRemotesDiffer, "the push URLs of %s disagree about %s", t.Remote, t.RemoteBranch()).
				Then("Bring them level with `wikitool sync` and a plain `%s`, which the hook checks for each.", plain.Shell("git", "push", t.Remote, t.Branch))
		}
		pc.remote.Have = slices.DeleteFunc(pc.remote.Have, func(id git.ID) bool { return !slices.Contains(other.Have, id) })
	}
	return nil
}

// address says where to reach the first of the target's URLs.
func (pc *pinnedCheckout) address() gitwrite.Address {
	if pc.Target.Tracked {
		return gitwrite.Address{Name: pc.Target.Remote}
	}
	return gitwrite.Address{URL: pc.Target.URLs[0]}
}

// recallRemote takes the target as it was last fetched, in place of asking it.
func (pc *pinnedCheckout) recallRemote(ctx context.Context) (err error) {
	pc.offline = true
	if err := pc.readKnownTips(ctx); err != nil {
		return err
	}
	pc.remote, err = outgoing.LastFetched(ctx, pc.Repo, pc.Target.Remote)
	// The tracking refs are those of another URL, so what they lack has not been dropped.
	if !pc.Target.Tracked {
		clear(pc.tipsBeforeListing)
	}
	return err
}

func (pc *pinnedCheckout) remoteTip() git.ID { return pc.remote.Tips[pc.Target.Ref] }

// ontoTip is the remote's commit that the work goes on top of. For a new branch, that may be another branch's tip.
func (pc *pinnedCheckout) ontoTip() git.ID { return pc.remote.Tips[pc.Target.Onto(pc.remote)] }
