package edit

import (
	"context"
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
	after    *links.Graph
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
	for i, p := range m.before.Pages() {
		n, stillPage := after.Snapshot.Find(m.moved(p.Path))
		d, opened := m.docs[p.Path]
		if leftAlone := opened && d == nil; leftAlone || !stillPage {
			continue
		}
		// A move adds no reference and removes none, but a broken include can hide some for a while.
		newRefs := after.Page(n).Refs
		for k, ref := range p.Refs {
			broken := brokenRef{file: p.Path, oldRef: ref, newRef: ref, oldEdge: m.before.Edges(i)[k], after: after}
			if len(newRefs) == len(p.Refs) {
				broken.newRef = newRefs[k]
			}
			broken.target = m.lostTarget(broken)
			fragmentIsRight := true
			if m.heading != nil {
				broken.fragment, fragmentIsRight = m.heading.newFragment(ctx, broken)
			}
			if broken.target == "" && fragmentIsRight {
				continue
			}
			if err := handle(broken); err != nil {
				return err
			}
		}
	}
	return nil
}

// lostTarget returns the file that a reference must lead to and no longer does, or "".
func (m *mover) lostTarget(b brokenRef) relpath.Wiki {
	old := b.oldEdge
	from := m.moved(b.file)
	if old.File == "" {
		// A link that climbs out of the wiki cannot be checked, but it can be kept pointing at the same place.
		climbsOut := old.Match == links.Unchecked && b.oldRef.Kind == page.Link && strings.HasPrefix(b.newRef.Target, "../")
		place := b.file.Dir().Join(b.oldRef.Target)
		if climbsOut && from.Dir().Join(b.newRef.Target) != place {
			return place
		}
		return ""
	}
	want := m.moved(old.File)
	if old.Match == links.Folder {
		want = m.folderAfter(want, b.after)
	}
	now := b.after.Follow(from, b.newRef)
	becameAmbiguous := !now.IsCertain() && old.IsCertain()
	// A link that would work only by a looser rule than before would break on a forge.
	becameLooser := now.Match > old.Match && b.oldRef.Kind != page.Wikilink
	if now.File != want || becameAmbiguous || becameLooser {
		return want
	}
	return ""
}

// rewrite plans the edit that makes a reference lead where it did.
func (m *mover) rewrite(broken brokenRef) error {
	if broken.oldEdge.IsGuess {
		return nil
	}
	d, err := m.open(broken.file)
	if err != nil || d == nil || broken.oldRef.End == broken.oldRef.Start {
		return err
	}
	var edit page.Edit
	switch {
	case broken.target == "":
		edit = links.Refragment(d.Text, broken.oldRef, broken.fragment)
	case broken.oldEdge.File == "":
		edit = broken.after.Retarget(d.Text, broken.oldRef, broken.oldEdge.Match, links.Relative(m.moved(broken.file), broken.target))
	default:
		target, ok := broken.after.Spell(m.moved(broken.file), broken.newRef, broken.oldEdge.Match, broken.target)
		if !ok {
			return nil // the check afterwards names it
		}
		edit = broken.after.Retarget(d.Text, broken.oldRef, broken.oldEdge.Match, target)
	}
	m.edits[broken.file] = append(m.edits[broken.file], edit)
	m.res.Links++
	return nil
}

// refuse ends the move at a reference that could not be rewritten. One that was left on purpose is only listed.
func (m *mover) refuse(broken brokenRef) error {
	if broken.oldEdge.IsGuess {
		m.skip(broken.file, "%s:%d: %s was left as it is, since it fits other files as well as %s; check which it means",
			broken.file, broken.oldRef.Line, broken.oldRef, broken.oldEdge.File)
		return nil
	}
	return fault.Failed(fault.CodeHarmfulEdit, "%s:%d: %s cannot be rewritten to keep its target", broken.file, broken.oldRef.Line, broken.oldRef).
		Then("Nothing was moved. Choose a name without any of # | [ ] ^, or change that link by hand first.")
}
