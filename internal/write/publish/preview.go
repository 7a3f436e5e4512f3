package publish

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
)

// preview runs measure against the remote as it was last fetched, with no use of the network.
func preview(ctx context.Context, location Location, measure func(*pinnedCheckout) (*report.Report, error)) (*report.Report, error) {
	pc, err := open(ctx, location, outgoing.ToRemote, readOnly)
	if err != nil {
		return nil, err
	}
	defer pc.Close()
	if err := pc.recallRemote(ctx); err != nil {
		return nil, err
	}
	measured, err := measure(pc)
	if err != nil {
		return nil, err
	}
	return measured, measured.Explain(ctx, pc.Draft.Repo)
}

// Preview measures a publish, without the network.
func Preview(ctx context.Context, location Location, scope outgoing.Scope) (*report.Report, error) {
	return preview(ctx, location, func(pc *pinnedCheckout) (*report.Report, error) {
		staging, err := outgoing.Stage(ctx, pc.Draft, scope, "")
		if err != nil {
			return nil, err
		}
		return pc.previewStaged(ctx, location.Branch, staging)
	})
}

// PreviewUndo measures an undo, without the network. The revision may be "".
func PreviewUndo(ctx context.Context, location Location, revision string) (*report.Report, error) {
	return preview(ctx, location, func(pc *pinnedCheckout) (*report.Report, error) {
		staging, err := pc.stageUndo(ctx, Options{Location: location, Revision: revision})
		if err != nil {
			return nil, err
		}
		return pc.previewStaged(ctx, location.Branch, staging)
	})
}

func (pc *pinnedCheckout) previewStaged(ctx context.Context, branch string, staging *outgoing.Staging) (*report.Report, error) {
	// What stops the publish now may be gone by the time that it runs, so the change is shown all the same.
	if _, err := pc.chooseBranch(ctx, branch, staging); err != nil && !isObstacle(err) {
		return nil, err
	}
	if err := pc.skipLandedWork(ctx, staging.Head); err != nil {
		return nil, err
	}
	return pc.MeasurePublish(ctx, pc.remote, staging)
}

// PreviewPush measures a plain push of refspecs, or of the branch, without the network.
func PreviewPush(ctx context.Context, location Location, refspecs []string) (*report.Report, error) {
	return preview(ctx, location, func(pc *pinnedCheckout) (*report.Report, error) {
		if len(refspecs) == 0 {
			refspecs = []string{"HEAD:" + string(pc.Target.Ref)}
		}
		req := outgoing.Request{Name: pc.Target.Remote, URLs: pc.Target.URLs, AllowList: pc.AllowList.List, Remote: pc.remote, Hourly: true}
		for _, spec := range refspecs {
			targets, err := pc.expand(ctx, spec)
			if err != nil {
				return nil, err
			}
			for ref, id := range targets {
				if old := pc.remote.Tips[ref]; old != id {
					req.Updates = append(req.Updates, outgoing.Update{Ref: ref, Old: old, New: id})
				}
			}
		}
		return pc.Measure(ctx, req)
	})
}

// expand returns the id that a refspec gives each ref on the remote.
func (pc *pinnedCheckout) expand(ctx context.Context, refspec string) (map[git.Ref]git.ID, error) {
	source, destination, hasDestination := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
	if prefix, ok := strings.CutSuffix(source, "*"); ok {
		return pc.Repo.Refs(ctx, git.Ref(prefix))
	}
	// With no source, the refspec deletes the ref.
	var id git.ID
	var err error
	if source != "" {
		id, err = pc.Repo.Resolve(ctx, source)
		if err != nil || id == "" {
			return nil, cmp.Or(err, fmt.Errorf("%q names no commit yet", source))
		}
	}
	ref := git.Ref(destination)
	if !hasDestination {
		ref, err = pc.Repo.FullName(ctx, source)
	}
	if !ref.IsIn(git.AllRefs) {
		ref = git.BranchRef(string(ref))
	}
	return map[git.Ref]git.ID{ref: id}, err
}
