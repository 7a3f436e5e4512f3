package tune

import (
	"testing"

	"wikitool/internal/config"
)

func TestPullRequestsAreProposedWhereHalfOfTheCommitsCameByOne(t *testing.T) {
	for _, c := range []struct {
		merged, all int
		isOn, want  bool
	}{
		{merged: 50, all: 100, want: true},
		{merged: 49, all: 100},
		{merged: 3, all: 4, want: true},
		{merged: 2, all: 2},
		{merged: 100, all: 100, isOn: true},
	} {
		commits := make([]commit, c.all)
		for i := range c.merged {
			commits[i].wasPullRequest = true
		}
		settings := pullRequestSettings(commits, &config.Config{Publish: config.Publish{PullRequests: c.isOn}})
		if got := (&Proposal{Settings: settings}).TurnsOnPullRequests(); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
