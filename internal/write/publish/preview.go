package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/review"
)

// Review shows what a publish of paths would send. It asks the remote if it may and can.
func Review(ctx context.Context, w Where, paths []string, offline bool) (*review.Review, error) {
	s, err := open(ctx, w, outgoing.ToRemote, readOnly)
	if err != nil {
		return nil, err
	}
	defer s.Close()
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
	reviewed, err := review.Of(ctx, s.Checkout, s.remote, paths)
	if err == nil {
		reviewed.Offline = offline
	}
	return reviewed, err
}

// preview runs measure against the remote as it was last fetched, with no use of the network.
func preview(ctx context.Context, w Where, measure func(*session) (*report.Report, error)) (*report.Report, error) {
	s, err := open(ctx, w, outgoing.ToRemote, readOnly)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if s.remote, err = outgoing.LastFetched(ctx, s.Repo, s.Target.Remote); err != nil {
		return nil, err
	}
	return measure(s)
}

func (s *session) judgeStaged(ctx context.Context, staging *outgoing.Staging, err error) (*report.Report, error) {
	if err != nil {
		return nil, err
	}
	measured, _, err := s.Judge(ctx, s.remote, staging, false)
	return measured, err
}

// Preview measures a publish of paths, without the network.
func Preview(ctx context.Context, w Where, paths []string) (*report.Report, error) {
	return preview(ctx, w, func(s *session) (*report.Report, error) {
		staging, err := outgoing.Stage(ctx, s.Draft, paths, "")
		return s.judgeStaged(ctx, staging, err)
	})
}

// PreviewUndo measures an undo, without the network.
func PreviewUndo(ctx context.Context, w Where) (*report.Report, error) {
	return preview(ctx, w, func(s *session) (*report.Report, error) {
		staging, err := s.stageUndo(ctx, "")
		return s.judgeStaged(ctx, staging, err)
	})
}

// PreviewPush measures a plain push of refspecs, or of the branch, without the network.
func PreviewPush(ctx context.Context, w Where, refspecs []string) (*report.Report, error) {
	return preview(ctx, w, func(s *session) (*report.Report, error) {
		if len(refspecs) == 0 {
			refspecs = []string{"HEAD:" + s.Target.Ref}
		}
		req := outgoing.Request{Name: s.Target.Remote, URLs: s.Target.URLs, AllowList: s.AllowList.List, Remote: s.remote, Hourly: true}
		for _, spec := range refspecs {
			targets, err := s.expand(ctx, spec)
			if err != nil {
				return nil, err
			}
			for ref, id := range targets {
				if old := s.remote.Tips[ref]; old != id {
					req.Updates = append(req.Updates, outgoing.Update{Ref: ref, Old: old, New: id})
				}
			}
		}
		return s.Measure(ctx, req)
	})
}

// expand returns the id that a refspec gives each ref on the remote.
func (s *session) expand(ctx context.Context, spec string) (map[string]string, error) {
	from, to, explicit := strings.Cut(strings.TrimPrefix(spec, "+"), ":")
	if prefix, ok := strings.CutSuffix(from, "*"); ok {
		return s.Repo.Refs(ctx, prefix)
	}
	var id string
	var err error
	if from != "" {
		if id, err = s.Repo.Resolve(ctx, from); err != nil || id == "" {
			return nil, cmp.Or(err, fmt.Errorf("%q names no commit yet", from))
		}
	}
	if !explicit {
		to, err = s.Repo.Output(ctx, "rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", from)
	}
	if !strings.HasPrefix(to, "refs/") {
		to = "refs/heads/" + to
	}
	return map[string]string{to: id}, err
}
