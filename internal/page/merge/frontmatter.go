package merge

import (
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/text/textdiff"
)

// field is a key of the frontmatter with its value, and the comments above it. The zero field is absent.
type field struct {
	text  string
	line  int
	value fields.Value
}

// frontmatter is a page's block of fields, cut up.
type frontmatter struct {
	// opening and closing have the fences.
	opening, closing string
	isTOML           bool
	keys             []string
	fields           map[string]field
}

// cutFrontmatter returns an empty frontmatter for a page that has none,
// and nil if it does not parse, or if its fields do not each have lines of their own.
func cutFrontmatter(d *document) *frontmatter {
	found, ok := page.FindFrontmatter(d.text)
	if !ok || d.Body != found.Body {
		return &frontmatter{}
	}
	fm := &frontmatter{closing: d.text[found.End:found.Body], isTOML: found.TOML, fields: map[string]field{}}
	block := plainLines(d.text[found.Start:found.End], found.Line)
	parsed, err := fm.parse(block.text())
	if err != nil {
		return nil
	}
	// From the last field to the first, each takes the lines from its own on.
	for _, value := range slices.Backward(parsed.Items) {
		start := value.Line - 1
		if start < 0 || start >= len(block) {
			return nil
		}
		for start > 0 && strings.HasPrefix(block[start-1].text, "#") {
			start--
		}
		fm.keys = append(fm.keys, value.Key)
		fm.fields[value.Key] = field{text: block[start:].text(), line: block[start].number, value: value}
		block = block[:start]
	}
	slices.Reverse(fm.keys)
	fm.opening = d.text[:found.Start] + block.text()
	return fm
}

func (fm *frontmatter) parse(text string) (fields.Value, *fields.Error) {
	if fm.isTOML {
		return fields.ParseTOML(text, 1)
	}
	return fields.ParseYAML(text, 1)
}

// mergeFrontmatter merges the pages' fields by key. It reports false if their frontmatter does not allow that.
func mergeFrontmatter(docs Sides[*document]) (pieces, bool) {
	whole := each(docs, func(d *document) string { return d.text[:d.Body] })
	if text, onlyOneChanged := pick(whole); onlyOneChanged && text != "" {
		return pieces{{text: text}}, true
	}
	v := each(docs, cutFrontmatter)
	if v.Base == nil || v.Mine == nil || v.Theirs == nil || v.Mine.opening == "" || v.Theirs.opening == "" {
		return nil, false
	}
	opening, sameOpening := pick(each(v, func(fm *frontmatter) string { return fm.opening }))
	closing, _ := pick(each(v, func(fm *frontmatter) string { return fm.closing }))
	if !sameOpening || v.Mine.isTOML != v.Theirs.isTOML {
		return nil, false
	}
	var merged pieces
	var keys []string
	for _, key := range mergeOrder(each(v, func(fm *frontmatter) []string { return fm.keys })) {
		p := v.Mine.mergeField(each(v, func(fm *frontmatter) field { return fm.fields[key] }))
		merged = append(merged, p)
		if (pieces{p}).text(KeepMine) != "" {
			keys = append(keys, key)
		}
	}
	// A key that lands after a table in TOML would become a part of that table.
	parsed, err := v.Mine.parse(merged.text(KeepMine))
	if err != nil || !slices.EqualFunc(parsed.Items, keys, func(v fields.Value, key string) bool { return v.Key == key }) {
		return nil, false
	}
	return slices.Concat(pieces{{text: opening}}, merged, pieces{{text: closing}}), true
}

func (fm *frontmatter) mergeField(v Sides[field]) piece {
	texts := each(v, func(f field) string { return f.text })
	if text, ok := pick(texts); ok {
		return piece{text: text}
	}
	if texts.Mine == "" || texts.Theirs == "" {
		return piece{place: &Place{Sides: texts, Line: max(v.Mine.line, v.Base.line)}, text: texts.Mine + texts.Theirs}
	}
	if text, ok := fm.mergeByItem(v); ok {
		return piece{text: text}
	}
	if text, ok := fm.mergeByLine(v); ok {
		return piece{text: text}
	}
	// A key has one value, so keeping both makes a comment of theirs.
	var both strings.Builder
	for line := range strings.Lines(texts.Theirs) {
		both.WriteString("# " + line)
	}
	return piece{place: &Place{Sides: texts, Line: v.Mine.line}, text: both.String() + texts.Mine}
}

// mergeByItem merges a field that is a list on both sides.
func (fm *frontmatter) mergeByItem(v Sides[field]) (string, bool) {
	merged, ok := mergeLists(each(v, listOf))
	if !ok {
		return "", false
	}
	// An item that needs no quotes in one layout may need them in another.
	text := merged.text()
	parsed, err := fm.parse(text)
	if err != nil || len(parsed.Items) != 1 {
		return "", false
	}
	items, _ := itemsOf(parsed.Items[0])
	return text, slices.Equal(items, merged.items)
}

// mergeByLine merges a field that has fields of its own, or that is a sentence.
func (fm *frontmatter) mergeByLine(v Sides[field]) (string, bool) {
	merged := mergeLines(each(v, func(f field) lines { return plainLines(f.text, f.line) }))
	text := merged.text("")
	_, err := fm.parse(text)
	return text, v.Base.text != "" && !merged.hasConflict() && err == nil
}

// mergeOrder returns every name that either side has, once. The order is that of the side
// which has changed it, and a name that the other has added follows the same name as it does there.
func mergeOrder(v Sides[[]string]) []string {
	leading := v.Theirs
	other := v.Mine
	inBase := setOf(v.Base)
	oldOnes := slices.DeleteFunc(slices.Clone(v.Mine), func(name string) bool { return !inBase[name] })
	if !textdiff.Keeps(oldOnes, v.Base) {
		leading, other = other, leading
	}
	inLeading := setOf(leading)
	inOther := setOf(other)
	// waiting has the other side's own names, by the shared name that they follow. The start is "".
	waiting := map[string][]string{}
	previous := ""
	for _, name := range other {
		if inLeading[name] {
			previous = name
		} else {
			waiting[previous] = append(waiting[previous], name)
		}
	}
	var merged []string
	previous = ""
	for _, name := range leading {
		if inOther[name] {
			merged = append(merged, waiting[previous]...)
			previous = name
		}
		merged = append(merged, name)
	}
	return append(merged, waiting[previous]...)
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
