package edit

import (
	"context"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// reshaping is a change that moves text from one page to another, or gives sections other anchors. Its command first
// writes the new texts, with every reference as it was. Then relink makes each lead where it did.
type reshaping struct {
	*changeSet
	moved  *Moved
	before *links.Graph
	// origin returns the page in which a reference was written that is now in a file.
	origin func(file relpath.Wiki, ref page.Ref) relpath.Wiki
	// destination returns where a place is now, for a reference to it that is in a file.
	destination func(old place, file relpath.Wiki, ref page.Ref) place
	// wereBroken holds the lines of the references that led nowhere before.
	wereBroken map[lineInFile]bool
}

// place is a page, a section of it, or another anchor in it.
type place struct {
	file    relpath.Wiki
	section int
	// id is the fragment, if that names no section.
	id string
}

type lineInFile struct {
	file relpath.Wiki
	line int
}

func (e *editor) newReshaping(ctx context.Context) (*reshaping, error) {
	c := e.newChangeSet()
	before, err := links.Build(ctx, e.snapshot)
	return &reshaping{
		changeSet:   c,
		moved:       newMoved(c.res),
		before:      before,
		origin:      func(file relpath.Wiki, _ page.Ref) relpath.Wiki { return file },
		destination: func(old place, _ relpath.Wiki, _ page.Ref) place { return old },
		wereBroken:  map[lineInFile]bool{},
	}, err
}

// openStandalone opens a page whose text is to move, or to be joined by another's. What it includes, or what includes it, would change too.
func (r *reshaping) openStandalone(number int) (*document, error) {
	file := r.snapshot.Path(number)
	includes, includers := r.before.Includes(number)
	var others []relpath.Wiki
	for _, i := range includers {
		others = append(others, r.snapshot.Path(i))
	}
	if page.SyntaxOf(file) == page.AsciiDoc {
		others = append(others, includes...)
	}
	if len(others) > 0 {
		return nil, fault.Failed(fault.CodeSpansFiles, "%s is one document with %s, by an include", file, plain.List(others, 5)).
			Then("Nothing was written. Move the text by hand, and fix the links that lint then reports.")
	}
	d, err := r.open(file)
	if err != nil {
		return nil, err
	}
	return d, checkFrontmatter(d)
}

// hasImports reports whether a page is MDX with names of its own, on which any part of its text may depend.
func hasImports(d *document) bool {
	isStatement := func(word string) bool { return strings.Contains("\n"+d.Text[d.Body:], "\n"+word+" ") }
	return strings.EqualFold(d.Path.Ext(), ".mdx") && (isStatement("import") || isStatement("export"))
}

// relink rewrites the references that no longer lead where they did, and checks the wiki as it then is.
func (r *reshaping) relink(ctx context.Context) error {
	noteUnreadPages(r.res, r.before)
	reshaped := map[relpath.Wiki]bool{}
	for _, file := range r.changed() {
		reshaped[file] = true
	}
	after, err := r.graphAfter(ctx)
	if err != nil {
		return err
	}
	rewritten := map[relpath.Wiki][]goal{}
	for referrer := range after.Referrers() {
		var missed []goal
		for _, g := range r.goalsOf(after, referrer, reshaped) {
			if !g.isMet(after, g.ref) {
				missed = append(missed, g)
			}
		}
		rewritten[referrer.Path], err = r.rewriteAll(after, referrer.Path, missed)
		if err != nil {
			return err
		}
	}
	return r.verify(ctx, after, rewritten)
}

func (r *reshaping) graphAfter(ctx context.Context) (*links.Graph, error) {
	after, err := r.snapshotAfter(ctx)
	if err != nil {
		return nil, err
	}
	return links.Unresolved(after), nil
}

// rewriteAll edits one file, and returns the goals that it should now meet.
func (r *reshaping) rewriteAll(after *links.Graph, file relpath.Wiki, missed []goal) ([]goal, error) {
	missed = slices.DeleteFunc(missed, r.leavesAlone)
	if len(missed) == 0 {
		return nil, nil
	}
	text, err := r.textOf(file)
	if err != nil {
		return nil, err
	}
	var edits []page.Edit
	for _, g := range missed {
		edit, canSpell := g.rewrite(after, text)
		if !canSpell {
			return nil, g.cannotRewrite()
		}
		edits = append(edits, edit)
	}
	r.moved.Links += len(edits)
	return missed, r.set(file, page.Apply(text, edits))
}

// leavesAlone reports whether a reference must stay as it is, and says so in the result.
func (r *reshaping) leavesAlone(g goal) bool {
	var why string
	switch f := r.files[g.from]; {
	case g.oldEdge.IsGuess:
		why = "it fits other files as well as " + string(g.oldEdge.File) + "; check which it means"
	case g.from.IsOutside():
		why = "that file is outside the wiki's root; change it by hand"
	case g.ref.Kind == page.Entry && g.ref.Has(page.Dormant):
		why = "it only puts a folder's pages in order; remove it by hand"
	case (f == nil || !f.isNew) && r.protects(g.from, gates.Modified):
		why = "that file is immutable"
	default:
		return false
	}
	r.res.skip(g.from, "%s:%d: %s was left as it is, since %s", g.from, g.ref.Line, g.ref, why)
	return true
}

// verify refuses unless each reference that was rewritten has met its goal. A rewrite adds no reference, and removes none.
func (r *reshaping) verify(ctx context.Context, unlinked *links.Graph, rewritten map[relpath.Wiki][]goal) error {
	after, err := r.graphAfter(ctx)
	if err != nil {
		return err
	}
	for _, file := range r.changed() {
		old, _ := unlinked.Referrer(file)
		now, _ := after.Referrer(file)
		for _, g := range rewritten[file] {
			if now.Page == nil || len(now.Refs) != len(old.Refs) || !g.isMet(after, now.Refs[g.index]) {
				return g.cannotRewrite()
			}
		}
	}
	return nil
}

// check is that of the change set, but refuses to break a link, unless that has been listed as left alone.
// It does not blame the change for a broken one that it has only moved.
func (r *reshaping) check(ctx context.Context) error {
	if err := r.changeSet.check(ctx); err != nil {
		return err
	}
	added := r.res.Broken
	r.res.Broken = []lint.Finding{}
	for _, f := range added {
		isOfLink := strings.HasPrefix(f.Rule, "broken-") || f.Rule == "missing-source"
		isLeftAlone := slices.ContainsFunc(r.res.Skipped, func(s Skip) bool { return s.Path == f.Path })
		switch {
		case isOfLink && r.wereBroken[lineInFile{file: f.Path, line: f.Line}]:
			r.res.note("%s:%d: this was broken before, but the lint gate will take it for new: %s", f.Path, f.Line, f.Message)
		case isOfLink && !isLeftAlone:
			return fault.Failed(fault.CodeHarmfulEdit, "the change would break a link: %s:%d: %s", f.Path, f.Line, f.Message).
				Then("Nothing was written. Change that link by hand first, or choose another page.")
		default:
			r.res.Broken = append(r.res.Broken, f)
		}
	}
	return nil
}
