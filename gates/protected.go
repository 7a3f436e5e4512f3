package gates

import (
	"wikitool/internal/glob"
	"wikitool/internal/plain"
)

func checkProtected(c *Change, p *Policy) []string {
	var changed, shortened, reasons []string
	for _, f := range c.Files {
		if f.outside() || f.Status == Added || f.Status == Transient {
			continue
		}
		switch path := f.formerPath(); {
		case glob.Match(p.Immutable, path):
			changed = append(changed, path)
		case glob.Match(p.AppendOnly, path) && (f.LosesLines || f.Status != Modified):
			shortened = append(shortened, path)
		}
	}
	if len(changed) > 0 {
		reasons = append(reasons, "immutable, but changed or removed: "+plain.List(changed, named))
	}
	if len(shortened) > 0 {
		reasons = append(reasons, "append-only, but loses lines: "+plain.List(shortened, named))
	}
	return reasons
}
