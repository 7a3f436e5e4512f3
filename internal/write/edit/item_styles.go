package edit

import (
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/text/textfile"
)

// These are the three ways in which a list is written, each an itemList.

// blockList has each item on a line of its own, after a dash.
type blockList struct {
	*document
	lines *textfile.Lines
	field fields.Value
}

func (l *blockList) values() []string { return valuesOf(l.field) }

// line divides the first line of item i.
func (l *blockList) line(i int) (dash, value, comment string) {
	line := l.lines.Text(l.field.Items[i].Line)
	rest := strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(line, " "), "-"), " ")
	value, comment = splitComment(rest)
	return line[:len(line)-len(rest)], value, comment
}

// place returns the lines of item i, without the comments that stand before the next.
func (l *blockList) place(i int) page.Edit {
	first := l.field.Items[i].Line
	last := lastLineOf(l.Text, l.lines, l.Page, l.field)
	if i+1 < len(l.field.Items) {
		last = l.field.Items[i+1].Line - 1
	}
	for last > first && (isBlank(l.lines.Text(last)) || strings.HasPrefix(strings.TrimSpace(l.lines.Text(last)), "#")) {
		last--
	}
	return page.Edit{Start: l.lines.Start(first), End: l.lines.Start(last + 1)}
}

func (l *blockList) with(item Field) string {
	last := len(l.field.Items) - 1
	dash, value, _ := l.line(last)
	at := l.place(last).End
	return l.Text[:at] + strings.TrimRight(dash, " ") + " " + spellItem(item, value, false, false) + textfile.EOL(l.Text) + l.Text[at:]
}

// without keeps the item's comment, on a line of its own.
func (l *blockList) without(i int) string {
	edits := []page.Edit{l.place(i)}
	if dash, _, comment := l.line(i); comment != "" {
		edits[0].Text = dash[:strings.IndexByte(dash+"-", '-')] + strings.TrimSpace(comment) + textfile.EOL(l.Text)
	}
	if len(l.field.Items) == 1 {
		key := l.lines.Text(l.field.Line)
		afterKey := min(max(strings.Index(key, l.field.Key), 0)+len(l.field.Key), len(key))
		at := l.lines.Start(l.field.Line) + afterKey + strings.IndexByte(key[afterKey:], ':') + 1
		edits = append(edits, page.Edit{Start: at, End: at, Text: " []"})
	}
	return page.Apply(l.Text, edits)
}

func (l *blockList) replaced(i int, item Field) string {
	dash, value, comment := l.line(i)
	edit := l.place(i)
	edit.Text = dash + spellItem(item, value, false, false) + comment + textfile.EOL(l.Text)
	return page.Apply(l.Text, []page.Edit{edit})
}

// flowList stands between brackets, in YAML or TOML, on one line or several.
type flowList struct {
	*document
	lines *textfile.Lines
	field fields.Value
	items []page.Range
	// start is the offset just past the opening bracket.
	start int
}

func newFlowList(d *document, lines *textfile.Lines, field fields.Value) (list *flowList, isInBrackets bool) {
	key := lines.Start(field.Line) + max(strings.Index(lines.Text(field.Line), field.Key), 0) + len(field.Key)
	rest := strings.TrimLeft(d.Text[min(key, d.Body):d.Body], "\"':= \t\r\n")
	if !strings.HasPrefix(rest, "[") {
		return nil, false
	}
	list = &flowList{document: d, lines: lines, field: field, start: d.Body - len(rest) + 1}
	list.findItems()
	return list, len(list.items) == len(field.Items)
}

func (l *flowList) findItems() {
	depth := 0
	startsItem := true
	for at := l.start; at < l.Body; at++ {
		c := l.Text[at]
		end := at + 1
		switch {
		case strings.IndexByte(" \t\r\n", c) >= 0:
			continue
		case c == '#' && (l.HasTOML || isBlank(l.Text[at-1:at])):
			at = l.lines.Start(l.lines.Line(at)+1) - 1
			continue
		case c == ']' && depth == 0:
			return
		case c == ',' && depth == 0:
			startsItem = true
			continue
		case c == '[', c == '{':
			depth++
		case c == ']', c == '}':
			depth--
		case (c == '"' || c == '\'') && (startsItem || depth > 0 || l.Text[at-1] == c):
			end = endOfQuote(l.Text[:l.Body], at)
		}
		if startsItem {
			l.items = append(l.items, page.Range{Start: at})
		}
		startsItem = false
		l.items[len(l.items)-1].End = end
		at = end - 1
	}
}

// endOfQuote returns the offset just past the string that opens at start.
func endOfQuote(text string, start int) int {
	for at := start + 1; at < len(text); at++ {
		if text[at] == text[start] {
			return at + 1
		}
		if text[at] == '\\' && text[start] == '"' {
			at++
		}
	}
	return len(text)
}

