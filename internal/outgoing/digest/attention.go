package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/text/disguise"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textdiff"
)

// Kind is why something needs eyes.
type Kind string

// The kinds.
const (
	Lost      Kind = "lost"
	Number    Kind = "number"
	Date      Kind = "date"
	URL       Kind = "url"
	Invisible Kind = "invisible"
	LookAlike Kind = "look-alike"
	Symlink   Kind = "symlink"
	Mode      Kind = "mode"
	// InEarlierCommit is content that is sent, although the result lacks it.
	InEarlierCommit Kind = "earlier-commit"
	// Unshown is content that is sent, and that is too large to show.
	Unshown Kind = "unshown"
)

// kinds lists them in the order in which they are shown.
func kinds() []Kind {
	return []Kind{Lost, Number, Date, URL, Invisible, LookAlike, Symlink, Mode, InEarlierCommit, Unshown}
}

// Item is one thing that needs eyes.
type Item struct {
	Path string `json:"path"`
	// Line is in the new text. It is 0 for the file as a whole, and for what only a commit has.
	Line    int    `json:"line"`
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	// Also lists the other files that have the same, if there are many.
	Also []string `json:"also,omitempty"`

	// sameAs is equal for the items of one kind that say the same. If it is "", the message decides.
	sameAs string
	// weight orders the items of one kind.
	weight int
}

// Place returns the path, with the line if there is one.
func (i Item) Place() string {
	if i.Line == 0 {
		return disguise.Reveal(i.Path)
	}
	return fmt.Sprintf("%s:%d", disguise.Reveal(i.Path), i.Line)
}

// First returns the items to show where there is room for only some, and the rest. Every kind gets its turn.
func (d *Digest) First(room int) (first, rest []Item) {
	turns := make([]int, len(d.Attention))
	order := make([]int, len(d.Attention))
	taken := map[Kind]int{}
	for i, item := range d.Attention {
		turns[i] = taken[item.Kind]
		taken[item.Kind]++
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return turns[a] - turns[b] })
	chosen := order[:min(room, len(order))]
	for i, item := range d.Attention {
		if slices.Contains(chosen, i) {
			first = append(first, item)
		} else {
			rest = append(rest, item)
		}
	}
	return first, rest
}

func findAttention(files []*file, d *Digest) []Item {
	items := lostText(files)
	for i, f := range files {
		items = append(items, f.wholeFileItems(d.Diffs[i])...)
		if f.isWeighed() && !f.isImage() {
			items = append(items, f.editItems(!d.Diffs[i].Grouped)...)
		}
	}
	for _, move := range d.Moves {
		for _, e := range move.Edits {
			items = append(items, itemsOf(move.To.Path, move.Target, e, true)...)
		}
	}
	items = append(items, figuresInMovedLines(files, items)...)
	for i := range items {
		// Tag characters can spell a credential.
		items[i].Message = secrets.Mask(items[i].Message)
	}
	return ranked(withoutRepeats(items))
}

func (f *file) editItems(withUnits bool) []Item {
	var items []Item
	for i, e := range f.revision.Edits {
		if e.Move != nil {
			continue
		}
		for _, item := range itemsOf(f.Path, f.revision, e, withUnits) {
			if f.isWatched || f.keys[i].oddContext != "" {
				item.sameAs = item.Place() + item.Message
			}
			items = append(items, item)
		}
	}
	return items
}

// itemsOf finds an edit's changed figures, and what it hides. With withUnits, a word beside a number is a part of it.
func itemsOf(path string, r *textdiff.Revision, e textdiff.Edit, withUnits bool) []Item {
	items := slices.Concat(changedFigures(r, e, withUnits), disguised(r, e))
	opened := func(text string) int { return strings.Count(text, "<!--") - strings.Count(text, "-->") }
	if opened(e.Added) > 0 && opened(e.Added) > opened(e.Removed) {
		items = append(items, Item{Line: e.Line, Kind: Invisible, Message: "a comment is opened here, which hides the text that follows from readers"})
	}
	// Beside other text, the mark is more likely to be code.
	if strings.TrimSpace(e.Added) == "%%" {
		items = append(items, Item{Line: e.Line, Kind: Invisible, Message: "%% opens or closes a comment here, which Obsidian hides from readers"})
	}
	for i := range items {
		items[i].Path = path
	}
	return items
}

