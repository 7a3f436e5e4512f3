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
	// Places counts the edits in them.
	Places int `json:"places"`
	// Example is the edit in the first of those files, with the words around it.
	Example []textdiff.Span `json:"example"`
}

// findGroups finds the shared edits, and marks the diffs that have no other.
func findGroups(files []*file, diffs []Diff) []Group {
	// members has the indexes of the files that have an edit, and could be in a group.
	members := map[editKey][]int{}
	distinct := make([][]editKey, len(files))
	for i, f := range files {
		if !f.hasOnlyEdits(diffs[i]) {
			continue
		}
		diffs[i].Grouped = true
		for _, key := range f.keys {
			if sharers := members[key]; len(sharers) == 0 || sharers[len(sharers)-1] != i {
				members[key] = append(sharers, i)
				distinct[i] = append(distinct[i], key)
			}
		}
	}
	ungroupRare(members, distinct, diffs)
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
		if len(groups) > 0 && f.isWeighed() && !f.isWatched && !diffs[i].Grouped {
			diffs[i].OwnHunks = f.revision.HunksWith(func(edit int) bool { return f.revision.Edits[edit].Move != nil || !isShared[f.keys[edit]] })
		}
	}
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(len(b.Paths)-len(a.Paths), cmp.Compare(a.Removed, b.Removed), cmp.Compare(a.Added, b.Added))
	})
	return groups
}

// ungroupRare sets apart each file that has a rare edit. That makes its other edits rarer, so more files may follow.
// Members has the files with each edit, and distinct the edits of each file.
func ungroupRare(members map[editKey][]int, distinct [][]editKey, diffs []Diff) {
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
			for _, key := range distinct[i] {
				sizes[key]--
				if sizes[key] == smallestGroup-1 {
					rare = append(rare, key)
				}
			}
		}
	}
}

// hasOnlyEdits reports whether edits in place are all that happens to a file.
func (f *file) hasOnlyEdits(d Diff) bool {
	moves := slices.ContainsFunc(f.revision.Edits, func(e textdiff.Edit) bool { return e.Move != nil })
	onlyRewrapped := f.revision.Rewrapped && len(f.notes()) == 1
	isPlain := f.isWeighed() && !f.isWatched && f.Status == gates.Modified
	return isPlain && len(d.Hunks) > 0 && (d.Note == "" || onlyRewrapped) && len(d.Earlier) == 0 && !moves
}

func newGroup(key editKey, files []*file, members []int) Group {
	g := Group{Removed: key.removed, Added: key.added}
	// If it is the same URL everywhere, the group names all of it.
	forms := map[editKey]bool{}
	for _, i := range members {
		g.Paths = append(g.Paths, files[i].Path)
		for edit, other := range files[i].keys {
			if other == key {
				g.Places++
				forms[wholeKeyOf(files[i].revision.Edits[edit], files[i].isProse())] = true
			}
		}
	}
	first := files[members[0]]
	e := first.revision.Edits[slices.Index(first.keys, key)]
	if len(forms) == 1 {
		whole := wholeKeyOf(e, first.isProse())
		g.Removed = whole.removed
		g.Added = whole.added
	}
	before, after := wordsAround(first.revision, e)
	// The blank lines around a paragraph say nothing here.
	standsAlone := before == "" && after == ""
	onlyComesOrGoes := e.Removed == "" || e.Added == ""
	hasWords := strings.TrimSpace(e.Removed+e.Added) != ""
	if standsAlone && onlyComesOrGoes && hasWords {
		e.Removed = strings.Trim(e.Removed, "\n")
		e.Added = strings.Trim(e.Added, "\n")
	}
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
