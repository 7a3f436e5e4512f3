package edit

import (
	"reflect"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/dialect"
	"wikitool/internal/page/fields"
	"wikitool/internal/query/selection"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textfile"
)

// Disagreement is a field of which a merge has not taken the old page's value.
type Disagreement struct {
	Field string `json:"field"`
	// Kept is the value of the page that stays, or "" if it has none.
	Kept  string `json:"kept"`
	Other string `json:"other"`
}

// writtenFields returns the text of each top-level field with the comments that follow it, and what stands before the first.
func writtenFields(d *document) (opening string, written []string) {
	fm, isFenced := page.FindFrontmatter(d.Text)
	written = make([]string, len(d.Fields.Items))
	if !isFenced {
		return "", written
	}
	lines := textfile.NewLines(d.Text)
	end := fm.End
	for i, field := range slices.Backward(d.Fields.Items) {
		start := min(max(lines.Start(field.Line), fm.Start), end)
		written[i] = textfile.LF(d.Text[start:end])
		end = start
	}
	return textfile.LF(d.Text[fm.Start:end]), written
}

func hasComment(written string) bool {
	return strings.Contains(" "+strings.ReplaceAll(written, "\n", " "), " #")
}

// mergeFields returns the kept page with what it can take of the old one's fields, and a block with the rest of those as they were written.
func (m *merger) mergeFields() (merged *document, leftOver string, err error) {
	merged = m.kept
	leftOver, written := writtenFields(m.old)
	for i, field := range m.old.Fields.Items {
		var isWhole bool
		merged, isWhole = m.takeField(merged, field, written[i])
		if !isWhole {
			leftOver += written[i]
		}
	}
	m.noteVisibility()
	if gained := keysOnlyIn(merged.Page, m.kept.Page); len(gained) > 0 {
		m.res.note("%s gets these fields from %s: %s", m.kept.Path, m.old.Path, plain.List(gained, 30))
	}
	merged, err = m.addOldNames(merged)
	if isBlank(leftOver) {
		return merged, "", err
	}
	// AsciiDoc knows this kind of fence too.
	fence := "```"
	for strings.Contains(leftOver, fence) {
		fence += "`"
	}
	language := "yaml"
	if m.old.HasTOML {
		language = "toml"
	}
	return merged, "\n" + fence + language + "\n# Fields from before the merge\n" + strings.Trim(leftOver, "\n") + "\n" + fence + "\n", err
}

// takeField returns a page with one of the old page's fields, as far as it can have that. It reports whether nothing of the field is lost.
func (m *merger) takeField(d *document, field fields.Value, written string) (merged *document, isWhole bool) {
	own := d.Fields.Get(field.Key)
	isList := own.Kind == fields.List || field.Kind == fields.List || isTagField(field.Key) || isAliasField(field.Key)
	isEmpty := len(field.Scalars()) == 0
	var err error
	switch {
	case own.Key != "" && (isEmpty || reflect.DeepEqual(own.Data(), field.Data()) && !m.meansOtherFile(field)):
		return d, !hasComment(written)
	case field.Text != "" && (field.Text == m.old.Title || field.Text == m.old.DeclaredName()) && plain.Among(page.Fold(field.Key), "title name"):
		return d, !hasComment(written) // it becomes an alias
	case hasHeader(m.old.Page) && own.Key == "" && !isList:
		// It stays under the section's heading. In the header it would apply to the kept page's own text.
		return d, true
	case isOwnToPage(field):
		err = fieldError(d, field.Key)
	case own.Key == "" && written != "" && !m.old.HasTOML && !d.HasTOML && !hasHeader(d.Page):
		merged, err = m.withWrittenField(d, field.Key, written)
		if err == nil {
			return merged, true
		}
	case isEmpty:
		return d, false
	case isList:
		merged, err = m.withItemsOf(d, field)
	case own.Kind == fields.Null && field.Kind != fields.Map:
		merged, err = m.withField(d, Field{Action: Set, Key: field.Key, Value: field.Text, IsText: field.Kind == fields.String})
	default:
		err = fieldError(d, field.Key)
	}
	if err == nil {
		return merged, !hasComment(written) && !m.meansOtherFile(field)
	}
	if !isEmpty {
		m.moved.Disagreements = append(m.moved.Disagreements, Disagreement{Field: field.Key, Kept: selection.TextOf(own), Other: selection.TextOf(field)})
	}
	return d, false
}

// meansOtherFile reports whether a field has a reference that the kept page has too, and that leads elsewhere from there.
func (m *merger) meansOtherFile(field fields.Value) bool {
	values := strings.Join(field.Strings(), "\n")
	return slices.ContainsFunc(m.old.Refs, func(ref page.Ref) bool {
		isShared := slices.ContainsFunc(m.kept.Refs, func(other page.Ref) bool { return other.Has(page.InField) && keyOf(other) == keyOf(ref) })
		return ref.Has(page.InField) && isShared && strings.Contains(values, ref.Target) &&
			m.before.Resolve(m.old.Path, ref).File != m.before.Resolve(m.kept.Path, ref).File
	})
}

// withWrittenField adds a field to the YAML of a page, letter for letter.
func (e *editor) withWrittenField(d *document, key, written string) (*document, error) {
	written = strings.TrimRight(written, "\n") + "\n"
	fm, isFenced := page.FindFrontmatter(d.Text)
	if !isFenced {
		written = "---\n" + written + "---\n"
		fm.End = 0
	}
	after := e.parse(d.Path, d.Text[:fm.End]+strings.ReplaceAll(written, "\n", textfile.EOL(d.Text))+d.Text[fm.End:])
	if !changesOnly(Field{Action: Set, Key: key}, d.Page, after.Page) {
		return nil, fieldError(d, key)
	}
	return after, nil
}

// withItemsOf adds the items of one of the old page's fields.
func (m *merger) withItemsOf(d *document, field fields.Value) (*document, error) {
	if field.Kind == fields.Map {
		return nil, fieldError(d, field.Key)
	}
	for i, value := range itemsOf(m.old, field.Key).values() {
		item := Field{Action: Add, Key: field.Key, Value: value, IsText: field.Kind == fields.String}
		if field.Kind == fields.List {
			item.IsText = field.Items[i].Kind == fields.String
		}
		var err error
		d, err = m.withItems(d, item)
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}

// addOldNames makes the old page's names aliases.
func (m *merger) addOldNames(d *document) (*document, error) {
	key := "aliases"
	if d.Fields.Get(key).Key == "" && d.Fields.Get("alias").Key != "" {
		key = "alias"
	}
	names := m.old.Names()
	switch site := m.snapshot.Sites.Of(m.kept.Path); {
	case site == nil:
	case site.Dialect == "hugo":
		// To Hugo, an alias is a URL that redirects.
		names = strings.Fields(dialect.URLIn(m.old.Addresses))
	case site.Dialect == "mdbook" && d.Body == 0:
		// It would print the frontmatter as text.
		names = nil
	}
	for _, name := range names {
		isSame := func(own string) bool { return sameItem(own, name) }
		if slices.ContainsFunc(d.Names(), isSame) {
			continue
		}
		if hasHeader(d.Page) {
			name = strings.ReplaceAll(name, ",", "") // an attribute's list has no way to hold one
		}
		var err error
		d, err = m.withItems(d, Field{Action: Add, Key: key, Value: name, IsText: true})
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}
