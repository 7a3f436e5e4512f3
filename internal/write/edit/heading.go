package edit

import (
	"context"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/query/locate"
	"wikitool/internal/text/textfile"
)

// planHeading plans the renaming of a section. The prefix is the "PAGE#" that named it.
func (m *mover) planHeading(ctx context.Context, number int, section, prefix, to string) error {
	title, ok := strings.CutPrefix(to, prefix)
	if !ok {
		other, rest, err := locate.Page(ctx, m.snapshot, to)
		title = rest
		ok = err == nil && other == number
	}
	title = strings.TrimSpace(title)
	if !ok || title == "" || strings.Contains(title, "\n") {
		return fault.Usage(fault.CodeUsage, "a heading can only be renamed within its page").Then("Write PAGE#OLD PAGE#'New title'.")
	}
	doc := documentOf(ctx, m.snapshot, number)
	i, err := locate.Section(doc.Page, section)
	if err != nil {
		return err
	}
	file, _ := doc.Source(doc.Sections[i].Body - 1)
	d, err := m.open(file)
	if err != nil {
		return err
	} else if d == nil {
		return immutableError(file)
	}
	edits := retitle(d.Text, doc.Sections[i].Line, title, page.SyntaxOf(file))
	if err := m.checkProtected(file, d.Text, apply(d.Text, edits)); err != nil {
		return err
	}
	m.edits[file] = edits

	// No section comes or goes, so each keeps its number, although others' anchors may shift too.
	type key struct {
		snapshot *corpus.Snapshot
		page     int
	}
	type indexed struct {
		*page.Document
		anchors *page.Anchors
	}
	known := map[key]indexed{}
	whole := func(s *corpus.Snapshot, number int) indexed {
		k := key{snapshot: s, page: s.EntryDocument(number)}
		if _, ok := known[k]; !ok {
			d := documentOf(ctx, s, k.page)
			known[k] = indexed{Document: d, anchors: d.Anchors()}
		}
		return known[k]
	}
	m.newFragment = func(ref page.Ref, was links.Edge, after *links.Graph, fragment string) (string, bool) {
		if m.snapshot.EntryDocument(was.Page) != m.snapshot.EntryDocument(number) {
			return "", true
		}
		old := whole(m.snapshot, was.Page)
		now := whole(after.Snapshot, was.Page)
		k, ok := old.anchors.Find(ref.Fragment)
		if ok && k == page.NoSection {
			k = slices.IndexFunc(old.Sections, func(s page.Section) bool { return s.Title == ref.Fragment })
		}
		if !ok || k < 0 {
			return "", true
		}
		if len(now.Sections) != len(old.Sections) {
			return ref.Fragment, false
		}
		s := now.Sections[k]
		byAnchor := ref.Fragment == old.Sections[k].Anchor || ref.Kind == page.Link && !strings.EqualFold(ref.Fragment, old.Sections[k].Title)
		words := strings.Join(strings.FieldsFunc(s.Title, func(r rune) bool { return strings.ContainsRune(" #|[]^,>", r) }), " ")
		leads := func(fragment string) bool {
			n, ok := now.anchors.Find(fragment)
			return ok && (n == k || n == page.NoSection && fragment == s.Title)
		}
		if byAnchor || !leads(words) || ref.Kind == page.Xref && words != s.Title {
			return s.Anchor, fragment == s.Anchor || !byAnchor && leads(fragment)
		}
		return words, leads(fragment)
	}
	return nil
}

// retitle returns the edits that give the heading on a line a new title, and keep its marks and its own id.
func retitle(text string, line int, title string, syntax page.Syntax) []page.Edit {
	lines := textfile.NewLines(text)
	old := strings.TrimRight(lines.Text(line), " \t")
	rest := strings.TrimLeft(strings.TrimLeft(old, " "), "#=")
	marks := strings.TrimSpace(old[:len(old)-len(rest)])
	start := len(old) - len(strings.TrimLeft(rest, " \t"))
	end := len(old)
	if marks != "" && strings.HasSuffix(old[start:], " "+marks) {
		end -= len(marks) + 1
	}
	opener := " {#"
	closer := "}"
	if syntax == page.AsciiDoc {
		opener = " [["
		closer = "]]"
	}
	if at := strings.LastIndex(old[start:end], opener); at >= 0 && strings.HasSuffix(old[:end], closer) {
		end = start + at
	}
	at := lines.Start(line)
	edits := []page.Edit{{Start: at + start, End: at + end, Text: title}}
	if under := strings.TrimSpace(lines.Text(line + 1)); marks == "" && under != "" && strings.Trim(under, under[:1]) == "" {
		length := max(len([]rune(old[:start]+title+old[end:])), 3)
		edits = append(edits, page.Edit{
			Start: lines.Start(line + 1),
			End:   lines.Start(line+1) + len(lines.Text(line+1)),
			Text:  strings.Repeat(under[:1], length),
		})
	}
	return edits
}
