package outgoing

import (
	"context"
	"os"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/secrets"
)

// scanName looks for credentials in a name that the push sends. The commit is "" for a ref's.
func (m *measurement) scanName(kind gates.Name, name string, commit git.ID) {
	for _, match := range secrets.Find([]byte(name)) {
		found := m.noteSecret(match, 0, git.Change{Commit: commit})
		found.Name = kind
		if kind == gates.FileName {
			found.Path = secrets.Mask(name)
		}
	}
}

// scanNewPath looks at the name of a file, unless it had that name before.
func (m *measurement) scanNewPath(c git.Change) {
	if c.New.ID != "" && (c.Old.ID == "" || c.Old.Path != c.New.Path) {
		path, _ := m.repo.WikiPath(c.New.Path)
		m.scanName(gates.FileName, string(path), c.Commit)
	}
}

// scanAuthors looks at who made a commit. For the stand-in commit, that is whoever git would name in the real one.
func (m *measurement) scanAuthors(ctx context.Context, commit git.CommitInfo) error {
	people := []string{commit.Author, commit.Committer}
	if commit.ID == m.Uncommitted {
		settings, err := m.repo.Settings(ctx)
		if err != nil {
			return err
		}
		people = settings.People(os.Getenv)
	}
	m.scanName(gates.AuthorName, strings.Join(people, "\n"), commit.ID)
	return nil
}

// namesAt returns the names that the remote has: those of its refs, and of the files and the authors at some commits.
func (m *measurement) namesAt(ctx context.Context, tips []git.ID) ([]string, error) {
	var names []string
	for ref := range m.Remote.Tips {
		names = append(names, string(ref))
	}
	for _, tip := range slices.Compact(slices.Sorted(slices.Values(tips))) {
		commit, err := m.repo.ReadCommit(ctx, tip)
		if err != nil {
			return nil, err
		}
		names = append(names, commit.Author, commit.Committer)
	}
	files, err := m.repo.Tree(ctx, m.Remote.DefaultTip())
	for _, file := range files {
		names = append(names, string(file.Path))
	}
	return names, err
}
