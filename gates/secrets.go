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
		place := fmt.Sprintf("%s:%d (%s)", cmp.Or(s.Path, "message"), s.Line, s.Kind)
		places = append(places, place)
	}
	if len(places) == 0 {
		return nil
	}
	return []string{plain.Count(len(places), "credential") + ": " + plain.List(places, mostNamed)}
}
