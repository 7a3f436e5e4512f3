package digest

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/text/textdiff"
	"wikitool/internal/text/textfile"
)

// When one page is merged into another, the fields that both had are written once.
// No line is added for them, and yet nothing is lost. This file finds those fields.

// mergeTargets are the pages of a change as they are after it, each parsed when it is first asked for.
type mergeTargets map[*textdiff.Revision]func() *page.Page

func newMergeTargets(files []*file) mergeTargets {
	targets := mergeTargets{}
	for _, f := range files {
		if f.isProse() {
			targets[f.revision] = sync.OnceValue(func() *page.Page { return f.parse(f.new) })
		}
	}
	return targets
}

// keptLines returns the lines of a deleted page's frontmatter that hold only what the page that got its text has too.
func (targets mergeTargets) keptLines(deleted *file) map[int]bool {
	edits := deleted.revision.Edits
	firstMove := slices.IndexFunc(edits, func(e textdiff.Edit) bool { return e.Move != nil && targets[e.Move.Target] != nil })
	frontmatter, isFenced := page.FindFrontmatter(deleted.old.text)
	if firstMove < 0 || !isFenced || !deleted.isProse() {
		return nil
	}
	// Between braces, fields may share a line.
	if strings.HasPrefix(strings.TrimSpace(deleted.old.text[frontmatter.Start:]), "{") {
		return nil
	}
	target := targets[edits[firstMove].Move.Target]()
	lines := textfile.NewLines(deleted.old.text)
	kept := map[int]bool{}
	end := lines.Line(frontmatter.End)
	for _, field := range slices.Backward(deleted.parse(deleted.old).Fields.Items) {
		if hasField(target, field) {
			for line := field.Line; line < end; line++ {
				// A comment is no part of the value.
				kept[line] = !strings.Contains(lines.Text(line), "#")
			}
		}
		end = field.Line
	}
	return kept
}

// hasField reports whether a page has a field's value, or each of its items, under the same key. A title may have become an alias.
func hasField(p *page.Page, field fields.Value) bool {
	own := p.Fields.Get(field.Key)
	if strings.EqualFold(field.Key, "title") && slices.Contains(p.Names(), field.Text) {
		return true
	}
	if own.Key == "" {
		return false
	}
	if isNested(own) || isNested(field) {
		return reflect.DeepEqual(own.Data(), field.Data())
	}
	ownValues := map[string]bool{}
	for _, value := range own.Strings() {
		ownValues[page.Fold(value)] = true
	}
	return !slices.ContainsFunc(field.Strings(), func(value string) bool { return !ownValues[page.Fold(value)] })
}

// isNested reports whether a value is more than a scalar or a list of scalars.
func isNested(v fields.Value) bool {
	return v.Kind == fields.Map || slices.ContainsFunc(v.Items, func(item fields.Value) bool { return len(item.Items) > 0 })
}

// withoutLines returns what an edit removes, but for some lines of the old text.
func withoutLines(e textdiff.Edit, leftOut map[int]bool) string {
	if len(leftOut) == 0 {
		return e.Removed
	}
	var rest strings.Builder
	number := e.OldLine
	for line := range strings.Lines(e.Removed) {
		if !leftOut[number] {
			rest.WriteString(line)
		}
		number++
	}
	return rest.String()
}
