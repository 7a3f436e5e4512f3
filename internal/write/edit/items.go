package edit

import (
	"cmp"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/text/textfile"
)

// itemList is a field as a list, in whichever way it is written. Its changes return the page's new text.
type itemList interface {
	// values has "" for an item that is a list or a map.
	values() []string
	with(item Field) string
	without(i int) string
	replaced(i int, item Field) string
}

// itemsOf returns the list under a key, which may be missing.
func itemsOf(d *document, key string) itemList {
	field := d.Fields.Get(key)
	field.Key = cmp.Or(field.Key, key)
	if field.Kind != fields.List {
		return newTextList(d, field)
	}
	lines := textfile.NewLines(d.Text)
	if list, isInBrackets := newFlowList(d, lines, field); isInBrackets {
		return list
	}
	return &blockList{document: d, lines: lines, field: field}
}

func valuesOf(list fields.Value) []string {
	values := make([]string, len(list.Items))
	for i, item := range list.Items {
		values[i] = item.Text
	}
	return values
}

// sameItem compares as a filter does.
func sameItem(a, b string) bool {
	key := func(item string) string { return page.Fold(strings.TrimPrefix(strings.TrimSpace(item), "#")) }
	return key(a) == key(b)
}

func isTagField(key string) bool {
	return slices.Contains([]string{"tags", "tag", "keywords"}, page.Fold(key))
}

func isAliasField(key string) bool {
	return slices.Contains([]string{"aliases", "alias"}, page.Fold(key))
}

// itemsIn returns the items that a change names: those of a [list], or of tags with commas between, or else the one.
func itemsIn(f Field) []Field {
	parsed, err := fields.ParseYAML("k: "+f.Value, 1)
	given := []fields.Value{{Text: strings.TrimSpace(f.Value)}}
	if list := parsed.Get("k"); err == nil && list.Kind == fields.List && strings.HasPrefix(given[0].Text, "[") && !f.IsText {
		given = list.Items
	} else if isTagField(f.Key) {
		given = nil
		for tag := range strings.SplitSeq(f.Value, ",") {
			given = append(given, fields.Value{Kind: fields.String, Text: strings.TrimSpace(tag)})
		}
	}
	var items []Field
	for _, v := range given {
		items = append(items, Field{Key: f.Key, Value: v.Text, IsText: f.IsText || v.Kind == fields.String})
	}
	return items
}

// withItems returns a document with items added or removed. One that is there already, or gone already, changes nothing.
func (e *editor) withItems(d *document, f Field) (*document, error) {
	if d.Fields.Get(f.Key).Kind == fields.Map {
		return nil, fault.Usage(fault.CodeUsage, "the field %q of %s is no list", f.Key, d.Path).Then("Nothing was written. Edit the file itself.")
	}
	for _, item := range itemsIn(f) {
		if item.Value == "" {
			return nil, fault.Usage(fault.CodeUsage, "--%s needs a word, a number or a [list] of those after %s=", f.Action, f.Key).
				Then("Nothing was written. To remove the whole field, use --unset.")
		}
		isItem := func(value string) bool { return sameItem(value, item.Value) }
		var err error
		list := itemsOf(d, f.Key)
		if f.Action == Add && !slices.ContainsFunc(list.values(), isItem) {
			d, err = e.checkItems(d, f.Key, list.with(item), append(list.values(), item.Value))
		}
		for err == nil && f.Action == Remove && slices.ContainsFunc(list.values(), isItem) {
			d, err = e.withoutItem(d, f.Key, slices.IndexFunc(list.values(), isItem))
			if err == nil {
				list = itemsOf(d, f.Key)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (e *editor) withoutItem(d *document, key string, i int) (*document, error) {
	list := itemsOf(d, key)
	return e.checkItems(d, key, list.without(i), slices.Delete(list.values(), i, i+1))
}

func (e *editor) withItemReplaced(d *document, key string, i int, value string) (*document, error) {
	list := itemsOf(d, key)
	text := list.replaced(i, Field{Key: key, Value: value, IsText: true})
	return e.checkItems(d, key, text, slices.Replace(list.values(), i, i+1, value))
}

// checkItems parses a document's new text, and refuses unless a list has those values and all else is as it was.
func (e *editor) checkItems(d *document, key, text string, want []string) (*document, error) {
	after := e.parse(d.Path, text)
	changed := Field{Action: Set, Key: after.Fields.Get(key).Key}
	if !changesOnly(changed, d.Page, after.Page) || !slices.Equal(itemsOf(after, key).values(), want) {
		return nil, fieldError(d, key)
	}
	return after, nil
}

// spellItem writes an item in the quotes that a neighbour has.
func spellItem(item Field, neighbour string, toml, inBrackets bool) string {
	written := spellValue(item, neighbour, toml)
	if written == item.Value && (strings.HasPrefix(written, "[") || inBrackets && strings.ContainsAny(written, ",[]{}")) {
		return fields.Quote(item.Value)
	}
	return written
}
