package edit

import (
	"context"
	"path"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/query/code"
	"wikitool/internal/query/links"
	"wikitool/internal/query/locate"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// splitter works out how a section becomes a page. Its heading stays, with a link under it.
type splitter struct {
	*reshaping
	old     *document
	newPage relpath.Wiki
	// first is the section's index, and next that of the first one after it and its children.
	first, next int
	// part encloses its text, with the heading.
	part page.Range
}

func (e *editor) split(ctx context.Context, number int, section, to string) (*Moved, error) {
	r, err := e.newReshaping(ctx)
	if err != nil {
		return nil, err
	}
	s := &splitter{reshaping: r, newPage: relpath.Wiki(path.Clean(to))}
	s.newPage = e.spelledAsKnown(s.newPage.Dir()).Join(s.newPage.Base())
	if err := s.plan(ctx, number, section); err != nil {
		return nil, err
	}
	if err := s.divide(ctx); err != nil {
		return nil, err
	}
	s.origin = func(file relpath.Wiki, _ page.Ref) relpath.Wiki {
		if file == s.newPage {
			return s.old.Path
		}
		return file
	}
	for _, step := range []func(context.Context) error{s.relink, s.leaveLink, s.followListFlags, s.check} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return r.moved, s.save(ctx, s.changeCitations(s.followCitation)...)
}

func (s *splitter) plan(ctx context.Context, number int, section string) error {
	var err error
	s.old, err = s.openStandalone(number)
	if err != nil {
		return err
	}
	s.first, err = locate.Section(s.old.Page, section)
	if err != nil {
		return err
	}
	s.next = s.old.After(s.first)
	s.part.Start = s.old.Sections[s.first].Start
	s.part.End, _ = s.old.End(s.first)
	switch {
	case page.SyntaxOf(s.newPage) != page.SyntaxOf(s.old.Path), s.cfg.IsSource(s.newPage):
		return fault.Usage(fault.CodeUsage, "a section of %s cannot become %s", s.old.Path, s.newPage).Then("Choose a path among the pages, and keep the kind of file.")
	case s.first == 0 && s.next == len(s.old.Sections) && s.old.Sections[0].Level == titleLevel(s.old.Path):
		return fault.Usage(fault.CodeUsage, "that section is all of %s", s.old.Path).Then("To move the page, leave #%s out.", section)
	case hasImports(s.old):
		return importsError(s.old.Path)
	}
	if err := s.checkAsciiDoc(); err != nil {
		return err
	}
	return s.checkNewPage(ctx, s.newPage)
}

// divide writes the two texts.
func (s *splitter) divide(ctx context.Context) error {
	old := s.old
	heading := old.Sections[s.first]
	taken, left := s.shareDefinitions()
	eol := textfile.EOL(old.Text)

	edits := shiftHeadings(old, old.Sections[s.first:s.next], titleLevel(old.Path)-heading.Level)
	edits = append(edits, page.Edit{End: s.part.Start}, page.Edit{Start: s.part.End, End: len(old.Text)})
	text := strings.TrimRight(page.Apply(old.Text, append(edits, taken.cuts...)), " \t\r\n") + eol + taken.addition(eol)
	newPage := s.parse(s.newPage, s.withInheritedFields(text))

	stub := page.Edit{Start: heading.Body, End: s.part.End, Text: left.addition(eol)}
	if s.part.End < len(old.Text) {
		stub.Text += eol
	}
	rest := s.parse(old.Path, withOneFinalLineEnd(page.Apply(old.Text, append(left.cuts, stub)), old.Text))
	if len(newPage.Sections) != s.next-s.first || len(rest.Sections) != len(old.Sections)-len(newPage.Sections)+1 {
		return harmfulEditError("a block of %s runs across the end of the section", old.Path)
	}
	s.destination = s.destinationIn(rest.Anchors(), newPage.Anchors())
	if err := s.setUnlessProtected(old.Path, rest.Text); err != nil {
		return err
	}
	if err := s.create(s.newPage, newPage.Text, old.File); err != nil {
		return err
	}
	if left := keysOnlyIn(old.Page, newPage.Page); len(left) > 0 {
		s.res.note("%s does not get these fields of %s: %s", s.newPage, old.Path, plain.List(left, 30))
	}
	return s.noteAlikeNames(ctx, s.res, newPage.Page)
}

// withOneFinalLineEnd drops the blank lines that a text has gained at its end.
func withOneFinalLineEnd(text, old string) string {
	trimmed := strings.TrimRight(text, "\r\n")
	if ending := old[len(strings.TrimRight(old, "\r\n")):]; len(text)-len(trimmed) > len(ending) {
		return trimmed + textfile.EOL(old)
	}
	return text
}

// withInheritedFields gives the new page's text the old page's tags and sources, and what keeps that from being shown.
// In AsciiDoc it gets every attribute, since its text may use any.
func (s *splitter) withInheritedFields(text string) string {
	old := s.old
	eol := textfile.EOL(old.Text)
	if hasHeader(old.Page) {
		end := s.parse(s.newPage, text).Sections[0].Body
		return text[:end] + s.inheritedSettings() + eol + strings.TrimLeft(text[end:], "\r\n")
	}
	fence := "---"
	title := "title: " + fields.Scalar(old.Sections[s.first].Title)
	if old.HasTOML {
		fence = "+++"
		title = "title = " + fields.Quote(old.Sections[s.first].Title)
	}
	var kept []string
	if old.Fields.Get("title").Text != "" {
		kept = append(kept, title)
	}
	_, written := writtenFields(old)
	for i, field := range old.Fields.Items {
		if isTagField(field.Key) || plain.Among(page.Fold(field.Key), "sources source") || affectsVisibility(field) {
			kept = append(kept, strings.TrimRight(written[i], "\n"))
		}
	}
	if len(kept) == 0 {
		return text
	}
	return strings.ReplaceAll(fence+"\n"+strings.Join(kept, "\n")+"\n"+fence+"\n\n", "\n", eol) + text
}

// destinationIn returns the reshaping's destination, given the anchors of the two pages.
func (s *splitter) destinationIn(rest, newPage *page.Anchors) func(place, relpath.Wiki, page.Ref) place {
	return func(old place, _ relpath.Wiki, ref page.Ref) place {
		now := old
		_, isLeft := rest.Find(old.id)
		_, isTaken := newPage.Find(old.id)
		switch {
		case old.file != s.old.Path:
		case old.section == page.NoSection:
			if old.id != "" && isTaken && !isLeft {
				now.file = s.newPage
			}
		case old.section == s.first && ref.Kind != page.Tag:
			now = place{file: s.newPage, section: page.NoSection}
		case old.section >= s.next:
			now.section -= s.next - s.first - 1
		case old.section >= s.first:
			now = place{file: s.newPage, section: old.section - s.first}
		}
		return now
	}
}

// leaveLink puts a link to the new page under the heading that has stayed.
func (s *splitter) leaveLink(ctx context.Context) error {
	after, err := s.graphAfter(ctx)
	if err != nil {
		return err
	}
	rest, err := s.open(s.old.Path)
	if err != nil {
		return err
	}
	link, canSpell := s.spellLink(after, rest.Sections[s.first].Title)
	if !canSpell {
		return fault.Failed(fault.CodeHarmfulEdit, "no link in %s could lead to %s", s.old.Path, s.newPage).
			Then("Nothing was written. Choose a path that its site builds, and without any of # | [ ] ^.")
	}
	eol := textfile.EOL(s.old.Text)
	at := rest.Sections[s.first].Body
	if rest.Text[at-1] != '\n' {
		link = eol + link
	}
	return s.set(s.old.Path, rest.Text[:at]+eol+link+eol+rest.Text[at:])
}

func (s *splitter) spellLink(after *links.Graph, title string) (link string, canSpell bool) {
	from := s.old.Path
	want := links.Target{Match: links.Exact, File: s.newPage}
	if page.SyntaxOf(from) == page.AsciiDoc {
		target, canSpell := after.Spell(from, page.Ref{Kind: page.Xref, Target: s.newPage.Base(), Dir: from.Dir()}, want)
		return "xref:" + target + "[" + strings.ReplaceAll(title, "]", `\]`) + "]", canSpell
	}
	if name, canSpell := after.Spell(from, page.Ref{Kind: page.Wikilink, Target: "name"}, want); canSpell && s.prefersWikilinks() {
		return "[[" + name + "]]", true
	}
	target, canSpell := after.Spell(from, page.Ref{Kind: page.Link, Target: s.newPage.Base()}, want)
	return "[" + plain.Markdown(title) + "](" + links.PathAsURL(target) + ")", canSpell
}

// prefersWikilinks goes by how the old page links to others or, if it does not, by how the wiki does.
func (s *splitter) prefersWikilinks() bool {
	leadOf := func(i int) (lead int) {
		for k, ref := range s.before.Page(i).Refs {
			if to := s.before.Edges(i)[k].Page; to != links.NoPage && !ref.Has(page.InListBlock) && ref.Target != "" {
				lead += map[page.RefKind]int{page.Wikilink: 1, page.Link: -1}[ref.Kind]
			}
		}
		return lead
	}
	number, _ := s.snapshot.Find(s.old.Path)
	lead := leadOf(number)
	if lead == 0 && s.snapshot.Sites.Of(s.old.Path) == nil {
		for i := range s.snapshot.Len() {
			lead += leadOf(i)
		}
	}
	return lead > 0
}

// followCitation keeps an accepted citation of code for whichever of the two pages has it.
func (s *splitter) followCitation(c code.Cited) []code.Cited {
	number, _ := s.snapshot.Find(s.old.Path)
	if c.Page != s.old.Path {
		return []code.Cited{c}
	}
	var cited []code.Cited
	for k, ref := range s.old.Refs {
		if s.before.Edges(number)[k].File != c.File || ref.Fragment != c.Fragment {
			continue
		}
		now := c
		if s.part.Has(ref.Start) {
			now.Page = s.newPage
		}
		cited = append(cited, now)
	}
	if len(cited) == 0 {
		return []code.Cited{c}
	}
	return slices.Compact(cited)
}
