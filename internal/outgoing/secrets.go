package outgoing

import (
	"context"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/secrets"
)

// sighting is a credential in something that is about to be sent.
type sighting struct {
	gates.Secret
	needle string
	// change is the file's change, or zero for a message.
	change git.Change
}

func (m *measurement) sight(match secrets.Match, line int, c git.Change) {
	s := sighting{gates.Secret{Kind: match.Kind, Line: line, Commit: c.Commit, Masked: match.Masked, Fingerprint: match.Fingerprint}, match.Needle, c}
	if c.New.Path != "" {
		s.Path, _ = m.repo.FromRoot(c.New.Path)
	}
	if s.Commit == m.Uncommitted {
		s.Commit = ""
	}
	m.secrets = append(m.secrets, s)
}

func (m *measurement) scanMessage(id, message string) {
	for _, match := range secrets.Find([]byte(message)) {
		m.sight(match, 1+strings.Count(message[:match.At], "\n"), git.Change{Commit: id})
	}
}

func (m *measurement) scanBlob(c git.Change) error {
	if m.scanned[c.New.ID] {
		return nil
	}
	m.scanned[c.New.ID] = true
	blob, err := m.read(c.New, true)
	if err != nil {
		return err
	}
	for _, found := range blob.secrets {
		m.sight(found.Match, found.line, c)
	}
	return nil
}

// judgeSecrets reports each credential once for each file, unless the remote has it already.
func (m *measurement) judgeSecrets(ctx context.Context) error {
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
		if at := (place{s.Fingerprint, s.Path}); !known[s.Fingerprint] && !reported[at] {
			reported[at] = true
			m.report.Change.Secrets = append(m.report.Change.Secrets, s.Secret)
		}
	}
	return nil
}

// maxTips bounds the branches that are searched for a credential that the remote may have.
const maxTips = 200

// knownSecrets returns the fingerprints in those of the remote's files that may
// hold what was sighted: the files' own former versions, and any that git grep finds.
func (m *measurement) knownSecrets(ctx context.Context) (map[string]bool, error) {
	var tips, needles, names []string
	for ref, id := range m.Remote.Tips {
		if strings.HasPrefix(ref, "refs/heads/") && slices.Contains(m.Remote.Have, id) {
			tips = append(tips, id)
		}
	}
	slices.Sort(tips)
	tips = tips[:min(len(tips), maxTips)]
	for _, id := range [...]string{m.Remote.Tips[m.Remote.Default()], m.report.Base} {
		if id != "" {
			tips = append(tips, id)
		}
	}
	if len(tips) == 0 {
		return nil, nil
	}
	for _, s := range m.secrets {
		// git grep cannot see into UTF-16, so the file's former self is always read.
		if needles = append(needles, s.needle); m.report.Base != "" && s.change.Old.IsBlob() && !strings.Contains(s.change.Old.Path, "\n") {
			names = append(names, m.report.Base+":"+s.change.Old.Path)
		}
	}
	out, err := m.repo.Run(ctx, git.Command{
		Args:  slices.Concat([]string{"grep", "--no-color", "--no-recurse-submodules", "--no-textconv", "-F", "-l", "-z", "-f", "-"}, tips, []string{"--"}),
		Stdin: strings.Join(slices.Compact(slices.Sorted(slices.Values(needles))), "\n") + "\n",
	})
	if err != nil && !git.Exited(err, 1) {
		return nil, err
	}
	names = slices.DeleteFunc(append(names, git.Records(out)...), func(name string) bool { return strings.Contains(name, "\n") })
	objects, err := m.repo.Inspect(ctx, slices.Compact(slices.Sorted(slices.Values(names))))
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for _, o := range objects {
		if o.Type != "blob" {
			continue
		}
		blob, err := m.read(git.Entry{ID: o.ID}, true)
		if err != nil {
			return nil, err
		}
		for _, found := range blob.secrets {
			known[found.Fingerprint] = true
		}
	}
	return known, nil
}
