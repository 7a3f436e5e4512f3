package edit

import (
	"path"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/text/relpath"
)

// goal is where a reference must lead once a reshaping is done.
type goal struct {
	// ref is the reference with that index in the file from, before any is rewritten.
	from  relpath.Wiki
	index int
	ref   page.Ref

	oldEdge links.Edge
	to      place
	// hasOwnFragment is false for a site's tag whose fragment follows it, as a reference of its own.
	hasOwnFragment bool
	// rebased is set, in place of to, for one that cannot be checked. It is the target that keeps pointing at the same place.
	rebased string
}

// refKey is the same for the references of one page that lead to the same place.
type refKey struct {
	kind             page.RefKind
	flags            page.RefFlags
	target, fragment string
}

func keyOf(ref page.Ref) refKey {
	const placeFlags = page.InField | page.InTable | page.InHeading | page.InListBlock
	return refKey{kind: ref.Kind, flags: ref.Flags &^ placeFlags, target: ref.Target, fragment: ref.Fragment}
}

// goalsOf returns those of a file's references, as far as the reshaping of some files can touch them.
func (r *reshaping) goalsOf(after *links.Graph, now links.Referrer, reshaped map[relpath.Wiki]bool) []goal {
	var goals []goal
	indexes := map[relpath.Wiki]map[refKey]int{}
	for k, ref := range now.Refs {
		old, wasThere := r.before.Referrer(r.origin(now.Path, ref))
		if !wasThere {
			continue
		}
		if indexes[old.Path] == nil {
			indexes[old.Path] = map[refKey]int{}
			for i, oldRef := range old.Refs {
				indexes[old.Path][keyOf(oldRef)] = i
			}
		}
		i, wasWritten := indexes[old.Path][keyOf(ref)]
		if !wasWritten {
			continue
		}
		g := goal{from: now.Path, index: k, ref: ref, oldEdge: old.Edges[i], hasOwnFragment: true}
		oldRef := old.Refs[i]
		if k+1 < len(now.Refs) && now.Refs[k+1].Has(page.FragmentOnly) && !ref.Has(page.FragmentOnly) {
			g.hasOwnFragment = false
			oldRef.Fragment = now.Refs[k+1].Fragment
		}
		isUntouched := !reshaped[now.Path] && now.Edges[k].Target == g.oldEdge.Target && !reshaped[r.shownBy(g.oldEdge)]
		if !isUntouched && r.aim(&g, after, old.Path, oldRef) {
			goals = append(goals, g)
		}
	}
	return goals
}

// shownBy returns the page that an edge showed before, or else its file.
func (r *reshaping) shownBy(edge links.Edge) relpath.Wiki {
	if edge.Page != links.NoPage {
		return r.snapshot.Path(edge.Page)
	}
	return edge.File
}

// aim fills in where a reference must lead, given how it was written in its origin. It reports false if it led nowhere.
func (r *reshaping) aim(g *goal, after *links.Graph, origin relpath.Wiki, oldRef page.Ref) bool {
	markBroken := func() { r.wereBroken[lineInFile{file: g.from, line: g.ref.Line}] = true }
	switch {
	case g.oldEdge.Match == links.Unchecked && origin != g.from:
		g.rebased, _ = after.Rebase(r.before.Resolver, origin, g.from, oldRef)
		return g.rebased != ""
	case g.oldEdge.File == "":
		markBroken()
		return false
	case oldRef.Target == "" && oldRef.Fragment == "":
		return false
	}
	old := place{file: r.shownBy(g.oldEdge), section: page.NoSection, id: oldRef.Fragment}
	if g.oldEdge.Page != links.NoPage && oldRef.Fragment != "" {
		anchor := r.before.FindAnchor(origin, oldRef, g.oldEdge.Page)
		if anchor.Section != page.NoSection {
			old = place{file: old.file, section: anchor.Section}
		} else if !anchor.IsFound {
			markBroken()
		}
	}
	g.to = r.destination(old, g.from, g.ref)
	if g.to.file == old.file {
		// It may lead there by way of a folder or a symlink.
		g.to.file = g.oldEdge.File
	}
	return true
}

func (g goal) isMet(after *links.Graph, ref page.Ref) bool {
	if g.rebased != "" {
		return path.Clean(ref.Target) == path.Clean(g.rebased)
	}
	return g.hasFile(after, ref) && g.hasFragment(after, ref, ref.Fragment)
}

// hasFile reports whether a reference leads to the goal's file, and no less surely than before.
func (g goal) hasFile(after *links.Graph, ref page.Ref) bool {
	if ref.Has(page.FragmentOnly) {
		return true
	}
	now := after.Follow(g.from, ref)
	if now.File != g.to.file || !now.IsCertain() && g.oldEdge.IsCertain() {
		return false
	}
	// A link that would work only by a looser rule than before would break on a forge, or in Obsidian.
	isLooser := now.Match > g.oldEdge.Match && (ref.Kind != page.Wikilink && ref.Kind != page.Source || now.Match == links.Alias)
	return !isLooser || now.IsBySite()
}

