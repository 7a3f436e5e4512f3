package git

import (
	"context"
	"fmt"
	"strings"
)

// reflogDepth is how many of a ref's moves are read.
const reflogDepth = 100

// RefMove is one entry of a reflog.
type RefMove struct {
	To     ID
	Reason string
}

// Reflog returns the latest moves of a ref, newest first.
func (r *Repo) Reflog(ctx context.Context, ref Ref) ([]RefMove, error) {
	out, err := r.Output(ctx, "log", "--walk-reflogs", "--no-show-signature", fmt.Sprint("--max-count=", reflogDepth), "--format=%H %gs", string(ref), "--")
	var moves []RefMove
	for line := range strings.Lines(out) {
		id, reason, _ := strings.Cut(strings.TrimSpace(line), " ")
		moves = append(moves, RefMove{To: ID(id), Reason: reason})
	}
	return moves, err
}

// ReasonsSince returns the reflog's reason for each move of a ref since it was
// last at a commit, newest first. It reports false if the reflog does not reach that far.
func (r *Repo) ReasonsSince(ctx context.Context, ref Ref, commit ID) (reasons []string, known bool) {
	moves, err := r.Reflog(ctx, ref)
	if err != nil {
		return nil, false
	}
	for _, move := range moves {
		if move.To == commit {
			return reasons, true
		}
		reasons = append(reasons, move.Reason)
	}
	// A branch that had no commit has no entry for that.
	return reasons, commit == "" && len(reasons) < reflogDepth
}

// FormerTips returns where a ref has stood, newest first, as far as its reflog remembers.
func (r *Repo) FormerTips(ctx context.Context, ref Ref) []ID {
	// A ref need not have a reflog, so neither failure matters.
	out, _ := r.Output(ctx, "rev-list", "--walk-reflogs", fmt.Sprint("--max-count=", reflogDepth), string(ref), "--")
	tips := parseIDs(out)
	// A clone logs nothing, so its tip shows only as what the first entry replaced.
	oldest, _ := r.Resolve(ctx, fmt.Sprintf("%s@{%d}", ref, len(tips)))
	if oldest != "" {
		tips = append(tips, oldest)
	}
	return tips
}
