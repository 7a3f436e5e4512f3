package publish

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/state"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/change"
	"wikitool/internal/write/failpoint"
	gitwrite "wikitool/internal/write/git"
	"wikitool/internal/write/lock"
)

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

// noteTip remembers where the target stands. That is bookkeeping, which the
// next command would put right, so its failure is not the command's.
func (s *session) noteTip(ctx context.Context, tip string) {
	if tip == "" || failpoint.Reach(ctx, failpoint.NoteTip) != nil {
		return
	}
	if !s.Target.Tracked {
		if err := s.saveSeen(ctx, tip); err != nil {
			change.Notify(ctx, "cannot record where the remote stands: %v", err)
		}
		return
	}
	// If the tracking ref has moved since the remote was listed, whoever moved it knows better.
	if s.tracked != tip && gitwrite.UpdateRef(ctx, s.Repo, s.Target.TrackingRef(), s.tracked, tip, "fetch") == nil {
		s.tracked = tip
	}
}

func (s *session) saveSeen(ctx context.Context, tip string) error {
	// All work trees share the record.
	unlock, err := lock.Take(ctx, s.Repo.SharedFile("seen.lock"))
	if err != nil {
		return err
	}
	defer unlock()
	record, err := s.readSeen()
	if err != nil || record.Tips[s.seenKey()] == tip {
		return err
	}
	record.Tips[s.seenKey()] = tip
	return state.Write(s.Repo.SharedFile("seen.json"), record)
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
