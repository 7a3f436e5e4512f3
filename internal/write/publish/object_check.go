package publish

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"wikitool/internal/corpus"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/state"
)

// objectCheck tells which commits the repository has with all that is under them.
// A fetch that is cut off leaves a commit without its files or its parents.
//
// git assumes that whatever a ref reaches is complete. The first release could put a
// ref on an incomplete commit, so this trusts only what it has walked itself.
type objectCheck struct {
	repo *git.Repo
	// partial is true for a partial clone, which lacks objects on purpose, and whose fetches are all or nothing.
	partial bool
	// verified lists commits that were found complete, the most recent first.
	verified []git.ID
}

// verifiedRecord spares the next command the walk of the whole history. It is a part of the cache.
type verifiedRecord struct {
	state.Header
	Commits []git.ID `json:"commits"`
}

func verifiedFile(repo *git.Repo) string {
	return filepath.Join(corpus.CacheDir(repo), "verified.json")
}

func openObjectCheck(ctx context.Context, repo *git.Repo) (*objectCheck, error) {
	settings, err := repo.Settings(ctx)
	if err != nil {
		return nil, err
	}
	check := &objectCheck{repo: repo, partial: settings.PartialClone()}
	if record, err := state.Read[verifiedRecord](verifiedFile(repo)); err == nil && record != nil {
		check.verified = record.Commits
	}
	return check, nil
}

// findHave fills in the remote's Have with those of its tips that are complete here.
func (c *objectCheck) findHave(ctx context.Context, r *outgoing.Remote) error {
	if err := r.FindHave(ctx, c.repo); err != nil || c.partial {
		return err
	}
	unverified := slices.DeleteFunc(slices.Clone(r.Have), func(id git.ID) bool { return slices.Contains(c.verified, id) })
	if len(unverified) == 0 {
		return nil
	}
	incomplete := c.incomplete(ctx, unverified)
	r.Have = slices.DeleteFunc(r.Have, func(id git.ID) bool { return slices.Contains(incomplete, id) })
	if ctx.Err() == nil {
		c.remember(r.Have)
	}
	return ctx.Err()
}

// incomplete returns those of commits that lack something. It halves the list, since mostly none or one does.
func (c *objectCheck) incomplete(ctx context.Context, commits []git.ID) []git.ID {
	if c.repo.HasAllUnder(ctx, commits, c.verified) {
		c.verified = slices.Concat(commits, c.verified)
		return nil
	}
	if len(commits) == 1 {
		return commits
	}
	half := len(commits) / 2
	return slices.Concat(c.incomplete(ctx, commits[:half]), c.incomplete(ctx, commits[half:]))
}

func (c *objectCheck) remember(tips []git.ID) {
	// A few older ones bound the walk when all the tips have moved.
	const older = 20
	record := verifiedRecord{Header: state.Current(), Commits: slices.Clone(tips)}
	for _, id := range c.verified {
		if len(record.Commits) < len(tips)+older && !slices.Contains(record.Commits, id) {
			record.Commits = append(record.Commits, id)
		}
	}
	_ = state.Write(verifiedFile(c.repo), record) // without it, the next command walks again
}

// refsHaveHoles reports whether a local ref reaches an object that is missing.
func (c *objectCheck) refsHaveHoles(ctx context.Context) bool {
	refs, err := c.repo.Refs(ctx, git.AllRefs)
	if err != nil || c.partial || len(refs) == 0 {
		return false
	}
	return !c.repo.HasAllUnder(ctx, slices.Collect(maps.Values(refs)), c.verified)
}

// suggestsMissingObject reports whether an error may come from an object that has gone missing since it was verified.
func suggestsMissingObject(err error) bool {
	failure, gitFailed := errors.AsType[*git.Error](err)
	return gitFailed && !failure.UsedNetwork() || errors.Is(err, os.ErrNotExist)
}

// forgetVerified has the next command check every object, and fetch what is missing.
func (pc *pinnedCheckout) forgetVerified() {
	_ = os.Remove(verifiedFile(pc.Repo)) // there may be none
}
