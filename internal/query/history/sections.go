package history

import (
	"bytes"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/textdiff"
)

// MatchSections returns, for each section of a page, the one that it was in an earlier version, or page.NoSection.
// A heading that has moved is known by its title, and one that was reworded by the text under it.
func MatchSections(before, after *Version) []int {
	m := &sectionMatcher{before: before, after: after, taken: map[int]bool{}}
	m.origins = slices.Repeat([]int{page.NoSection}, len(after.Page().Sections))
	title := func(v *Version, i int) string { return v.Page().Sections[i].Title }
	m.matchEqual(func(v *Version, i int) string { return titlePath(v.Page(), i) + strings.TrimSpace(v.ownText(i)) })
	m.matchEqual(func(v *Version, i int) string { return strings.TrimSpace(v.ownText(i)) })
	m.matchEqual(func(v *Version, i int) string { return titlePath(v.Page(), i) })
	m.matchEqual(title)
	m.matchSimilar()
	return m.origins
}

type sectionMatcher struct {
	before, after *Version
	origins       []int
	// taken has the old sections that are matched.
	taken map[int]bool
}

// titlePath returns a section's title with that of its parent, which tells apart the "Notes" of two entries.
func titlePath(p *page.Page, i int) string {
	// Looking further back would take time with the square of a long list of siblings.
	const mostSiblings = 100
	for parent := i - 1; parent >= max(i-mostSiblings, 0); parent-- {
		if p.Sections[parent].Level < p.Sections[i].Level {
			return p.Sections[parent].Title + "\n" + p.Sections[i].Title + "\n"
		}
	}
	return p.Sections[i].Title + "\n"
}

// matchEqual pairs, in order, the sections that are still free and have the same key.
func (m *sectionMatcher) matchEqual(key func(*Version, int) string) {
	free := map[string][]int{}
	for i := range m.before.Page().Sections {
		if !m.taken[i] {
			k := key(m.before, i)
			free[k] = append(free[k], i)
		}
	}
	for j, origin := range m.origins {
		if origin != page.NoSection {
			continue
		}
		if k := key(m.after, j); len(free[k]) > 0 {
			m.origins[j] = free[k][0]
			m.taken[free[k][0]] = true
			free[k] = free[k][1:]
		}
	}
}

func (m *sectionMatcher) matchSimilar() {
	old := m.before.Page().Sections
	if (len(old)-len(m.taken))*(len(m.origins)-len(m.taken)) > mostPairs {
		return
	}
	prints := make([]textdiff.Fingerprint, len(old))
	var free []int
	for i := range old {
		if !m.taken[i] {
			prints[i] = m.before.bodyPrint(i)
			free = append(free, i)
		}
	}
	var candidates []match
	for j, origin := range m.origins {
		if origin == page.NoSection && len(free) > 0 {
			own := m.after.bodyPrint(j)
			for _, i := range free {
				score := own.Similarity(prints[i])
				if score < textdiff.SameText && isReworded(old[i], m.after.Page().Sections[j]) {
					score = textdiff.SameText
				}
				candidates = append(candidates, match{before: i, after: j, score: score})
			}
		}
	}
	for _, best := range bestMatches(candidates) {
		m.origins[best.after] = best.before
	}
}

// isReworded reports whether a heading has kept most of its words, as "Open tasks (3)" does when it becomes "Open tasks (2)".
func isReworded(before, after page.Section) bool {
	return before.Level == after.Level && textdiff.Similarity(textdiff.TallyOf(before.Title), textdiff.TallyOf(after.Title)) > textdiff.SameText
}

// bodyPrint returns the fingerprint of what stands under a heading: its own text, or else that of its children.
func (v *Version) bodyPrint(i int) textdiff.Fingerprint {
	s := v.Page().Sections[i]
	if own := textdiff.FingerprintOf(v.ownText(i)[s.Body-s.Start:]); len(own) > 0 {
		return own
	}
	return textdiff.FingerprintOf(v.SectionText(i)[s.Body-s.Start:])
}

// sectionChanges says what has become of a page's sections.
type sectionChanges struct {
	before, after *Version
	// origins is what MatchSections returns.
	origins []int
	// changed is true for each section whose own text is new, or that has changed its place among the others.
	changed []bool
	// deleted are sections of the old version.
	deleted []int
}

func compareSections(before, after *Version) *sectionChanges {
	c := &sectionChanges{before: before, after: after, origins: MatchSections(before, after)}
	c.changed = make([]bool, len(c.origins))
	stays := map[int]bool{}
	for j, i := range c.origins {
		stays[i] = true
		c.changed[j] = i == page.NoSection || strings.TrimSpace(before.ownText(i)) != strings.TrimSpace(after.ownText(j))
	}
	var oldOrder []int
	for i := range before.Page().Sections {
		oldOrder = append(oldOrder, i)
		if !stays[i] {
			c.deleted = append(c.deleted, i)
		}
	}
	for _, block := range textdiff.Compare(oldOrder, c.origins) {
		for j := block.B0; j < block.B1; j++ {
			c.changed[j] = true
		}
	}
	return c
}

// anchors returns those of the changed sections, and of the deleted ones, within a part of each version.
func (c *sectionChanges) anchors(before, after Part) (changed, deleted []string) {
	for j, isChanged := range c.changed {
		if isChanged && after.has(j) {
			changed = append(changed, c.after.Page().Sections[j].Anchor)
		}
	}
	for _, i := range c.deleted {
		if before.has(i) {
			deleted = append(deleted, c.before.Page().Sections[i].Anchor)
		}
	}
	return changed, deleted
}

// Part is a version of a page, or one section of it.
type Part struct {
	*Version
	// IsSection is false for the whole page. Otherwise Section is page.NoSection if the version lacks it.
	IsSection bool
	Section   int
}

// PartOf returns the named section of a version or, for "", all of it.
func PartOf(v *Version, section string) Part {
	if section == "" {
		return Part{Version: v}
	}
	return Part{Version: v, IsSection: true, Section: v.FindSection(section)}
}

// IsThere reports whether the page, and the section if there is one, exist.
func (p Part) IsThere() bool { return p.Exists && (!p.IsSection || p.Section != page.NoSection) }

// In returns what a section has become in a later version, if it is there under another heading with much the same text.
func (p Part) In(later *Version) Part {
	i := slices.Index(MatchSections(p.Version, later), p.Section)
	if i != page.NoSection && p.bodyPrint(p.Section).Similarity(later.bodyPrint(i)) < textdiff.SameText {
		i = page.NoSection
	}
	return Part{Version: later, IsSection: true, Section: i}
}

// Content returns the part's text.
func (p Part) Content() string {
	if p.IsSection {
		return p.SectionText(p.Section)
	}
	return p.Text
}

// Equal reports whether two parts say the same. The blank lines after a section belong to its place, not to it.
func (p Part) Equal(other Part) bool {
	switch {
	case p.IsThere() != other.IsThere():
		return false
	case p.IsSection:
		return strings.TrimSpace(p.Content()) == strings.TrimSpace(other.Content())
	case p.Text == "":
		return bytes.Equal(p.Data, other.Data)
	}
	return p.Text == other.Text
}

func (p Part) has(section int) bool {
	return !p.IsSection || p.IsThere() && p.Section <= section && section < p.Page().After(p.Section)
}
