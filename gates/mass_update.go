package gates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/text/glob"
	"wikitool/internal/text/plain"
)

// MassUpdate names the gate that holds a large or destructive change.
const MassUpdate = "mass-update"

// A page of emptiedFrom lines or more counts as emptied when a fifth or less is left.
const emptiedFrom = 20

func (l Limits) orDefault() Limits {
	d := DefaultLimits()
	return Limits{
		Files:        cmp.Or(l.Files, d.Files),
		Lines:        cmp.Or(l.Lines, d.Lines),
		DeletedPages: cmp.Or(l.DeletedPages, d.DeletedPages),
		FilesPerHour: cmp.Or(l.FilesPerHour, d.FilesPerHour),
	}
}

// Counts reports whether the Mass-Update Gate counts a file.
func (p Policy) Counts(f File) bool {
	return !f.outside() && (!glob.Match(p.Uncounted, f.Path) || !glob.Match(p.Uncounted, f.formerPath()))
}

// checkMassUpdate objects to a change that is large, that empties or deletes much, or that rewrites
// the default branch.
func checkMassUpdate(c *Change, p *Policy) []string {
	var files, emptied []string
	lines := 0
	deleted := 0
	for _, f := range c.Files {
		if !p.Counts(f) {
			continue
		}
		files = append(files, f.Path)
		if !f.Source || f.Old.Blob != "" {
			lines += f.Added + f.Removed
		}
		switch {
		case f.Status == Transient:
		case f.Status == Deleted && f.Old.Page, f.Old.Page && !f.New.Page:
			deleted++
		case f.Old.Page && f.Old.Lines >= emptiedFrom && 5*f.New.Lines <= f.Old.Lines:
			emptied = append(emptied, f.Path)
		}
	}
	var reasons []string
	reached := func(n, limit int, noun, what string) {
		if n >= limit {
			reasons = append(reasons, fmt.Sprintf("%s%s (confirm at %s)", plain.Count(n, noun), what, plain.Number(limit)))
		}
	}
	reached(len(files), p.Limits.Files, "file", "")
	reached(lines, p.Limits.Lines, "changed line", "")
	reached(deleted, p.Limits.DeletedPages, "deleted page", "")
	// With nothing recent, the hourly limit would only repeat a reason that is already given.
	if len(files) > 0 && (len(c.Recent) > 0 || len(reasons) == 0) {
		hourly := slices.Compact(slices.Sorted(slices.Values(slices.Concat(files, c.Recent))))
		reached(len(hourly), p.Limits.FilesPerHour, "file", " within an hour, with those already published")
	}
	if deleted > 0 && c.Pages > 0 && 2*deleted >= c.Pages {
		reasons = append(reasons, fmt.Sprintf("%s of the wiki's %s would go", plain.Number(deleted), plain.Count(c.Pages, "page")))
	}
	if len(emptied) > 0 {
		reasons = append(reasons, "emptied: "+plain.List(emptied, mostNamed))
	}
	for _, ref := range c.Refs {
		name := plain.Line(strings.TrimPrefix(ref.Name, "refs/heads/"))
		if ref.Default && ref.Deleted {
			reasons = append(reasons, "the default branch, "+name+", would be deleted")
		} else if ref.Default && len(ref.Discarded) > 0 {
			reasons = append(reasons, "the default branch, "+name+", would be rewritten and lose "+plain.Count(len(ref.Discarded), "commit"))
		}
	}
	return reasons
}
