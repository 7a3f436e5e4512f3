package history

import (
	"slices"

	"wikitool/internal/corpus/cache"
	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
)

// track is where a page, or a section, stands in one commit. Each line of history has its own,
// since a branch may know it by a name that it has lost on another.
type track struct {
	path relpath.Repo
	// section is "" for the whole page. It is the name that the user gave, until a version has had such a section.
	section  string
	isAnchor bool
}

// partOf returns what a track leads to in a version of its page.
func (t track) partOf(v *Version) Part {
	if !t.isAnchor {
		return PartOf(v, t.section)
	}
	// Not finding it gives page.NoSection.
	i := slices.IndexFunc(v.Page().Sections, func(s page.Section) bool { return s.Anchor == t.section })
	return Part{Version: v, IsSection: true, Section: i}
}

// leadingTo returns the track of a part of a file. If the part is not there, the section keeps its name.
func (t track) leadingTo(file relpath.Repo, p Part) track {
	t.path = file
	if p.IsSection && p.IsThere() {
		t.section = p.Page().Sections[p.Section].Anchor
		t.isAnchor = true
	}
	return t
}

// edit is what one commit has done to a page, or to the section that is being followed.
type edit struct {
	file cache.FileChange
	// before and after are read on first use.
	before, after Part
}

func (h *History) read(e *edit) error {
	if e.after.Version != nil {
		return nil
	}
	before, after, err := h.versionsOf(e.file)
	e.before = Part{Version: before}
	e.after = Part{Version: after}
	return err
}

// follower takes one page or section back through a walk.
type follower struct {
	*History
	// hasMet is true once there has been an edit to it.
	hasMet bool
}

// follow returns a commit's edits to what its tracks lead to, and hands the tracks on to its parents.
func (f *follower) follow(s *step) ([]*edit, error) {
	var edits []*edit
	for _, t := range s.tracks {
		e, earlier, err := f.editTo(s, t)
		if err != nil {
			return nil, err
		}
		if e != nil && !slices.ContainsFunc(edits, func(other *edit) bool { return other.file == e.file }) {
			edits = append(edits, e)
			f.hasMet = true
		}
		if len(s.parents) > 1 {
			err = f.handToParents(s, t)
		} else if len(s.parents) == 1 && earlier.path != "" {
			s.parents[0].addTrack(earlier)
		}
		if err != nil {
			return nil, err
		}
	}
	return edits, nil
}

func (s *step) addTrack(t track) {
	if !slices.Contains(s.tracks, t) {
		s.tracks = append(s.tracks, t)
	}
}

// editTo returns a commit's edit to what a track leads to, or nil, and the track before it. That is zero where the track ends.
func (f *follower) editTo(s *step, t track) (*edit, track, error) {
	i := slices.IndexFunc(s.Files, func(file cache.FileChange) bool { return file.Path == t.path || file.From == t.path })
	if i < 0 {
		return nil, t, nil
	}
	e := &edit{file: s.Files[i]}
	switch {
	case e.file.From == t.path && f.hasMet:
		return nil, track{}, nil // that was another page, which has left its name to this one
	case e.file.From == t.path:
		e.file = cache.FileChange{Path: t.path, Before: e.file.Before}
	case e.file.From != "" && f.isHidden(e.file.From):
		e.file = cache.FileChange{Path: t.path, After: e.file.After}
	}
	if t.section == "" {
		return e, track{path: oldPath(e.file)}, nil
	}
	return f.editToSection(s, e, t)
}

func (f *follower) editToSection(s *step, e *edit, t track) (*edit, track, error) {
	if err := f.read(e); err != nil {
		return nil, t, err
	}
	e.after = t.partOf(e.after.Version)
	if !e.after.IsThere() {
		e.before = t.partOf(e.before.Version)
		earlier := t.leadingTo(oldPath(e.file), e.before)
		if !e.before.IsThere() {
			return nil, earlier, nil
		}
		e.after = e.before.In(e.after.Version)
		return e, earlier, nil
	}
	t = t.leadingTo(t.path, e.after)
	changes := compareSections(e.before.Version, e.after.Version)
	e.before = Part{Version: e.before.Version, IsSection: true, Section: changes.origins[e.after.Section]}
	if !e.before.IsThere() {
		return f.editFromOtherPage(s, e, t)
	}
	earlier := t.leadingTo(oldPath(e.file), e.before)
	if e.before.Equal(e.after) && !changes.changed[e.after.Section] && e.file.From == "" {
		return nil, earlier, nil
	}
	return e, earlier, nil
}

// editFromOtherPage looks for a new section among those that the same commit has taken out of other pages.
func (f *follower) editFromOtherPage(s *step, e *edit, t track) (*edit, track, error) {
	const mostPages = 100
	body := e.after.bodyPrint(e.after.Section)
	for _, file := range s.Files[:min(len(s.Files), mostPages)] {
		if file.Path == e.file.Path || file.Before.IsZero() || !f.isPage(oldPath(file)) {
			continue
		}
		before, after, err := f.versionsOf(file)
		if err != nil {
			return nil, t, err
		}
		for _, i := range compareSections(before, after).deleted {
			if body.Similarity(before.bodyPrint(i)) >= textdiff.SameText {
				e.before = Part{Version: before, IsSection: true, Section: i}
				return e, t.leadingTo(oldPath(file), e.before), nil
			}
		}
	}
	t.path = oldPath(e.file)
	// A section that had this anchor before is another one, which a new namesake has pushed on to the next number.
	if t.partOf(e.before.Version).IsThere() {
		return e, track{}, nil
	}
	return e, t, nil
}

// handToParents gives each parent of a merge the track as it stands there.
func (f *follower) handToParents(s *step, t track) error {
	for n, parent := range s.parents {
		earlier := t
		if i := slices.IndexFunc(s.Moves, func(m cache.Move) bool { return m.Parent == n && m.Path == t.path }); i >= 0 {
			earlier.path = s.Moves[i].From
		}
		if f.isHidden(earlier.path) {
			continue
		}
		if t.section != "" {
			var err error
			earlier, err = f.sectionIn(parent, earlier.path, s, t)
			if err != nil {
				return err
			}
		}
		parent.addTrack(earlier)
	}
	return nil
}

// sectionIn returns the track that a merge's section has in a file of one parent.
func (f *follower) sectionIn(parent *step, file relpath.Repo, merge *step, t track) (track, error) {
	after, err := f.versionIn(merge.Tree, t.path)
	if err != nil {
		return t, err
	}
	before, err := f.versionIn(parent.Tree, file)
	if err != nil {
		return t, err
	}
	t.path = file
	if before.Text == after.Text {
		return t, nil
	}
	section := t.partOf(after)
	if !section.IsThere() {
		return t, nil
	}
	return t.leadingTo(file, Part{Version: before, IsSection: true, Section: MatchSections(before, after)[section.Section]}), nil
}
