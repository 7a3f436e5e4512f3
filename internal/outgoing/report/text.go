package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/git"
	"wikitool/internal/text/plain"
)

func writeSome[T any](b *strings.Builder, items []T, most int, describe func(T) string) {
	for _, item := range items[:min(len(items), most)] {
		b.WriteString("  " + plain.Clip(plain.Line(describe(item)), 200) + "\n")
	}
	if len(items) > most {
		fmt.Fprintf(b, "  and %s more\n", plain.Number(len(items)-most))
	}
}

// Destination words where the change goes.
func (s Summary) Destination() string {
	refs := make([]string, len(s.Refs))
	for i, ref := range s.Refs {
		refs[i] = strings.TrimPrefix(ref, "refs/heads/")
	}
	where := plain.Clip(plain.Line(s.Remote), 200)
	if len(refs) > 0 {
		where = plain.List(refs, 3) + " on " + where
	}
	if len(s.URLs) > 0 && s.URLs[0] != s.Remote {
		where += " (" + plain.Clip(plain.Line(strings.Join(s.URLs, ", ")), 400) + ")"
	}
	return where
}

// Totals words the size of the change.
func (s Summary) Totals() string {
	totals := fmt.Sprintf("%s, +%s -%s lines", plain.Count(s.Files, "file"), plain.Number(s.Added), plain.Number(s.Removed))
	if outside := len(s.Changes) - s.Files; outside > 0 {
		totals += ", and " + plain.Count(outside, "file") + " outside the wiki"
	}
	if s.Known > 0 {
		totals += ", and " + plain.Count(s.Known, "commit") + " from the remote's other branches"
	}
	return totals
}

// Group is the files of one folder, or the deleted files.
type Group struct {
	Name           string
	Files          []FileChange
	Added, Removed int
}

// The names of the groups that are not folders.
const (
	DeletedGroup = "Deleted"
	OutsideGroup = "Outside the wiki"
)

// Groups returns the deleted files, then the others by folder, then those outside the wiki.
func (s Summary) Groups() []Group {
	key := func(f FileChange) (int, string) {
		switch {
		case f.Outside():
			return 2, OutsideGroup
		case f.Status == gates.Deleted:
			return 0, DeletedGroup
		}
		return 1, path.Dir(f.Path) + "/"
	}
	var groups []Group
	for _, f := range slices.SortedStableFunc(slices.Values(s.Changes), func(a, b FileChange) int {
		rankA, nameA := key(a)
		rankB, nameB := key(b)
		return cmp.Or(rankA-rankB, cmp.Compare(nameA, nameB), cmp.Compare(a.Path, b.Path))
	}) {
		if _, name := key(f); len(groups) == 0 || groups[len(groups)-1].Name != name {
			groups = append(groups, Group{Name: name})
		}
		g := &groups[len(groups)-1]
		g.Files = append(g.Files, f)
		g.Added += f.Added
		g.Removed += f.Removed
	}
	return groups
}

// Text words the change in about size bytes at most, and says what it leaves out.
func (r *Report) Text(size int) string {
	s := r.Summary()
	var b strings.Builder
	b.WriteString("To:     " + s.Destination() + "\n")
	if r.Tripped(gates.Remote) && len(s.Changes) == 0 {
		return b.String()
	}
	b.WriteString("Change: " + s.Totals() + "\n")
	if len(s.Merged) > 0 {
		b.WriteString("Merged as prose: " + plain.List(s.Merged, max(size/600, 3)) + "\n")
	}
	var losses []string
	for _, ref := range r.Change.Refs {
		if ref.Deleted {
			losses = append(losses, ref.Name+" is deleted")
		} else if len(ref.Discarded) > 0 {
			losses = append(losses, ref.Name+" loses "+plain.Count(len(ref.Discarded), "commit"))
		}
	}
	writeSome(&b, losses, 3, func(loss string) string { return loss })
	if len(s.Commits) > 0 {
		b.WriteString("\n" + plain.Count(len(s.Commits), "commit") + " made earlier:\n")
		writeSome(&b, s.Commits, max(size/1200, 1), func(c Commit) string { return git.Short(c.ID) + " " + c.Subject })
	}
	// Every group gets its line before any gets many files, as long as there is room.
	groups := s.Groups()
	room := size - b.Len()
	for each := len(s.Changes); ; each = min(each-1, each*3/4) {
		if text, whole := writeGroups(groups, max(each, 0), room); whole || each <= 0 {
			return b.String() + text
		}
	}
}

// writeGroups shows the largest few files of each group, and reports whether every group fitted.
func writeGroups(groups []Group, each, room int) (string, bool) {
	var b strings.Builder
	for n, g := range groups {
		var part strings.Builder
		if each > 0 || n < 2 {
			part.WriteByte('\n')
		}
		fmt.Fprintf(&part, "%s  (%s", plain.Clip(plain.Line(g.Name), 120), plain.Count(len(g.Files), "file"))
		if g.Name != OutsideGroup {
			fmt.Fprintf(&part, ", +%d -%d", g.Added, g.Removed)
		}
		part.WriteString(")\n")
		files := g.Files
		most := each
		if g.Name == DeletedGroup {
			most = max(each, room/600)
		}
		if len(files) > most {
			files = slices.SortedStableFunc(slices.Values(files), func(a, b FileChange) int { return b.Added + b.Removed - a.Added - a.Removed })[:most]
		}
		for _, f := range files[:min(len(files), room/10+1)] {
			part.WriteString("  " + fileLine(g, f) + "\n")
		}
		if left := len(g.Files) - len(files); left > 0 && len(files) > 0 {
			fmt.Fprintf(&part, "  and %s not shown\n", plain.Count(left, "more file"))
		}
		if b.Len()+part.Len() > room-100 {
			left := 0
			for _, rest := range groups[n:] {
				left += len(rest.Files)
			}
			fmt.Fprintf(&b, "and %s in %s not shown\n", plain.Count(left, "more file"), plain.Count(len(groups)-n, "folder"))
			return b.String(), false
		}
		b.WriteString(part.String())
		// git puts this before each line from a server's hook.
		room -= len("remote: ") * strings.Count(part.String(), "\n")
	}
	return b.String(), true
}

func fileLine(g Group, f FileChange) string {
	name := f.Path
	if g.Name != DeletedGroup && g.Name != OutsideGroup {
		name = path.Base(name)
	}
	name = plain.Clip(plain.Line(name), 120)
	switch f.Status {
	case gates.Added:
		name += " (new)"
	case gates.Renamed:
		name += " (was " + plain.Clip(plain.Line(f.From), 120) + ")"
	case gates.Transient:
		name += " (only in earlier commits)"
	case gates.Modified, gates.Deleted:
	}
	if f.Outside() {
		return name
	}
	return fmt.Sprintf("%-11s %s", fmt.Sprintf("+%d -%d", f.Added, f.Removed), name)
}
