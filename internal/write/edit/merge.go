package edit

import (
	"context"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/code"
	"wikitool/internal/query/links"
	"wikitool/internal/query/locate"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// Merge makes one page the last section of another, and removes it. No text is lost, and every link follows.
func Merge(ctx context.Context, o Options, from, into string) (*Moved, error) {
	return withEditor(ctx, o, func(e *editor) (*Moved, error) {
		r, err := e.newReshaping(ctx)
		if err != nil {
			return nil, err
		}
		m := &merger{reshaping: r}
		if err := m.openPages(ctx, from, into); err != nil {
			return nil, err
		}
		return r.moved, m.run(ctx)
	})
}

// merger works out the merge of the page old into the page kept.
type merger struct {
	*reshaping
	old, kept *document
	// start is the offset at which the old page's text starts in the merged one, and heading the index of its section.
	start, heading int
	// hasOwnHeading is true if that section's heading is the old page's first.
	hasOwnHeading bool
}

func (m *merger) openPages(ctx context.Context, from, into string) error {
	var pages []*document
	for _, address := range []string{from, into} {
		number, section, err := locate.Page(ctx, m.snapshot, address)
		if err != nil {
			return err
		}
		if section != "" {
			return fault.Usage(fault.CodeUsage, "a merge is of whole pages").
				Then("Leave #%s out, or first make that section a page with `wikitool mv PAGE#SECTION NEW.md`.", section)
		}
		d, err := m.openStandalone(number)
		if err != nil {
			return err
		}
		pages = append(pages, d)
	}
	m.old = pages[0]
	m.kept = pages[1]
	switch {
	case m.old.Path == m.kept.Path:
		return fault.Usage(fault.CodeUsage, "%s cannot be merged into itself", m.old.Path).Then("Name two pages.")
	case page.SyntaxOf(m.old.Path) != page.SyntaxOf(m.kept.Path):
		return fault.Usage(fault.CodeUsage, "%s and %s are not in one syntax", m.old.Path, m.kept.Path).Then("Convert one of them first.")
	case hasImports(m.old):
		return importsError(m.old.Path)
	}
	if err := checkFootnotesApart(m.old.Path, m.old.Text, m.kept.Text); err != nil {
		return err
	}
	if err := checkImpliedAttributes(m.old, m.old.Text); err != nil {
		return err
	}
	return m.checkMovable([]relpath.Wiki{m.old.Path})
}

func importsError(file relpath.Wiki) error {
	return fault.Failed(fault.CodeHarmfulEdit, "%s has imports or exports, which its text may need", file).
		Then("Nothing was written. Move the text by hand, and fix the links that lint then reports.")
}

func (m *merger) run(ctx context.Context) error {
	m.moved.Moves = []Rename{{From: m.old.Path, To: m.kept.Path}}
	m.moved.Disagreements = []Disagreement{}
	if err := m.joinTexts(); err != nil {
		return err
	}
	m.remove(m.old.Path)
	m.origin = m.originOf
	m.destination = m.destinationOf
	if err := m.checkAnchorsStayApart(); err != nil {
		return err
	}
	if err := m.relink(ctx); err != nil {
		return err
	}
	renamed := func(file relpath.Wiki) relpath.Wiki {
		if file == m.old.Path {
			return m.kept.Path
		}
		return file
	}
	if err := m.followListFlags(ctx); err != nil {
		return err
	}
	if err := m.check(ctx); err != nil {
		return err
	}
	after := links.Unresolved(m.after)
	m.noteNavigation(after)
	search := mentionSearch{editor: m.editor, name: m.oldPathIn(m.old.Path, after), after: after, moved: renamed, textAfter: m.textAfter}
	if err := search.run(ctx, m.moved); err != nil {
		return err
	}
	return m.save(ctx, m.changeCitations(func(c code.Cited) []code.Cited {
		return []code.Cited{{Page: renamed(c.Page), File: renamed(c.File), Fragment: c.Fragment}}
	})...)
}

func (m *merger) textAfter(file relpath.Wiki) (text string, isChanged bool) {
	f := m.files[file]
	if f == nil {
		return "", false
	}
	if f.isRemoved {
		return "", true
	}
	return f.text, true
}

func (m *merger) joinTexts() error {
	merged, leftOver, err := m.mergeFields()
	if err != nil {
		return err
	}
	section := m.asSection(leftOver)
	end := page.Edit{Start: len(merged.Text), End: len(merged.Text)}
	text := merged.Text + textToInsert(merged.Text, end, Request{Action: Append, Text: section})
	m.start = len(merged.Text)
	m.heading = len(m.kept.Sections)
	want := m.heading + len(m.old.Sections)
	if !m.hasOwnHeading {
		want++
	}
	if len(m.parse(m.kept.Path, text).Sections) != want {
		return fault.Failed(fault.CodeHarmfulEdit, "%s ends inside a block, which would swallow the text of %s", m.kept.Path, m.old.Path).
			Then("Nothing was written. Close the code block or the comment there first.")
	}
	return m.setUnlessProtected(m.kept.Path, text)
}

// asSection returns the old page's text under one heading, with some lines of its frontmatter first.
func (m *merger) asSection(leftOver string) string {
	old := m.old
	level := childLevel(m.kept.Page)
	bodyStart := len(old.Text) - len(strings.TrimLeft(old.Text[old.Body:], "\r\n"))
	header := m.readHeader(old)
	edits := slices.Concat(m.labelEdits(), bylineEdits(old.Text, header.Byline), []page.Edit{{End: bodyStart}})
	children := old.Sections
	heading := headingMarks(old.Path, level) + " " + old.Title + "\n"
	if page.SyntaxOf(old.Path) == page.Markdown {
		heading = headingMarks(old.Path, level) + " " + plain.Markdown(old.Title) + "\n"
	}
	opensWithTitle := len(children) > 0 && children[0].Level == titleLevel(old.Path) && isBlank(old.Text[old.Body:max(children[0].Start, old.Body)])
	m.hasOwnHeading = opensWithTitle || header.HasTitle
	if m.hasOwnHeading {
		edits = append(edits, shiftHeadings(old, children[:1], level-children[0].Level)...)
		children = children[1:]
	}
	if len(children) > 0 {
		edits = append(edits, shiftHeadings(old, children, level+1-shallowestLevel(children))...)
	}
	body := textfile.LF(page.Apply(old.Text, edits))
	if m.hasOwnHeading {
		end := m.parse(old.Path, body).Sections[0].Body
		heading = strings.TrimSuffix(body[:end], "\n") + "\n"
		body = body[end:]
	} else if body != "" {
		body = "\n" + body
	}
	if leftOver != "" && body != "" && !strings.HasPrefix(body, "\n") {
		body = "\n" + body
	}
	if m.hasOwnHeading && !opensWithTitle {
		// The lines before the title are the first that may use an attribute.
		return m.unsetAttributes() + heading + leftOver + body
	}
	return heading + m.unsetAttributes() + leftOver + body
}

func (m *merger) originOf(file relpath.Wiki, ref page.Ref) relpath.Wiki {
	if file != m.kept.Path {
		return file
	}
	isOwnField := func(own page.Ref) bool { return own.Has(page.InField) && keyOf(own) == keyOf(ref) }
	if ref.Start >= m.start || ref.Has(page.InField) && !slices.ContainsFunc(m.kept.Refs, isOwnField) {
		return m.old.Path
	}
	return file
}

func (m *merger) destinationOf(old place, file relpath.Wiki, ref page.Ref) place {
	if old.file != m.old.Path {
		return old
	}
	now := place{file: m.kept.Path, section: old.section, id: old.id}
	// An embed must not show more than it did, and a link within the page should lead somewhere.
	needsSection := (ref.Has(page.Embed) || file == m.kept.Path) && m.canTakeFragment(file, ref)
	switch {
	case old.section != page.NoSection && m.hasOwnHeading:
		now.section += m.heading
	case old.section != page.NoSection:
		now.section += m.heading + 1
	case old.id == "" && needsSection:
		now.section = m.heading
	}
	return now
}

// canTakeFragment reports whether a reference that has none could be given one.
func (m *merger) canTakeFragment(file relpath.Wiki, ref page.Ref) bool {
	switch {
	case ref.Has(page.InField | page.AfterBase):
		return false
	case ref.Kind == page.Wikilink:
		return !isDefinedWikilink(ref) && m.snapshot.ParseOptions(file).Wikilinks != page.NameOnly
	}
	return ref.Kind == page.Link || ref.Kind == page.Xref
}

// checkAnchorsStayApart refuses if a link names an id of the old page that the kept one has too. Only the first would be found.
func (m *merger) checkAnchorsStayApart() error {
	number, _ := m.snapshot.Find(m.old.Path)
	kept := m.kept.Anchors()
	for _, from := range append(slices.Clone(m.before.Backlinks(number)), number) {
		for k, ref := range m.before.Page(from).Refs {
			if ref.Fragment == "" || m.before.Edges(from)[k].Page != number {
				continue
			}
			anchor := m.before.FindAnchor(m.snapshot.Path(from), ref, number)
			if _, isTaken := kept.Find(ref.Fragment); isTaken && anchor.IsFound && anchor.Section == page.NoSection {
				return fault.Failed(fault.CodeHarmfulEdit, "both pages have the anchor #%s, to which %s:%d links", ref.Fragment, m.snapshot.Path(from), ref.Line).
					Then("Nothing was written. Give one of them another id first.")
			}
		}
	}
	return nil
}

// noteNavigation names each listing that now has the kept page twice, which some sites refuse to build.
func (m *merger) noteNavigation(after *links.Graph) {
	for _, file := range m.changed() {
		referrer, _ := after.Referrer(file)
		_, isPage := after.Snapshot.Find(file)
		if referrer.Page == nil || isPage && page.Name(file) != "SUMMARY" {
			continue
		}
		entries := slices.DeleteFunc(slices.Clone(referrer.Edges), func(e links.Edge) bool { return e.File != m.kept.Path })
		if len(entries) > 1 {
			m.res.note("%s now lists %s more than once; remove the entry that is not needed", file, m.kept.Path)
		}
	}
}
