package publish

import (
	"cmp"
	"context"
	"errors"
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
	next, err := s.syncTarget(ctx, head)
	if err != nil {
		return nil, err
	}
	res, err := s.describeMove(ctx, head, next)
	if err == nil {
		err = s.move(ctx, head, next, mergeEdits)
	}
	if err != nil {
		return nil, err
	}
	return res, s.noteTip(ctx, s.tip())
}

func (s *session) describeMove(ctx context.Context, head, next string) (*Synced, error) {
	res := &Synced{Status: Current, Remote: s.Target.Remote, Paths: []string{}}
	if head != "" {
		res.Commit, res.Previous = &head, &head
	}
	if next == head {
		return res, nil
	}
	fork, err := s.purged(ctx, head)
	if err != nil {
		return nil, err
	}
	res.Status, res.Commit, res.Rewritten = Updated, &next, fork != ""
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
func (s *session) syncTarget(ctx context.Context, head string) (string, error) {
	if s.tip() == "" || head == "" || head == s.tip() {
		return cmp.Or(s.tip(), head), nil
	}
	fork, err := s.purged(ctx, head)
	if err != nil {
		return "", err
	}
	if fork != "" {
		// Edits to other files are safe; one to a file that the rewrite changed might carry purged text.
		overlap, err := s.checkMove(ctx, head, s.tip(), mergeEdits, nil)
		if err == nil && (fork != head || len(overlap) > 0) {
			err = s.rewound(fork)
		}
		return s.tip(), err
	}
	isLog, err := s.IsLog(ctx, s.remote)
	if err != nil {
		return "", err
	}
	predicted, err := s.Predict(ctx, head, s.tip(), isLog)
	if err != nil || predicted == "" {
		return head, err
	}
	return s.integrate(ctx, head, predicted)
}
