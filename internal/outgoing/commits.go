package outgoing

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/text/plain"
)

// commits measures the commits behind u.New that the remote lacks.
func (m *measurement) commits(ctx context.Context, u Update, rewrites bool) error {
	lines, err := m.repo.RevList(ctx, []string{u.New}, m.have, "--boundary", "--topo-order", "--reverse")
	if err != nil {
		return err
	}
	var commits, bases []string
	for _, line := range lines {
		if id, isBoundary := strings.CutPrefix(line, "-"); isBoundary {
			bases = append(bases, id)
		} else {
			commits = append(commits, id)
		}
	}
	if u.Old != "" && !slices.Equal(bases, []string{u.Old}) {
		gained, err := m.repo.RevList(ctx, []string{u.New}, []string{u.Old})
		if err != nil {
			return err
		}
		m.report.Known += len(gained) - len(commits)
	}
	if len(commits) == 0 {
		return nil
	}
	if bases, err = m.repo.Independent(ctx, bases); err != nil {
		return err
	}
	if len(bases) > 0 && m.report.Base == "" {
		m.report.Base = bases[0]
	}
	if err := m.describeCommits(commits); err != nil {
		return err
	}
	known := bases
	if u.Old != "" && !slices.Contains(bases, u.Old) {
		if known, err = m.repo.Independent(ctx, append(slices.Clone(bases), u.Old)); err != nil {
			return err
		}
	}
	changes, err := m.netChange(ctx, u, bases, known, rewrites)
	if err != nil {
		return err
	}
	history, err := m.history(ctx, u, commits, rewrites)
	if err != nil {
		return err
	}
	inWiki, err := m.files(changes, history)
	if err != nil {
		return err
	}
	m.have = append(m.have, u.New)
	result := cmp.Or(u.Result, u.New)
	if slices.ContainsFunc(changes, func(c git.Change) bool { return c.New.Path == m.repo.Prefix+config.FileName }) {
		// A false alarm is cleared in the change that meets it, since the policy gate then asks a person.
		if next, err := corpus.ConfigAt(m.repo, m.objects, result); err == nil {
			m.report.Policy.AllowedSecrets = slices.Concat(m.report.Policy.AllowedSecrets, next.Publish.AllowedSecrets)
		}
	}
	// Two of the remote's branches can each be sound, and break a link when they meet.
	if !inWiki && len(known) < 2 {
		return nil
	}
	return m.lint(ctx, known, result)
}

func (m *measurement) describeCommits(commits []string) error {
	for _, id := range commits {
		info, err := m.objects.ReadCommit(id)
		if err != nil {
			return err
		}
		if m.scanMessage(id, info.Message); id != m.Uncommitted {
			m.report.Commits = append(m.report.Commits, report.Commit{ID: id, Subject: subject(info.Message)})
		}
	}
	return nil
}

func subject(message string) string {
	first, _, _ := strings.Cut(secrets.Mask(message), "\n")
	return plain.Clip(first, 100)
}
