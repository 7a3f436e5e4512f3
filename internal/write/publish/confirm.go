package publish

import (
	"context"
	"slices"

	"wikitool/gates"
	"wikitool/internal/git"
	"wikitool/internal/git/approval"
	"wikitool/internal/outgoing/report"
	gitwrite "wikitool/internal/write/git"
)

// obtainConfirmation reports whether the change may go: because no gate objects, because its token was
// given, or because the person at the terminal says yes. It notes a stale token in the report, and a
// yes in the job.
func (j *job) obtainConfirmation(measured *report.Report) bool {
	j.trailer = tokenTrailer(measured.Verdict)
	allowed := measured.Verdict.Allows(j.Token)
	if !allowed {
		measured.NoteStaleToken(j.Token)
	}
	canAsk := j.Ask != nil && !j.DryRun
	// Whoever asks to be asked sees the change first, whether or not a gate objects.
	mustAsk := canAsk && j.Token == ""
	if allowed && !mustAsk {
		return true
	}
	yesWouldHelp := measured.Verdict.Token != "" && !measured.Verdict.NeedsSignature
	if !canAsk || !yesWouldHelp || !j.Ask(measured) {
		return false
	}
	j.Token = measured.Verdict.Token
	return true
}

// tokenTrailer returns the trailer of a change that goes out on its token, or "" if it needs none.
func tokenTrailer(v gates.Verdict) string {
	if len(v.Trips) == 0 {
		return ""
	}
	return approval.TokenTrailer(v.Token, report.GateNames(v.Trips))
}

// withTrailer adds the job's trailer, if it has one, to the message of its own commit.
func (j *job) withTrailer(message string) string {
	if j.trailer == "" {
		return message
	}
	return approval.WithTrailer(message, j.trailer)
}

// recordConfirmation returns the commit to push. If a token has cleared a gate and no outgoing commit says so,
// that is one more, which changes nothing. The user's own commits keep their ids and signatures.
func (j *job) recordConfirmation(ctx context.Context, commit git.ID, token string) (git.ID, error) {
	if j.trailer == "" || commit == j.ontoTip() {
		return commit, nil
	}
	outgoing := git.Range{Include: []git.ID{commit}}
	if j.ontoTip() != "" {
		outgoing.Exclude = []git.ID{j.ontoTip()}
	}
	ids, err := j.Repo.Commits(ctx, outgoing)
	if err != nil {
		return "", err
	}
	commits, err := j.Repo.ReadCommits(ctx, ids)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(commits, func(c git.CommitInfo) bool { return approval.HasTokenTrailer(c.Message, token) }) {
		return commit, nil
	}
	return j.commitOnTop(ctx, commit, j.withTrailer("Confirm the change up to "+git.Short(commit)))
}

// commitOnTop makes a commit that changes nothing. It runs no hook, which could alter the message, and moves no ref.
func (pc *pinnedCheckout) commitOnTop(ctx context.Context, parent git.ID, message string) (git.ID, error) {
	below, err := pc.Repo.ReadCommit(ctx, parent)
	if err != nil {
		return "", err
	}
	id, err := pc.commitInDraft(ctx, git.CommitInfo{Tree: below.Tree, Parents: []git.ID{parent}, Message: message})
	if err != nil {
		return "", err
	}
	return id, gitwrite.Adopt(ctx, pc.Repo, pc.Draft, parent, id)
}

// workUnder returns the commit that an approval or a confirmation stands on, or else the commit itself. Its message says what the work is.
func (pc *pinnedCheckout) workUnder(ctx context.Context, id git.ID) (git.CommitInfo, error) {
	for {
		commit, err := pc.Draft.Repo.ReadCommit(ctx, id)
		isRecord := approval.IsIn(commit) || approval.HasTokenTrailer(commit.Message, "")
		if err != nil || !isRecord || len(commit.Parents) != 1 {
			return commit, err
		}
		parent, err := pc.Draft.Repo.ReadCommit(ctx, commit.Parents[0])
		if err != nil || parent.Tree != commit.Tree {
			return commit, err
		}
		id = parent.ID
	}
}
