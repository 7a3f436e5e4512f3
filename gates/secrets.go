package gates

import (
	"cmp"
	"fmt"
	"slices"

	"wikitool/internal/text/plain"
)

// Secrets names the gate that stops credentials.
const Secrets = "secrets"

// checkSecrets objects to every credential that is not listed as a false alarm.
func checkSecrets(c *Change, p *Policy) []string {
	var places []string
	for _, s := range c.Secrets {
		if slices.Contains(p.AllowedSecrets, s.Fingerprint) {
			continue
		}
		places = append(places, fmt.Sprintf("%s (%s)", s.Place(), s.Kind))
	}
	if len(places) == 0 {
		return nil
	}
	return []string{plain.Count(len(places), "credential") + ": " + plain.List(places, mostNamed)}
}

// Place says where a credential is, for people.
func (s Secret) Place() string {
	switch {
	case s.Name == FileName:
		return "the name " + s.Path
	case s.Name == RefName:
		return "the name of a branch or a tag"
	case s.Name == AuthorName:
		return "the name or the address of an author"
	case s.OnlyInCommit:
		return fmt.Sprintf("%s as commit %.10s has it, line %d", s.Path, s.Commit, s.Line)
	}
	return fmt.Sprintf("%s:%d", cmp.Or(s.Path, "message"), s.Line)
}
