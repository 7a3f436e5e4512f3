package edit

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/query/locate"
	"wikitool/internal/text/textfile"
)

// Field is a top-level field to set, or with Unset, to remove.
type Field struct {
	Key, Value string
	Unset      bool
}

// Fields changes a page's fields, and keeps comments, order and quoting.
func Fields(ctx context.Context, o Options, address, etag string, changes []Field) (*Result, error) {
	return withEditor(ctx, o, func(e *editor) (*Result, error) { return e.fields(ctx, address, etag, changes) })
}

func (e *editor) fields(ctx context.Context, address, etag string, changes []Field) (*Result, error) {
	number, section, err := locate.Page(ctx, e.snapshot, address)
	if err != nil {
		return nil, err
	}
	if section != "" {
		return nil, fault.Usage(fault.CodeUsage, "fields belong to the page, not to a section").Then("Leave #%s out.", section)
	}
	d, err := e.load(e.snapshot.Path(number))
	if err != nil {
		return nil, err
	}
	if d.Unreadable != "" {
		return nil, fault.Failed(fault.CodeFrontmatter, "%s: %s", d.Path, d.Unreadable).
			Then("Fix that first; `wikitool lint --fix` may do it.")
	}
	if err := checkEtag(etag, string(d.Path), documentOf(ctx, e.snapshot, number).Text); err != nil {
		return nil, err
	}
	text := d.Text
	before := d.Page
	for _, f := range changes {
		text = setField(text, before, f)
		after, _ := corpus.Parse(d.Path, []byte(text), e.snapshot.ParseOptions(d.Path))
		if !changesOnly(f, before, after) {
			return nil, fault.Failed(fault.CodeHarmfulEdit, "the field %q cannot be changed without touching others", f.Key).
				Then("Nothing was written. Edit the file itself.")
		}
		before = after
	}
	return e.checkAndSave(ctx, d, text, etag, func(*corpus.Snapshot) error { return nil })
}

// changesOnly reports whether a page has had that change to a field, and no other.
func changesOnly(f Field, before, after *page.Page) bool {
	isChangedField := func(v fields.Value) bool { return v.Key == f.Key }
	otherFields := func(p *page.Page) fields.Value {
		return fields.Value{Kind: fields.Map, Items: slices.DeleteFunc(slices.Clone(p.Fields.Items), isChangedField)}
	}
	isSet := slices.ContainsFunc(after.Fields.Items, isChangedField)
	if after.Unreadable != "" || isSet == f.Unset {
		return false
	}
	return len(after.Sections) == len(before.Sections) && reflect.DeepEqual(otherFields(before).Data(), otherFields(after).Data())
}

// setField returns text, which is p's, with one field changed.
func setField(text string, p *page.Page, f Field) string {
	lines := textfile.NewLines(text)
	eol := textfile.EOL(text)
	fm, fenced := page.FindFrontmatter(text)
	header := !fenced && page.SyntaxOf(p.Path) == page.AsciiDoc
	i := slices.IndexFunc(p.Fields.Items, func(v fields.Value) bool { return v.Key == f.Key })
	if i < 0 {
		if f.Unset {
			return text
		}
		return addField(text, p, f, lines)
	}
	old := p.Fields.Items[i]
	first := lines.Text(old.Line)
	last := old.Line
	// The value goes on through deeper lines and list items, and through the blank lines among them.
	for n := last + 1; lines.Start(n) < len(text) && (header || lines.Start(n) < fm.End); n++ {
		line := lines.Text(n)
		goesOn := line == "" || strings.ContainsAny(line[:1], " \t-]#")
		if header {
			goesOn = strings.HasSuffix(lines.Text(n-1), ` \`)
		}
		if !goesOn {
			break
		}
		if trimmed := strings.TrimSpace(line); trimmed != "" && trimmed[0] != '#' {
			last = n
		}
	}
	edit := page.Edit{Start: lines.Start(old.Line), End: lines.Start(last + 1)}
	switch {
	case f.Unset:
	case header:
		edit.Text = strings.TrimSpace(":"+f.Key+": "+f.Value) + eol
	default:
		separator := ":"
		if fm.TOML {
			separator = "="
		}
		at := max(strings.Index(first, f.Key), 0) + len(f.Key)
		at = min(at+strings.Index(first[min(at, len(first)):], separator)+1, len(first))
		written, comment := splitComment(first[at:])
		gap := written[:len(written)-len(strings.TrimLeft(written, " \t"))]
		if gap == "" && !fm.TOML {
			gap = " "
		}
		edit.Text = first[:at] + gap + spellValue(f.Value, strings.TrimSpace(written), fm.TOML) + comment + eol
	}
	return page.Apply(text, []page.Edit{edit})
}

func addField(text string, p *page.Page, f Field, lines *textfile.Lines) string {
	fm, fenced := page.FindFrontmatter(text)
	eol := textfile.EOL(text)
	at := fm.End
	line := fields.Scalar(f.Key) + ": " + spellValue(f.Value, "", false) + eol
	switch {
	case fenced && fm.TOML:
		// After a table's header, the key would belong to that table.
		if table := strings.Index("\n"+text[fm.Start:fm.End], "\n["); table >= 0 {
			at = fm.Start + table
		}
		line = f.Key + " = " + spellValue(f.Value, "", true) + eol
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
func spellValue(value, old string, toml bool) string {
	parsed, err := fields.ParseYAML("k: "+value, 1)
	if toml {
		parsed, err = fields.ParseTOML("k = "+value, 1)
	}
	got := parsed.Get("k")
	valid := err == nil && len(parsed.Items) == 1 && !strings.Contains(value, "\n")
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
