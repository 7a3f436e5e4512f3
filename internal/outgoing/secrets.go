package outgoing

import (
	"context"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/secrets"
)

// foundSecret is a credential in something that is about to be sent.
type foundSecret struct {
	gates.Secret
	// needle is text that any file with the same credential has.
	needle string
	// change is the file's change, or zero for a message.
	change git.Change
}

// noteSecret records a credential that a change to a file brings, or with no path, the message of c.Commit.
func (m *measurement) noteSecret(match secrets.Match, line int, c git.Change) {
	secret := gates.Secret{Kind: match.Kind, Line: line, Masked: match.Masked, Fingerprint: match.Fingerprint}
	if c.New.Path != "" {
		path, _ := m.repo.WikiPath(c.New.Path)
		secret.Path = string(path)
	}
	if c.Commit != m.Uncommitted {
		secret.Commit = string(c.Commit)
	}
	m.secrets = append(m.secrets, foundSecret{Secret: secret, needle: match.Needle, change: c})
}

func (m *measurement) scanMessage(id git.ID, message string) {
	for _, match := range secrets.Find([]byte(message)) {
		m.noteSecret(match, 1+strings.Count(message[:match.At], "\n"), git.Change{Commit: id})
	}
}

func (m *measurement) scanBlob(ctx context.Context, c git.Change) error {
	if m.scanned[c.New.ID] {
		return nil
	}
	m.scanned[c.New.ID] = true
	blob, err := m.readContent(ctx, c.New, true)
	if err != nil {
		return err
	}
	for _, found := range blob.secrets {
		m.noteSecret(found.Match, found.line, c)
	}
	return nil
}

// reportSecrets reports each credential once for each file, unless the remote has it already.
func (m *measurement) reportSecrets(ctx context.Context) error {
	if len(m.secrets) == 0 {
		return nil
	}
	known, err := m.knownSecrets(ctx)
	if err != nil {
		return err
	}
	type place struct{ fingerprint, path string }
	reported := map[place]bool{}
	for _, s := range m.secrets {
		at := place{fingerprint: s.Fingerprint, path: s.Path}
		if !known[s.Fingerprint] && !reported[at] {
			reported[at] = true
			m.report.Change.Secrets = append(m.report.Change.Secrets, s.Secret)
		}
	}
	return nil
}

// maxTips bounds the branches that are searched for a credential that the remote may have.
const maxTips = 200

// knownSecrets returns the fingerprints in those of the remote's files that may hold
// what was found: the files' own former versions, and any that git grep finds.
func (m *measurement) knownSecrets(ctx context.Context) (map[string]bool, error) {
	tips := m.tipsToSearch()
	if len(tips) == 0 {
		return nil, nil
	}
	var needles, names []string
	for _, s := range m.secrets {
		needles = append(needles, s.needle)
		// git grep cannot see into UTF-16, so the file's former version is always read.
		if m.report.Base != "" && s.change.Old.IsBlob() {
			names = append(names, m.repo.FileAt(m.report.Base, s.change.Old.Path))
		}
	}
	found, err := m.repo.FilesContaining(ctx, tips, needles)
	if err != nil {
		return nil, err
	}
	names = append(names, found...)
	slices.Sort(names)
	objects, err := m.repo.Inspect(ctx, slices.Compact(names))
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for _, object := range objects {
		if object.Type != git.BlobObject {
			continue
		}
		blob, err := m.readContent(ctx, git.Entry{ID: object.ID}, true)
		if err != nil {
			return nil, err
		}
		for _, secret := range blob.secrets {
			known[secret.Fingerprint] = true
		}
	}
	return known, nil
}

// tipsToSearch returns the remote's commits in which a credential counts as already out.
func (m *measurement) tipsToSearch() []git.ID {
	var tips []git.ID
	for ref, id := range m.Remote.Tips {
		if ref.IsBranch() && slices.Contains(m.Remote.Have, id) {
			tips = append(tips, id)
		}
	}
	slices.Sort(tips)
	tips = tips[:min(len(tips), maxTips)]
	for _, id := range [...]git.ID{m.Remote.DefaultTip(), m.report.Base} {
		if id != "" {
			tips = append(tips, id)
		}
	}
	return tips
}
