package git

import (
	"context"
	"strings"
)

// PushURLs returns every URL that a push to remote would reach, after git's rewriting.
func (r *Repo) PushURLs(ctx context.Context, remote string) ([]string, error) {
	out, err := r.Output(ctx, "remote", "get-url", "--push", "--all", "--", remote)
	return strings.Split(out, "\n"), err
}
