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
		return fault.Usage(fault.CodeUsage, "a heading can only be renamed within its page").
			Then("Write PAGE#OLD PAGE#'New title' or, to make the section a page, PAGE#OLD NEW.md.")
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
	if err := m.checkProtected(file, d.Text, page.Apply(d.Text, edits)); err != nil {
		return err
	}
	m.edits[file] = edits

	m.heading = &headingRename{before: m.snapshot, page: number, anchor: doc.Sections[i].Anchor, documents: map[documentKey]indexedDocument{}}
	return nil
}

// headingRename works out the fragments that links need once a heading has its new title.
// No section comes or goes, so each keeps its number, although others' anchors may shift too.
type headingRename struct {
	before *corpus.Snapshot
	page   int
	// anchor is the one that the heading had.
	anchor    string
	documents map[documentKey]indexedDocument
}

type documentKey struct {
	snapshot *corpus.Snapshot
	page     int
}

type indexedDocument struct {
	*page.Document
	anchors *page.Anchors
}

// wholeDocument returns the document that a page is a part of.
func (h *headingRename) wholeDocument(ctx context.Context, s *corpus.Snapshot, number int) indexedDocument {
	key := documentKey{snapshot: s, page: s.EntryDocument(number)}
	if _, known := h.documents[key]; !known {
		d := documentOf(ctx, s, key.page)
		h.documents[key] = indexedDocument{Document: d, anchors: d.Anchors()}
	}
	return h.documents[key]
}

// lostAnchor returns the heading's old anchor, or "" if the page still has that.
func (h *headingRename) lostAnchor(ctx context.Context, after *corpus.Snapshot) string {
	if h.wholeDocument(ctx, after, h.page).anchors.Exact(h.anchor) {
		return ""
	}
	return h.anchor
}

// newFragment returns the fragment that a reference needs, and whether the one that it has by now will do.
func (h *headingRename) newFragment(ctx context.Context, b brokenRef) (fragment string, isRight bool) {
	ref := b.oldRef
	target := b.oldEdge.Page
	if ref.Fragment == "" || target == links.NoPage || h.before.EntryDocument(target) != h.before.EntryDocument(h.page) {
		return "", true
	}
	old := h.wholeDocument(ctx, h.before, target)
	now := h.wholeDocument(ctx, b.after.Snapshot, target)
	i, found := old.anchors.Find(ref.Fragment)
	if found && i == page.NoSection {
		i = slices.IndexFunc(old.Sections, func(s page.Section) bool { return s.Title == ref.Fragment })
	}
	if !found || i < 0 {
		return "", true
	}
	if len(now.Sections) != len(old.Sections) {
		return ref.Fragment, false
	}
	section := now.Sections[i]
	leadsThere := func(fragment string) bool {
		n, found := now.anchors.Find(fragment)
		return found && (n == i || n == page.NoSection && fragment == section.Title)
	}
	if old.Sections[i].Title == section.Title && old.Sections[i].Anchor == section.Anchor && leadsThere(ref.Fragment) {
		return "", true
	}
	// A link keeps its style: an anchor stays an anchor, and a heading's words stay words if they can.
	isByTitle := strings.EqualFold(ref.Fragment, old.Sections[i].Title)
	isOnForge := !h.before.Sites.Of(b.file).IsSameAs(h.before.Sites.Of(old.Path)) && ref.Fragment == page.Slug(old.Sections[i].Title)
	if anchor := page.Slug(section.Title); old.HasSiteAnchors && isOnForge && ref.Kind == page.Link && leadsThere(anchor) {
		return anchor, b.newRef.Fragment == anchor
	}
	if ref.Fragment == old.Sections[i].Anchor || ref.Kind == page.Tag || ref.Kind == page.Link && !isByTitle {
		return section.Anchor, b.newRef.Fragment == section.Anchor
	}
	words := headingAsFragment(section.Title)
	if !leadsThere(words) || ref.Kind == page.Xref && words != section.Title {
		return section.Anchor, b.newRef.Fragment == section.Anchor || leadsThere(b.newRef.Fragment)
	}
	return words, leadsThere(b.newRef.Fragment)
}

// headingAsFragment drops the signs that a link cannot hold.
func headingAsFragment(title string) string {
	return strings.Join(strings.FieldsFunc(title, func(r rune) bool { return strings.ContainsRune(" #|[]^,>", r) }), " ")
}

// These match the id, or the attributes, that may follow a heading's title.
var (
	markdownID = page.NewPattern(" {", ` \{(?:/\*|:)? *(?:[#.]|id=)[^{]*\}$`)
	asciiDocID = page.NewPattern(" [[", ` \[\[[^\[]*\]\]$`)
)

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
	ownID := markdownID
	if syntax == page.AsciiDoc {
		ownID = asciiDocID
	}
	if id, has := ownID.First(old[start:end]); has {
		end = start + id.Start(0)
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