func (l *flowList) values() []string { return valuesOf(l.field) }

func (l *flowList) spell(item Field, like page.Range) string {
	return spellItem(item, l.Text[like.Start:like.End], l.HasTOML, true)
}

// ownLine returns the line of an item, if that has no other, and no bracket of the list.
func (l *flowList) ownLine(item page.Range) (line page.Range, hasOne bool) {
	n := l.lines.Line(item.Start)
	line = page.Range{Start: l.lines.Start(n), End: l.lines.Start(n + 1)}
	if item.End > line.End {
		return line, false
	}
	after := strings.TrimLeft(l.Text[item.End:line.End], ", \t\r\n")
	return line, isBlank(l.Text[line.Start:item.Start]) && (after == "" || after[0] == '#')
}

func (l *flowList) with(item Field) string {
	if len(l.items) == 0 {
		return l.Text[:l.start] + l.spell(item, page.Range{}) + l.Text[l.start:]
	}
	last := l.items[len(l.items)-1]
	written := l.spell(item, last)
	line, hasOwn := l.ownLine(last)
	if !hasOwn {
		return l.Text[:last.End] + ", " + written + l.Text[last.End:]
	}
	comma := page.Edit{Start: last.End, End: last.End, Text: ","}
	if strings.HasPrefix(strings.TrimLeft(l.Text[last.End:], " \t"), ",") {
		comma.Text = ""
		written += ","
	}
	added := page.Edit{Start: line.End, End: line.End, Text: l.Text[line.Start:last.Start] + written + textfile.EOL(l.Text)}
	return page.Apply(l.Text, []page.Edit{comma, added})
}

func (l *flowList) without(i int) string {
	gone := l.items[i]
	rest := strings.TrimLeft(l.Text[gone.End:], " \t")
	before := strings.TrimRight(l.Text[:gone.Start], " \t")
	if line, hasOwn := l.ownLine(gone); hasOwn && !strings.Contains(l.Text[gone.End:line.End], "#") {
		gone = line
	} else if strings.HasPrefix(rest, ",") {
		gone.End = len(l.Text) - len(strings.TrimLeft(rest[1:], " \t"))
	} else if strings.HasSuffix(before, ",") {
		gone.Start = len(before) - 1
	}
	return l.Text[:gone.Start] + l.Text[gone.End:]
}

func (l *flowList) replaced(i int, item Field) string {
	return l.Text[:l.items[i].Start] + l.spell(item, l.items[i]) + l.Text[l.items[i].End:]
}

// textList is a field that is missing or has one value. For tags, aliases and AsciiDoc, that may be several with a sign between.
type textList struct {
	*document
	field fields.Value
	items []string
	// separator is "" if the value is one item.
	separator string
}

func newTextList(d *document, field fields.Value) *textList {
	l := &textList{document: d, field: field}
	hasCommas := strings.Contains(field.Text, ",") && (isTagField(field.Key) || isAliasField(field.Key))
	switch {
	case hasCommas, hasHeader(d.Page):
		l.separator = ", "
		for item := range strings.SplitSeq(field.Text, ",") {
			l.items = append(l.items, strings.TrimSpace(item))
		}
	case isTagField(field.Key) && strings.Contains(field.Text, " "):
		l.separator = " "
		l.items = strings.Fields(field.Text)
	default:
		l.items = []string{field.Text}
	}
	l.items = slices.DeleteFunc(l.items, isBlank)
	return l
}

func (l *textList) values() []string { return slices.Clone(l.items) }

func (l *textList) with(item Field) string { return l.replaced(len(l.items), item) }

func (l *textList) without(i int) string { return l.written(slices.Delete(l.fields(), i, i+1)) }

func (l *textList) replaced(i int, item Field) string {
	return l.written(slices.Replace(l.fields(), i, min(i+1, len(l.items)), item))
}

func (l *textList) fields() []Field {
	var items []Field
	for _, value := range l.items {
		items = append(items, Field{Value: value, IsText: l.field.Kind == fields.String})
	}
	return items
}

// written keeps the field one value if the items would read back from that, and else makes it a list.
func (l *textList) written(items []Field) string {
	var values, spelled []string
	for _, item := range items {
		values = append(values, item.Value)
		spelled = append(spelled, spellItem(item, "", l.HasTOML, true))
	}
	joined := fields.Value{Kind: fields.String, Key: l.field.Key, Text: strings.Join(values, l.separator)}
	readsBack := len(l.items) > 0 && len(values) > 0 && slices.Equal(newTextList(l.document, joined).items, values)
	if readsBack || hasHeader(l.Page) {
		return setField(l.Text, l.Page, Field{Key: l.field.Key, Value: joined.Text, IsText: true})
	}
	return setField(l.Text, l.Page, Field{Key: l.field.Key, Value: "[" + strings.Join(spelled, ", ") + "]"})
}
