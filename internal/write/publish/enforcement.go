package publish

import (
	"context"
	"slices"
	"time"

	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/change"
	"wikitool/internal/write/signing"
)

// EnforcedLine is what a server's hook says with each push that it has held to the approvers of the wiki in a folder.
// A client has no other way to learn of the hook, and one from before approvals does not say it.
func EnforcedLine(folder relpath.Repo) string {
	if folder == "." {
		return "wikitool: this server enforces approvals"
	}
	return "wikitool: this server enforces approvals in " + plain.Line(folder)
}

// noteEnforcement remembers, for doctor, whether the server has said so about a push that it took.
func (pc *pinnedCheckout) noteEnforcement(ctx context.Context, serverLines []string) {
	// With several URLs, nothing tells which of them has spoken.
	if len(pc.Target.URLs) > 1 {
		return
	}
	enforces := slices.Contains(serverLines, EnforcedLine(pc.Repo.RepoPath(".")))
	server := signing.Server{Time: time.Now().UTC(), Enforces: enforces}
	err := signing.UpdateRecord(pc.Repo, func(r *signing.Record) { r.Servers[signing.ServerKey(pc.Repo, pc.Target.URLs[0])] = server })
	if err != nil {
		change.Notify(ctx, "cannot record whether the server enforces approvals: %v", err)
	}
}
