package gates

import (
	"wikitool/internal/text/glob"
	"wikitool/internal/text/plain"
)

// Protected names the gate that holds a change to an immutable, append-only or always-confirmed file.
const Protected = "protected"

// Protects reports whether the change in a file is one that an immutable or append-only file must not have.
func (p *Policy) Protects(f File) bool {
	if f.outside() || f.Status == Added || f.Status == Transient {
		return false
	}
	path := f.formerPath()
	return glob.Match(p.Immutable, path) || glob.Match(p.AppendOnly, path) && (f.LosesLines || f.Status != Modified)
}

// AlwaysConfirms reports whether every change to a file needs a token, under its old name or its new one.
func (p *Policy) AlwaysConfirms(f File) bool { return p.alwaysConfirmedName(f) != "" }

// alwaysConfirmedName returns whichever of a file's names is listed, or "".
func (p *Policy) alwaysConfirmedName(f File) string {
	for _, path := range [...]string{f.Path, f.formerPath()} {
		if !f.outside() && glob.Match(p.AlwaysConfirm, path) {
			return path
		}
	}
	return ""
}

// checkProtected objects if an immutable or always-confirmed file changes, or an append-only one loses a line.
func checkProtected(c *Change, p *Policy) []string {
	var changed, shortened, watched, reasons []string
	for _, f := range c.Files {
		if path := p.alwaysConfirmedName(f); path != "" {
			watched = append(watched, path)
		}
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
	if len(watched) > 0 {
		reasons = append(reasons, "listed under always_confirm: "+plain.List(watched, mostNamed))
	}
	return reasons
}
