package history

import (
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
)

// Status says what a change has done to a page or, if the query names one, to a section.
type Status string

// The statuses. They are those of a publish.
const (
	Added    Status = "added"
	Modified Status = "modified"
	Renamed  Status = "renamed"
	Deleted  Status = "deleted"
)

// PageChange is what a change has done to one page.
type PageChange struct {
	Path   relpath.Wiki
	Status Status
	// From is the page's old name, or the page from which the section has come.
	From relpath.Wiki
	// Changed and Deleted are the anchors of sections.
	Changed, Deleted []string
	// Added and Removed count words.
	Added, Removed int
	// Before and After are the text of the page or the section. After starts on Line.
	Before, After string
	Line          int
}

// Describe reads the n-th page of a change.
func (h *History) Describe(c Change, n int) (PageChange, error) {
	e := *c.edits[n]
	if err := h.read(&e); err != nil {
		return PageChange{}, err
	}
	p := PageChange{Path: e.after.Path, Status: Modified, Before: e.before.Content(), After: e.after.Content(), Line: 1}
	switch {
	case !e.before.IsThere():
		p.Status = Added
	case !e.after.IsThere():
		p.Status = Deleted
	case e.before.Path != e.after.Path:
		p.Status = Renamed
		p.From = e.before.Path
	}
	for _, part := range [...]Part{e.before, e.after} {
		if part.IsSection && part.IsThere() {
			p.Line = part.Page().Sections[part.Section].Line
		}
	}
	p.Added, p.Removed = textdiff.CountWords(p.Before, p.After)
	p.Changed, p.Deleted = compareSections(e.before.Version, e.after.Version).anchors(e.before, e.after)
	return p, nil
}
