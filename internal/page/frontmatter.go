package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/page/fields"
	"wikitool/internal/text/textfile"
)

// Frontmatter locates the block of fields that opens a page.
type Frontmatter struct {
	// Start and End enclose the fields, without the fences. Body follows the closing fence.
	Start, End, Body int
	// Line is that of Start.
	Line int
	TOML bool
}

// FindFrontmatter reports whether text opens with frontmatter, and where.
func FindFrontmatter(text string) (Frontmatter, bool) {
	var fm Frontmatter
	fence := ""
	offset := 0
	n := 0
	for line := range strings.Lines(text) {
		trimmed := strings.TrimRight(line, " \t\r\n")
		n++
		switch {
		case fence == "" && trimmed == "":
		case fence == "" && (trimmed == "---" || trimmed == "+++"):
			fence = trimmed
			fm = Frontmatter{Start: offset + len(line), Line: n + 1, TOML: trimmed == "+++"}
		case fence == "":
			return fm, false
		case trimmed == fence || trimmed == "..." && !fm.TOML:
			fm.End = offset
			fm.Body = offset + len(line)
			if !fm.TOML && !looksLikeFields(text[fm.Start:fm.End]) {
				return Frontmatter{}, false
			}
			return fm, true
		}
		offset += len(line)
	}
	return fm, false
}

// looksLikeFields tells frontmatter from prose between two horizontal rules.
func looksLikeFields(block string) bool {
	for line := range strings.Lines(block) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		key, _, found := strings.Cut(line, ":")
		if found && strings.Count(key, " ") < 4 || strings.ContainsAny(line[:1], "{[<") {
			return true
		}
		// One bad first line does not make prose, unless a blank line sets it off as Markdown would.
		return !strings.Contains(textfile.LF("\n"+block), "\n\n") && strings.Contains(block, ": ")
	}
	return !strings.Contains(textfile.LF(block), "\n\n") || !strings.Contains(block, "#")
}

// ReadFrontmatter fills in the fields of p, and what follows from them.
func (p *Page) ReadFrontmatter(text string, lines *textfile.Lines, opts Options) {
	fm, ok := FindFrontmatter(text)
	if !ok {
		return
	}
	p.Body = fm.Body
	p.HasTOML = fm.TOML
	block := text[fm.Start:fm.End]
	parse := fields.ParseYAML
	language := "YAML"
	if fm.TOML {
		parse = fields.ParseTOML
		language = "TOML"
	}
	var err *fields.Error
	p.Fields, err = parse(block, fm.Line)
	if err != nil {
		problem := Problem{Rule: "frontmatter", Line: err.Line, Column: err.Column}
		problem.Message = fmt.Sprintf("the frontmatter is not valid %s: %s", language, err.Message)
		if repaired, ok := fields.RepairYAML(block); ok && !fm.TOML {
			// What the writer meant is clear, so the fields and their links still count.
			p.Fields, _ = parse(repaired, fm.Line)
			problem.Line, problem.Message = describeRepair(block, repaired, fm.Line)
			// Quotes around a placeholder change what a template makes, or stop it from running.
			if !p.IsTemplate && !changesPlaceholder(block, repaired) {
				problem.Fix = Edit{Start: fm.Start, End: fm.End, Text: repaired}
			}
			if problem.Line != err.Line {
				problem.Column = 1
			}
		}
		if !p.IsTemplate || !HasPlaceholder(block) {
			p.Problems = append(p.Problems, problem)
			p.Unreadable = fmt.Sprintf("line %d: %s", problem.Line, problem.Message)
		}
	}
	if strings.Contains(block, SilenceWord) {
		for n, line := range strings.Split(block, "\n") {
			if hash := strings.LastIndexByte(line, '#'); hash >= 0 {
				p.AddSilence(line[hash+1:], fm.Line+n, strings.TrimSpace(line[:hash]) == "")
			}
		}
	}
	p.ApplyFields()
	p.fieldRefs(text[:fm.End], lines, opts)
}

// templateVariable matches the bare placeholders of snippets and scripts, such as $TITLE and %DATE%.
var templateVariable = NewPattern("", `[$%][A-Z][A-Z_]{2,}`)

// changesPlaceholder reports whether a repair, which keeps the number of each line, alters one that has a placeholder.
func changesPlaceholder(block, repaired string) bool {
	after := strings.Split(repaired, "\n")
	for i, line := range strings.Split(block, "\n") {
		_, hasVariable := templateVariable.First(line)
		if line != after[i] && (HasPlaceholder(line) || hasVariable) {
			return true
		}
	}
	return false
}

