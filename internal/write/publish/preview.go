package publish

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/review"
	"wikitool/internal/text/relpath"
)

// Review shows what a publish of paths would send. Unless offline is set, it asks the remote
// first. If that is not allowed or does not answer, it goes by what was last fetched.
func Review(ctx context.Context, w Location, paths []relpath.Wiki, offline bool) (*review.Review, error) {
	s, err := open(ctx, w, outgoing.ToRemote, readOnly)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	forbidden := slices.ContainsFunc(s.Target.URLs, func(url string) bool { return !s.AllowList.List.Allows(url) })
	offline = offline || forbidden
	if !offline {
		err = s.queryRemote(ctx)
		offline = fault.Is(err, fault.CodeRemoteUnreachable)
	}
	if offline {
		s.remote, err = outgoing.LastFetched(ctx, s.Repo, s.Target.Remote)
	}
	if err != nil {
		return nil, err
	}
	reviewed, err := review.Of(ctx, s.Checkout, s.remote, paths)
	if err != nil {
		return nil, err
	}
	reviewed.Offline = offline
	return reviewed, nil
}

// preview runs measure against the remote as it was last fetched, with no use of the network.
func preview(ctx context.Context, w Location, measure func(*pinnedCheckout) (*report.Report, error)) (*report.Report, error) {
	s, err := open(ctx, w, outgoing.ToRemote, readOnly)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	s.remote, err = outgoing.LastFetched(ctx, s.Repo, s.Target.Remote)
	if err != nil {
		return nil, err
	}
	return measure(s)
}

// Preview measures a publish of paths, without the network.
func Preview(ctx context.Context, w Location, paths []relpath.Wiki) (*report.Report, error) {
	return preview(ctx, w, func(s *pinnedCheckout) (*report.Report, error) {
		staging, err := outgoing.Stage(ctx, s.Draft, paths, "")
		if err != nil {
			return nil, err
		}
		return s.Evaluate(ctx, s.remote, staging, false)
	})
}

// PreviewUndo measures an undo, without the network.
func PreviewUndo(ctx context.Context, w Location) (*report.Report, error) {
	return preview(ctx, w, func(s *pinnedCheckout) (*report.Report, error) {
		staging, err := s.stageUndo(ctx, "")
		if err != nil {
			return nil, err
		}
		return s.Evaluate(ctx, s.remote, staging, false)
	})
}

// PreviewPush measures a plain push of refspecs, or of the branch, without the network.
func PreviewPush(ctx context.Context, w Location, refspecs []string) (*report.Report, error) {
	return preview(ctx, w, func(s *pinnedCheckout) (*report.Report, error) {
		if len(refspecs) == 0 {
			refspecs = []string{"HEAD:" + string(s.Target.Ref)}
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
func (s *pinnedCheckout) expand(ctx context.Context, refspec string) (map[git.Ref]git.ID, error) {
	source, destination, hasDestination := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
	if prefix, ok := strings.CutSuffix(source, "*"); ok {
		return s.Repo.Refs(ctx, git.Ref(prefix))
	}
	// With no source, the refspec deletes the ref.
	var id git.ID
	var err error
	if source != "" {
		id, err = s.Repo.Resolve(ctx, source)
		if err != nil || id == "" {
			return nil, cmp.Or(err, fmt.Errorf("%q names no commit yet", source))
		}
	}
	ref := git.Ref(destination)
	if !hasDestination {
		ref, err = s.Repo.FullName(ctx, source)
	}
	if !ref.IsIn(git.AllRefs) {
		ref = git.BranchRef(string(ref))
	}
	return map[git.Ref]git.ID{ref: id}, err
}
