package page

import (
	"slices"
	"strings"
	"unicode"

	"wikitool/internal/page/fields"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textfile"
)

// Status says whether a page marks itself as out of date, and with which word.
type Status uint8

// The statuses.
const (
	Current Status = iota
	Superseded
	Deprecated
	Archived
)

// String returns the status as a word. A current page has none.
func (s Status) String() string {
	return [...]string{"", "superseded", "deprecated", "archived"}[s]
}

// statusIn reads a value such as "Archived" or "Superseded by ADR 7". "Deprecated calls are listed below" is none.
func statusIn(value string) Status {
	words := strings.FieldsFunc(strings.ToLower(plain.Prefix(value, 100)), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 || len(words) > 1 && !plain.Among(words[1], "as by in on see since use") {
		return Current
	}
	switch words[0] {
	case "superseded", "superceded", "replaced": // the second is a common misspelling
		return Superseded
	case "deprecated", "obsolete":
		return Deprecated
	case "archived":
		return Archived
	}
	return Current
}

// readStatus looks in the fields, and then in the text, where a decision record has it.
func (p *Page) readStatus(text string, lines *textfile.Lines) {
	marks := slices.Concat(p.statusField().Strings(), p.Fields.Get("tags", "tag").Strings())
	for _, flag := range [...]Status{Superseded, Deprecated, Archived} {
		// The value may as well be a date, or a reason.
		if value := p.Fields.Get(flag.String()).Text; !isLeftOpen(value) {
			marks = append(marks, flag.String())
		}
	}
	line, written := p.statusInText(text, lines)
	if statusIn(written) != Current {
		p.StatusLine = line
		marks = append(marks, written)
	}
	if len(namedPages(p.successorField())) > 0 {
		marks = append(marks, Superseded.String())
	}
	if i := slices.IndexFunc(marks, func(mark string) bool { return statusIn(mark) != Current }); i >= 0 {
		p.Status = statusIn(marks[i])
	}
}

// isLeftOpen reports whether a field's value says "no", or nothing yet.
func isLeftOpen(value string) bool {
	return value == "" || HasPlaceholder(value) || plain.Among(strings.ToLower(value), "- 0 false n/a no none null tbd ~")
}

// statusInText returns the first line under the page's heading "Status", or the rest of a line that
// starts with "Status:" in its opening. A log has a status for each of its entries, and so none itself.
func (p *Page) statusInText(text string, lines *textfile.Lines) (line int, value string) {
	isStatus := func(s Section) bool { return strings.EqualFold(s.Title, "status") }
	if i := slices.IndexFunc(p.Sections, isStatus); i >= 0 {
		if p.Sections[i].Level > 2 || slices.ContainsFunc(p.Sections[i+1:], isStatus) {
			return 0, ""
		}
		rest := strings.TrimLeft(text[min(p.Sections[i].Body, len(text)):], " \t\r\n")
		value, _, _ = strings.Cut(rest, "\n")
		return lines.Line(len(text) - len(rest)), value
	}
	const openingLines = 10
	first := lines.Line(p.Body)
	end := min(first+openingLines, lines.Count()+1)
	for i, s := range p.Sections[:min(len(p.Sections), 2)] {
		if isTitle := i == 0 && s.Level <= 1; !isTitle {
			end = min(end, s.Line)
		}
	}
	for line := first; line < end; line++ {
		label, value, _ := strings.Cut(lines.Text(line), ":")
		if strings.EqualFold(strings.Trim(label, "*-_> "), "status") {
			return line, value
		}
	}
	return 0, ""
}

func (p *Page) statusField() fields.Value { return p.Fields.Get("status", "state", "lifecycle") }

func (p *Page) successorField() fields.Value {
	return p.Fields.Get("superseded_by", "superseded-by", "supersededby", "superseded by", "replaced_by", "replaced-by", "replacedby")
}

// Successors returns the references to the pages that replace this one.
func (p *Page) Successors() []Ref {
	if p.Status == Current {
		return nil
	}
	refs := namedPages(p.successorField())
	if status := p.statusField(); statusIn(status.Text) != Current {
		if _, successor, ok := strings.Cut(status.Text, " by "); ok {
			refs = append(refs, namedPages(fields.Value{Kind: fields.String, Text: successor})...)
		}
	}
	if i := slices.IndexFunc(p.Refs, func(r Ref) bool { return r.Line == p.StatusLine }); i >= 0 && p.StatusLine > 0 {
		refs = append(refs, p.Refs[i])
	}
	return refs
}

// Predecessors returns the references to the pages that this one replaces.
func (p *Page) Predecessors() []Ref { return namedPages(p.Fields.Get("supersedes", "replaces")) }

// namedPages reads a field that holds wikilinks, Markdown links, or bare names and paths with commas between.
func namedPages(field fields.Value) []Ref {
	var refs []Ref
	add := func(ref Ref, ok bool) {
		if ok && !isLeftOpen(ref.Target) {
			refs = append(refs, ref)
		}
	}
	for _, value := range field.Strings() {
		if _, rest, isLink := strings.Cut(value, "]("); isLink {
			destination, _, _ := strings.Cut(rest, ")")
			add(ParseURL(destination))
			continue
		}
		links := fields.Wikilinks(value)
		if len(links) == 0 {
			links = strings.Split("[["+strings.ReplaceAll(value, ",", "]],[[")+"]]", ",")
		}
		for _, link := range links {
			add(ParseWikilink(link, Options{}))
		}
	}
	return refs
}
