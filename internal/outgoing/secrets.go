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
// It returns the record, for the caller to amend before the next call.
func (m *measurement) noteSecret(match secrets.Match, line int, c git.Change) *foundSecret {
	secret := gates.Secret{Kind: match.Kind, Line: line, Masked: match.Masked, Fingerprint: match.Fingerprint}
	if c.New.Path != "" {
		path, _ := m.repo.WikiPath(c.New.Path)
		secret.Path = string(path)
	}
	if c.Commit != m.Uncommitted {
		secret.Commit = string(c.Commit)
	}
	m.secrets = append(m.secrets, foundSecret{Secret: secret, needle: match.Needle, change: c})
	return &m.secrets[len(m.secrets)-1]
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
	finalBlob := map[string]git.ID{}
	for _, f := range m.report.Change.Files {
		if f.Status != gates.Transient {
			finalBlob[f.Path] = git.ID(f.New.Blob)
		}
	}
	inFileName := map[string]bool{}
	for _, s := range m.secrets {
		if s.Name == gates.FileName {
			inFileName[s.Fingerprint] = true
		}
	}
	type place struct {
		fingerprint, path string
		name              gates.Name
	}
	reported := map[place]int{}
	all := &m.report.Change.Secrets
	for _, s := range m.secrets {
		// A message that is yet to be written from the change only repeats its files' names.
		repeatsName := s.Path == "" && s.Name == "" && s.Commit == "" && inFileName[s.Fingerprint]
		if known[s.Fingerprint] || repeatsName {
			continue
		}
		s.OnlyInCommit = s.change.New.ID != "" && s.change.New.ID != finalBlob[s.Path] && s.Commit != ""
		at := place{fingerprint: s.Fingerprint, path: s.Path, name: s.Name}
		i, seen := reported[at]
		switch {
		case !seen:
			reported[at] = len(*all)
			*all = append(*all, s.Secret)
		case (*all)[i].OnlyInCommit && !s.OnlyInCommit:
			// The commit stays the first that has it, and the line becomes the one to edit.
			(*all)[i].Line = s.Line
			(*all)[i].OnlyInCommit = false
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
	hasSecret := map[string]bool{}
	for _, s := range m.secrets {
		needles = append(needles, s.needle)
		hasSecret[s.Path] = true
		// git grep cannot see into UTF-16 or LFS, so the file's former version is always read.
		if m.report.Base() != "" && s.change.Old.IsBlob() {
			names = append(names, m.repo.FileAt(m.report.Base(), s.change.Old.Path))
		}
	}
	for _, f := range m.report.Change.Files {
		if f.Status == gates.Renamed && hasSecret[f.Path] {
			names = append(names, f.Old.Blob)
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
	if !slices.ContainsFunc(m.secrets, func(s foundSecret) bool { return s.Name != "" }) {
		return known, nil
	}
	sentNames, err := m.namesAt(ctx, tips)
	for _, match := range secrets.Find([]byte(strings.Join(sentNames, "\n"))) {
		known[match.Fingerprint] = true
	}
	return known, err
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
	for _, id := range [...]git.ID{m.Remote.DefaultTip(), m.report.Base()} {
		if id != "" {
			tips = append(tips, id)
		}
	}
	return tips
}
