package edit

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/text/relpath"
)

// brokenRef is a reference that no longer leads where it did.
type brokenRef struct {
	file relpath.Wiki
	// oldRef and oldEdge are from before the move, and newRef is the same reference afterwards, if it could be paired.
	oldRef, newRef page.Ref
	oldEdge        links.Edge
	// target is where it must lead, or "" if only its fragment is wrong.
	target   relpath.Wiki
	fragment string
	// rebased is the text that its target must have, if it cannot be checked, but can be kept pointing at the same place.
	rebased string
	// stillLeadsThere is true if it has its target, but by a rule that fewer readers of the site share.
	stillLeadsThere bool
	after           *links.Graph
}

// folderAfter returns where a folder is after the move: elsewhere only if all that it held has gone.
func (m *mover) folderAfter(dir relpath.Wiki, after *links.Graph) relpath.Wiki {
	if after.Snapshot.HasFileOrFolder(dir) {
		return dir
	}
	for _, r := range m.res.Moves {
		if rest, ok := strings.CutPrefix(string(r.From), string(dir)+"/"); ok {
			return relpath.Wiki(path.Clean(strings.TrimSuffix(string(r.To), rest) + "x/.."))
		}
	}
	return dir
}

// eachBrokenRef hands over every reference that would lead elsewhere in the wiki as it is after the edits so far.
func (m *mover) eachBrokenRef(ctx context.Context, after *links.Graph, handle func(brokenRef) error) error {
	for p := range m.before.Referrers() {
		now, isStillRead := after.Referrer(m.moved(p.Path))
		d, opened := m.docs[p.Path]
		if leftAlone := opened && d == nil; leftAlone || !isStillRead {
			continue
		}
		// A move adds no reference and removes none, but a broken include can hide some for a while.
		for k, ref := range p.Refs {
			broken := brokenRef{file: p.Path, oldRef: ref, newRef: ref, oldEdge: p.Edges[k], after: after}
			if len(now.Refs) == len(p.Refs) {
				broken.newRef = now.Refs[k]
			}
			broken.target, broken.stillLeadsThere = m.lostTarget(broken)
			broken.rebased = m.rebased(broken)
			fragmentIsRight := true
			if m.heading != nil {
				broken.fragment, fragmentIsRight = m.heading.newFragment(ctx, broken)
			}
			if broken.target == "" && broken.rebased == "" && fragmentIsRight {
				continue
			}
			if err := handle(broken); err != nil {
				return err
			}
		}
	}
	return nil
}

// rebased returns the target that an unchecked reference needs and does not have yet, or "".
func (m *mover) rebased(b brokenRef) string {
	if b.oldEdge.Match != links.Unchecked || m.moved(b.file) == b.file {
		return ""
	}
	target, ok := b.after.Rebase(m.before.Resolver, b.file, m.moved(b.file), b.oldRef)
	if !ok || path.Clean(target) == path.Clean(b.newRef.Target) {
		return ""
	}
	return target
}

// lostTarget returns the file that a reference must lead to and no longer does as it did, or "".
func (m *mover) lostTarget(b brokenRef) (target relpath.Wiki, stillLeadsThere bool) {
	old := b.oldEdge
	from := m.moved(b.file)
	if old.File == "" || b.oldRef.Has(page.FragmentOnly) {
		return "", false
	}
	want := m.moved(old.File)
	if old.Match == links.Folder {
		want = m.folderAfter(want, b.after)
	}
	now := b.after.Follow(from, b.newRef)
	switch {
	case now.File != want, !now.IsCertain() && old.IsCertain():
		return want, false
	case now.FellBackFrom(old.Target):
		return want, true
	case now.Match > old.Match && b.oldRef.Kind != page.Wikilink:
		// A link that would work only by a looser rule than before would break on a forge.
		return want, now.IsBySite()
	}
	return "", false
}

// rewrite plans the edit that makes a reference lead where it did.
func (m *mover) rewrite(broken brokenRef) error {
	ref := broken.oldRef
	if broken.oldEdge.IsGuess || broken.file.IsOutside() {
		return nil
	}
	d, err := m.open(broken.file)
	if err != nil || d == nil || ref.End == ref.Start {
		return err
	}
	from := m.moved(broken.file)
	var edit page.Edit
	switch {
	case broken.rebased != "":
		edit = broken.after.Retarget(from, d.Text, ref, broken.oldEdge.Match, broken.rebased)
	case broken.target == "":
		edit = links.Refragment(d.Text, ref, broken.fragment)
	default:
		want := broken.oldEdge.Target
		want.File = broken.target
		target, ok := broken.after.Spell(from, broken.newRef, want)
		if !ok || broken.stillLeadsThere && target == ref.Target {
			return nil // the check afterwards names it
		}
		edit = broken.after.Retarget(from, d.Text, ref, want.Match, target)
	}
	m.edits[broken.file] = append(m.edits[broken.file], edit)
	m.res.Links++
	return nil
}

// refuse ends the move at a reference that could not be rewritten. One that was left on purpose is only listed.
func (m *mover) refuse(broken brokenRef) error {
	ref := broken.oldRef
	place := fmt.Sprintf("%s:%d: %s", m.moved(broken.file), ref.Line, ref)
	switch {
	case broken.stillLeadsThere:
	case broken.oldEdge.IsGuess:
		m.res.skip(m.moved(broken.file), "%s was left as it is, since it fits other files as well as %s; check which it means", place, broken.oldEdge.File)
	case broken.file.IsOutside():
		m.res.skip(broken.file, "%s was left as it is, since that file is outside the wiki's root; change it by hand", place)
	case ref.Kind == page.Entry && ref.Has(page.Dormant) && broken.newRef.Target == ref.Target:
		m.res.skip(m.moved(broken.file), "%s cannot follow its page from here; change it by hand", place)
	default:
		return m.cannotRewrite(broken)
	}
	return nil
}

func (m *mover) cannotRewrite(broken brokenRef) error {
	err := fault.Failed(fault.CodeHarmfulEdit, "%s:%d: %s cannot be rewritten to keep its target", broken.file, broken.oldRef.Line, broken.oldRef)
	site := cmp.Or(broken.after.Snapshot.Sites.Of(m.moved(broken.file)), m.snapshot.Sites.Of(broken.file))
	if site == nil && broken.oldRef.Kind == page.Xref {
		return err.Then("Nothing was moved. Choose a name with an extension and without any of # | [ ], or change that link by hand first.")
	}
	if site == nil {
		return err.Then("Nothing was moved. Choose a name without any of # | [ ] ^, or change that link by hand first.")
	}
	return err.Then("Nothing was moved. In %s, such a link cannot lead from %s to %s: that may be outside the site, left out of the build, "+
		"at another page's URL, or a name that the link cannot hold. Choose another, or change the link by hand first.",
		site.Title, m.moved(broken.file), cmp.Or(broken.target, broken.oldEdge.File))
}
