package page

import (
	"slices"
	"strings"
)

// headingTree says how a page's sections nest, and finds them by the looser spellings of their titles.
type headingTree struct {
	parents []int
	// ends holds, for each section, the index of the first that is not inside it.
	ends                         []int
	byAnchor, bySlug, byHyphened map[string][]int
}

func newHeadingTree(sections []Section) *headingTree {
	t := &headingTree{
		parents: Parents(sections), ends: make([]int, len(sections)),
		byAnchor: map[string][]int{}, bySlug: map[string][]int{}, byHyphened: map[string][]int{},
	}
	for i, s := range sections {
		t.byAnchor[s.Anchor] = append(t.byAnchor[s.Anchor], i)
		t.bySlug[Slug(s.Title)] = append(t.bySlug[Slug(s.Title)], i)
		t.byHyphened[Hyphenate(s.Title)] = append(t.byHyphened[Hyphenate(s.Title)], i)
		for inside := i; inside != NoSection; inside = t.parents[inside] {
			t.ends[inside] = i + 1
		}
	}
	return t
}

// Parents returns, for each section, the index of the one that holds it, or NoSection.
func Parents(sections []Section) []int {
	parents := make([]int, len(sections))
	for i, s := range sections {
		parents[i] = i - 1
		for parents[i] != NoSection && sections[parents[i]].Level >= s.Level {
			parents[i] = parents[parents[i]]
		}
	}
	return parents
}

// Parent returns the section that holds section i, or NoSection.
func (a *Anchors) Parent(i int) int { return a.tree().parents[i] }

// FindPath returns the section reached through headings, each inside the one before.
func (a *Anchors) FindPath(steps []string) (section int, ok bool) {
	if len(steps) < 2 || len(steps) > 8 {
		return 0, false
	}
	return a.descend(steps, 0, len(a.page.Sections))
}

func (a *Anchors) descend(steps []string, from, to int) (int, bool) {
	t := a.tree()
	name := steps[0]
	var named []int
	for _, sections := range [...][]int{t.byAnchor[name], a.byTitle[headingKey(name)], t.bySlug[strings.ToLower(name)], t.byHyphened[Hyphenate(name)]} {
		start, _ := slices.BinarySearch(sections, from)
		end, _ := slices.BinarySearch(sections, to)
		named = append(named, sections[start:end]...)
	}
	slices.Sort(named)
	for _, i := range slices.Compact(named) {
		if len(steps) == 1 {
			return i, true
		}
		if found, ok := a.descend(steps[1:], i+1, t.ends[i]); ok {
			return found, true
		}
	}
	return 0, false
}
