package digest

import (
	"cmp"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/text/textdiff"
)

// smallestGroup is how many files must share an edit for it to be shown once.
const smallestGroup = 3

// Group is an edit that many files share. None of them has a change that is in no group.
type Group struct {
	Removed string   `json:"removed"`
	Added   string   `json:"added"`
	Paths   []string `json:"paths"`
	// Example is the edit in the first of those files, with the words around it.
	Example []textdiff.Span `json:"example"`
}

// editKey is the same for two edits that differ only in where lines end, or in the URL that they are made in.
type editKey struct{ removed, added string }

func keyOf(e textdiff.Edit, prose bool) editKey {
	key := wholeKeyOf(e, prose)
	if isURL(key.removed) && isURL(key.added) {
		return changeInURL(key.removed, key.added)
	}
	return key
}

func isURL(text string) bool {
	return strings.Contains(text, "://") && !strings.ContainsAny(text, " \n")
}

// changeInURL returns the parts that differ between two URLs, so that a site's new name is one edit in all its addresses.
func changeInURL(old, now string) editKey {
	const separators = "/.?&=#:-_"
	shorter := min(len(old), len(now))
	head := 0
	for head < shorter && old[head] == now[head] {
		head++
	}
	head = strings.LastIndexAny(old[:head], separators) + 1
	tail := 0
	for head+tail < shorter && old[len(old)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	if next := strings.IndexAny(old[len(old)-tail:], separators); next >= 0 {
		tail -= next
	} else {
		tail = 0
	}
	return editKey{removed: old[head : len(old)-tail], added: now[head : len(now)-tail]}
}

func wholeKeyOf(e textdiff.Edit, prose bool) editKey {
	key := editKey{removed: strings.TrimSpace(e.Removed), added: strings.TrimSpace(e.Added)}
	if key.removed == key.added || !prose {
		return editKey{removed: e.Removed, added: e.Added}
	}
	// Within a line, the edit's own line ends are those of its paragraph's wrapping.
	if isWithinLines := !strings.HasSuffix(e.Removed+e.Added, "\n"); isWithinLines && !strings.Contains(e.Removed+e.Added, "\n\n") {
		unwrapped := editKey{removed: oneLine(e.Removed), added: oneLine(e.Added)}
		if unwrapped.removed != unwrapped.added {
			return unwrapped
		}
	}
	return key
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// findGroups finds the shared edits, and marks the diffs that have no other.
func findGroups(files []*file, diffs []Diff) []Group {
	// members has the indexes of the files that have an edit, and could be in a group.
	members := map[editKey][]int{}
	for i, f := range files {
		if !f.hasOnlyEdits(diffs[i]) {
			continue
		}
		diffs[i].Grouped = true
		f.forms = map[editKey][]editKey{}
		for _, e := range f.revision.Edits {
			key := keyOf(e, f.isProse())
			if f.forms[key] == nil {
				members[key] = append(members[key], i)
			}
			f.forms[key] = append(f.forms[key], wholeKeyOf(e, f.isProse()))
		}
	}
	// A file with a rare edit stands apart. That makes its other edits rarer, so others may follow it.
	sizes := map[editKey]int{}
	var rare []editKey
	for key, sharers := range members {
		sizes[key] = len(sharers)
		if len(sharers) < smallestGroup {
			rare = append(rare, key)
		}
	}
	for ; len(rare) > 0; rare = rare[1:] {
		for _, i := range members[rare[0]] {
			if !diffs[i].Grouped {
				continue
			}
			diffs[i].Grouped = false
			for key := range files[i].forms {
				sizes[key]--
				if sizes[key] == smallestGroup-1 {
					rare = append(rare, key)
				}
			}
		}
	}
	groups := []Group{}
	isShared := map[editKey]bool{}
	for key, sharers := range members {
		sharers = slices.DeleteFunc(sharers, func(i int) bool { return !diffs[i].Grouped })
		if len(sharers) > 0 {
			groups = append(groups, newGroup(key, files, sharers))
			isShared[key] = true
		}
	}
	// What sets a file apart must not drown in the edits that it shares.
	for i, f := range files {
		if len(groups) > 0 && f.isWeighed() && !diffs[i].Grouped {
			diffs[i].OwnHunks = f.revision.HunksWith(func(e textdiff.Edit) bool { return e.Move != nil || !isShared[keyOf(e, f.isProse())] })
		}
	}
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(len(b.Paths)-len(a.Paths), cmp.Compare(a.Removed, b.Removed), cmp.Compare(a.Added, b.Added))
	})
	return groups
}

// hasOnlyEdits reports whether edits in place are all that happens to a file.
func (f *file) hasOnlyEdits(d Diff) bool {
	moves := slices.ContainsFunc(f.revision.Edits, func(e textdiff.Edit) bool { return e.Move != nil })
	onlyRewrapped := f.revision.Rewrapped && len(f.notes()) == 1
	return f.isWeighed() && f.Status == gates.Modified && len(d.Hunks) > 0 && (d.Note == "" || onlyRewrapped) && len(d.Earlier) == 0 && !moves
}

func newGroup(key editKey, files []*file, members []int) Group {
	g := Group{Removed: key.removed, Added: key.added}
	// If it is the same URL everywhere, the group names all of it.
	forms := map[editKey]bool{}
	for _, i := range members {
		g.Paths = append(g.Paths, files[i].Path)
		for _, form := range files[i].forms[key] {
			forms[form] = true
		}
	}
	first := files[members[0]]
	e := first.revision.Edits[slices.IndexFunc(first.revision.Edits, func(e textdiff.Edit) bool { return keyOf(e, first.isProse()) == key })]
	if whole := wholeKeyOf(e, first.isProse()); len(forms) == 1 {
		g.Removed = whole.removed
		g.Added = whole.added
	}
	before, after := wordsAround(first.revision, e)
	for _, span := range []textdiff.Span{
		{Op: textdiff.Same, Text: before}, {Op: textdiff.Removed, Text: e.Removed}, {Op: textdiff.Added, Text: e.Added}, {Op: textdiff.Same, Text: after},
	} {
		if span.Text != "" {
			g.Example = append(g.Example, span)
		}
	}
	return g
}

// wordsAround returns a few words on each side of an edit.
func wordsAround(r *textdiff.Revision, e textdiff.Edit) (before, after string) {
	before, after = r.Around(e)
	return lastWords(before), firstWords(strings.TrimRight(after, "\n"))
}

// reach is how many characters of context are shown.
const reach = 30

func lastWords(text string) string {
	runes := []rune(text[max(len(text)-8*reach, 0):])
	if len(runes) <= reach {
		return text
	}
	tail := string(runes[len(runes)-reach:])
	return "…" + tail[strings.IndexByte(strings.TrimRight(tail, " "), ' ')+1:]
}

func firstWords(text string) string {
	runes := []rune(text[:min(len(text), 8*reach)])
	if len(runes) <= reach {
		return text
	}
	head := string(runes[:reach])
	if space := strings.LastIndexByte(head, ' '); space > 0 {
		head = head[:space]
	}
	return head + "…"
}
