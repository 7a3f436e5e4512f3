package outgoing

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/git"
	"wikitool/internal/git/approval"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/text/plain"
)

// measureCommits measures the commits behind u.New that the remote lacks.
func (m *measurement) measureCommits(ctx context.Context, u Update, rewritesBranch bool) error {
	commits, bases, err := m.repo.CommitsAndBases(ctx, git.Range{Include: []git.ID{u.New}, Exclude: m.have})
	if err != nil {
		return err
	}
	// The branch may also gain commits that the remote has on other branches.
	if u.Old != "" && !slices.Equal(bases, []git.ID{u.Old}) {
		gained, err := m.repo.Commits(ctx, git.Between(u.Old, u.New))
		if err != nil {
			return err
		}
		m.report.Known += len(gained) - len(commits)
	}
	if len(commits) == 0 {
		return nil
	}
	bases, err = m.repo.Independent(ctx, bases)
	if err != nil {
		return err
	}
	// The ref's own tip comes first, so that the bases merge as they did in a sync.
	bases = git.MoveToFront(bases, u.Old)
	if len(m.report.Bases) == 0 {
		m.report.Bases = bases
	}
	if err := m.describeCommits(ctx, commits); err != nil {
		return err
	}
	// known is the state of the wiki before the push: the bases, and the ref's old tip.
	known := bases
	if u.Old != "" && !slices.Contains(bases, u.Old) {
		known, err = m.repo.Independent(ctx, append(slices.Clone(bases), u.Old))
		if err != nil {
			return err
		}
	}
	changes, err := m.netChange(ctx, u, bases, known, rewritesBranch)
	if err != nil {
		return err
	}
	history, err := m.newVersions(ctx, u, commits, rewritesBranch)
	if err != nil {
		return err
	}
	touchesWiki, err := m.measureFiles(ctx, changes, history)
	if err != nil {
		return err
	}
	m.have = append(m.have, u.New)
	result := cmp.Or(u.Result, u.New)
	if m.route.asksForTokens() {
		m.acceptAllowedSecrets(ctx, changes, result)
	}
	// No error holds a proposal back, and its forecast has those that matter.
	if m.route == proposing && !m.Review {
		return nil
	}
	// Two of the remote's branches can each be free of errors, and break a link when they meet.
	if !touchesWiki && len(known) < 2 {
		return nil
	}
	return m.findNewErrors(ctx, known, result)
}

// acceptAllowedSecrets lets a change list a false alarm of its own. That is safe,
// since the policy gate asks a person about any change to the configuration.
func (m *measurement) acceptAllowedSecrets(ctx context.Context, changes []git.Change, result git.ID) {
	configFile := m.repo.RepoPath(config.FileName)
	if !slices.ContainsFunc(changes, func(c git.Change) bool { return c.New.Path == configFile }) {
		return
	}
	if next, err := corpus.ConfigAt(ctx, m.repo, result); err == nil {
		m.report.Policy.AllowedSecrets = slices.Concat(m.report.Policy.AllowedSecrets, next.Publish.AllowedSecrets)
	}
}

// describeCommits lists the commits in the report, and scans their messages and authors for credentials.
func (m *measurement) describeCommits(ctx context.Context, commits []git.ID) error {
	for _, id := range commits {
		info, err := m.repo.ReadCommit(ctx, id)
		if err != nil {
			return err
		}
		m.scanMessage(id, info.Message)
		if err := m.scanAuthors(ctx, info); err != nil {
			return err
		}
		if id != m.Uncommitted {
			m.report.Commits = append(m.report.Commits, describeCommit(info))
		}
	}
	return nil
}

func describeCommit(info git.CommitInfo) report.Commit {
	message := strings.TrimSpace(secrets.Mask(info.Message))
	subject, _, _ := strings.Cut(message, "\n")
	// A signature is nothing to read.
	if a, err := approval.In(info); err == nil {
		message = strings.TrimSpace(secrets.Mask(a.Text()))
	}
	author := info.Author[:strings.LastIndexByte(info.Author, '>')+1]
	return report.Commit{ID: info.ID, Subject: plain.Clip(subject, 100), Author: secrets.Mask(author), Message: message}
}