func describeRepair(block, repaired string, firstLine int) (line int, message string) {
	before := strings.Split(block, "\n")
	after := strings.Split(repaired, "\n")
	i := 0
	for before[i] == after[i] {
		i++
	}
	return firstLine + i, "the frontmatter is not valid YAML: a value needs quotes; write " + strings.TrimSpace(after[i])
}

func oneLine(v fields.Value) string { return strings.Join(strings.Fields(v.Text), " ") }

// ApplyFields takes the title, type, summary, aliases and tags from p.Fields.
func (p *Page) ApplyFields() {
	p.Title = oneLine(p.Fields.Get("title"))
	p.Summary = oneLine(p.Fields.Get("summary", "description"))
	if types := p.Fields.Get("type"); types.Kind != fields.Map && len(types.Strings()) > 0 {
		p.Type = strings.Trim(types.Strings()[0], "[] ")
	}
	aliases := p.Fields.Get("aliases", "alias")
	names := aliases.Strings()
	if aliases.Kind == fields.String {
		names = strings.Split(aliases.Text, ",")
	}
	for _, name := range names {
		name = strings.TrimSpace(name)
		if name != "" {
			p.Aliases = append(p.Aliases, name)
		}
	}
	tags := p.Fields.Get("tags", "tag", "keywords")
	for _, text := range tags.Strings() {
		spaced := tags.Kind != fields.List && !strings.Contains(text, ",")
		p.Tags = append(p.Tags, strings.FieldsFunc(text, func(r rune) bool { return r == ',' || spaced && r == ' ' })...)
	}
}

// Finish fills in what every syntax derives in the same way.
func (p *Page) Finish(text string, lines *textfile.Lines) {
	p.Size = len(text)
	p.Lines = lines.Count()
	for range strings.FieldsSeq(text[p.Body:]) {
		p.Words++
	}
	if p.IsTemplate && HasPlaceholder(p.Title) {
		p.Title = ""
	}
	if p.Title == "" && len(p.Sections) > 0 && p.Sections[0].Level <= 1 && !HasPlaceholder(p.Sections[0].Title) {
		p.Title = p.Sections[0].Title
	}
	p.Title = cmp.Or(p.Title, p.DeclaredName(), Name(p.Path))
	p.readStatus(text, lines)
	seen := map[string]bool{"": true}
	tags := p.Tags[:0]
	for _, tag := range p.Tags {
		tag = strings.TrimPrefix(strings.TrimSpace(tag), "#")
		if !seen[tag] {
			seen[tag] = true
			tags = append(tags, tag)
		}
	}
	p.Tags = tags
	p.Refs = slices.DeleteFunc(p.Refs, func(r Ref) bool { return HasPlaceholder(r.Target) || HasPlaceholder(r.Fragment) })
}

// fieldRefs records values that are wikilinks, and the entries of "sources".
func (p *Page) fieldRefs(head string, lines *textfile.Lines, opts Options) {
	cursor := 0
	add := func(ref Ref, written string, line int) {
		from := min(max(cursor, lines.Start(line)), len(head))
		at := strings.Index(head[from:], written)
		if at < 0 {
			at = 0
			ref.Start = 0
			ref.End = 0
			from = lines.Start(line)
		} else {
			cursor = from + at + len(written)
		}
		ref.Start = ref.Start + from + at
		ref.End = ref.End + from + at
		ref.Flags = ref.Flags | InField
		ref.Line, ref.Column = lines.Position(from + at)
		p.Refs = append(p.Refs, ref)
	}
	for _, field := range p.Fields.Items {
		cites := strings.EqualFold(field.Key, "sources") || strings.EqualFold(field.Key, "source")
		for _, v := range field.Scalars() {
			links := fields.Wikilinks(v.Text)
			for _, link := range links {
				if ref, ok := ParseWikilink(link, opts); ok {
					add(ref, link, v.Line)
				}
			}
			isPlace := slices.Contains([]string{"", field.Key, "resource", "path", "file"}, v.Key)
			isPlainText := len(links) == 0 && v.Kind == fields.String && v.Text != ""
			if cites && isPlace && isPlainText && !IsExternal(v.Text) {
				target, fragment, _ := strings.Cut(v.Text, "#")
				add(Ref{Kind: Source, Target: target, Fragment: fragment, End: len(v.Text)}, v.Text, v.Line)
			}
		}
	}
}