// hasFragment reports whether a reference would reach the goal's place with some fragment.
func (g goal) hasFragment(after *links.Graph, ref page.Ref, fragment string) bool {
	number, isPage := g.pageIn(after)
	switch {
	case !g.hasOwnFragment, !isPage:
		return true
	case g.to.section == page.NoSection:
		return fragment == g.to.id
	}
	ref.Fragment = fragment
	return fragment != "" && after.FindAnchor(g.from, ref, number).Section == g.to.section
}

func (g goal) pageIn(after *links.Graph) (number int, isPage bool) {
	file := g.to.file
	if target, isSymlink := after.Snapshot.Symlinks[file]; isSymlink {
		file = target
	} else if folderPage := after.FolderPage(file); folderPage != "" {
		file = folderPage
	}
	return after.Snapshot.Find(file)
}

// fragment returns one that reaches the goal. A wikilink keeps to a heading's words if it can, since Obsidian knows no anchors.
func (g goal) fragment(after *links.Graph) (fragment string, found bool) {
	if g.hasFragment(after, g.ref, g.ref.Fragment) {
		return g.ref.Fragment, true
	}
	if g.to.section == page.NoSection {
		return g.to.id, true
	}
	number, _ := g.pageIn(after)
	sections := after.Page(number).Sections
	var forms []string
	if g.ref.Kind == page.Wikilink {
		forms = append(forms, headingAsFragment(sections[g.to.section].Title))
		// With the headings above it, the nearest first.
		parentOf := after.Anchors(number).Parent
		for i := parentOf(g.to.section); i != page.NoSection; i = parentOf(i) {
			forms = append(forms, headingAsFragment(sections[i].Title)+"#"+forms[len(forms)-1])
		}
	}
	for _, form := range append(forms, sections[g.to.section].Anchor) {
		if g.hasFragment(after, g.ref, form) {
			return form, true
		}
	}
	return "", false
}

// rewrite returns the edit of the file's text that meets the goal, and false if the reference's notation has none.
func (g goal) rewrite(after *links.Graph, text string) (edit page.Edit, canSpell bool) {
	ref := g.ref
	if ref.Start == ref.End {
		return edit, false
	}
	if g.rebased != "" {
		return after.Retarget(g.from, text, ref, links.Unchecked, g.rebased), true
	}
	fragment, canSpell := g.fragment(after)
	if g.hasFile(after, ref) && ref.Fragment != "" && fragment != "" {
		return links.Refragment(text, ref, fragment), canSpell
	}
	target := ""
	isWithinPage := g.to.file == g.from && fragment != "" && (ref.Kind == page.Wikilink || ref.Kind == page.Link) && ref.Dir == "" && !ref.Has(page.InField)
	if !isWithinPage && canSpell {
		target, canSpell = g.spellTarget(after)
	}
	label := g.label(text, fragment)
	if fragment == ref.Fragment && ref.Target != "" && target != "" && label == "" {
		return after.Retarget(g.from, text, ref, g.oldEdge.Match, target), canSpell
	}
	return after.Repoint(g.from, text, ref, target, fragment, label), canSpell
}

// label returns the words that a wikilink must go on showing, since another page's name would change what its sentence says.
func (g goal) label(text, fragment string) string {
	written := text[g.ref.Start:g.ref.End]
	heading := written[strings.LastIndexByte(written, '#')+1:]
	switch {
	case g.ref.Has(page.InField), isDefinedWikilink(g.ref), g.to.file == g.oldEdge.File:
		return ""
	case g.oldEdge.Match == links.Alias, g.ref.Fragment == "" && !strings.Contains(g.ref.Target, "/"):
		return written
	case g.ref.Fragment != "" && fragment == "" && !strings.EqualFold(heading, page.Name(g.to.file)):
		return heading
	}
	return ""
}

// isDefinedWikilink reports whether a wikilink has a definition, as in Foam, whose label must stay the same as its text.
func isDefinedWikilink(ref page.Ref) bool { return ref.Kind == page.Wikilink && ref.Dir != "" }

func (g goal) spellTarget(after *links.Graph) (string, bool) {
	model := g.ref
	want := g.oldEdge.Target
	want.File = g.to.file
	// A link within its page, or to a folder, has no style of naming a page that could be kept.
	if model.Target == "" || want.Match == links.Folder && want.File != g.oldEdge.File {
		model.Target = want.File.Base()
		want = links.Target{Match: links.Exact, File: want.File}
		if model.Kind == page.Wikilink {
			model.Target = page.Name(want.File)
		}
	}
	return after.Spell(g.from, model, want)
}

func (g goal) cannotRewrite() error {
	return fault.Failed(fault.CodeHarmfulEdit, "%s:%d: %s cannot be rewritten to keep its target, which would be in %s", g.from, g.ref.Line, g.ref, g.to.file).
		Then("Nothing was written. Change that link by hand first, or choose a page that it can name: one in the same site, and without any of # | [ ] ^.")
}
