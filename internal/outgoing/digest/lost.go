package digest

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"wikitool/gates"
	"wikitool/internal/page"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textdiff"
)

// Fewer lost words than these are an ordinary edit.
const (
	// leastInLines is for whole lines that go, and leastInSentence for what a line loses beyond its gain.
	leastInLines    = 3
	leastInSentence = 6
	// leastReplaced is for words that others take the place of.
	leastReplaced = 20
)

// lostText finds the text that the change removes and puts nowhere else.
func lostText(files []*file) []Item {
	files = slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return !f.isWeighed() })
	var added []string
	mayLose := false
	for _, f := range files {
		for _, e := range f.revision.Edits {
			if e.Move == nil {
				added = append(added, e.Added)
				mayLose = mayLose || f.Status == gates.Deleted || !isOrdinary(e, textdiff.WordCount(e.Removed))
			}
		}
	}
	if !mayLose {
		added = nil
	}
	additions := textdiff.NewAdditions(added)
	targets := newMergeTargets(files)
	var items []Item
	for _, f := range files {
		if f.Status == gates.Deleted {
			items = append(items, f.deletion(additions, targets)...)
		} else if mayLose && !f.isImage() {
			items = append(items, f.lossesBySection(additions)...)
		}
	}
	return items
}

func (f *file) deletion(additions *textdiff.Additions, targets mergeTargets) []Item {
	item := Item{Path: f.Path, Kind: Lost, sameAs: f.Path}
	if f.old.binary || f.old.missing != "" {
		item.Message = "deleted: " + f.describe(f.old)
		return []Item{item}
	}
	kept := targets.keptLines(f)
	for _, e := range f.revision.Edits {
		if e.Move == nil {
			item.weight += additions.Claim(withoutLines(e, kept))
		}
	}
	if item.weight == 0 {
		return nil
	}
	item.Message = "deleted, with " + plain.Count(item.weight, "word") + " found nowhere else in the change"
	return []Item{item}
}

// loss is what one section loses.
type loss struct {
	section     string
	line        int
	lost, added int
	// first is the first text to go.
	first string
}

func (f *file) lossesBySection(additions *textdiff.Additions) []Item {
	var losses []loss
	// Most files lose nothing, and need not be parsed.
	var outline []page.Section
	parsed := false
	for _, e := range f.revision.Edits {
		if e.Move != nil || isOrdinary(e, textdiff.WordCount(e.Removed)) {
			continue
		}
		if !parsed {
			outline = f.parse(f.old).Sections
			parsed = true
		}
		for _, l := range lossesOf(e, outline, additions) {
			if last := len(losses) - 1; last >= 0 && losses[last].section == l.section {
				losses[last].lost += l.lost
				losses[last].added += l.added
			} else {
				losses = append(losses, l)
			}
		}
	}
	items := make([]Item, len(losses))
	for i, l := range losses {
		message := plain.Count(l.lost, "word") + " lost"
		if l.section != "" {
			message += ` from "` + excerpt(l.section) + `"`
		}
		if l.added > 0 {
			message += ", with " + plain.Number(l.added) + " new in their place"
		}
		message += `: "` + excerpt(l.first) + `"`
		items[i] = Item{Path: f.Path, Line: l.line, Kind: Lost, Message: message, weight: l.lost - l.added, sameAs: fmt.Sprint(l.lost, l.first)}
	}
	return items
}

// lossesOf returns what an edit loses in each section, unless that is so little that it is an ordinary edit.
func lossesOf(e textdiff.Edit, outline []page.Section, additions *textdiff.Additions) []loss {
	var losses []loss
	total := 0
	line := e.OldLine
	for rest := e.Removed; rest != ""; {
		next := sort.Search(len(outline), func(i int) bool { return outline[i].Line > line })
		text := rest
		if next < len(outline) {
			text = firstLines(rest, outline[next].Line-line)
		}
		l := loss{line: e.Line, lost: additions.Claim(text), first: text}
		if next > 0 {
			l.section = outline[next-1].Title
		}
		// The message names the heading already.
		if next > 0 && outline[next-1].Line == line {
			l.first = cmp.Or(strings.TrimSpace(text[len(firstLines(text, 1)):]), text)
		}
		if l.lost > 0 {
			losses = append(losses, l)
			total += l.lost
		}
		line += strings.Count(text, "\n")
		rest = rest[len(text):]
	}
	if isOrdinary(e, total) {
		return nil
	}
	losses[0].added = textdiff.WordCount(e.Added)
	return losses
}

// isOrdinary reports whether an edit that loses that many words is not worth a mention.
func isOrdinary(e textdiff.Edit, lost int) bool {
	if lost < leastInLines {
		return true
	}
	added := textdiff.WordCount(e.Added)
	takesWholeLines := added == 0 && strings.HasSuffix(e.Removed, "\n")
	return !takesWholeLines && lost-added < leastInSentence && lost < leastReplaced
}

func firstLines(text string, count int) string {
	size := 0
	for line := range strings.Lines(text) {
		if count == 0 {
			break
		}
		size += len(line)
		count--
	}
	return text[:size]
}
