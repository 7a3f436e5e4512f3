package gates

import (
	"wikitool/internal/text/glob"
	"wikitool/internal/text/plain"
)

// Protected names the gate that holds a change to an immutable or append-only file.
const Protected = "protected"

// Protects reports whether the protected gate objects to the change in a file.
func (p *Policy) Protects(f File) bool {
	if f.outside() || f.Status == Added || f.Status == Transient {
		return false
	}
	path := f.formerPath()
	return glob.Match(p.Immutable, path) || glob.Match(p.AppendOnly, path) && (f.LosesLines || f.Status != Modified)
}

// checkProtected objects if an immutable file changes, or an append-only one loses a line.
func checkProtected(c *Change, p *Policy) []string {
	var changed, shortened, reasons []string
	for _, f := range c.Files {
		switch path := f.formerPath(); {
		case !p.Protects(f):
		case glob.Match(p.Immutable, path):
			changed = append(changed, path)
		default:
			shortened = append(shortened, path)
		}
	}
	if len(changed) > 0 {
		reasons = append(reasons, "immutable, but changed or removed: "+plain.List(changed, mostNamed))
	}
	if len(shortened) > 0 {
		reasons = append(reasons, "append-only, but loses lines: "+plain.List(shortened, mostNamed))
	}
	return reasons
}
