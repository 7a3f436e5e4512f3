// Package approvers finds out whose signature clears a wiki's gates, from the configuration that a commit has.
package approvers

import (
	"bytes"
	"context"
	"slices"

	"wikitool/internal/config"
	"wikitool/internal/config/approver"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/query/lint"
)

// InForce is the list that applies.
type InForce struct {
	approver.List
	// Required is true if a token is not enough. The list may be empty even so, and then nobody can approve.
	Required bool
}

// In returns those of a valid configuration.
func In(cfg config.Config) InForce {
	return InForce{List: cfg.Publish.Approvers, Required: len(cfg.Publish.Approvers) > 0}
}

// At returns the approvers that are in force at a commit, which may be "". If its configuration is invalid, they are
// those of the last valid one, since a typo must not hand the gates back to tokens.
func At(ctx context.Context, repo *git.Repo, commit git.ID) (InForce, error) {
	repo, end := repo.OpenSession()
	defer end()
	valid, err := lastValidConfigs(ctx, repo, commit)
	if err != nil {
		return InForce{}, err
	}
	// Whoever makes a merge chooses its parents and their order. So where the history forks, a key must be on every list.
	var inForce InForce
	for _, id := range valid {
		cfg, err := lint.ConfigAt(ctx, repo, id)
		if err != nil {
			return InForce{}, err
		}
		switch listed := In(cfg); {
		case !listed.Required:
		case inForce.Required:
			inForce.List = inForce.Shared(listed.List)
		default:
			inForce = listed
		}
	}
	return inForce, nil
}

// lastValidConfigs returns the newest commits, from a tip back, whose configuration is valid.
func lastValidConfigs(ctx context.Context, repo *git.Repo, tip git.ID) ([]git.ID, error) {
	var valid []git.ID
	seen := map[git.ID]bool{}
	shallow := repo.ShallowCommits()
	for waiting := []git.ID{tip}; len(waiting) > 0; waiting = waiting[1:] {
		id := waiting[0]
		if seen[id] {
			continue
		}
		seen[id] = true
		_, err := lint.ConfigAt(ctx, repo, id)
		if err == nil {
			valid = append(valid, id)
			continue
		}
		if !fault.Is(err, fault.CodeConfig) {
			return nil, err
		}
		if slices.Contains(shallow, id) {
			if err := checkNeedsNoHistory(ctx, repo, tip); err != nil {
				return nil, err
			}
			continue
		}
		commit, err := repo.ReadCommit(ctx, id)
		if err != nil {
			return nil, err
		}
		waiting = append(waiting, commit.Parents...)
	}
	return repo.Independent(ctx, valid)
}

// checkNeedsNoHistory is for a shallow clone that ends before the last valid configuration.
// It lets a wiki go on that shows no sign of having approvers.
func checkNeedsNoHistory(ctx context.Context, repo *git.Repo, tip git.ID) error {
	text, err := repo.ReadFile(ctx, tip, repo.RepoPath(config.FileName), corpus.MaxConfig)
	if err == nil && !bytes.Contains(text, []byte("approvers")) {
		return nil
	}
	return fault.Failed(fault.CodeFetchFirst, "the remote's %s is invalid, and this clone is too shallow to find its last valid list of approvers", config.FileName).
		Then("Run `git fetch --unshallow`.")
}

// LastKnownTip returns where a remote's default branch stood when this clone last saw it, or "".
// It knows only the usual names, and in a session starts no process.
func LastKnownTip(ctx context.Context, repo *git.Repo, remote string) (git.ID, error) {
	var names []string
	for _, branch := range [...]string{"HEAD", "main", "master"} {
		names = append(names, string(git.TrackingRef(remote, branch)))
	}
	tips, err := repo.Inspect(ctx, names)
	for _, tip := range tips {
		if tip.Type == git.CommitObject {
			return tip.ID, nil
		}
	}
	return "", err
}
