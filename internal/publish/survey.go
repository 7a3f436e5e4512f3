package publish

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/gitwrite"
	"wikitool/internal/outgoing"
	"wikitool/internal/plain"
	"wikitool/internal/state"
)

// Survey asks a remote what it has now, since a tracking ref may be stale. It
// fetches the default branch, the given refs, and the branches that this clone
// follows under that name, and moves no ref.
func Survey(ctx context.Context, repo *git.Repo, name string, a gitwrite.Address, refs ...string) (outgoing.Remote, error) {
	var r outgoing.Remote
	var err error
	// A branch may move between the listing and the fetch.
	for range 4 {
		if r.Tips, r.Head, err = gitwrite.List(ctx, repo, a); err != nil {
			break
		}
		if err = r.FindHave(ctx, repo); err != nil {
			return r, err
		}
		lacking := func(ref string) bool { return r.Tips[ref] != "" && !slices.Contains(r.Have, r.Tips[ref]) }
		needed := slices.DeleteFunc(append(slices.Clone(refs), r.Default()), func(ref string) bool { return !lacking(ref) })
		wanted, err := followed(ctx, repo, name, r, lacking)
		if wanted = append(wanted, needed...); err != nil || len(wanted) == 0 {
			return r, err
		}
		if err := gitwrite.Fetch(ctx, repo, a, slices.Compact(slices.Sorted(slices.Values(wanted)))); err != nil {
			return r, unreachable(name, err)
		}
		if err = r.FindHave(ctx, repo); err != nil || !slices.ContainsFunc(needed, lacking) {
			return r, err
		}
	}
	if err == nil {
		err = errors.New("its branches keep moving")
	}
	return r, unreachable(name, err)
}

// followed returns the remote's branches that have moved and that this clone has a tracking ref for.
func followed(ctx context.Context, repo *git.Repo, name string, r outgoing.Remote, lacking func(string) bool) ([]string, error) {
	moved := slices.DeleteFunc(slices.Collect(maps.Keys(r.Tips)), func(ref string) bool { return !strings.HasPrefix(ref, "refs/heads/") || !lacking(ref) })
	if len(moved) == 0 {
		return nil, nil
	}
	prefix := "refs/remotes/" + name + "/"
	tracked, err := repo.Refs(ctx, prefix)
	return slices.DeleteFunc(moved, func(ref string) bool { return tracked[prefix+strings.TrimPrefix(ref, "refs/heads/")] == "" }), err
}

func unreachable(name string, err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	return fault.Failed("remote-unreachable", "cannot reach %s: %w", plain.Redact(name), err).
		Then("Nothing was lost. Check the network, the URL and your credentials, then run the command again.")
}

// survey looks at the target. With several push URLs, only what all of them have counts as sent.
func (s *session) survey(ctx context.Context) error {
	t := s.Target
	first := gitwrite.Address{URL: t.URLs[0]}
	if t.Tracked {
		first = gitwrite.Address{Name: t.Remote}
	}
	// Read first: a push that lands after the listing would otherwise look like a commit that the remote has dropped.
	var err error
	if s.former, err = s.formerTips(ctx); err != nil {
		return err
	}
	if s.remote, err = Survey(ctx, s.Repo, t.Remote, first, t.Ref); err != nil {
		return err
	}
	for _, url := range t.URLs[1:] {
		other, err := Survey(ctx, s.Repo, t.Remote, gitwrite.Address{URL: url}, t.Ref)
		if err != nil {
			return err
		}
		if other.Tips[t.Ref] != s.tip() {
			return fault.Failed("remotes-differ", "the push URLs of %s disagree about %s", t.Remote, t.RemoteBranch()).
				Then("Bring them level with `wikitool sync` and a plain `%s`, which the hook judges for each.", plain.Shell("git", "push", t.Remote, t.Branch))
		}
		s.remote.Have = slices.DeleteFunc(s.remote.Have, func(id string) bool { return !slices.Contains(other.Have, id) })
	}
	return nil
}

func (s *session) tip() string { return s.remote.Tips[s.Target.Ref] }

// seen is the record of where branches last stood on remotes that no tracking ref describes.
type seen struct {
	state.Header
	// Tips is keyed by a URL, a space and a ref.
	Tips map[string]string `json:"tips"`
}

func (s *session) seenKey() string { return plain.Redact(s.Target.URLs[0]) + " " + s.Target.Ref }

func (s *session) readSeen() (*seen, error) {
	record, err := state.Read[seen](s.Repo.SharedFile("seen.json"))
	if record == nil || record.Tips == nil {
		record = &seen{state.Current(), map[string]string{}}
	}
	return record, err
}

// noteTip remembers where the target stands.
func (s *session) noteTip(ctx context.Context, tip string) error {
	if tip == "" {
		return nil
	}
	if s.Target.Tracked {
		old, err := s.Repo.Resolve(ctx, s.Target.TrackingRef())
		if err == nil && old != tip {
			// Losing a race with another fetch does no harm.
			_ = gitwrite.UpdateRef(ctx, s.Repo, s.Target.TrackingRef(), old, tip, "fetch")
		}
		return err
	}
	record, err := s.readSeen()
	if err != nil || record.Tips[s.seenKey()] == tip {
		return err
	}
	record.Tips[s.seenKey()] = tip
	return save(s.Repo.SharedFile("seen.json"), record)
}

// formerTips returns where the target has stood. The reflog remembers even if an editor has fetched since.
func (s *session) formerTips(ctx context.Context) ([]string, error) {
	var names []string
	if ref := s.Target.TrackingRef(); s.Target.Tracked {
		out, _ := s.Repo.Output(ctx, "rev-list", "--walk-reflogs", "--max-count=100", ref, "--")
		names = strings.Fields(out)
		// A clone logs nothing, so its tip shows only as what the first entry replaced.
		oldest, _ := s.Repo.Resolve(ctx, fmt.Sprintf("%s@{%d}", ref, len(names)))
		names = append(names, ref, oldest)
	} else {
		record, err := s.readSeen()
		if err != nil {
			return nil, err
		}
		names = append(names, record.Tips[s.seenKey()])
	}
	objects, err := s.Repo.Inspect(ctx, slices.DeleteFunc(names, func(name string) bool { return name == "" }))
	var tips []string
	for _, o := range objects {
		if o.Type == "commit" {
			tips = append(tips, o.ID)
		}
	}
	return tips, err
}

// purged returns the newest commit behind head that the target once had and has dropped, or "".
func (s *session) purged(ctx context.Context, head string) (string, error) {
	if head == "" || s.tip() == "" || head == s.tip() {
		return "", nil
	}
	dropped, err := s.Repo.RevList(ctx, s.former, []string{s.tip()})
	if err != nil || len(dropped) == 0 {
		return "", err
	}
	local, err := s.Repo.RevList(ctx, []string{head}, []string{s.tip()}, "--topo-order")
	if i := slices.IndexFunc(local, func(id string) bool { return slices.Contains(dropped, id) }); i >= 0 {
		return local[i], err
	}
	return "", err
}

func (s *session) rewound(fork string) error {
	return fault.Failed("remote-rewritten", "%s/%s was rewritten, and this branch still has commits that were taken out of it", s.Target.Remote, s.Target.RemoteBranch()).
		Then("Going on would bring them back. To carry over only your own work:\n"+
			"  %s\n  git rebase --onto %s %s\n"+
			"Then run this command again.", s.CommitCommand(), git.Short(s.tip()), git.Short(fork))
}
