package page

import (
	"slices"
	"strings"
	"unicode"

	"wikitool/internal/page/fields"
	"wikitool/internal/text/plain"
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
	case "superseded", "superceded", "replaced": //nolint:misspell // adr-tools has written it so
		return Superseded
	case "deprecated", "obsolete":
		return Deprecated
	case "archived":
		return Archived
	}
	return Current
}

// readStatus looks in the fields, and then under the heading "Status", where a decision record has it.
func (p *Page) readStatus(text string) Status {
	marks := slices.Concat(p.Fields.Get("status", "state", "lifecycle").Strings(), p.Fields.Get("tags", "tag").Strings())
	for _, flag := range [...]Status{Superseded, Deprecated, Archived} {
		if strings.EqualFold(p.Fields.Get(flag.String()).Text, "true") {
			marks = append(marks, flag.String())
		}
	}
	if i := p.statusSection(); i != NoSection {
		firstLine, _, _ := strings.Cut(strings.TrimSpace(text[min(p.Sections[i].Body, len(text)):]), "\n")
		marks = append(marks, firstLine)
	}
	for _, mark := range marks {
		if status := statusIn(mark); status != Current {
			return status
		}
	}
	if len(namedPages(p.successorField())) > 0 {
		return Superseded
	}
	return Current
}

// statusSection returns the section that gives the status of the whole page. A log of decisions has one for each, and so none.
func (p *Page) statusSection() int {
	found := NoSection
	for i, s := range p.Sections {
		if !strings.EqualFold(s.Title, "status") {
			continue
		}
		if found != NoSection || s.Level > 2 {
			return NoSection
		}
		found = i
	}
	return found
}

func (p *Page) successorField() fields.Value {
	return p.Fields.Get("superseded_by", "superseded-by", "supersededby", "superseded by", "replaced_by", "replaced-by", "replacedby")
}

// Successors returns the references to the pages that replace this one.
func (p *Page) Successors() []Ref {
	if p.Status == Current {
		return nil
	}
	refs := namedPages(p.successorField())
	if status := p.Fields.Get("status", "state", "lifecycle"); statusIn(status.Text) != Current {
		if _, successor, ok := strings.Cut(status.Text, " by "); ok {
			refs = append(refs, namedPages(fields.Value{Kind: fields.String, Text: successor})...)
		}
	}
	if i := p.statusSection(); i != NoSection && p.Status == Superseded {
		// Later links there may tell what the page itself once replaced.
		_, end := p.End(i)
		first := slices.IndexFunc(p.Refs, func(r Ref) bool { return r.Line > p.Sections[i].Line && r.Line < end })
		if first >= 0 {
			refs = append(refs, p.Refs[first])
		}
	}
	return refs
}

// Predecessors returns the references to the pages that this one replaces.
func (p *Page) Predecessors() []Ref { return namedPages(p.Fields.Get("supersedes", "replaces")) }

// namedPages reads a field that holds wikilinks, Markdown links, or bare names and paths with commas between.
func namedPages(field fields.Value) []Ref {
	var refs []Ref
	add := func(ref Ref, ok bool) {
		isLeftOpen := hasPlaceholder(ref.Target) || plain.Among(strings.ToLower(ref.Target), "- n/a no none tbd false true")
		if ok && ref.Target != "" && !isLeftOpen {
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