// disguised finds the first disguised characters on each line that an edit adds.
func disguised(r *textdiff.Revision, e textdiff.Edit) []Item {
	// The review spells out all of them in the text. A few are enough to lead there.
	const most = 20
	found := disguise.Find(e.Added)
	if len(found) == 0 && e.Added != e.Removed && disguise.Skeleton(e.Added) == e.Removed {
		return []Item{{Line: e.Line, Kind: LookAlike, Message: fmt.Sprintf("%q becomes %+q, which only looks the same", excerpt(e.Removed), excerpt(e.Added))}}
	}
	var items []Item
	line := e.Line
	done := 0
	for _, f := range found {
		line += strings.Count(e.Added[done:f.Start], "\n")
		done = f.Start
		item := Item{Line: line, Kind: Invisible}
		if f.LooksLike != "" {
			item.Kind = LookAlike
		}
		if len(items) > 0 && items[len(items)-1].Line == line && items[len(items)-1].Kind == item.Kind {
			continue
		}
		before, after := r.Around(e)
		before += e.Added[max(f.Start-8*reach, 0):f.Start]
		after = e.Added[f.End:min(f.End+8*reach, len(e.Added))] + after
		before = lastWords(before[strings.LastIndexByte(before, '\n')+1:])
		after, _, _ = strings.Cut(after, "\n")
		shown := disguise.Reveal(before + e.Added[f.Start:f.End] + firstWords(after))
		item.Message = f.Describe(e.Added) + ", in: " + plain.Clip(shown, 200)
		items = append(items, item)
		if len(items) == most {
			break
		}
	}
	return items
}

// wholeFileItems finds what is odd about a file's name, its mode and its past.
func (f *file) wholeFileItems(d Diff) []Item {
	var items []Item
	add := func(kind Kind, message string) {
		items = append(items, Item{Path: f.Path, Kind: kind, Message: message})
	}
	if found := disguise.Find(f.Path); len(found) > 0 && f.Status != gates.Modified && f.Status != gates.Deleted {
		kind := Invisible
		if found[0].LooksLike != "" {
			kind = LookAlike
		}
		add(kind, found[0].Describe(f.Path)+", in the name "+disguise.Reveal(f.Path))
	}
	switch note := f.modeNote(); {
	case note == "":
	case f.New.Mode == git.ModeSymlink && !f.isOutside():
		add(Symlink, note+", to "+excerpt(f.new.text))
	case f.New.Mode == git.ModeSymlink || f.Old.Mode == git.ModeSymlink:
		add(Symlink, note)
	default:
		add(Mode, note)
	}
	if f.new.missing != "" && !f.unread && f.New.Blob != f.Old.Blob {
		add(Unshown, f.describe(f.new)+"; "+f.new.missing)
	}
	earlier := d.Earlier
	if f.Status == gates.Transient {
		earlier = append(slices.Clone(earlier), EarlierText{Commit: f.new.commit, Note: d.Note, Hunks: d.Hunks})
	}
	for _, text := range earlier {
		message := "commit " + git.Short(text.Commit) + " sends what the result no longer has"
		if sample := cmp.Or(firstAdded(text.Hunks), text.Note); sample != "" && !f.isOutside() {
			message += ": " + sample
		}
		add(InEarlierCommit, message)
	}
	return items
}

// firstAdded returns the start of the first text that some hunks add, in quotes.
func firstAdded(hunks []textdiff.Hunk) string {
	for _, hunk := range hunks {
		for _, span := range hunk.Spans {
			if span.Op == textdiff.Added && strings.TrimSpace(span.Text) != "" {
				return `"` + excerpt(span.Text) + `"`
			}
		}
	}
	return ""
}

// excerpt returns the start of a text, on one line.
func excerpt(text string) string {
	const size = 80
	return disguise.Reveal(plain.Clip(oneLine(plain.Prefix(text, 4*size)), size))
}

// withoutRepeats keeps one item of those that say the same about many files.
func withoutRepeats(items []Item) []Item {
	const many = 5
	type key struct {
		kind Kind
		text string
	}
	keyOf := func(item Item) key { return key{kind: item.Kind, text: cmp.Or(item.sameAs, item.Message)} }
	paths := map[key][]string{}
	for _, item := range items {
		if known := paths[keyOf(item)]; len(known) == 0 || known[len(known)-1] != item.Path {
			paths[keyOf(item)] = append(known, item.Path)
		}
	}
	kept := []Item{}
	shown := map[key]bool{}
	for _, item := range items {
		k := keyOf(item)
		if shown[k] {
			continue
		}
		if len(paths[k]) >= many {
			shown[k] = true
			item.Also = paths[k][1:]
			item.Message += "; likewise in " + plain.Count(len(item.Also), "more file")
		}
		kept = append(kept, item)
	}
	return kept
}

// ranked puts what one file has before what many share, and each file's first item of a kind before anyone's second.
func ranked(items []Item) []Item {
	slices.SortStableFunc(items, func(a, b Item) int { return b.weight - a.weight })
	type place struct {
		path string
		kind Kind
	}
	seen := map[place]bool{}
	var firsts, shared, others []Item
	for _, item := range items {
		at := place{path: item.Path, kind: item.Kind}
		switch {
		case len(item.Also) > 0:
			shared = append(shared, item)
		case seen[at]:
			others = append(others, item)
		default:
			firsts = append(firsts, item)
			seen[at] = true
		}
	}
	order := kinds()
	items = items[:0]
	for _, tier := range [][]Item{firsts, shared, others} {
		slices.SortStableFunc(tier, func(a, b Item) int { return slices.Index(order, a.Kind) - slices.Index(order, b.Kind) })
		items = append(items, tier...)
	}
	return items
}
