package publish

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"wikitool/internal/fault"
	"wikitool/internal/outgoing"
)

// The statuses of a sync.
const (
	Updated = "updated"
	Current = "current"
)

// Synced is the outcome of a sync.
type Synced struct {
	Status string `json:"status"`
	Remote string `json:"remote"`
	// Paths are the files that changed.
	Paths []string `json:"paths"`
	// Commit is HEAD afterwards, and Previous is HEAD before. Either is nil if there is none.
	Commit   *string `json:"commit"`
	Previous *string `json:"previous"`
	// Rewritten is true if the remote had dropped commits, and the checkout followed.
	Rewritten bool `json:"rewritten"`
}

// Sync brings in the remote's commits, and keeps local commits and edits on top.
func Sync(ctx context.Context, w Where) (*Synced, error) {
	s, err := open(ctx, w, outgoing.FromRemote, change)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if err := s.survey(ctx); err != nil {
		return nil, err
	}
	head, err := s.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	res := &Synced{Status: Current, Remote: s.Target.Remote, Paths: []string{}}
	if head != "" {
		res.Commit, res.Previous = &head, &head
	}
	next, rewritten, err := s.syncTarget(ctx, head)
	if err == nil {
		err = s.move(ctx, head, next, mergeEdits)
	}
	if err == nil {
		err = s.noteTip(ctx, s.tip())
	}
	if err != nil || next == head {
		return res, err
	}
	res.Status, res.Commit, res.Rewritten = Updated, &next, rewritten
	changes, err := s.Repo.Diff(ctx, head, next)
	for _, c := range changes {
		name, _ := s.Repo.FromRoot(c.New.Path)
		res.Paths = append(res.Paths, name)
	}
	return res, err
}

// SyncEvery syncs at an interval until ctx ends. It reports each change of
// state, and gives up only if the very first sync is asked for wrongly.
func SyncEvery(ctx context.Context, w Where, interval time.Duration, report func(*Synced, error)) error {
	// A remote that takes a connection and never answers must not stop the loop for good.
	const patience = 10 * time.Minute
	last := ""
	for {
		round, cancel := context.WithTimeout(ctx, patience)
		res, err := Sync(round, w)
		cancel()
		state := Current
		if err != nil {
			state = err.Error()
		}
		if e, ok := errors.AsType[*fault.Error](err); ok && e.Usage && last == "" {
			return err
		}
		if ctx.Err() == nil && (state != last || err == nil && res.Status == Updated) {
			report(res, err)
		}
		last = state
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(interval):
		}
	}
}

// syncTarget returns the commit that the branch should move to.
func (s *session) syncTarget(ctx context.Context, head string) (next string, rewritten bool, err error) {
	if s.tip() == "" || head == "" || head == s.tip() {
		return cmp.Or(s.tip(), head), false, nil
	}
	fork, err := s.purged(ctx, head)
	if err != nil {
		return "", false, err
	}
	if fork != "" {
		// Edits to other files are safe; one to a file that the rewrite changed might carry purged text.
		overlap, err := s.checkMove(ctx, head, s.tip(), mergeEdits, nil)
		if err == nil && (fork != head || len(overlap) > 0) {
			err = s.rewound(fork)
		}
		return s.tip(), true, err
	}
	isLog, err := s.IsLog(ctx, s.remote)
	if err != nil {
		return "", false, err
	}
	predicted, err := outgoing.Predict(ctx, s.Draft, s.Target, head, s.tip(), isLog)
	if err != nil || predicted == "" {
		return head, false, err
	}
	next, err = s.integrate(ctx, head, predicted)
	return next, false, err
}

// Review shows what a publish of paths would send. It asks the remote if it may and can.
func Review(ctx context.Context, w Where, paths []string, offline bool) (*outgoing.Review, error) {
	s, err := open(ctx, w, outgoing.ToRemote, look)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if offline = offline || slices.ContainsFunc(s.Target.URLs, func(url string) bool { return !s.AllowList.List.Allows(url) }); !offline {
		err = s.survey(ctx)
		e, ok := errors.AsType[*fault.Error](err)
		if offline = ok && e.Code == "remote-unreachable"; err != nil && !offline {
			return nil, err
		}
	}
	if offline {
		if s.remote, err = outgoing.LastFetched(ctx, s.Repo, s.Target.Remote); err != nil {
			return nil, err
		}
	}
	review, err := s.Review(ctx, s.remote, paths)
	if err == nil {
		review.Offline = offline
	}
	return review, err
}

// Source says where the commit of a Preview comes from.
type Source int

// The sources.
const (
	// FromEdits is a publish, FromCommits a plain push, and FromUndo an undo.
	FromEdits Source = iota
	FromCommits
	FromUndo
)

// Preview measures a change against the remote as it was last fetched. It uses no network.
func Preview(ctx context.Context, w Where, from Source, paths []string) (*outgoing.Report, error) {
	s, err := open(ctx, w, outgoing.ToRemote, look)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if s.remote, err = outgoing.LastFetched(ctx, s.Repo, s.Target.Remote); err != nil {
		return nil, err
	}
	staging := &outgoing.Staging{}
	switch from {
	case FromEdits:
		staging, err = outgoing.Stage(ctx, s.Draft, paths, "")
	case FromUndo:
		staging, err = (&job{session: s}).stageUndo(ctx)
	case FromCommits:
		if staging.Head, err = s.Repo.Head(ctx); err != nil || staging.Head == "" {
			return nil, cmp.Or(err, errors.New("there is no commit to push"))
		}
		return s.Measure(ctx, outgoing.Request{
			Name: s.Target.Remote, URLs: s.Target.URLs, AllowList: s.AllowList.List, Remote: s.remote, Hourly: true,
			Updates: []outgoing.Update{{Ref: s.Target.Ref, Old: s.tip(), New: staging.Head}},
		})
	}
	if err != nil {
		return nil, err
	}
	report, _, err := s.Judge(ctx, s.remote, staging, false)
	return report, err
}
