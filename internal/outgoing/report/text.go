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

// longestLine is the most bytes of an item in a list.
const longestLine = 240

func writeSome[T any](b *strings.Builder, items []T, most int, describe func(T) string) {
	for _, item := range items[:min(len(items), most)] {
		b.WriteString("  " + plain.Clip(plain.Line(describe(item)), longestLine) + "\n")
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

// Folder is the files of one folder, or the deleted files.
type Folder struct {
	Name           string
	Files          []FileChange
	Added, Removed int
}

// The names of the two that are not real folders.
const (
	DeletedFolder = "Deleted"
	OutsideFolder = "Outside the wiki"
)

// Folders returns the deleted files, then the others by folder, then those outside the wiki.
func Folders(changes []FileChange) []Folder {
	key := func(f FileChange) (int, string) {
		switch {
		case f.Outside():
			return 2, OutsideFolder
		case f.Status == gates.Deleted:
			return 0, DeletedFolder
		}
		return 1, path.Dir(f.Path) + "/"
	}
	var folders []Folder
	for _, f := range slices.SortedStableFunc(slices.Values(changes), func(a, b FileChange) int {
		rankA, nameA := key(a)
		rankB, nameB := key(b)
		return cmp.Or(rankA-rankB, cmp.Compare(nameA, nameB), cmp.Compare(a.Path, b.Path))
	}) {
		if _, name := key(f); len(folders) == 0 || folders[len(folders)-1].Name != name {
			folders = append(folders, Folder{Name: name})
		}
		folder := &folders[len(folders)-1]
		folder.Files = append(folder.Files, f)
		folder.Added += f.Added
		folder.Removed += f.Removed
	}
	return folders
}

// Text words the change in about size bytes at most, the exception first, and says what it leaves out.
func (r *Report) Text(size int) string {
	s := r.Summary()
	var b strings.Builder
	b.WriteString(r.Heading(max(size/600, 3)))
	if r.Tripped(gates.Remote) && len(s.Changes) == 0 {
		return b.String()
	}
	b.WriteString(r.digestText((size - b.Len()) * 2 / 3))
	if len(s.Commits) > 0 {
		b.WriteString("\n" + plain.Count(len(s.Commits), "commit") + " made earlier:\n")
		writeSome(&b, s.Commits, max(size/1200, 1), func(c Commit) string { return git.Short(c.ID) + " " + c.Subject })
	}
	// Every folder gets its line before any gets many files, as long as there is room.
	folders := Folders(s.Changes)
	room := size - b.Len() - len("remote: ")*strings.Count(b.String(), "\n")
	for each := len(s.Changes); ; each = min(each-1, each*3/4) {
		if text, whole := writeFolders(folders, max(each, 0), room); whole || each <= 0 {
			return b.String() + text
		}
	}
}

// Heading words where the change goes, its size, and what the remote's refs lose. It names that many merged pages at most.
func (r *Report) Heading(mostMerged int) string {
	s := r.Summary()
	var b strings.Builder
	if r.Since != "" {
		b.WriteString("Since:  " + plain.Line(r.Since) + "\n")
	} else {
		b.WriteString("To:     " + s.Destination() + "\n")
	}
	if r.Tripped(gates.Remote) && len(s.Changes) == 0 {
		return b.String()
	}
	b.WriteString("Change: " + s.Totals() + "\n")
	if len(s.Merged) > 0 {
		b.WriteString("Merged as prose: " + plain.List(s.Merged, mostMerged) + "\n")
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
	return b.String()
}

// writeFolders shows the largest few files of each folder, and reports whether every folder fitted.
func writeFolders(folders []Folder, each, room int) (string, bool) {
	var b strings.Builder
	for n, folder := range folders {
		var part strings.Builder
		if each > 0 || n < 2 {
			part.WriteByte('\n')
		}
		fmt.Fprintf(&part, "%s  (%s", plain.Clip(plain.Line(folder.Name), 120), plain.Count(len(folder.Files), "file"))
		if folder.Name != OutsideFolder {
			fmt.Fprintf(&part, ", +%d -%d", folder.Added, folder.Removed)
		}
		part.WriteString(")\n")
		files := folder.Files
		most := each
		if folder.Name == DeletedFolder {
			most = max(each, room/600, 0)
		}
		if len(files) > most {
			files = slices.SortedStableFunc(slices.Values(files), func(a, b FileChange) int { return b.Added + b.Removed - a.Added - a.Removed })[:most]
		}
		for _, f := range files[:min(len(files), max(room/10+1, 0))] {
			part.WriteString("  " + fileLine(folder, f) + "\n")
		}
		if left := len(folder.Files) - len(files); left > 0 && len(files) > 0 {
			fmt.Fprintf(&part, "  and %s not shown\n", plain.Count(left, "more file"))
		}
		if b.Len()+part.Len() > room-100 {
			left := 0
			for _, rest := range folders[n:] {
				left += len(rest.Files)
			}
			fmt.Fprintf(&b, "and %s in %s not shown\n", plain.Count(left, "more file"), plain.Count(len(folders)-n, "folder"))
			return b.String(), false
		}
		b.WriteString(part.String())
		// git puts this before each line from a server's hook.
		room -= len("remote: ") * strings.Count(part.String(), "\n")
	}
	return b.String(), true
}

func fileLine(folder Folder, f FileChange) string {
	name := f.Path
	if folder.Name != DeletedFolder && folder.Name != OutsideFolder {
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
	if f.Symlink {
		name += " (a symlink)"
	}
	if f.Outside() {
		return name
	}
	return fmt.Sprintf("%-11s %s", f.Size(), name)
}
