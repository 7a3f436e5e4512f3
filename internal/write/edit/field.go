package edit

import (
	"reflect"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// FieldAction is what is done to a field. Each is named as its flag is.
type FieldAction string

// The actions.
const (
	Set   FieldAction = "set"
	Unset FieldAction = "unset"
	// Add and Remove are for the items of a list.
	Add    FieldAction = "add"
	Remove FieldAction = "remove"
)

// Field is a change to a top-level field.
type Field struct {
	Action     FieldAction
	Key, Value string
	// IsText keeps a value text that would otherwise be a number, a boolean or a list.
	IsText bool
}

// ParseFields reads the values of a flag. Each is KEY=VALUE or, to unset it, KEY.
func ParseFields(action FieldAction, typed []string) ([]Field, error) {
	var changes []Field
	for _, text := range typed {
		f, err := parseField(action, text)
		if err != nil {
			return nil, err
		}
		changes = append(changes, f)
	}
	return changes, nil
}

func parseField(action FieldAction, text string) (Field, error) {
	key, value, hasValue := strings.Cut(text, "=")
	if action == Unset {
		return Field{Action: action, Key: text}, nil
	}
	key = strings.TrimSpace(key)
	if !hasValue || key == "" {
		return Field{}, fault.Usage(fault.CodeUsage, "--%s needs KEY=VALUE, not %q", action, text).Then("Write it as in --%s tags=hardy.", action)
	}
	for sign, meant := range map[string]FieldAction{"+": Add, "-": Remove} {
		// A key such as "c++" is a name.
		if name, isOperator := strings.CutSuffix(key, sign); isOperator && !strings.HasSuffix(name, sign) {
			return Field{}, fault.Usage(fault.CodeUsage, "there is no operator %s=", sign).
				Then("Write %s.", plain.Shell("--"+string(meant), strings.TrimSpace(name)+"="+value))
		}
	}
	return Field{Action: action, Key: key, Value: value}, nil
}

func (c *changeSet) changeFields(file relpath.Wiki, changes []Field) error {
	if len(changes) == 0 {
		return nil
	}
	d, err := c.open(file)
	if err != nil {
		return err
	}
	if err := checkFrontmatter(d); err != nil {
		return err
	}
	for _, f := range changes {
		if top, _, isDotted := strings.Cut(f.Key, "."); isDotted && d.Fields.Get(f.Key).Key == "" && d.Fields.Get(top).Kind == fields.Map {
			return fault.Usage(fault.CodeUsage, "%s is inside the field %s of %s, and only top-level fields can be changed", f.Key, top, file).
				Then("Nothing was written. Edit the file itself.")
		}
		d, err = c.withField(d, f)
		if err != nil {
			return err
		}
		isItem := func(tag string) bool { return sameItem(tag, f.Value) }
		if f.Action == Remove && f.Key == "tags" && slices.ContainsFunc(d.Tags, isItem) {
			c.res.note("%s still has the tag %s, outside the field tags", file, f.Value)
		}
	}
	return c.setUnlessProtected(file, d.Text)
}

func checkFrontmatter(d *document) error {
	switch {
	case page.SyntaxOf(d.Path) == page.NoSyntax:
		return fault.Usage(fault.CodeUsage, "%s is of a kind that has no fields", d.Path).Then("Leave the fields out.")
	case d.Unreadable != "":
		return fault.Failed(fault.CodeFrontmatter, "%s: %s", d.Path, d.Unreadable).Then("Fix that first; `wikitool lint --fix` may do it.")
	}
	return nil
}

// withField returns a document with one change to a field.
func (e *editor) withField(d *document, f Field) (*document, error) {
	if f.Action == Add || f.Action == Remove {
		return e.withItems(d, f)
	}
	after := e.parse(d.Path, setField(d.Text, d.Page, f))
	if !changesOnly(f, d.Page, after.Page) {
		return nil, fieldError(d, f.Key)
	}
	return after, nil
}

func fieldError(d *document, key string) error {
	return fault.Failed(fault.CodeHarmfulEdit, "the field %q of %s cannot be changed without touching others", key, d.Path).
		Then("Nothing was written. Edit the file itself.")
}

// changesOnly reports whether a page has had that change to a field, and no other.
func changesOnly(f Field, before, after *page.Page) bool {
	isChangedField := func(v fields.Value) bool { return v.Key == f.Key }
	otherFields := func(p *page.Page) fields.Value {
		return fields.Value{Kind: fields.Map, Items: slices.DeleteFunc(slices.Clone(p.Fields.Items), isChangedField)}
	}
	isSet := slices.ContainsFunc(after.Fields.Items, isChangedField)
	if after.Unreadable != "" || isSet == (f.Action == Unset) {
		return false
	}
	return len(after.Sections) == len(before.Sections) && reflect.DeepEqual(otherFields(before).Data(), otherFields(after).Data())
}

// hasHeader reports whether a page's fields are AsciiDoc's attributes, and not frontmatter.
func hasHeader(p *page.Page) bool { return p.Body == 0 && page.SyntaxOf(p.Path) == page.AsciiDoc }

// lastLineOf returns the last line of a top-level field of p, which has that text.
func lastLineOf(text string, lines *textfile.Lines, p *page.Page, field fields.Value) int {
	fm, _ := page.FindFrontmatter(text)
	last := field.Line
	// The value goes on through deeper lines and list items, and through the blank lines among them.
	for n := last + 1; lines.Start(n) < len(text) && (hasHeader(p) || lines.Start(n) < fm.End); n++ {
		line := lines.Text(n)
		goesOn := line == "" || strings.ContainsAny(line[:1], " \t-]#")
		if hasHeader(p) {
			goesOn = strings.HasSuffix(lines.Text(n-1), ` \`)
		}
		if !goesOn {
			break
		}
		if trimmed := strings.TrimSpace(line); trimmed != "" && trimmed[0] != '#' {
			last = n
		}
	}
	return last
}

// setField returns text, which is p's, with one field set or unset.
func setField(text string, p *page.Page, f Field) string {
	lines := textfile.NewLines(text)
	eol := textfile.EOL(text)
	i := slices.IndexFunc(p.Fields.Items, func(v fields.Value) bool { return v.Key == f.Key })
	if i < 0 {
		if f.Action == Unset {
			return text
		}
		return addField(text, p, f, lines)
	}
	old := p.Fields.Items[i]
	first := lines.Text(old.Line)
	edit := page.Edit{Start: lines.Start(old.Line), End: lines.Start(lastLineOf(text, lines, p, old) + 1)}
	switch {
	case f.Action == Unset:
	case hasHeader(p):
		edit.Text = strings.TrimSpace(":"+f.Key+": "+f.Value) + eol
	default:
		separator := ":"
		if p.HasTOML {
			separator = "="
		}
		at := max(strings.Index(first, f.Key), 0) + len(f.Key)
		at = min(at+strings.Index(first[min(at, len(first)):], separator)+1, len(first))
		written, comment := splitComment(first[at:])
		gap := written[:len(written)-len(strings.TrimLeft(written, " \t"))]
		if gap == "" && !p.HasTOML {
			gap = " "
		}
		edit.Text = first[:at] + gap + spellValue(f, strings.TrimSpace(written), p.HasTOML) + comment + eol
	}
	return page.Apply(text, []page.Edit{edit})
}

func addField(text string, p *page.Page, f Field, lines *textfile.Lines) string {
	fm, fenced := page.FindFrontmatter(text)
	eol := textfile.EOL(text)
	at := fm.End
	line := fields.Scalar(f.Key) + ": " + spellValue(f, "", false) + eol
	switch {
	case fenced && fm.TOML:
		// After a table's header, the key would belong to that table.
		if table := strings.Index("\n"+text[fm.Start:fm.End], "\n["); table >= 0 {
			at = fm.Start + table
		}
		line = f.Key + " = " + spellValue(f, "", true) + eol
	case fenced:
	case page.SyntaxOf(p.Path) != page.AsciiDoc:
		at = 0
		line = "---" + eol + line + "---" + eol
	default:
		at = 0
		line = strings.TrimSpace(":"+f.Key+": "+f.Value) + eol
		if len(p.Sections) > 0 && p.Sections[0].Level == 0 {
			n := p.Sections[0].Line
			for lines.Start(n) < len(text) && strings.TrimSpace(lines.Text(n)) != "" {
				n++
			}
			at = lines.Start(n)
			if text[at-1] != '\n' {
				line = eol + line
			}
		}
	}
	return text[:at] + line + text[at:]
}

// splitComment divides what follows a key into its value and its comment, with the space before that.
func splitComment(rest string) (value, comment string) {
	for at := 0; at < len(rest); at++ {
		if rest[at] != '#' || at == 0 || rest[at-1] != ' ' {
			continue
		}
		value := strings.TrimRight(rest[:at], " ")
		if _, err := fields.ParseYAML("k: "+value, 1); err == nil {
			return value, rest[len(value):]
		}
	}
	return rest, ""
}

// spellValue writes a value in the quotes that the old one had. Otherwise a
// number, a boolean or a [list] stays one, and text is quoted where it must be.
func spellValue(f Field, old string, toml bool) string {
	value := f.Value
	parsed, err := fields.ParseYAML("k: "+value, 1)
	if toml {
		parsed, err = fields.ParseTOML("k = "+value, 1)
	}
	got := parsed.Get("k")
	valid := err == nil && len(parsed.Items) == 1 && !strings.Contains(value, "\n") && (!f.IsText || got.Kind == fields.String)
	switch {
	case valid && got.Kind == fields.List && strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]"):
		return value
	case strings.HasPrefix(old, "'") && !strings.Contains(value, "\n") && !toml:
		return "'" + strings.ReplaceAll(value, "'", "''") + "'"
	case strings.HasPrefix(old, `"`):
	case valid && got.Text == value && value != "" && !strings.HasPrefix(value, "["):
		return value
	}
	return fields.Quote(value)
}
