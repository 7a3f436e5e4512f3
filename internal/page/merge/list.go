package merge

import (
	"slices"
	"strings"

	"wikitool/internal/page/fields"
	"wikitool/internal/text/plain"
)

// list is a field that holds a set of names, such as tags, cut up so that it can be written with others.
type list struct {
	items []string
	// written has each item as it stands in the file, with its quotes.
	written map[string]string
	layout  layout
}

// layout is what stands around and between the items of a list. An empty list is all opening.
type layout struct{ opening, separator, closing string }

func (l *list) text() string {
	written := make([]string, len(l.items))
	for i, item := range l.items {
		written[i] = l.written[item]
	}
	return l.layout.opening + strings.Join(written, l.layout.separator) + l.layout.closing
}

// itemsOf returns the names that a field holds. It reports false for any other value. That includes
// a list of numbers, such as a size or a position, in which an item's place has a meaning.
func itemsOf(v fields.Value) ([]string, bool) {
	holdsTags := plain.Among(strings.ToLower(v.Key), "tags tag keywords aliases alias")
	var items []string
	switch {
	case v.Kind == fields.Null:
	case v.Kind == fields.String && holdsTags:
		for item := range strings.SplitSeq(v.Text, ",") {
			items = append(items, strings.TrimSpace(item))
		}
	case v.Kind == fields.List:
		for _, item := range v.Items {
			if item.Kind != fields.String && !holdsTags {
				return nil, false
			}
			items = append(items, item.Text)
		}
	default:
		return nil, false
	}
	return items, !slices.Contains(items, "") && len(setOf(items)) == len(items)
}

// listOf returns nil unless the field is absent, or is a list with nothing but a separator between its items.
func listOf(f field) *list {
	items, ok := itemsOf(f.value)
	if !ok {
		return nil
	}
	l := &list{items: items, written: map[string]string{}, layout: layout{opening: f.text}}
	if len(items) == 0 {
		return l
	}
	done := valueStart(f.text, f.value.Key)
	for i, item := range items {
		start, end, found := findItem(f.text, done, item)
		if !found {
			return nil
		}
		if i == 0 {
			l.layout = layoutOf(f.text[:start])
		} else if strings.TrimSpace(f.text[done:start]) != strings.TrimSpace(l.layout.separator) {
			return nil
		}
		l.written[item] = f.text[start:end]
		done = end
	}
	l.layout.closing = f.text[done:]
	return l
}

// valueStart returns the offset just past a field's key.
func valueStart(text, key string) int {
	offset := 0
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "#") {
			return offset + max(strings.Index(line, key), 0) + min(len(key), len(line))
		}
		offset += len(line)
	}
	return offset
}

// findItem returns where an item next stands in a text, with its quotes.
func findItem(text string, from int, item string) (start, end int, found bool) {
	at := strings.Index(text[from:], item)
	if at < 0 {
		return 0, 0, false
	}
	start = from + at
	end = start + len(item)
	for _, quote := range []string{`"`, `'`} {
		if strings.HasSuffix(text[:start], quote) && strings.HasPrefix(text[end:], quote) {
			return start - 1, end + 1, true
		}
	}
	return start, end, true
}

// layoutOf tells a list's layout from what stands before its first item.
func layoutOf(opening string) layout {
	lastBreak := strings.LastIndexByte(opening, '\n')
	switch indent := opening[lastBreak+1:]; strings.TrimSpace(indent) {
	case "-":
		return layout{opening: opening, separator: "\n" + indent}
	case "":
		return layout{opening: opening, separator: ",\n" + indent}
	}
	return layout{opening: opening, separator: ", "}
}

// mergeLists keeps the items that either side has added, and those that neither has removed.
func mergeLists(v Sides[*list]) (*list, bool) {
	if v.Base == nil || v.Mine == nil || v.Theirs == nil {
		return nil, false
	}
	merged := &list{written: map[string]string{}}
	for _, item := range mergeOrder(each(v, func(l *list) []string { return l.items })) {
		written := each(v, func(l *list) string { return l.written[item] })
		if written.Base != "" && (written.Mine == "" || written.Theirs == "") {
			continue
		}
		merged.items = append(merged.items, item)
		merged.written[item], _ = pick(written) // they differ only in their quotes
	}
	layouts := each(v, func(l *list) layout { return l.layout })
	merged.layout, _ = pick(layouts)
	for _, side := range []*list{v.Mine, v.Theirs} {
		// The layout of an empty list suits no items, and that of any other does not suit none.
		suits := (len(side.items) == 0) == (len(merged.items) == 0)
		if suits && (merged.layout.separator == "") != (len(merged.items) == 0) {
			merged.layout = side.layout
		}
	}
	// A comment is a part of the layout, and must not be dropped with it.
	_, agreed := pick(layouts)
	hasComment := strings.Contains(layouts.Mine.opening+layouts.Mine.closing+layouts.Theirs.opening+layouts.Theirs.closing, "#")
	return merged, agreed || !hasComment
}

// mergeAttribute merges AsciiDoc's form of a list of tags, which is one line such as ":keywords: a, b".
func mergeAttribute(texts Sides[string]) (string, bool) {
	lists := each(texts, func(text string) *list {
		key, value, _ := strings.Cut(strings.TrimPrefix(text, ":"), ":")
		if !strings.HasPrefix(text, ":") || strings.Count(text, "\n") != 1 {
			return nil
		}
		return listOf(field{text: text, value: fields.Value{Kind: fields.String, Key: key, Text: value}})
	})
	merged, ok := mergeLists(lists)
	if !ok {
		return "", false
	}
	return merged.text(), true
}
