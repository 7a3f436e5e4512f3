package digest

import (
	"strings"

	"wikitool/internal/text/textdiff"
)

// editKey is the same for two edits that differ only in where lines end, or in the URL that they are made in.
type editKey struct {
	removed, added string
	// oddContext is set for an edit in a sentence of its own, where nearly all files make it in the same few.
	oddContext string
}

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

// assignKeys gives each edit its key. Taking "not" out of a standard notice in many pages is one edit,
// and taking it out of some other sentence is another. A term that is replaced all over has no standard sentence.
func assignKeys(files []*file) {
	type setting struct {
		key     editKey
		context string
	}
	settings := make([][]setting, len(files))
	users := map[setting]int{}
	for i, f := range files {
		seen := map[setting]bool{}
		for _, e := range f.revision.Edits {
			before, after := f.revision.Around(e)
			s := setting{key: keyOf(e, f.isProse()), context: before + "\x00" + after}
			settings[i] = append(settings[i], s)
			if !seen[s] {
				seen[s] = true
				users[s]++
			}
		}
	}
	// all counts the files with an edit, and odd those that have it in a rare sentence.
	all := map[editKey]int{}
	odd := map[editKey]int{}
	for i := range files {
		isOdd := map[editKey]bool{}
		for _, s := range settings[i] {
			isOdd[s.key] = isOdd[s.key] || users[s] < smallestGroup
		}
		for key, hasOdd := range isOdd {
			all[key]++
			if hasOdd {
				odd[key]++
			}
		}
	}
	for i, f := range files {
		for _, s := range settings[i] {
			if users[s] < smallestGroup && 4*odd[s.key] <= all[s.key] {
				s.key.oddContext = s.context
			}
			f.keys = append(f.keys, s.key)
		}
	}
}
