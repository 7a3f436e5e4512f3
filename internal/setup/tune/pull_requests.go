package tune

import (
	"fmt"
	"slices"

	"wikitool/internal/config"
)

const pullRequestsKey = "pull_requests"

// pullRequestSettings turns pull requests on where at least half of the commits, and more than a chance few, came by one.
func pullRequestSettings(commits []commit, cfg *config.Config) []Setting {
	const fewest = 3
	count := 0
	for _, c := range commits {
		if c.wasPullRequest {
			count++
		}
	}
	if cfg.Publish.PullRequests || count < fewest || 2*count < len(commits) {
		return nil
	}
	reason := fmt.Sprintf("%d of the last %d commits came by pull request", count, len(commits))
	return []Setting{newSetting("true", reason, "publish", pullRequestsKey)}
}

// TurnsOnPullRequests reports whether that is among the settings.
func (p *Proposal) TurnsOnPullRequests() bool {
	return slices.ContainsFunc(p.Settings, func(s Setting) bool { return slices.Contains(s.keys, pullRequestsKey) })
}
