package history

import (
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
)

// Committed returns a page or a section as HEAD has it.
func (h *History) Committed(t Target) (Part, error) {
	if h.Head.IsZero() {
		return PartOf(&Version{Path: t.Path}, t.Section), nil
	}
	return h.partIn(h.Head, track{path: h.repoPath(t.Path), section: t.Section})
}

func (h *History) partIn(commit plumbing.Hash, t track) (Part, error) {
	c, err := h.commit(commit)
	if err != nil {
		return Part{}, err
	}
	v, err := h.versionIn(c.Tree, t.path)
	if err != nil {
		return Part{}, err
	}
	return t.partOf(v), nil
}

// Previous returns a page or a section as it was before its text last changed, and the commit that changed it.
// The commit is zero if there is none, or if that one made the page or the section.
func (h *History) Previous(t Target) (Part, plumbing.Hash, error) {
	for c, err := range h.List(Query{Target: t}) {
		if err == nil {
			err = h.read(c.edits[0])
		}
		if err != nil {
			return Part{}, plumbing.ZeroHash, err
		}
		switch e := c.edits[0]; {
		case !e.before.IsThere():
			return Part{}, plumbing.ZeroHash, nil
		case !e.before.Equal(e.after):
			return e.before, c.Commit.Hash, nil
		}
	}
	return Part{}, plumbing.ZeroHash, nil
}

// At returns a page or a section as it was in a commit, under whatever name it had then.
// The commit need not be on the branch.
func (h *History) At(t Target, commit plumbing.Hash) (Part, error) {
	w, err := h.walkFor(t, commit)
	if err != nil {
		return Part{}, err
	}
	f := &follower{History: h}
	// These are the names where the walk has met the commit's own past.
	var former []track
	for s, err := range w.ownCommits() {
		if err == nil {
			_, err = f.follow(s)
		}
		if err != nil {
			return Part{}, err
		}
		for _, parent := range s.parents {
			former = append(parent.tracks[:len(parent.tracks):len(parent.tracks)], former[:min(len(former), 8)]...)
		}
	}
	var part Part
	for _, candidate := range slices.Concat(w.steps[commit].tracks, former, []track{{path: h.repoPath(t.Path), section: t.Section}}) {
		part, err = h.partIn(commit, candidate)
		if err != nil || part.IsThere() {
			break
		}
	}
	return part, err
}

// EverWas reports whether a page or a section has ever been committed with just this text.
func (h *History) EverWas(t Target, text Part) (bool, error) {
	for c, err := range h.List(Query{Target: t}) {
		if err == nil {
			err = h.read(c.edits[0])
		}
		if err != nil {
			return false, err
		}
		if e := c.edits[0]; text.Equal(e.before) || text.Equal(e.after) {
			return true, nil
		}
	}
	return false, nil
}

// Latest returns a section under the last name that it has had.
func (h *History) Latest(t Target) (Target, error) {
	tried := map[string]bool{"": true}
	for !tried[t.Section] {
		tried[t.Section] = true
		for c, err := range h.List(Query{Target: t}) {
			if err != nil {
				return t, err
			}
			if after := c.edits[0].after; after.IsThere() && !PartOf(after.Version, t.Section).IsThere() {
				t.Section = after.Page().Sections[after.Section].Anchor
			}
			break
		}
	}
	return t, nil
}
