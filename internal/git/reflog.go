package git

import (
	"context"
	"fmt"
	"strings"
)

// ReasonsSince returns the reflog's reason for each move of a ref since it was
// last at a commit, newest first. It reports false if the reflog does not reach that far.
func (r *Repo) ReasonsSince(ctx context.Context, ref, commit string) (reasons []string, known bool) {
	const most = 100
	out, err := r.Output(ctx, "log", "--walk-reflogs", "--no-show-signature", fmt.Sprint("--max-count=", most), "--format=%H %gs", ref, "--")
	if err != nil {
		return nil, false
	}
	for line := range strings.Lines(out) {
		id, reason, _ := strings.Cut(strings.TrimSpace(line), " ")
		if id == commit {
			return reasons, true
		}
		reasons = append(reasons, reason)
	}
	// A branch that had no commit has no entry for that.
	return reasons, commit == "" && len(reasons) < most
}
